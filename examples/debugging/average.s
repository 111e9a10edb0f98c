# Prints the average of five marks, which is 74. It has a bug: docs/debugging.md hunts it down.
        .data
marks:  .word 81, 67, 90, 58, 74
sorted: .space 16
count:  .word 5

        .text
main:   la $a0, marks
        la $a1, sorted
        lw $a2, count
        jal copy
        la $a0, sorted
        li $a1, 5
        jal sum
        lw $t0, count
        div $a0, $v0, $t0
show:   li $v0, 1
        syscall
        li $v0, 10
        syscall

# Copies $a2 words from $a0 to $a1.
copy:   lw $t0, 0($a0)
        sw $t0, 0($a1)
        addi $a0, $a0, 4
        addi $a1, $a1, 4
        addi $a2, $a2, -1
        bgtz $a2, copy
        jr $ra

# Returns the sum of the $a1 words at $a0.
sum:    li $v0, 0
more:   lw $t0, 0($a0)
        add $v0, $v0, $t0
        addi $a0, $a0, 4
        addi $a1, $a1, -1
        bgtz $a1, more
        jr $ra
