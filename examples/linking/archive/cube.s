# cube($a0) returns its third power. It needs square, from another member of the archive.

        .text
        .globl cube
cube:   addiu $sp, $sp, -8
        sw    $ra, 4($sp)
        sw    $a0, 0($sp)
        jal   square
        lw    $t0, 0($sp)
        mul   $v0, $v0, $t0
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        jr    $ra
