# The display interrupts whenever it is ready for another character.
#! stdout: "ready"
        .data
text:   .asciiz "ready"
        .text
main:   lui   $s1, 0xffff
        la    $s0, text
        li    $t0, 2
        sw    $t0, 8($s1)
        mfc0  $t0, $12
        ori   $t0, $t0, 0x0401
        mtc0  $t0, $12
wait:   lb    $t0, 0($s0)
        bnez  $t0, wait
        jr    $ra

        .ktext 0x80000180
        lb    $k0, 0($s0)
        beqz  $k0, finish
        addiu $s0, $s0, 1
        sw    $k0, 12($s1)
        eret
finish: sw    $zero, 8($s1)
        eret
