# A loaded value used by the next instruction, one later, and not at all.
    .data
    .word 7, 0x10010008, 9, 11
    .text
    lui $s0, 0x1001
    lw $t0, 0($s0)
    addu $t1, $t0, $t0      # used at once
    lw $t2, 8($s0)
    nop
    addu $t3, $t1, $t2      # one instruction between
    lw $t4, 4($s0)
    lw $t5, 0($t4)          # used at once as an address
    addiu $t5, $zero, 1     # overwritten, not read: no dependence
    lw $zero, 12($s0)
    addu $t6, $zero, $zero  # $zero carries no dependence
    lbu $t7, 12($s0)
    sll $t8, $t7, 1         # a byte load is as late as a word load
    addiu $v0, $zero, 10
    syscall

#! args: sim
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 15, "cycles": 22, "stalls": {"data": 3, "control": 0, "structural": 0, "memory": 0}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}}
#! args: sim --forwarding off
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 15, "cycles": 28, "stalls": {"data": 9, "control": 0, "structural": 0, "memory": 0}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}}
#! args: sim --dcache 64:8:1 --memory-latency 5
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 15, "cycles": 32, "stalls": {"data": 3, "control": 0, "structural": 0, "memory": 10}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}, "dcache": {"hits": 4, "misses": 2}}
#! args: sim --forwarding off --dcache 64:8:1 --memory-latency 5
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 15, "cycles": 38, "stalls": {"data": 9, "control": 0, "structural": 0, "memory": 10}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}, "dcache": {"hits": 4, "misses": 2}}
