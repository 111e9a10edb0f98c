# A handler of the program's own. The simulators number an unmapped address differently.
#! args: run
#! stdout: "12 0;5 268468225;7 16;done"
#! args: spim -quiet
#! stdout: "12 0;5 268468225;7 16;done"
#! args: mars nc
#! stdout: "12 0;5 268468225;4 16;done\n"
        .data
done:   .asciiz "done"
        .text
main:   lui   $t0, 0x7000
        add   $t0, $t0, $t0
        sw    $t0, 1($gp)
        lw    $t0, 16($zero)
        la    $a0, done
        li    $v0, 4
        syscall
        li    $v0, 10
        syscall

        .ktext 0x80000180
        mfc0  $a0, $13
        srl   $a0, $a0, 2
        andi  $a0, $a0, 31
        li    $v0, 1
        syscall
        li    $a0, ' '
        li    $v0, 11
        syscall
        mfc0  $a0, $8
        li    $v0, 1
        syscall
        li    $a0, ';'
        li    $v0, 11
        syscall
        mfc0  $k0, $14
        addiu $k0, $k0, 4
        mtc0  $k0, $14
        eret
