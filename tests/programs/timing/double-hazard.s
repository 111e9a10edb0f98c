# Two producers in flight at once: only the longest wait is paid.
    .data
    .word 3, 4
    .text
    lui $s0, 0x1001
    addiu $t0, $zero, 1
    addiu $t1, $zero, 2
    addu $t2, $t0, $t1      # two registers, at distances 2 and 1
    addu $t2, $t2, $t0      # the same register written again and again
    addu $t2, $t2, $t1
    lw $t3, 0($s0)
    lw $t4, 4($s0)
    addu $t5, $t3, $t4      # two loads
    lw $t6, 0($s0)
    addiu $t6, $zero, 9     # the newer write is the one that counts
    addu $t7, $t6, $zero
    addiu $zero, $t0, 1
    addu $t8, $zero, $zero
    addiu $v0, $zero, 10
    syscall

#! args: sim
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 16, "cycles": 21, "stalls": {"data": 1, "control": 0, "structural": 0, "memory": 0}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}}
#! args: sim --forwarding off
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 16, "cycles": 30, "stalls": {"data": 10, "control": 0, "structural": 0, "memory": 0}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}}
