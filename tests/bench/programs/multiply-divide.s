# Counts the primes below 30,000 by trial division, repeated as many times as the input says.
main:   li    $v0, 5
        syscall
        move  $s1, $v0
        li    $s2, 30000
again:  li    $a0, 1
        li    $t0, 3
number: li    $t1, 3
trial:  mul   $t2, $t1, $t1
        bgt   $t2, $t0, prime
        div   $t0, $t1
        mfhi  $t3
        addi  $t1, $t1, 2
        bnez  $t3, trial
        j     next
prime:  addi  $a0, $a0, 1
next:   addi  $t0, $t0, 2
        blt   $t0, $s2, number
        addi  $s1, $s1, -1
        bgtz  $s1, again
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
