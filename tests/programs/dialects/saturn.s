# For Saturn: .entry, a product in three operands, the halves of a register, and data among the code.
#! stdout: "42 305419896 9"
        .entry start
skipped:
        trap
table:  .word 7, 8
        9
start:  li    $t0, 6
        mult  $a0, $t0, 7
        jal   show
        llo   $a0, 0x5678
        lhi   $a0, 0x1234
        jal   show
        lw    $a0, table+8
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall

show:   li    $v0, 1
        syscall
        li    $a0, ' '
        li    $v0, 11
        syscall
        jr    $ra
