        .ktext 0x80000180
        li    $a0, 9
        li    $v0, 17
        syscall
