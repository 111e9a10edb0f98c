# Nested loops under 1-bit and 2-bit predictors; with two entries the if and the inner loop share one.
    .text
    addiu $s0, $zero, 6
    addiu $s2, $zero, 0
outer:
    addiu $s1, $zero, 5
inner:
    addiu $s1, $s1, -1
    bltz $s2, done          # word 4: never taken
    addu $s2, $s2, $s1
    bgtz $s1, inner         # word 6: taken four times in five
    addiu $s0, $s0, -1
    nop
    bgtz $s0, outer         # word 9
done:
    addiu $v0, $zero, 10
    syscall

#! args: sim
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 148, "cycles": 181, "stalls": {"data": 0, "control": 29, "structural": 0, "memory": 0}, "branches": {"executed": 66, "taken": 29, "mispredicted": 29}}
#! args: sim --predictor 1bit:16
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 148, "cycles": 166, "stalls": {"data": 0, "control": 14, "structural": 0, "memory": 0}, "branches": {"executed": 66, "taken": 29, "mispredicted": 14}}
#! args: sim --predictor 2bit:16
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 148, "cycles": 161, "stalls": {"data": 0, "control": 9, "structural": 0, "memory": 0}, "branches": {"executed": 66, "taken": 29, "mispredicted": 9}}
#! args: sim --predictor 1bit:2 --branch-stage ex
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 148, "cycles": 252, "stalls": {"data": 0, "control": 100, "structural": 0, "memory": 0}, "branches": {"executed": 66, "taken": 29, "mispredicted": 50}}
#! args: sim --predictor 2bit:2 --branch-stage mem
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 148, "cycles": 230, "stalls": {"data": 0, "control": 78, "structural": 0, "memory": 0}, "branches": {"executed": 66, "taken": 29, "mispredicted": 26}}
