# What the loader and the startup routine do before main, and after it.
#
#     hilo run loader.s
#     hilo run loader.s -- one two
#
# The loader sets $sp to 0x7ffffffc, copies any arguments onto the stack below that, and jumps to
# 0x00400000. The startup routine there calls main with argc and argv, and exits when main returns.

        .data
places: .asciiz "$sp is 0x%08x, main is at 0x%08x, and it returns to 0x%08x\n"
word:   .asciiz "argument %d is %s\n"

        .text
main:   move  $s0, $a0              # argc
        move  $s1, $a1              # argv
        move  $s2, $ra
        la    $a0, places
        move  $a1, $sp
        la    $a2, main
        move  $a3, $ra
        jal   printf

        li    $s3, 1                # argv[0] is the program's own name
next:   bge   $s3, $s0, done
        la    $a0, word
        move  $a1, $s3
        sll   $t0, $s3, 2
        addu  $t0, $s1, $t0
        lw    $a2, 0($t0)
        jal   printf
        addiu $s3, $s3, 1
        j     next
done:   move  $ra, $s2
        jr    $ra
