# Asks sbrk for count * 4 bytes. The product wraps round to 4, so the loop runs over the heap.
#
#     hilo run --check allocation-broken.s

        .text
main:   li    $s0, 0x40000001       # the count: 2^30 + 1
        li    $t0, 4
        multu $s0, $t0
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
