# The timer interrupts three times, and the handler sets it again each time.
#! args: run
#! stdout: "32768 32768 32768 "
#! args: spim -quiet
#! stdout: "32768 32768 32768 "
        .text
main:   li    $s0, 3
        mtc0  $zero, $9
        li    $t0, 20
        mtc0  $t0, $11
        mfc0  $t0, $12
        ori   $t0, $t0, 0x8001
        mtc0  $t0, $12
wait:   bnez  $s0, wait
        li    $v0, 10
        syscall

        .ktext 0x80000180
        mfc0  $a0, $13
        li    $v0, 1
        syscall
        li    $a0, ' '
        li    $v0, 11
        syscall
        addiu $s0, $s0, -1
        mtc0  $zero, $9
        li    $k0, 20
        mtc0  $k0, $11
        mtc0  $zero, $13
        eret
