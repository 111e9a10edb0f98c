name: Memory
check: true
program: matrix.s
timing: {dcache: "2048:32:2", memory-latency: 50}
tests:
  - {name: by rows, stdin: rows, stdout: "4096", budget: {cycles: 70000}}
  - {name: by columns, stdin: columns, stdout: "4096"}
  - {name: in blocks, stdin: blocks, stdout: "4096", budget: {cycles: 50000}}
  - {name: one block, program: banks.s, expect: {$t0: 1}}
