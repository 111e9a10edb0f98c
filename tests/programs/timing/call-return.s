# Jumps, calls and returns: one control cycle each, and jr and jalr need their register in ID.
    .data
    .word empty
    .space 60               # the stack
    .text
    lui $s0, 0x1001
    ori $sp, $s0, 64
    jal empty               # returns at once: $ra at distance 2
    jal outer
    lw $t9, 0($s0)
    jalr $t9                # target from a load
    j done
empty:
    jr $ra
outer:
    addiu $sp, $sp, -4
    sw $ra, 0($sp)
    jal mover
    lw $ra, 0($sp)
    addiu $sp, $sp, 4
    jr $ra                  # load at distance 2
mover:
    addu $t0, $ra, $zero
    jr $t0                  # ALU result at distance 1
done:
    addiu $v0, $zero, 10
    syscall

#! args: sim
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 19, "cycles": 36, "stalls": {"data": 4, "control": 9, "structural": 0, "memory": 0}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}}
#! args: sim --forwarding off
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 19, "cycles": 44, "stalls": {"data": 12, "control": 9, "structural": 0, "memory": 0}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}}
#! args: sim --branch-stage mem --predictor 2bit:4
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 19, "cycles": 36, "stalls": {"data": 4, "control": 9, "structural": 0, "memory": 0}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}}
