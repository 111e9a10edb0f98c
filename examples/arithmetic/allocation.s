# allocation-broken.s, mended: an unsigned product fits in 32 bits only if Hi is 0.

        .data
refusal: .asciiz "that many words will not fit in memory\n"

        .text
main:   li    $s0, 0x40000001       # the count: 2^30 + 1
        li    $t0, 4
        multu $s0, $t0
        mfhi  $t0
        bnez  $t0, refuse
        mflo  $a0
        li    $v0, 9                # sbrk
        syscall

        li    $t1, 100              # fill the first hundred words
fill:   sw    $t1, 0($v0)
        addiu $v0, $v0, 4
        addiu $t1, $t1, -1
        bnez  $t1, fill
        li    $v0, 10
        syscall

refuse: la    $a0, refusal
        li    $v0, 4
        syscall
        li    $a0, 1
        li    $v0, 17               # exit with status 1
        syscall
