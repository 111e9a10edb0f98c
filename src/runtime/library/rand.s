# Random numbers, from a 64-bit linear congruential generator. They are the same on every run.

        .data
        .globl random_state
random_state:
        .word 1, 0                  # the low word, then the high one

        .text
        .globl rand, srand

# int rand(void): from 0 to 2^31 - 1.
rand:   la    $t9, random_state
        lw    $t0, 0($t9)
        lw    $t1, 4($t9)
        li    $t2, 0x4c957f2d       # the multiplier, which is Knuth's
        li    $t3, 0x5851f42d
        mul   $t1, $t1, $t2
        mul   $t3, $t3, $t0
        addu  $t1, $t1, $t3
        mthi  $t1
        li    $t1, 1
        mtlo  $t1
        maddu $t0, $t2
        mflo  $t0
        mfhi  $t1
        sw    $t0, 0($t9)
        sw    $t1, 4($t9)
        srl   $v0, $t1, 1           # the high bits are the most random
        jr    $ra

# void srand(unsigned seed)
srand:  sw    $a0, random_state
        sw    $zero, random_state + 4
        jr    $ra
