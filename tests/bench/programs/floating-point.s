# Counts the steps of a 64 by 64 Mandelbrot set, repeated as many times as the input says.
        .data
step:   .double 0.04
left:   .double -2.0
top:    .double -1.28
four:   .double 4.0
        .text
main:   li    $v0, 5
        syscall
        move  $s1, $v0
        l.d   $f20, step
        l.d   $f22, four
again:  li    $a0, 0
        li    $t0, 64
        l.d   $f2, top
row:    li    $t1, 64
        l.d   $f0, left
point:  li    $t2, 100
        mov.d $f4, $f0
        mov.d $f6, $f2
orbit:  mul.d $f8, $f4, $f4
        mul.d $f10, $f6, $f6
        add.d $f12, $f8, $f10
        c.lt.d $f12, $f22
        bc1f  escaped
        mul.d $f6, $f4, $f6
        add.d $f6, $f6, $f6
        add.d $f6, $f6, $f2
        sub.d $f4, $f8, $f10
        add.d $f4, $f4, $f0
        addi  $a0, $a0, 1
        addi  $t2, $t2, -1
        bgtz  $t2, orbit
escaped:
        add.d $f0, $f0, $f20
        addi  $t1, $t1, -1
        bgtz  $t1, point
        add.d $f2, $f2, $f20
        addi  $t0, $t0, -1
        bgtz  $t0, row
        addi  $s1, $s1, -1
        bgtz  $s1, again
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
