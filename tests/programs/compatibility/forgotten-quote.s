# The next string's quote is not taken for this one's end, and lines are counted past a long string.
#! status: 1
#! stderr: :6:17: error: this string has no closing quote
#! stderr: :10:\d+: error: no register is called \$t10
        .data
first:  .asciiz "one
second: .asciiz "two
three"
        .text
main:   li    $t10, 1
