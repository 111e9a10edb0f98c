# For QtMips: registers have no dollar sign, a label may still be called v1, and under noreorder
# the instruction after a branch runs.
#! stdout: "12"
        .set  noreorder
        .data
        .org  0x2000
array:  .word 3, 4, 5
        .text
_start: la    t0, array
        addiu t1, t0, 12
        move  a0, $0
loop:   lw    t2, 0(t0)
        addiu t0, t0, 4
        bne   t0, t1, loop
        addu  a0, a0, t2
        j     v1
        addiu v0, zero, 1
        addiu a0, zero, 0
v1:     syscall
