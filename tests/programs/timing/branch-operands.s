# Branches that test a fresh ALU or load result, resolved in ID, EX and MEM.
    .data
    .word 0, 1
    .text
    lui $s0, 0x1001
    addiu $t0, $zero, 1
    beq $t0, $zero, done    # ALU result at distance 1, not taken
    addiu $t1, $zero, 1
    nop
    blez $t1, done          # ALU result at distance 2, not taken
    lw $t2, 0($s0)
    bne $zero, $t2, done    # load at distance 1, not taken
    lw $t3, 4($s0)
    nop
    bltz $t3, done          # load at distance 2, not taken
    lw $t4, 4($s0)
    beq $zero, $zero, over  # taken
    addu $t5, $t4, $t4      # wrong path: never stalls, never loads
    lw $t6, 64($s0)
    addu $t7, $t6, $t6
over:
    bgtz $t4, done          # the bubbles covered the load; taken, to the next line
done:
    addiu $v0, $zero, 10
    syscall

#! args: sim
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 16, "cycles": 26, "stalls": {"data": 4, "control": 2, "structural": 0, "memory": 0}, "branches": {"executed": 6, "taken": 2, "mispredicted": 2}}
#! args: sim --forwarding off
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 16, "cycles": 28, "stalls": {"data": 6, "control": 2, "structural": 0, "memory": 0}, "branches": {"executed": 6, "taken": 2, "mispredicted": 2}}
#! args: sim --branch-stage ex
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 16, "cycles": 25, "stalls": {"data": 1, "control": 4, "structural": 0, "memory": 0}, "branches": {"executed": 6, "taken": 2, "mispredicted": 2}}
#! args: sim --branch-stage mem --dcache 64:16:1 --memory-latency 10
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 16, "cycles": 37, "stalls": {"data": 1, "control": 6, "structural": 0, "memory": 10}, "branches": {"executed": 6, "taken": 2, "mispredicted": 2}, "dcache": {"hits": 2, "misses": 1}}
#! args: sim --branch-stage mem --forwarding off
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 16, "cycles": 32, "stalls": {"data": 6, "control": 6, "structural": 0, "memory": 0}, "branches": {"executed": 6, "taken": 2, "mispredicted": 2}}
