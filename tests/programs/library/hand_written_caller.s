# A caller with no argument area, whose $sp is only a multiple of 4, and who has its own strlen.
#! args: run --check
#! stdout: "  abc|2.50|7 7"
#! args: run --check --big-endian
#! stdout: "  abc|2.50|7 7"
#! args: run --check --dialect mars
#! stdout: "  abc|2.50|7 7"
#! args: run --check --dialect gnu
#! stdout: "  abc|2.50|7 7"
        .data
format: .asciiz "%5s|%.2f|"
text:   .asciiz "abc"
number: .asciiz "%d "
        .align 3
real:   .double 2.5
        .text
        .globl main, strlen
main:   addiu $sp, $sp, -8
        ori   $sp, $sp, 4
        jal   strlen
        sw    $v0, 0($sp)           # where a compiled printf would keep $a0
        la    $a0, format
        la    $a1, text
        lw    $a2, real
        lw    $a3, real+4
        jal   printf
        la    $a0, number
        lw    $a1, 0($sp)
        jal   printf
        lw    $a0, 0($sp)
        li    $v0, 1
        syscall
        li    $a0, 0
        jal   exit

strlen: li    $v0, 7
        jr    $ra
