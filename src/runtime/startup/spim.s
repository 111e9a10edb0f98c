# The startup routine. The loader leaves argc at 0($sp), and after it argv and the environment.
# It is nine words long, so main is where SPIM puts it.
        .text
        .globl __start
__start:
        lw    $a0, 0($sp)           # argc
        sll   $v0, $a0, 2
        addiu $a1, $sp, 4           # argv
        addu  $a2, $a1, $v0
        addiu $a2, $a2, 4           # the environment, past argv's final null
        jal   main
        nop
        addiu $v0, $zero, 10        # exit
        syscall
