# arguments.s with a mistake. It looks for the fifth argument in the wrong place.
#
#     hilo run --check arguments-broken.s

        .text
main:   addiu $sp, $sp, -24
        li    $a0, 1
        li    $a1, 2
        li    $a2, 3
        li    $a3, 4
        li    $t0, 5
        sw    $t0, 16($sp)
        li    $t0, 6
        sw    $t0, 20($sp)
        jal   sum_of_six
        addiu $sp, $sp, 24
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall

sum_of_six:
        addu  $v0, $a0, $a1
        addu  $v0, $v0, $a2
        addu  $v0, $v0, $a3
        lw    $t1, 12($sp)          # the fifth
        addu  $v0, $v0, $t1
        lw    $t1, 20($sp)          # the sixth
        addu  $v0, $v0, $t1
        jr    $ra
