# Reads two numbers, and says whether their product fits in 32 bits. The same two patterns of bits may
# fit as signed numbers and not as unsigned ones.

        .data
format: .asciiz "unsigned: %d, signed: %d\n"

        .text
main:   li    $v0, 5
        syscall
        move  $t0, $v0
        li    $v0, 5
        syscall

        multu $t0, $v0
        mfhi  $t1
        seq   $a1, $t1, $zero       # unsigned: Hi must be 0

        mult  $t0, $v0
        mfhi  $t1
        mflo  $t2
        sra   $t2, $t2, 31
        seq   $a2, $t1, $t2         # signed: Hi must be 32 copies of Lo's sign

        la    $a0, format
        jal   printf
        li    $v0, 10
        syscall
