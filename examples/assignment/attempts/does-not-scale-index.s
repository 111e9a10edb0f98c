# median adds an index to an address without making it an offset. Points: 13
        .data
label:  .asciiz "Median: "
none:   .asciiz "No numbers\n"
        .align 2
numbers: .space 400

        .text
main:   li    $v0, 5                # the count
        syscall
        move  $a1, $v0
        beqz  $a1, empty
        li    $t0, 0
        la    $t1, numbers
read:   li    $v0, 5
        syscall
        sw    $v0, 0($t1)
        addiu $t1, $t1, 4
        addiu $t0, $t0, 1
        blt   $t0, $a1, read

        la    $a0, numbers
        jal   median
        move  $t0, $v0
        la    $a0, label
        li    $v0, 4
        syscall
        move  $a0, $t0
        li    $v0, 1
        syscall
        li    $a0, '\n'
        li    $v0, 11
        syscall
        b     exit
empty:  la    $a0, none
        li    $v0, 4
        syscall
exit:   li    $v0, 10
        syscall

# median(words, count): sorts them and returns the lower middle one.
median: addiu $sp, $sp, -8
        sw    $ra, 4($sp)
        sw    $s0, 0($sp)
        addiu $s0, $a1, -1
        srl   $s0, $s0, 1           # the middle's index,
        addu  $s0, $s0, $a0         # and its address
        jal   sort
        lw    $v0, 0($s0)
        lw    $s0, 0($sp)
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        jr    $ra

# sort(words, count): an insertion sort.
sort:   sll   $t0, $a1, 2
        addu  $t0, $t0, $a0         # the end
        move  $t1, $a0              # the word to insert
next:   addiu $t1, $t1, 4
        bgeu  $t1, $t0, sorted
        lw    $t2, 0($t1)
        move  $t3, $t1              # the gap
shift:  beq   $t3, $a0, insert
        lw    $t4, -4($t3)
        ble   $t4, $t2, insert
        sw    $t4, 0($t3)
        addiu $t3, $t3, -4
        b     shift
insert: sw    $t2, 0($t3)
        b     next
sorted: jr    $ra
