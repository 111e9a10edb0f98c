name: Procedures
check: true
tests:
  - {name: a leaf, program: leaf.s, stdout: "112"}
  - {name: the leaf's result, program: leaf.s, call: leaf, args: [9, 8, 3, 2], expect: {$v0: 12}}
  - {name: nested calls, program: nested.s, stdout: "25"}
  - {name: recursion, program: recursion.s, stdout: "3628800"}
  - {name: six arguments, program: arguments.s, stdout: "21"}
  - {name: a frame pointer, program: frame-pointer.s, stdout: "55"}
  - {name: "static data, heap and stack", program: three-homes.s, stdout: "87"}

  - {name: a broken leaf, program: leaf-broken.s, findings: [callee-saved]}
  - name: broken nested calls
    program: nested-broken.s
    findings: [return-address, stack]
    fault: address
  - {name: broken recursion, program: recursion-broken.s, findings: [clobbered]}
  - {name: a misplaced argument, program: arguments-broken.s, findings: [uninitialized]}
  - {name: a frame that is kept, program: frame-pointer-broken.s, findings: [stack]}
  - {name: a block that is too small, program: three-homes-broken.s, findings: [bounds, bounds]}
