# The startup routine for MARS's programs, which expect registers that they have not set to be 0.
        .text
        .globl __start
__start:
        lw    $a0, 0($sp)           # argc
        addiu $a1, $sp, 4           # argv,
        movz  $a1, $zero, $a0       # if there are any arguments
        nop
        nop
        jal   main
        nop
        addiu $v0, $zero, 10        # exit
        syscall
