main:   li   $s0, 0
        jal  far
        addi $s0, $s0, 1            # the slot; without one, the return address
        beql $s0, $zero, main
        addi $s0, $s0, 10           # skipped, if it is a slot
        li   $v0, 10
        syscall
far:    move $s1, $ra
        jr   $ra

#! report: {"instructions": 9, "registers": {"$s0": 11, "$s1": 4194348}}
#! args: run --delay-slots
#! report: {"instructions": 9, "registers": {"$s0": 1, "$s1": 4194352}}
