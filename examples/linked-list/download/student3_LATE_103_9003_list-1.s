# Made-up work: student 2's, with other labels and registers, in another order.

        .text
# Reads numbers up to a 0, and prints them in the same order, and then their total.
main:   addi  $sp, $sp, -8
        sw    $ra, 0($sp)
        sw    $s0, 4($sp)
        li    $s0, 0
read:   li    $v0, 5
        syscall
        beqz  $v0, all_read
        move  $a0, $s0
        move  $a1, $v0
        jal   push
        move  $s0, $v0
        b     read
all_read:
        move  $a0, $s0
        jal   reverse
        move  $s0, $v0
        move  $t0, $v0
print:  beqz  $t0, printed
        lw    $a0, 0($t0)
        li    $v0, 1
        syscall
        li    $a0, ' '
        li    $v0, 11
        syscall
        lw    $t0, 4($t0)
        b     print
printed:
        la    $a0, label
        li    $v0, 4
        syscall
        move  $a0, $s0
        jal   total
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $a0, '\n'
        li    $v0, 11
        syscall
        lw    $ra, 0($sp)
        lw    $s0, 4($sp)
        addi  $sp, $sp, 8
        jr    $ra

        .data
label:  .asciiz "total "

        .text
# reverse(list) turns the pointers round, and returns the node that was last.
reverse:
        li    $v0, 0
loop:   beqz  $a0, out
        lw    $t7, 4($a0)
        sw    $v0, 4($a0)
        move  $v0, $a0
        move  $a0, $t7
        b     loop
out:    jr    $ra

# total(list) returns the sum of the values. It calls itself.
total:  li    $v0, 0
        beqz  $a0, finish
        addi  $sp, $sp, -8
        sw    $ra, 0($sp)
        sw    $a0, 4($sp)
        lw    $a0, 4($a0)
        jal   total
        lw    $a0, 4($sp)
        lbu   $t7, 0($a0)
        addu  $v0, $v0, $t7
        lw    $ra, 0($sp)
        addi  $sp, $sp, 8
finish: jr    $ra

# pop(list) returns the rest of the list in $v0, and the first value in $v1.
pop:    lw    $v1, 0($a0)
        lw    $v0, 4($a0)
        jr    $ra

# push(list, value) returns a new node, which has the value and points to the list.
push:   move  $t7, $a0
        li    $a0, 8
        li    $v0, 9
        syscall
        sw    $a1, 0($v0)
        sw    $t7, 4($v0)
        jr    $ra
