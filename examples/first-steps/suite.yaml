name: First steps
check: true
tests:
  - {name: hello, program: hello.s, stdout: "Hello, world!\n"}
  - {name: the average, program: average.s, stdout: "71"}
  - name: sum adds every word
    program: average.s
    call: sum
    args: [[10, 20, 30], 3]
    expect: {$v0: 60}
  - name: the broken average stops at its unaligned load
    program: average-broken.s
    check: false
    fault: {kind: alignment, line: 19}
