name: The median
program: median.s
check: true
forbid: [div, divu, mul, mult]
tests:
  - name: sort three words
    data: "values: .word 3, 1, 2"
    call: sort
    set: {$a0: values, $a1: 3}
    expect: {values: [1, 2, 3]}
  - name: sort words in reverse order
    data: "values: .word 6, 5, 4, 3, 2, 1"
    call: sort
    set: {$a0: values, $a1: 6}
    expect: {values: [1, 2, 3, 4, 5, 6]}
  - name: sort negative words
    data: "values: .word 5, -2, 0, -7"
    call: sort
    set: {$a0: values, $a1: 4}
    expect: {values: [-7, -2, 0, 5]}
  - name: sort equal words
    data: "values: .word 2, 1, 2, 1, 2"
    call: sort
    set: {$a0: values, $a1: 5}
    expect: {values: [1, 1, 2, 2, 2]}
  - name: sort one word
    data: "values: .word 9"
    call: sort
    set: {$a0: values, $a1: 1}
    expect: {values: [9]}
  - name: sort no words
    data: "values: .word 9, 8"
    call: sort
    set: {$a0: values, $a1: 0}
    expect: {values: [9, 8]}
  - name: sort touches nothing beyond the array
    data: |
      before: .word 99
      values: .word 30, 10, 20
      after:  .word 1
    call: sort
    set: {$a0: values, $a1: 3}
    expect: {before: 99, values: [10, 20, 30], after: 1}
  - name: sort is quick on words in order
    data: "values: .word 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16"
    call: sort
    set: {$a0: values, $a1: 16}
    expect: {values: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]}
    budget: {instructions: 300}
  - name: sort, with other words
    points: 2
    hidden: true
    data: "values: .word 2147483647, -2147483648, 0, -1, 1"
    call: sort
    set: {$a0: values, $a1: 5}
    expect: {values: [-2147483648, -1, 0, 1, 2147483647]}

  - name: median of an odd number of words
    call: median
    args: [[7, 9, 1, 3, 5], 5]
    expect: {$v0: 5}
  - name: median of an even number of words
    call: median
    args: [[40, 10, 30, 20], 4]
    expect: {$v0: 20}
  - name: median of one word
    call: median
    args: [[-4], 1]
    expect: {$v0: -4}
  # With a stub for sort, median earns these points even if sort is wrong.
  - name: median calls sort once
    points: 3
    data: |
      values: .word 1, 4, 6
      calls:  .word 0
    stubs:
      sort: |
        lw    $t0, calls
        addiu $t0, $t0, 1
        sw    $t0, calls
        li    $a0, 0      # Any procedure may overwrite these.
        li    $a1, 0
    call: median
    set: {$a0: values, $a1: 3}
    expect: {$v0: 4, calls: 1}
  - name: median, with other words
    points: 2
    hidden: true
    call: median
    args: [[8, -3, 8, -3, 8, -3], 6]
    expect: {$v0: -3}

  - name: the program, with three numbers
    stdin: "3\n20\n30\n10\n"
    stdout: "Median: 20\n"
  - name: the program, with four numbers
    stdin: "4\n8\n2\n6\n4\n"
    stdout: "Median: 4\n"
  - name: the program, with one number
    stdin: "1\n7\n"
    stdout: "Median: 7\n"
  - name: the program, with no numbers
    stdin: "0\n"
    stdout: "No numbers\n"
  - name: the program, with negative numbers
    stdin: "3\n-1\n5\n-9\n"
    stdout: "Median: -1\n"
  - name: the program, with other numbers
    points: 2
    hidden: true
    stdin: "7\n13\n-5\n8\n21\n0\n3\n1\n"
    stdout: "Median: 3\n"
