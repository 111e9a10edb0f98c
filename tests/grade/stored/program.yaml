name: Whole programs
description: Text, files, endings, budgets and the display.
program: program.s
includes: [course.inc]
limits: {steps: 50000, memory: 1M, output: 4K, seconds: 2}
points: 2
tests:
  - &sum {name: sum, description: Adds two numbers., stdin: "2\n3\n", stdout: "sum 5\n"}
  - {<<: *sum, name: hidden, hidden: true, points: 0.5, stdin: [4, -9], stdout: [sum -5]}
  - {<<: *sum, name: trailing, whitespace: trailing, stdout: "sum 5  "}
  - {<<: *sum, name: collapse, whitespace: collapse, stdout: "sum   5"}
  - {<<: *sum, name: ignore, whitespace: ignore, stdout: sum5}
  - {<<: *sum, name: wrong output, stdout: "sum 5"}
  - {name: pattern, stdin: [2, 3], stdout_matches: '(?i)\ASUM\s+[[:digit:]]{1,2}$'}
  - {name: the very end, stdin: [2, 3], stdout_matches: '5\Z'}
  - {<<: *sum, name: instructions, budget: {instructions: 30}}
  - {<<: *sum, name: too few cycles, budget: {cycles: 10}}
  - {<<: *sum, name: cycles, budget: {cycles: 500}, timing: {forwarding: off, dcache: "1K:16:2"}}
  - {<<: *sum, name: forbidden, forbid: [add]}
  - {<<: *sum, name: no pseudoinstructions, forbid: pseudoinstructions}
  - {<<: *sum, name: bare, bare: true}
  - {<<: *sum, name: mars, dialect: mars, check: true}
  - {<<: *sum, name: big-endian, big_endian: true, delay_slots: true, dialect: auto}
  - {name: overflow, stdin: [2147483647, 1], fault: {kind: overflow, message: overflow}}
  - {name: status of a fault, stdin: [2147483647, 1], status: 125}
  - {name: handler, stdin: [2147483647, 1], handler: handler.s, status: 9}
  - {name: endless, entry: spin, fault: steps}
  - {name: asleep, entry: nap, fault: time}
  - {name: arguments, entry: echo, args: [one, two], stdout: two, dialect: gnu}
  - name: files
    entry: copy
    input_files: {in.txt: abc}
    output_files: {out.txt: abc}
    stderr: abc
  - {name: layout, entry: where, text_base: 0x1000, data_base: 0x8000, expect: {$t0: 0x8000}}
  - {name: writable text, entry: patch, writable_text: true}
  - {name: read-only text, entry: patch, fault: read-only}
  - name: display
    entry: draw
    bitmap: 16x16:8@0x10008000
    colours: {"#": 0xff0000, ".": 0}
    pixels: [[1, 0, 0xff0000]]
    picture: |
      .#
      ..
