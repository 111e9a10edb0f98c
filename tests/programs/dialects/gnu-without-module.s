# .set noreorder and a directive of GNU's make this a file for GNU as, which has delay slots. Its
# code runs from a section of its own, and from a subsection that goes after the rest.
#! status: 13
        .set    noreorder
        .section .start
        .globl  main
main:   b       1f
        li      $v0, 1
2:      lui     $t0, %hi(last)
        lw      $t0, %lo(last)($t0)
        la      $t1, last - first
        addu    $v0, $t0
        jr      $ra
        addu    $v0, $t1
        .subsection 1
1:      b       2b
        addiu   $v0, 1

        .data
first:  .word   0
        . = . + 4
last:   .word   3U
