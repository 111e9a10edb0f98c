name: The Hadamard transform
check: true
limits: {steps: 2000000}
tests:
  - name: the matrix product and both fast transforms agree
    program: [compare.s, scalar.s, vector.s]
    stdout_matches: all three agree
  - name: the vector transform takes no longer than the NM6403
    program: vector.s
    data: |
      input:  .byte -128:256
      output: .half 0:256
    call: hadamard_vector
    args: [input, output]
    expect: {output: {halves: [-32768, 0, 0, 0]}}
    budget: {cycles: 426}
  - name: the watermark is recovered, and both pictures are shown
    program: watermark.s
    stdout: "hilo\n"
    bitmap: 512x256:16
    pixels: [[0, 0, 0x323232], [7, 3, 0xb4b4b4], [16, 0, 0x323232], [23, 3, 0xb2b2b2]]
