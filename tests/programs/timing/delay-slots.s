# With delay slots the instruction after a branch or jump always runs and takes the place of one bubble.
    .data
    .word 1, 2, 3, 4
    .text
    lui $s0, 0x1001
    addiu $s1, $s0, 12
    addiu $s2, $zero, 0
loop:
    lw $t0, 0($s0)
    bne $s0, $s1, step
    addu $s2, $s2, $t0      # slot; without forwarding it stalls while the branch moves on
    j done
    nop                     # slot
step:
    jal bump
    addiu $a0, $s0, 0       # slot
    beq $zero, $zero, loop
    addu $s0, $v1, $zero    # slot
bump:
    jr $ra
    addiu $v1, $a0, 4       # slot
done:
    addiu $v0, $zero, 10
    syscall

#! args: sim --delay-slots
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 37, "cycles": 41, "stalls": {"data": 0, "control": 0, "structural": 0, "memory": 0}, "branches": {"executed": 7, "taken": 6, "mispredicted": 6}}
#! args: sim --delay-slots --forwarding off
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 37, "cycles": 59, "stalls": {"data": 18, "control": 0, "structural": 0, "memory": 0}, "branches": {"executed": 7, "taken": 6, "mispredicted": 6}}
#! args: sim --delay-slots --branch-stage ex
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 37, "cycles": 47, "stalls": {"data": 0, "control": 6, "structural": 0, "memory": 0}, "branches": {"executed": 7, "taken": 6, "mispredicted": 6}}
#! args: sim --delay-slots --branch-stage mem --predictor 2bit:16
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 37, "cycles": 47, "stalls": {"data": 0, "control": 6, "structural": 0, "memory": 0}, "branches": {"executed": 7, "taken": 6, "mispredicted": 3}}
#! args: sim --delay-slots --branch-stage mem --forwarding off
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 37, "cycles": 62, "stalls": {"data": 15, "control": 6, "structural": 0, "memory": 0}, "branches": {"executed": 7, "taken": 6, "mispredicted": 6}}
