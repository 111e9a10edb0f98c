name: Linking and loading
check: true
library: [printf]
dialect: auto
tests:
  - {name: gcd, program: gcd.s, data_base: 0x10000000, entry: main, stdout: "gcd is 21.\n"}
  - name: two files
    program: [two-files/main.s, two-files/gcd.s]
    stdout: "The greatest common divisor of 1071 and 462 is 21\n"
  - name: two objects and an archive
    program: [archive/main.s, archive/show.s]
    archive: [archive/cube.s, archive/square.s, archive/half.s]
    stdout: "343\n"
  - name: the loader with no arguments
    program: loader.s
    stdout: "$sp is 0x7ffffffc, main is at 0x00400024, and it returns to 0x00400018\n"
  - name: the loader with arguments
    program: loader.s
    args: [one, two]
    stdout_matches: "argument 1 is one\nargument 2 is two\n"
