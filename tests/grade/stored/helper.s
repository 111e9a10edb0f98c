        .globl helper
helper: li    $v0, 41
        jr    $ra
