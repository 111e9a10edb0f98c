# Directives tell the assembler what to put in memory. Macros name a run of lines. To see where each
# item lands, and the padding that keeps the word aligned:
#
#     hilo dump --data --symbols directives.s

        .data
name:   .asciiz "hilo"              # five bytes, with the final zero
small:  .byte   4
large:  .word   1000000             # goes at the next multiple of 4
room:   .space  1000                # a thousand zero bytes
after:  .byte   0

        .macro print (%register, %character)
        move  $a0, %register
        li    $v0, 1
        syscall
        li    $a0, %character
        li    $v0, 11
        syscall
        .end_macro

        .text
main:   lb    $t0, small
        print ($t0, ' ')
        lw    $t0, large
        print ($t0, ' ')
        la    $t0, after
        la    $t1, room
        subu  $t0, $t0, $t1
        print ($t0, '\n')
        li    $v0, 10
        syscall
