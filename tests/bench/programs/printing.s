# Reads a number, and prints every number from there down to 1.
        .data
space:  .asciiz " "
        .text
main:   li    $v0, 5
        syscall
        move  $s0, $v0
next:   move  $a0, $s0
        li    $v0, 1
        syscall
        la    $a0, space
        li    $v0, 4
        syscall
        addi  $s0, $s0, -1
        bgtz  $s0, next
        li    $v0, 10
        syscall
