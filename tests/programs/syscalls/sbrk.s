main:   li   $a0, 5
        li   $v0, 9
        syscall
        move $s0, $v0
        li   $a0, 0x800000
        li   $v0, 9
        syscall
        addu $t0, $v0, $a0
        sw   $t0, -4($t0)

#! report: {"registers": {"$s0": 268566528, "$v0": 268566536}}
#! args: run --dialect mars
#! report: {"registers": {"$s0": 268697600}}
