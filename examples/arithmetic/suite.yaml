name: Arithmetic
check: true
library: [printf]
tests:
  - name: shifts and logic
    program: shifts-and-logic.s
    stdout: |
      sll 0x000AA550
      srl 0x0AA55000
      sra 0xFAA55000
      and 0x00000000
      or  0x0000FFFF
      xor 0x0000FFFF
      nor 0xFFFF0000
      7 * 20 = 140
  - name: the multipliers on 13 * 11
    program: multiply.s
    stdin: "13\n11\n"
    stdout: |
      multu   0x000000000000008f
      wide    0x000000000000008f
      narrow  0x000000000000008f
      shared  0x000000000000008f
      mult    0x000000000000008f
      booth   0x000000000000008f
  - name: the multipliers on -5 * 3
    program: multiply.s
    stdin: "-5\n3\n"
    stdout: |
      multu   0x00000002fffffff1
      wide    0x00000002fffffff1
      narrow  0x00000002fffffff1
      shared  0x00000002fffffff1
      mult    0xfffffffffffffff1
      booth   0xfffffffffffffff1
  - name: the multipliers on -2147483648 * -2147483648
    program: multiply.s
    stdin: "-2147483648\n-2147483648\n"
    stdout: |
      multu   0x4000000000000000
      wide    0x4000000000000000
      narrow  0x4000000000000000
      shared  0x4000000000000000
      mult    0x4000000000000000
      booth   0x4000000000000000
  - name: the multipliers on 2147483647 * -1234567
    program: multiply.s
    stdin: "2147483647\n-1234567\n"
    stdout: |
      multu   0x7ff694bb8012d687
      wide    0x7ff694bb8012d687
      narrow  0x7ff694bb8012d687
      shared  0x7ff694bb8012d687
      mult    0xfff694bc8012d687
      booth   0xfff694bc8012d687
  - name: restoring division of 7 by 3
    program: divide.s
    stdin: "7\n3\n"
    stdout: |
      restoring: 2 remainder 1
      div:       2 remainder 1
  - name: restoring division of -7 by 3
    program: divide.s
    stdin: "-7\n3\n"
    stdout: |
      restoring: -2 remainder -1
      div:       -2 remainder -1
  - name: restoring division of 7 by -3
    program: divide.s
    stdin: "7\n-3\n"
    stdout: |
      restoring: -2 remainder 1
      div:       -2 remainder 1
  - name: restoring division of -2147483648 by 2147483647
    program: divide.s
    stdin: "-2147483648\n2147483647\n"
    stdout: |
      restoring: -1 remainder -1
      div:       -1 remainder -1
  - name: a product that fits either way
    program: product-fits.s
    stdin: "5\n5\n"
    stdout: "unsigned: 1, signed: 1\n"
  - name: a product that fits only unsigned
    program: product-fits.s
    stdin: "65536\n32768\n"
    stdout: "unsigned: 1, signed: 0\n"
  - name: a product that fits only signed
    program: product-fits.s
    stdin: "2\n-4\n"
    stdout: "unsigned: 0, signed: 1\n"
  - name: a product that fits neither way
    program: product-fits.s
    stdin: "65536\n65536\n"
    stdout: "unsigned: 0, signed: 0\n"
  - {name: a size that wraps is caught, program: allocation-broken.s, findings: [bounds]}
  - name: the mended version tests Hi
    program: allocation.s
    status: 1
    stdout: "that many words will not fit in memory\n"
