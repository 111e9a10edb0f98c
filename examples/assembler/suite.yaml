name: The assembler
check: true
library: [printf]
tests:
  - {name: pseudoinstructions, program: pseudoinstructions.s, stdout: "not: -6 -6, abs: 100000\n"}
  - name: directives and a macro
    program: directives.s
    stdout: "4 1000000 1000\n"
    expect: {name: "hilo", small: {bytes: [4]}, large: 1000000}
  - name: the sum of the squares
    program: squares.s
    stdout: "The squares of 0 to 100 add up to 338350\n"
