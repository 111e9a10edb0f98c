# What the loader and the startup routine leave for main.
main:   la   $s0, main
        move $s1, $sp
        move $s2, $a0
        sw   $ra, 8($sp)            # just above the stack, as many programs do
        lw   $a0, 0($a1)
        li   $v0, 4
        syscall
        jr   $ra

#! stdout: "starting-registers.s"
#! report: {"dialect": "spim", "registers": {"$s0": 4194340, "$s1": 2147483644, "$s2": 1, "$gp": 268468224, "$fp": 2147483644}}
#! args: run --entry main --text-base 0x00500000
#! report: {"registers": {"$s0": 5242880, "$s1": 2147483644}}
