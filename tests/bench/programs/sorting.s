# Insertion sort of 1,000 scrambled words, repeated as many times as the input says.
        .data
words:  .space 4000
        .text
main:   li    $v0, 5
        syscall
        move  $s1, $v0
        la    $s0, words
        addiu $s2, $s0, 4000
        li    $s3, 12345
again:  move  $t0, $s0
fill:   sll   $t1, $s3, 13          # xorshift
        xor   $s3, $s3, $t1
        srl   $t1, $s3, 17
        xor   $s3, $s3, $t1
        sll   $t1, $s3, 5
        xor   $s3, $s3, $t1
        sw    $s3, 0($t0)
        addiu $t0, $t0, 4
        bne   $t0, $s2, fill

        addiu $t0, $s0, 4
insert: lw    $t2, 0($t0)
        move  $t1, $t0
shift:  lw    $t3, -4($t1)
        ble   $t3, $t2, place
        sw    $t3, 0($t1)
        addiu $t1, $t1, -4
        bne   $t1, $s0, shift
place:  sw    $t2, 0($t1)
        addiu $t0, $t0, 4
        bne   $t0, $s2, insert

        addi  $s1, $s1, -1
        bgtz  $s1, again
        lw    $a0, 2000($s0)        # the median
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
