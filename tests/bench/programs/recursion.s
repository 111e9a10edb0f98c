# Fibonacci by plain recursion, repeated as many times as the input says.
main:   li    $v0, 5
        syscall
        move  $s1, $v0
again:  li    $a0, 24
        jal   fibonacci
        move  $a0, $v0
        addi  $s1, $s1, -1
        bgtz  $s1, again
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall

fibonacci:
        move  $v0, $a0
        blt   $a0, 2, return
        addi  $sp, $sp, -12
        sw    $ra, 8($sp)
        sw    $s0, 4($sp)
        sw    $a0, 0($sp)
        addi  $a0, $a0, -1
        jal   fibonacci
        move  $s0, $v0
        lw    $a0, 0($sp)
        addi  $a0, $a0, -2
        jal   fibonacci
        add   $v0, $v0, $s0
        lw    $s0, 4($sp)
        lw    $ra, 8($sp)
        addi  $sp, $sp, 12
return: jr    $ra
