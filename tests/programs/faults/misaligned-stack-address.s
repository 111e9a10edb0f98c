# An address on the stack is large, but it is not a small negative number.
main:   addiu $t0, $sp, -7
        lw    $t1, 0($t0)

#! status: 125
#! stderr: \$t0 is 0x7ffffff5\. Words are 4 bytes apart
