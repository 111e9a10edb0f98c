        .include "course.inc"
        .data
title:  .asciiz "sum "
in:     .asciiz "in.txt"
out:    .asciiz "out.txt"
buffer: .space 8
        .text
main:   call(5)
        move  $t0, $v0
        call(5)
        add   $t0, $t0, $v0
        la    $a0, title
        call(4)
        move  $a0, $t0
        call(1)
        li    $a0, '\n'
        call(11)
        call(10)

spin:   b     spin

nap:    li    $a0, 500
        call(32)
        b     nap

echo:   lw    $a0, 8($a1)
        call(4)
        call(10)

copy:   la    $a0, in
        li    $a1, 0
        call(13)
        move  $a0, $v0
        la    $a1, buffer
        li    $a2, 8
        call(14)
        move  $a2, $v0
        li    $a0, 2
        call(15)
        la    $a0, out
        li    $a1, 1
        call(13)
        move  $a0, $v0
        la    $a1, buffer
        call(15)
        call(10)

where:  la    $t0, title
        call(10)

patch:  sw    $zero, spin
        call(10)

draw:   li    $t0, 0xff0000
        sw    $t0, 4($gp)
        call(10)
