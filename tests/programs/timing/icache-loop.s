# A loop whose two halves collide in a small instruction cache; skipped code is never counted.
    .text
    addiu $t0, $zero, 8
    addiu $t1, $zero, 0
    addiu $t2, $zero, 0
    addiu $t3, $zero, 0
loop:
    addiu $t0, $t0, -1
    addiu $t1, $t1, 1
    addu $t2, $t2, $t1
    beq $zero, $zero, rest
    nop                     # this 16-byte block is only ever on the wrong path
    nop
    nop
    nop
rest:
    xor $t3, $t3, $t2
    sll $t4, $t3, 1
    addu $t3, $t3, $t4
    bne $t0, $zero, loop
    addiu $v0, $zero, 10
    syscall

#! args: sim --icache 128:16:1 --memory-latency 6
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 70, "cycles": 113, "stalls": {"data": 0, "control": 15, "structural": 0, "memory": 24}, "branches": {"executed": 16, "taken": 15, "mispredicted": 15}, "icache": {"hits": 66, "misses": 4}}
#! args: sim --icache 32:16:1 --memory-latency 6
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 70, "cycles": 197, "stalls": {"data": 0, "control": 15, "structural": 0, "memory": 108}, "branches": {"executed": 16, "taken": 15, "mispredicted": 15}, "icache": {"hits": 52, "misses": 18}}
#! args: sim --icache 32:16:2 --memory-latency 6
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 70, "cycles": 113, "stalls": {"data": 0, "control": 15, "structural": 0, "memory": 24}, "branches": {"executed": 16, "taken": 15, "mispredicted": 15}, "icache": {"hits": 66, "misses": 4}}
#! args: sim --icache 128:4:1 --memory-latency 6 --branch-stage mem --forwarding off
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 70, "cycles": 251, "stalls": {"data": 48, "control": 45, "structural": 0, "memory": 84}, "branches": {"executed": 16, "taken": 15, "mispredicted": 15}, "icache": {"hits": 56, "misses": 14}}
