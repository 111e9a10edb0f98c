# LRU against FIFO, and stores that allocate against stores that do not, in one two-way set.
    .data
    .space 128
    .text
    lui $s0, 0x1001         # blocks A, B, C, D are at offsets 0, 32, 64, 96
    lw $t0, 0($s0)          # A
    lw $t1, 32($s0)         # B
    lw $t2, 4($s0)          # A again: only LRU notices
    lw $t3, 64($s0)         # C
    lw $t4, 8($s0)          # A
    sw $zero, 68($s0)       # C: a store that hits is a use too
    lw $t5, 36($s0)         # B
    lw $t6, 72($s0)         # C
    sw $zero, 96($s0)       # D: a store that misses
    sw $zero, 100($s0)      # D
    sb $zero, 104($s0)      # D
    lw $t7, 96($s0)         # D
    addiu $v0, $zero, 10
    syscall

#! args: sim --dcache 64:16:2 --memory-latency 10
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 15, "cycles": 69, "stalls": {"data": 0, "control": 0, "structural": 0, "memory": 50}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}, "dcache": {"hits": 7, "misses": 5}}
#! args: sim --dcache 64:16:2:fifo --memory-latency 10
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 15, "cycles": 89, "stalls": {"data": 0, "control": 0, "structural": 0, "memory": 70}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}, "dcache": {"hits": 5, "misses": 7}}
#! args: sim --dcache 64:16:2:wt --memory-latency 10
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 15, "cycles": 69, "stalls": {"data": 0, "control": 0, "structural": 0, "memory": 50}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}, "dcache": {"hits": 7, "misses": 5}}
#! args: sim --dcache 64:16:2:lru:wt:noalloc --memory-latency 10
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 15, "cycles": 69, "stalls": {"data": 0, "control": 0, "structural": 0, "memory": 50}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}, "dcache": {"hits": 4, "misses": 8}}
#! args: sim --dcache 64:16:2:fifo:noalloc --memory-latency 10
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 15, "cycles": 89, "stalls": {"data": 0, "control": 0, "structural": 0, "memory": 70}, "branches": {"executed": 0, "taken": 0, "mispredicted": 0}, "dcache": {"hits": 2, "misses": 10}}
