# A procedure that calls another must save $ra first, because jal overwrites it.

        .text
main:   li    $a0, 3
        li    $a1, 4
        jal   sum_of_squares
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall

# sum_of_squares(a, b) returns a * a + b * b.
sum_of_squares:
        addiu $sp, $sp, -12
        sw    $ra, 8($sp)
        sw    $a1, 4($sp)           # square is free to change any $a or $t register
        jal   square
        sw    $v0, 0($sp)
        lw    $a0, 4($sp)
        jal   square
        lw    $t0, 0($sp)
        addu  $v0, $v0, $t0
        lw    $ra, 8($sp)
        addiu $sp, $sp, 12
        jr    $ra

square: mul   $v0, $a0, $a0
        jr    $ra
