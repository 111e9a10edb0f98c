# Reads a count and then that many numbers, and prints their sum.
main:   li    $v0, 5
        syscall
        move  $s0, $v0
        li    $a0, 0
next:   li    $v0, 5
        syscall
        addu  $a0, $a0, $v0
        addi  $s0, $s0, -1
        bgtz  $s0, next
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
