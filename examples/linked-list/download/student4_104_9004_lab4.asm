# Made-up work: pop returns null, total has a loop, and reverse never moves on.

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
push:   move  $t2, $a0
        addi  $v0, $zero, 9
        addi  $a0, $zero, 8
        syscall
        sw    $t2, 4($v0)
        sw    $a1, 0($v0)
        jr    $ra

# pop(list) returns the rest of the list in $v0, and the first value in $v1.
pop:    lw    $v1, 0($a0)
        li    $v0, 0
        jr    $ra

# total(list) returns the sum of the values. It calls itself.
total:  li    $v0, 0
next:   beqz  $a0, done
        lw    $t1, 0($a0)
        add   $v0, $v0, $t1
        lw    $a0, 4($a0)
        j     next
done:   jr    $ra

# reverse(list) turns the pointers round, and returns the node that was last.
reverse:
        move  $v0, $a0
walk:   beqz  $a0, walked
        lw    $t1, 4($a0)
        j     walk
walked: jr    $ra
