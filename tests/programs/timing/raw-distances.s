# Read-after-write dependences between ALU instructions at distances 1, 2, 3 and 4.
    .text
    addiu $t0, $zero, 1
    addu $t1, $t0, $t0      # distance 1; both operands wait once
    addiu $t2, $zero, 2
    nop
    subu $t3, $zero, $t2    # distance 2, through rt
    addiu $t4, $zero, 3
    nop
    nop
    ori $t5, $t4, 8         # distance 3
    addiu $t6, $zero, 4
    nop
    nop
    nop
    sll $t7, $t6, 2         # distance 4
    addiu $s0, $zero, 5
    addiu $s1, $s0, 1       # distance 1
    addiu $s2, $s0, 2       # distance 2, or 4 once the line above has stalled
    addiu $v0, $zero, 10
    syscall

#! args: sim
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 19, "cycles": 23, "stalls": {"data": 0, "control": 0, "structural": 0, "memory": 0}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}}
#! args: sim --forwarding off
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 19, "cycles": 28, "stalls": {"data": 5, "control": 0, "structural": 0, "memory": 0}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}}
#! args: sim --forwarding on --icache 64:16:1 --memory-latency 3
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 19, "cycles": 38, "stalls": {"data": 0, "control": 0, "structural": 0, "memory": 15}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}, "icache": {"hits": 14, "misses": 5}}
#! args: sim --forwarding off --icache 64:16:1 --memory-latency 3
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 19, "cycles": 43, "stalls": {"data": 5, "control": 0, "structural": 0, "memory": 15}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}, "icache": {"hits": 14, "misses": 5}}
