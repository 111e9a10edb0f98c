# Made-up work: all of it is right.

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
# push(list, value) returns a new node, which has the value and points to the list.
push:   addi  $sp, $sp, -8
        sw    $a0, 0($sp)
        sw    $a1, 4($sp)
        li    $v0, 9
        li    $a0, 8
        syscall
        lw    $t1, 4($sp)
        sw    $t1, 0($v0)
        lw    $t1, 0($sp)
        sw    $t1, 4($v0)
        addi  $sp, $sp, 8
        jr    $ra

# pop(list) returns the rest of the list in $v0, and the first value in $v1.
pop:    lw    $v0, 4($a0)
        lw    $v1, 0($a0)
        jr    $ra

# total(list) returns the sum of the values. It calls itself.
total:  bnez  $a0, more
        move  $v0, $zero
        jr    $ra
more:   addi  $sp, $sp, -8
        sw    $s0, 0($sp)
        sw    $ra, 4($sp)
        lw    $s0, 0($a0)
        lw    $a0, 4($a0)
        jal   total
        add   $v0, $v0, $s0
        lw    $s0, 0($sp)
        lw    $ra, 4($sp)
        addi  $sp, $sp, 8
        jr    $ra

# reverse(list) turns the pointers round, and returns the node that was last.
reverse:
        move  $t1, $zero
        j     test
again:  move  $t2, $a0
        lw    $a0, 4($t2)
        sw    $t1, 4($t2)
        move  $t1, $t2
test:   bnez  $a0, again
        move  $v0, $t1
        jr    $ra
