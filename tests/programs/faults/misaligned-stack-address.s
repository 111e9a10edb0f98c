# An address on the stack is large, but it is not a small negative number.
main:   addiu $t0, $sp, -7
        lw    $t1, 0($t0)

#! status: 125
#! stderr: :2: note: this moves \$t0 back by 7 bytes\. Words are 4 bytes apart
