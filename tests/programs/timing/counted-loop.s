# A two-instruction counted loop, then a loop whose three branches follow one another.
    .text
    addiu $t0, $zero, 10
loop:
    addiu $t0, $t0, -1
    bne $t0, $zero, loop
    addiu $t1, $zero, 6
again:
    addiu $t1, $t1, -1
    andi $t2, $t1, 1
    bltz $t1, done
    beq $t2, $zero, again
    bgez $t1, again
done:
    addiu $v0, $zero, 10
    syscall

#! args: sim
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 54, "cycles": 84, "stalls": {"data": 10, "control": 16, "structural": 0, "memory": 0}, "branches": {"executed": 26, "taken": 16, "mispredicted": 16}}
#! args: sim --branch-stage mem
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 54, "cycles": 106, "stalls": {"data": 0, "control": 48, "structural": 0, "memory": 0}, "branches": {"executed": 26, "taken": 16, "mispredicted": 16}}
#! args: sim --predictor 2bit:16 --forwarding off
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 54, "cycles": 109, "stalls": {"data": 44, "control": 7, "structural": 0, "memory": 0}, "branches": {"executed": 26, "taken": 16, "mispredicted": 7}}
#! args: sim --predictor 1bit:1
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 54, "cycles": 81, "stalls": {"data": 10, "control": 13, "structural": 0, "memory": 0}, "branches": {"executed": 26, "taken": 16, "mispredicted": 13}}
#! args: sim --predictor 2bit:1 --branch-stage mem
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 54, "cycles": 88, "stalls": {"data": 0, "control": 30, "structural": 0, "memory": 0}, "branches": {"executed": 26, "taken": 16, "mispredicted": 10}}
