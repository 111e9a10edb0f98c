# A program's own macros and labels keep their meaning, and do not make it a program for mipsy.
#! stdout: "8 1.5"
#! report: {"dialect": "mars"}
        .macro push (%register)
        addi  $sp, $sp, -8
        sw    %register, 0($sp)
        .end_macro

        .data
table:  .word begin
        end
a0:     .float 1.5
        .text
main:   move  $t0, $sp
begin:  push  ($t0)
        sub   $a0, $t0, $sp
        li    $v0, 1
        syscall
        lw    $t0, table+4
        jr    $t0
end:    li    $a0, ' '
        li    $v0, 11
        syscall
        l.s   $f12, a0
        li    $v0, 2
        syscall
