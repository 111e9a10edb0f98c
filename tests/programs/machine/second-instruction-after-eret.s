# The instruction after the one that eret returns to is no delay slot, so its EPC is its own address.
main:   break
        nop
second: break
        la   $t0, second
        subu $s0, $s0, $t0

        .ktext 0x80000180
        mfc0 $s0, $14
        mfc0 $s1, $13
        addiu $k0, $s0, 4
        mtc0 $k0, $14
        eret

#! args: run --delay-slots --max-steps 100
#! report: {"registers": {"$s0": 0, "$s1": 36}}
