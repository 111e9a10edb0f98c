name: Procedures
program: [procedures.s]
data: "table: .word 3, 1, 2"
files: helper.s
tests:
  - {name: set, call: first, set: {$a0: table}, expect: {$v0: 3, table+4: 1, 8($a0): 2}}
  - {name: list, call: first, args: [[7, 8]], expect: {$v0: 7, $a0: [7, 8]}}
  - {name: wrong value, call: first, args: [[7]], expect: {$v0: 8}}
  - {name: stack, call: top, stack: [11], expect: {$v0: 0xb}}
  - name: sizes
    call: top
    data: {halves: ".half 1, -2", text: '.asciiz "hi"'}
    set: {0($sp): true}
    expect: {halves: [1, -2], text: "hi", text+1: 'i', table: {bytes: [3, 0]}, $v0: 1}
  - {name: single, call: twice, set: {$f12: 1.25}, tolerance: 0.1, expect: {$f0: 2.55}}
  - {name: double, call: top, set: {$f2: {double: 0.1}}, expect: {$f2: {double: 0.1}}}
  - {name: stub, call: relay, stubs: {helper: 4}, expect: {$v0: 5}}
  - {name: stub with code, call: relay, stubs: {helper: "lw $v0, table"}, expect: {$v0: 4}}
  - {name: files, call: relay, files: helper.s, expect: {$v0: 42}}
  - {name: archive, call: relay, files: [], archive: [helper.s], expect: {$v0: 42}}
  - {name: shared, call: relay, files: [], shared: [helper.s], expect: {$v0: 42}}
  - {name: no helper, call: relay, files: [], fault: build}
  - {name: driver, files: [driver.s, helper.s], library: [puts], stdout: "ok\n"}
  - {name: careless, call: careless, check: overflow}
  - name: findings
    call: careless
    findings: [{kind: callee-saved, line: 17, message: $s0}]
