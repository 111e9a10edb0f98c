# Insertion sort of 20 words as a subroutine, with predictors and both caches at once.
    .data
    .word 31, -4, 15, 92, 65, 35, -89, 79, 32, 38, 46, 26, 43, 3, 83, 27, 95, 0, 28, 15
    .text
    lui $a0, 0x1001
    addiu $a1, $zero, 20
    jal sort
    addiu $v0, $zero, 10
    syscall
sort:
    sll $t0, $a1, 2
    addu $t9, $a0, $t0      # end of the array
    addiu $t0, $a0, 4
next:
    sltu $t1, $t0, $t9
    beq $t1, $zero, sorted
    lw $t2, 0($t0)          # the word to insert
    addu $t3, $t0, $zero
shift:
    beq $t3, $a0, place
    lw $t4, -4($t3)
    slt $t1, $t2, $t4
    beq $t1, $zero, place
    sw $t4, 0($t3)
    addiu $t3, $t3, -4
    j shift
place:
    sw $t2, 0($t3)
    addiu $t0, $t0, 4
    j next
sorted:
    jr $ra

#! args: sim
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 886, "cycles": 1292, "stalls": {"data": 265, "control": 137, "structural": 0, "memory": 0}, "branches": {"executed": 248, "taken": 20, "mispredicted": 20}}
#! args: sim --forwarding off --dcache 32:8:1 --memory-latency 5
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 886, "cycles": 1761, "stalls": {"data": 534, "control": 137, "structural": 0, "memory": 200}, "branches": {"executed": 248, "taken": 20, "mispredicted": 20}, "dcache": {"hits": 207, "misses": 40}}
#! args: sim --predictor 2bit:16 --icache 64:16:1 --dcache 64:16:2 --memory-latency 10
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 886, "cycles": 1455, "stalls": {"data": 265, "control": 140, "structural": 0, "memory": 160}, "branches": {"executed": 248, "taken": 20, "mispredicted": 23}, "icache": {"hits": 878, "misses": 8}, "dcache": {"hits": 239, "misses": 8}}
#! args: sim --branch-stage ex --predictor 1bit:4 --icache 64:8:2 --dcache 32:8:2:lru:wt:noalloc --memory-latency 7
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 886, "cycles": 1594, "stalls": {"data": 113, "control": 185, "structural": 0, "memory": 406}, "branches": {"executed": 248, "taken": 20, "mispredicted": 34}, "icache": {"hits": 872, "misses": 14}, "dcache": {"hits": 203, "misses": 44}}
#! args: sim --forwarding off --branch-stage mem --predictor 2bit:2 --icache 32:8:2:fifo --dcache 64:8:4:fifo --memory-latency 20
#! stderr: \d+ cycles for \d+ instructions
#! report: {"instructions": 886, "cycles": 4621, "stalls": {"data": 534, "control": 177, "structural": 0, "memory": 3020}, "branches": {"executed": 248, "taken": 20, "mispredicted": 20}, "icache": {"hits": 747, "misses": 139}, "dcache": {"hits": 235, "misses": 12}}
