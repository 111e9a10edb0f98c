# Labels may be named like instructions and directives, and constants may be defined late.
        .data
b:      .word 4
add:    .word b, end - b
end:
        .text
main:   lw    $t0, add
        lw    $a0, ($t0)
        jal   abs
        lw    $a0, add + STEP
        jal   abs
        b     .zero
abs:    li    $v0, 1
        syscall
        jr    $ra
.zero:  li    $v0, 10
        syscall
STEP = 4

#! stdout: "412"
