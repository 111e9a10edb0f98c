# The 256-point fast Hadamard transform, one butterfly at a time.
#
# The plain product with a 256 by 256 matrix of +1 and -1 takes 65,536 additions. The fast form
# takes 8 stages of 128 butterflies, each of which replaces a pair (a, b) by (a + b, a - b). The
# pairs are neighbours in the first stage, and twice as far apart in each later one.

        .text
        .globl hadamard_scalar

# hadamard_scalar($a0: 256 signed bytes, $a1: room for 256 halfwords)
hadamard_scalar:
        addiu $t9, $a1, 512         # the end of the output
        move  $t0, $a1
widen:  lb    $t1, 0($a0)           # stage 1 also turns bytes into halfwords
        lb    $t2, 1($a0)
        addiu $a0, $a0, 2
        addu  $t3, $t1, $t2
        subu  $t4, $t1, $t2
        addiu $t0, $t0, 4
        sh    $t3, -4($t0)
        sh    $t4, -2($t0)
        bne   $t0, $t9, widen

        li    $t8, 4                # how many bytes apart a pair is
stage:  move  $t0, $a1
group:  addu  $t5, $t0, $t8         # $t0 walks the group's first half, and $t5 its second
        move  $t6, $t5
pair:   lh    $t1, 0($t0)
        lh    $t2, 0($t5)
        addiu $t0, $t0, 2
        addu  $t3, $t1, $t2
        subu  $t4, $t1, $t2
        sh    $t3, -2($t0)
        sh    $t4, 0($t5)
        addiu $t5, $t5, 2
        bne   $t0, $t6, pair
        move  $t0, $t5
        bne   $t0, $t9, group
        sll   $t8, $t8, 1
        bne   $t8, 512, stage
        jr    $ra
