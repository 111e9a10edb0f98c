# The startup routine for compiled C. The loader has passed the arguments and aligned the frame.
        .text
        .globl __start
__start:
        nop
        nop
        lui   $t9, %hi(main)        # position-independent code finds its data through $t9
        addiu $t9, $t9, %lo(main)
        jalr  $t9
        nop
        addu  $a0, $v0, $zero
        addiu $v0, $zero, 17        # exit with main's result
        syscall
