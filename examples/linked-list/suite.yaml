name: Linked lists
program: list.s               # What each student hands in.
starter: handout/list.s       # What each student begins with.
reference: list.s             # The teacher's answer, which supplies the results in `compare`.
check: true
limits: {steps: 100000}
tests:
  - name: push makes a node
    call: push
    args: [0, 5]
    expect: {$v0: {min: 0x10000000, max: 0x6fffffff}, "0($v0)": 5, "4($v0)": 0}
    hint: Get 8 bytes from the heap with syscall 9, and return their address.

  - name: push twice, then pop
    points: 2
    steps:
      - {call: push, args: [0, 5], expect: {$v0: {not: 0}}, save: {first: $v0}}
      - call: push
        args: [first, 7]
        expect: {"0($v0)": 7, "0(4($v0))": 5}
        save: {second: $v0}
        hint: The new node goes in front.
      - call: pop
        args: [second]
        expect: {$v0: first, $v1: 7}
        hint: pop returns the address of the second node.

  - name: total of random lists
    points: 2
    require: recursion
    repeat: 30
    call: total
    args: [{linked: {random: [-100, 100], count: [0, 8]}}]
    compare: [$v0]
    hint: The total of an empty list is 0. A value is a whole word, and may be negative.

  - name: reverse random lists
    points: 2
    forbid: recursion
    call: reverse
    args: [{linked: {random: [1, 9], count: [0, 6]}}]
    compare: [{$v0: {linked: 1}}]
    hint: Load a node's pointer before you change it.

  - name: reverse cheaply
    weights: {load: 3, store: 3}
    budget: {cost: 110}
    call: reverse
    args: [{linked: [1, 2, 3, 4, 5, 6, 7, 8]}]
    expect: {$v0: {linked: [8, 7, 6, 5, 4, 3, 2, 1]}}
    hint: One load and one store for each node are enough.

  - name: whole program
    pairs: cases

  - name: total of large values
    hidden: true
    points: 2
    require: recursion
    call: total
    args: [{linked: [70000, -123456, 99999]}]
    compare: [$v0]
