# ---- a counter that never moves
main:   li   $t1, 10            #? steps
next:   bge  $t0, $t1, done     #> loop on lines 2 to 4 ends at this test, but nothing.*\$t0 \(0\) or \$t1 \(10\)
        add  $s0, $s0, $t1
        j    next               #> goes round again
done:
# ---- a pointer that never moves
        .data                   #? steps
text:   .asciiz "hello"
        .text
main:   la   $t0, text
next:   lb   $t1, 0($t0)
        beqz $t1, done          #> nothing that it runs changes \$t0 \(text\)
        addi $t2, $t2, 1
        j    next               #> goes round again
done:   jr   $ra
# ---- a branch that skips the step
main:   li   $t0, 3             #? steps
next:   beqz $t0, done          #> nothing that it runs changes \$t0 \(3\)
        andi $t1, $t0, 1
        bnez $t1, next
        addi $t0, $t0, -1       #> always goes past this line
        j    next
done:   li   $v0, 10
        syscall
# ---- the label is above the counter's first value
main:   li   $t1, 10            #? steps
next:   li   $t0, 0             #> sets \$t0 to 0 each time round, which undoes line 3
        addi $t0, $t0, 1
        blt  $t0, $t1, next     #> depends on \$t0 \(1\) and \$t1 \(10\)
# ---- a call changes the counter
main:   li   $t0, 0             #? steps
next:   jal  pause
        addi $t0, $t0, 1
        blt  $t0, 10, next      #> depends on \$t0 \(4\)
        li   $v0, 10
        syscall
pause:  li   $t0, 0             #> the call on line 2 changes \$t0 here, which undoes line 3
spin:   addi $t0, $t0, 1
        bne  $t0, 3, spin
        jr   $ra
# ---- a counter in memory that is never stored back
        .data                   #? steps
count:  .word 0
        .text
main:   lw   $t0, count         #> loads count each time, and nothing in the loop stores there
        addi $t0, $t0, 1
        blt  $t0, 10, main      #> depends on \$t0
# ---- a counter that steps over its bound
main:   li   $t1, 9             #? steps
next:   addi $t0, $t0, 2        #> goes up by 2 each time, away.*step over it
        bne  $t0, $t1, next     #> depends on \$t0 \(\d+\) and \$t1 \(9\)
# ---- a counter that goes the wrong way
main:   li   $t0, 9             #? steps
next:   addi $t0, $t0, 1        #> goes up by 1 each time, away.*wrong way round
        bgtz $t0, next          #> depends on \$t0
# ---- la for lw, as the bound
        .data                   #? steps
count:  .word 5
        .text
main:   la   $t1, count         #> the address of count.*use lw
next:   addi $t0, $t0, 1
        blt  $t0, $t1, next     #> depends on \$t0 \(\d+\) and \$t1 \(count\)
# ---- a menu whose input has ended
main:   li   $v0, 5             #? steps
        syscall                 #> the input has ended
        bne  $v0, 9, main       #> depends on \$v0 \(0\)
# ---- no exit at all
main:   addiu $t0, $t0, 1       #? steps
        bltz $t0, skip
        addiu $t1, $t1, 1
skip:   j    main               #> no branch leads out
# ---- a wait for a key
main:   lui  $t0, 0xffff        #? steps
wait:   lw   $t1, 8($t0)        #> waiting for the device
        andi $t1, $t1, 2
        beqz $t1, wait          #> depends on \$t1
# ---- a right loop that is only long is not accused, nor is its check for an error
main:   li   $t1, 100000000     #? steps
next:   bnez $s0, done
        addi $t0, $t0, 1        #> goes up by 1 each time$
        blt  $t0, $t1, next     #> depends on \$t0 \(\d+\) and \$t1 \(100000000\)$
done:
# ---- nor is a right loop that ends by a flag
main:   li   $t1, 100000000     #? steps
next:   addi $t0, $t0, 1        #> goes up by 1 each time$
        blt  $t0, $t1, more     #> depends on \$t0
        li   $s0, 1
more:   beqz $s0, next
# ---- the outer loop is the endless one
main:   li   $s0, 3             #? steps
outer:  li   $t0, 20
inner:  addi $t0, $t0, -1
        bnez $t0, inner
        bnez $s0, outer         #> lines 2 to 5 ends at this test, but nothing.*\$s0 \(3\)
# ---- a recursion that is only slow
main:   li   $a0, 35            #? steps
        jal  fib
        li   $v0, 10
        syscall
fib:    bgt  $a0, 1, rec
        move $v0, $a0
        jr   $ra
rec:    addi $sp, $sp, -12
        sw   $ra, 0($sp)
        sw   $a0, 4($sp)
        addi $a0, $a0, -1
        jal  fib                #> does reach its base case
        sw   $v0, 8($sp)
        lw   $a0, 4($sp)
        addi $a0, $a0, -2
        jal  fib
        lw   $t0, 8($sp)
        add  $v0, $v0, $t0
        lw   $ra, 0($sp)
        addi $sp, $sp, 12
        jr   $ra
# ---- floats that are never equal
        .data                   #? steps
s:      .float 0.1
e:      .float 1.0
        .text
main:   l.s  $f2, s
        l.s  $f4, e
l:      add.s $f0, $f0, $f2
        c.eq.s $f0, $f4         #> never be exactly equal
        bc1f l                  #> depends on \$f0 and \$f4
# ---- mfhi for mflo
main:   li   $t0, 1234          #? steps
        li   $t1, 10
l:      beqz $t0, done          #> depends on \$t0 \(4\)
        div  $t0, $t1
        mfhi $t0                #> the same value, 4, every time
        add  $s0, $s0, $t0
        j    l
done:   li   $v0, 10
        syscall
# ---- two loops with one counter
main:   li   $t0, 0             #? steps
outer:  bge  $t0, 10, done      #> depends on \$t0
        li   $t0, 0             #> undoes line 6
inner:  addi $t0, $t0, 1
        blt  $t0, 5, inner
        addi $t0, $t0, 1
        j    outer
done:   li   $v0, 10
        syscall
# ---- a counter that is stored in the wrong slot
main:   addi $sp,$sp,-8         #? steps
        sw   $zero, 0($sp)
l:      lw   $t0, 0($sp)        #> loads 0\(\$sp\) each time
        bge  $t0, 10, done      #> depends on \$t0
        addi $t0, $t0, 1
        sw   $t0, 4($sp)
        j    l
done:   li   $v0, 10
        syscall
# ---- an overflow in a loop that is endless
main:   li   $t0, 5
        li   $s0, 1
l:      add  $s0, $s0, $s0      #! overflowed
        bnez $t0, l             #> nothing that it runs changes \$t0
# ---- an overflow in a loop that is not
main:   li   $t0, 50
        li   $s0, 1
l:      add  $s0, $s0, $s0      #! use addu
        addi $t0, $t0, -1
        bnez $t0, l
# ---- the outer loop is the endless one, and the inner one is long
main:   li   $s0, 3             #? steps 1e7
outer:  li   $t0, 5000
inner:  addi $t0, $t0, -1
        bnez $t0, inner
        bnez $s0, outer         #> lines 2 to 5 ends at this test, but nothing.*\$s0 \(3\)
