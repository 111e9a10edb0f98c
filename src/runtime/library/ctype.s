# Kinds of character, in ASCII. Each takes a character, and those named is... return 1 or 0.
# One unsigned comparison tests both ends of a range, since what lies below it wraps round.
        .text
        .globl isspace, isdigit, isalpha, islower, isupper, isalnum, toupper, tolower

isspace:
        addiu $t0, $a0, -'\t'
        sltiu $v0, $t0, 5           # \t \n \v \f \r
        xori  $t0, $a0, ' '
        b     or_if_zero

isdigit:
        addiu $t0, $a0, -'0'
        sltiu $v0, $t0, 10
        jr    $ra

isalpha:
        ori   $a0, $a0, 0x20        # the bit that differs between the cases
islower:
        addiu $a0, $a0, 'A'-'a'
isupper:
        addiu $t0, $a0, -'A'
        sltiu $v0, $t0, 26
        jr    $ra

isalnum:
        ori   $t0, $a0, 0x20
        addiu $t0, $t0, -'a'
        sltiu $v0, $t0, 26
        addiu $t0, $a0, -'0'
        sltiu $t0, $t0, 10
        xori  $t0, $t0, 1
or_if_zero:
        sltiu $t0, $t0, 1
        or    $v0, $v0, $t0
        jr    $ra

toupper:
        addiu $t0, $a0, -'a'
        b     change_case
tolower:
        addiu $t0, $a0, -'A'
change_case:
        sltiu $t0, $t0, 26
        sll   $t0, $t0, 5
        xor   $v0, $a0, $t0
        jr    $ra
