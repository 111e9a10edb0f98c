# EPC names the branch, and Cause says so. A store conditional fails after the handler returns.
main:   ll   $t0, 0($sp)
branch: beq  $zero, $zero, after
        break
after:  li   $s2, 9
        sc   $s2, 0($sp)
        la   $t0, branch
        subu $s0, $s0, $t0

        .ktext 0x80000180
        mfc0 $s0, $14
        mfc0 $s1, $13
        addiu $k0, $s0, 8
        mtc0 $k0, $14
        eret

#! args: run --delay-slots
#! report: {"registers": {"$s0": 0, "$s1": 2147483684, "$s2": 0}}
