# A right sort, and nothing else. Points: 10
        .text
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
