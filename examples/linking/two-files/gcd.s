# gcd($a0, $a1) returns their greatest common divisor in $v0, by Euclid's algorithm.

        .text
        .globl gcd                  # without this, only this file could call it
gcd:    beqz  $a1, done
        divu  $a0, $a1
        move  $a0, $a1
        mfhi  $a1                   # the remainder
        j     gcd
done:   move  $v0, $a0
        jr    $ra
