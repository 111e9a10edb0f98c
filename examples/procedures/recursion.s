# In a recursive procedure, each call has a frame of its own for its argument and return address.

        .text
main:   li    $a0, 10
        jal   factorial
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall

# factorial(n) returns n * (n - 1) * ... * 1.
factorial:
        li    $v0, 1
        blez  $a0, return           # the base case needs no frame
        addiu $sp, $sp, -8
        sw    $ra, 4($sp)
        sw    $a0, 0($sp)
        addiu $a0, $a0, -1
        jal   factorial
        lw    $a0, 0($sp)
        mul   $v0, $v0, $a0
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
return: jr    $ra
