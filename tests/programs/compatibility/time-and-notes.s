# Sleeping, and a note that is waited for, take their time. There is no sound.
#! stdout: "1"
        li    $v0, 30
        syscall
        move  $s0, $a0
        li    $a0, 10
        li    $v0, 32
        syscall
        li    $a0, 60
        li    $a1, 10
        li    $v0, 31
        syscall
        li    $v0, 33
        syscall
        li    $v0, 30
        syscall
        subu  $a0, $a0, $s0
        sge   $a0, $a0, 20
        li    $v0, 1
        syscall
