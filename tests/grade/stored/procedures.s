first:  lw    $v0, 0($a0)
        jr    $ra

top:    lw    $v0, 0($sp)
        jr    $ra

twice:  add.s $f0, $f12, $f12
        jr    $ra

relay:  move  $t7, $ra
        jal   helper
        addiu $v0, $v0, 1
        jr    $t7

careless:
        li    $s0, 1
        jr    $ra

main:   break
