# What C's assert calls: void __assert_fail(const char *test, const char *file, int line, ...)

        MESSAGE = 24
        MESSAGE_BYTES = 200

        .data
format: .asciiz "the assertion at %s:%d failed: %s"

        .text
        .globl __assert_fail
__assert_fail:
        addiu $sp, $sp, -(MESSAGE + MESSAGE_BYTES)
        sw    $a2, 16($sp)
        sw    $a0, 20($sp)
        move  $a3, $a1
        la    $a2, format
        li    $a1, MESSAGE_BYTES
        addiu $a0, $sp, MESSAGE
        jal   snprintf
        addiu $a0, $sp, MESSAGE
        li    $v0, FAIL
        syscall
