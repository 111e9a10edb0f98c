# Three arrays 256 bytes apart fight over the same sets until there are enough ways or sets.
    .data
    .space 768
    .text
    lui $s0, 0x1001
    addiu $s1, $s0, 64
loop:
    lw $t0, 0($s0)
    lw $t1, 256($s0)
    addiu $s0, $s0, 4
    addu $t2, $t0, $t1
    sw $t2, 508($s0)
    bne $s0, $s1, loop
    addiu $v0, $zero, 10
    syscall

#! args: sim --dcache 256:16:1 --memory-latency 8
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 100, "cycles": 503, "stalls": {"data": 0, "control": 15, "structural": 0, "memory": 384}, "branches": {"executed": 16, "taken": 15, "mispredicted": 15}, "dcache": {"hits": 0, "misses": 48}}
#! args: sim --dcache 256:16:2 --memory-latency 8
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 100, "cycles": 503, "stalls": {"data": 0, "control": 15, "structural": 0, "memory": 384}, "branches": {"executed": 16, "taken": 15, "mispredicted": 15}, "dcache": {"hits": 0, "misses": 48}}
#! args: sim --dcache 256:16:4 --memory-latency 8
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 100, "cycles": 215, "stalls": {"data": 0, "control": 15, "structural": 0, "memory": 96}, "branches": {"executed": 16, "taken": 15, "mispredicted": 15}, "dcache": {"hits": 36, "misses": 12}}
#! args: sim --dcache 512:16:1 --memory-latency 8
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 100, "cycles": 407, "stalls": {"data": 0, "control": 15, "structural": 0, "memory": 288}, "branches": {"executed": 16, "taken": 15, "mispredicted": 15}, "dcache": {"hits": 12, "misses": 36}}
#! args: sim --dcache 256:16:2:lru:wt:noalloc --memory-latency 8
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 100, "cycles": 183, "stalls": {"data": 0, "control": 15, "structural": 0, "memory": 64}, "branches": {"executed": 16, "taken": 15, "mispredicted": 15}, "dcache": {"hits": 24, "misses": 24}}
