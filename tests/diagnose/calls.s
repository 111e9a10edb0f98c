# ---- $ra is not saved
main:   jal  work               #> this call overwrote \$ra
        addi $t0, $t0, 1        #? steps
        jr   $ra                #> goes back to line 2 again
work:   jr   $ra
# ---- $ra is not loaded again, and the frame is popped again and again
main:   addi $sp, $sp, -8
        sw   $ra, 0($sp)
        jal  work               #> this call overwrote \$ra
        addi $sp, $sp, 8        #! overflowed
        jr   $ra                #> goes back to line 4 again
work:   jr   $ra
# ---- main has no exit
main:   jal  work
        addi $t0, $t0, 1        #> runs on into work with no call
work:   addi $t1, $t1, 1        #? steps
        jr   $ra                #> goes back to line 2 again
# ---- j for jal
main:   jal  first
        j    second             #> To call second, use jal
        li   $v0, 10            #? steps
        syscall
first:  jr   $ra
second: jr   $ra                #> goes back to line 2 again
# ---- $ra is loaded from another slot
main:   addi $sp, $sp, -8
        sw   $ra, 4($sp)        #> saved at 4\(\$sp\)
        lw   $ra, 0($sp)        #> loads \$ra from 0\(\$sp\)
        addi $sp, $sp, 8
        jr   $ra                #! cannot return
# ---- $ra is loaded, but was never saved
main:   addi $sp, $sp, -8
        lw   $ra, 0($sp)        #> never saved it
        jr   $ra                #! cannot return
# ---- the saved $ra is overwritten
main:   addi $sp, $sp, -8
        sw   $ra, 4($sp)
        sw   $s0, 4($sp)        #> stored over the \$ra that line 2 had saved
        lw   $ra, 4($sp)
        jr   $ra                #! cannot return
# ---- a callee leaves its frame
main:   addi $sp, $sp, -4
        sw   $ra, 0($sp)
        jal  work
        lw   $ra, 0($sp)        #> \$sp is 8 bytes lower than when line 2 saved
        jr   $ra                #! cannot return
work:   addi $sp, $sp, -8
        jr   $ra                #> work returns here with \$sp 8 bytes lower
# ---- a push with no pop
main:   addi $sp, $sp, -4
        sw   $ra, 0($sp)
        addi $sp, $sp, -4       #> Each push needs a pop
        sw   $t0, 0($sp)
        lw   $ra, 0($sp)        #> 4 bytes lower
        jr   $ra                #! cannot return
# ---- a recursion whose argument stays the same
main:   li   $a0, 5
        jal  fact
fact:   addi $sp, $sp, -512
        sw   $ra, 0($sp)        #! stack overflowed
        blez $a0, base          #> recursion of fact ends at this test, but nothing.*\$a0 \(5\)
        addi $t0, $a0, -1
        jal  fact               #> calls again from here
base:   lw   $ra, 0($sp)
        jr   $ra
# ---- a recursion that steps over its base case
main:   li   $a0, 5
        jal  down
down:   addi $sp, $sp, -512
        sw   $ra, 0($sp)        #! stack overflowed
        beqz $a0, base          #> depends on \$a0 \(-\d+\)
        addi $a0, $a0, -2       #> goes down by 2 each time, away.*step over it
        jal  down
base:   jr   $ra
# ---- a base case that does not return
main:   li   $a0, 5
        jal  fact
fact:   addi $sp, $sp, -512
        sw   $ra, 0($sp)        #! stack overflowed
        bgtz $a0, more
        li   $v0, 1
more:   addi $a0, $a0, -1
        jal  fact               #> comes to this call every time
        jr   $ra
# ---- a procedure that runs on into the next
        .data
a:      .word 1,2
        .text
main:   li   $a0, 3             #> set \$a0 to 3
        jal  twice
        la   $a0, a
        jal  first
twice:  add  $v0, $a0, $a0      #> runs on into first
first:  lw   $v0, 0($a0)        #! cannot load
        jr   $ra
