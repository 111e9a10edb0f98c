# frame-pointer.s with a mistake. It returns without giving its frame back.
#
#     hilo run --check frame-pointer-broken.s

        .text
main:   li    $a0, 5
        jal   sum_of_squares
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall

# sum_of_squares(n) pushes the squares of n down to 1, then pops them and adds them up.
sum_of_squares:
        addiu $sp, $sp, -8
        sw    $fp, 4($sp)
        move  $fp, $sp
        sw    $a0, 0($fp)           # n is at 0($fp) from here on
push:   mul   $t0, $a0, $a0
        addiu $sp, $sp, -4
        sw    $t0, 0($sp)
        addiu $a0, $a0, -1
        bgtz  $a0, push

        li    $v0, 0
        lw    $t1, 0($fp)
add_up: lw    $t0, 0($sp)
        addiu $sp, $sp, 4
        addu  $v0, $v0, $t0
        addiu $t1, $t1, -1
        bgtz  $t1, add_up
        lw    $fp, 4($fp)
        jr    $ra
