# A store needs both its address and its data register in EX, and writes no register.
    .data
    .word 5, 0x10010010, 0, 0, 0
    .text
    lui $s0, 0x1001
    addiu $t0, $zero, 42
    sw $t0, 8($s0)          # data from the ALU
    addiu $s1, $s0, 12
    sw $zero, 0($s1)        # address from the ALU
    lw $t1, 0($s0)
    sw $t1, 8($s0)          # data from a load
    lw $s2, 4($s0)
    sb $t0, 0($s2)          # address from a load
    addu $t2, $t0, $t0      # the store above did not write $t0
    sw $t0, 12($s0)
    lw $t3, 12($s0)         # a dependence through memory costs nothing
    addiu $v0, $zero, 10
    syscall

#! args: sim
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 14, "cycles": 20, "stalls": {"data": 2, "control": 0, "structural": 0, "memory": 0}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}}
#! args: sim --forwarding off
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 14, "cycles": 26, "stalls": {"data": 8, "control": 0, "structural": 0, "memory": 0}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}}
#! args: sim --dcache 32:16:1 --memory-latency 4
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 14, "cycles": 28, "stalls": {"data": 2, "control": 0, "structural": 0, "memory": 8}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}, "dcache": {"hits": 6, "misses": 2}}
