#![tabsize(8)]
# As in mipsy, integers and characters are read a word at a time, and both are 0 after the end.
#! stdin: "3 4\r\n\n a\nb\nsome text\n  5"
#! stdout: "3,4,97,98,some text\n5,0,0,"
        .data
line:   .space 20
        .text
main:   move  $s0, $ra
        li    $v0, 5
        jal   show
        li    $v0, 5
        jal   show
        li    $v0, 12
        jal   show
        li    $v0, 12
        jal   show
        la    $a0, line
        li    $a1, 20
        li    $v0, 8
        syscall
        li    $v0, 4
        syscall
        li    $v0, 5
        jal   show
        li    $v0, 5
        jal   show
        li    $v0, 12
        jal   show
        jr    $s0

show:   syscall
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $a0, ','
        li    $v0, 11
        syscall
        jr    $ra
