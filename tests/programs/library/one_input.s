# scanf, getchar and the read syscalls take turns at one input, and its end is not an error.
#! args: run --check
#! stdin: "12x34\n56\n"
#! stdout: "12 x 34 56 10 -1"
#! args: run --check --big-endian
#! stdin: "12x34\n56\n"
#! stdout: "12 x 34 56 10 -1"
#! args: run --check --dialect mars
#! stdin: "12x34\n56\n"
#! stdout: "12 x 34 56 10 -1"
#! args: run --check --dialect gnu
#! stdin: "12x34\n56\n"
#! stdout: "12 x 34 56 10 -1"
        .data
number: .asciiz "%d"
format: .asciiz "%d %c %d %d %d %d"
        .text
main:   addiu $sp, $sp, -40
        la    $a0, number
        addiu $a1, $sp, 28
        jal   scanf
        li    $v0, 12
        syscall
        move  $s0, $v0
        li    $v0, 5
        syscall
        move  $s1, $v0
        la    $a0, number
        addiu $a1, $sp, 16
        jal   scanf
        jal   getchar
        sw    $v0, 20($sp)
        jal   getchar
        sw    $v0, 24($sp)
        la    $a0, format
        lw    $a1, 28($sp)
        move  $a2, $s0
        move  $a3, $s1
        jal   printf
        li    $v0, 10
        syscall
