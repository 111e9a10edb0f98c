# The ways in which a C program stops itself because something is wrong.

        .data
        .globl __stack_chk_guard
# With -fstack-protector, a function puts this word above its arrays, and tests it on return.
__stack_chk_guard:
        .word 0xff0a0d00
aborted:
        .asciiz "the program called abort"
smashed:
        .asciiz "this function wrote past the end of one of its local arrays"

        .text
        .globl abort, __stack_chk_fail

# void abort(void)
abort:  la    $a0, aborted
        li    $v0, FAIL
        syscall

__stack_chk_fail:
        la    $a0, smashed
        li    $v0, FAIL
        syscall
