main:   addiu $sp, $sp, 8192
        lw    $t1, 0($sp)

#! status: 125
#! stderr: above the top of the stack
