# show($a0) prints a number on a line of its own.

        .data
newline: .asciiz "\n"

        .text
        .globl show
show:   li    $v0, 1
        syscall
        la    $a0, newline
        li    $v0, 4
        syscall
        jr    $ra
