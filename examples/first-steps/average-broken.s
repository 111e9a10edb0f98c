# Should print the average of five marks, 71, but has two mistakes. docs/tutorial.md finds them.

        .data
marks:  .word 62, 85, 70, 48, 90

        .text
main:   la    $a0, marks
        li    $a1, 5
        jal   sum
        li    $t0, 5
        div   $a0, $v0, $t0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall

# sum($a0: an array of words, $a1: their number)
sum:    li    $v0, 0
next:   lw    $t0, 0($a0)
        add   $v0, $v0, $t0
        addi  $a0, $a0, 1
        addi  $a1, $a1, -1
        bgt   $a1, 1, next
        jr    $ra
