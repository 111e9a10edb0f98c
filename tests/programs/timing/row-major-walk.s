# Summing a 16 x 16 word matrix row by row: one miss for each block, whatever the cache's size.
    .data
    .space 1024
    .text
    lui $s0, 0x1001
    addiu $s1, $s0, 1024
    addiu $s2, $zero, 0
row:
    addiu $t1, $s0, 64
cell:
    lw $t0, 0($s0)
    addiu $s0, $s0, 4
    addu $s2, $s2, $t0
    bne $s0, $t1, cell
    bne $s0, $s1, row
    addiu $v0, $zero, 10
    syscall

#! args: sim --dcache 256:16:1 --memory-latency 10
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 1061, "cycles": 1960, "stalls": {"data": 0, "control": 255, "structural": 0, "memory": 640}, "branches": {"executed": 272, "taken": 255, "mispredicted": 255}, "dcache": {"hits": 192, "misses": 64}}
#! args: sim --dcache 256:64:1 --memory-latency 10
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 1061, "cycles": 1480, "stalls": {"data": 0, "control": 255, "structural": 0, "memory": 160}, "branches": {"executed": 272, "taken": 255, "mispredicted": 255}, "dcache": {"hits": 240, "misses": 16}}
#! args: sim --dcache 1024:16:1 --memory-latency 10
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 1061, "cycles": 1960, "stalls": {"data": 0, "control": 255, "structural": 0, "memory": 640}, "branches": {"executed": 272, "taken": 255, "mispredicted": 255}, "dcache": {"hits": 192, "misses": 64}}
#! args: sim --memory-latency 10
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 1061, "cycles": 1320, "stalls": {"data": 0, "control": 255, "structural": 0, "memory": 0}, "branches": {"executed": 272, "taken": 255, "mispredicted": 255}}
