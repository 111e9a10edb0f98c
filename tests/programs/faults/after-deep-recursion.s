# The outer calls are still known after thousands of others have come and gone.
main:   jal  outer
outer:  li   $a0, 5000
        jal  down
        jal  broken
down:   addi $sp, $sp, -4
        sw   $ra, 0($sp)
        addi $a0, $a0, -1
        beqz $a0, up
        jal  down
up:     lw   $ra, 0($sp)
        addi $sp, $sp, 4
        jr   $ra
broken: break

#! status: 125
#! stderr: in broken, called from \S+:5 in outer\n  in outer, called from \S+:2 in main\n$
