# Each key interrupts, with the bit of Cause that its simulator uses.
#! args: spim -quiet -mapped_io
#! stdin: "ab."
#! stdout: "a2048b2048.2048"
#! args: run
#! stdin: "ab."
#! stdout: "a2048b2048.2048"
#! args: run --dialect mars
#! stdin: "ab."
#! stdout: "a256b256.256"
#! args: mars nc
#! stdin: "ab."
#! stdout: "a256b256.256\n"
        .text
main:   lui   $s1, 0xffff
        li    $s2, '.'
        li    $t0, 2
        sw    $t0, 0($s1)
        mfc0  $t0, $12
        ori   $t0, $t0, 0x0901
        mtc0  $t0, $12
wait:   bne   $s0, $s2, wait
        li    $v0, 10
        syscall

        .ktext 0x80000180
        mfc0  $k0, $13
        lw    $s0, 4($s1)
        move  $a0, $s0
        li    $v0, 11
        syscall
        andi  $a0, $k0, 0x0900
        li    $v0, 1
        syscall
        eret
