# half($a0) returns half of it. Nothing calls it, so the linker leaves it in the archive.

        .text
        .globl half
half:   sra   $v0, $a0, 1
        jr    $ra
