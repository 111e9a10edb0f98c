# three-homes.s with a mistake. It asks sbrk for four bytes, not four words.
#
#     hilo run --check three-homes-broken.s

        .data
primes: .word 2, 3, 5, 7            # static

        .text
main:   li    $a0, 4                # four words
        li    $v0, 9                # sbrk
        syscall
        move  $s0, $v0              # on the heap

        li    $t0, 0
copy:   lw    $t1, primes($t0)
        mul   $t1, $t1, $t1
        addu  $t2, $s0, $t0
        sw    $t1, 0($t2)
        addiu $t0, $t0, 4
        blt   $t0, 16, copy

        move  $a0, $s0
        jal   total
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall

# total($a0) returns the sum of four words.
total:  addiu $sp, $sp, -4
        sw    $zero, 0($sp)         # the running sum, on the stack
        addiu $t0, $a0, 16
next:   lw    $t1, 0($a0)
        lw    $v0, 0($sp)
        addu  $v0, $v0, $t1
        sw    $v0, 0($sp)
        addiu $a0, $a0, 4
        bne   $a0, $t0, next
        addiu $sp, $sp, 4
        jr    $ra
