# Summing a 16 x 16 word matrix column by column: every load misses until a whole column fits.
    .data
    .space 1024
    .text
    lui $s0, 0x1001
    addiu $s1, $s0, 64
    addiu $s2, $zero, 0
column:
    addu $t2, $s0, $zero
    addiu $t1, $s0, 1024
cell:
    lw $t0, 0($t2)
    addiu $t2, $t2, 64
    addu $s2, $s2, $t0
    bne $t2, $t1, cell
    addiu $s0, $s0, 4
    bne $s0, $s1, column
    addiu $v0, $zero, 10
    syscall

#! args: sim --dcache 256:16:1 --memory-latency 10
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 1093, "cycles": 3928, "stalls": {"data": 16, "control": 255, "structural": 0, "memory": 2560}, "branches": {"executed": 272, "taken": 255, "mispredicted": 255}, "dcache": {"hits": 0, "misses": 256}}
#! args: sim --dcache 256:16:4 --memory-latency 10
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 1093, "cycles": 3928, "stalls": {"data": 16, "control": 255, "structural": 0, "memory": 2560}, "branches": {"executed": 272, "taken": 255, "mispredicted": 255}, "dcache": {"hits": 0, "misses": 256}}
#! args: sim --dcache 256:16:16 --memory-latency 10
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 1093, "cycles": 2008, "stalls": {"data": 16, "control": 255, "structural": 0, "memory": 640}, "branches": {"executed": 272, "taken": 255, "mispredicted": 255}, "dcache": {"hits": 192, "misses": 64}}
#! args: sim --dcache 1024:16:1 --memory-latency 10
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 1093, "cycles": 2008, "stalls": {"data": 16, "control": 255, "structural": 0, "memory": 640}, "branches": {"executed": 272, "taken": 255, "mispredicted": 255}, "dcache": {"hits": 192, "misses": 64}}
