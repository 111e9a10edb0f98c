# size_t strlen(const char *text), and strnlen(text, most), which looks no further than that.
        .text
        .globl strlen, strnlen
strlen: li    $a1, -1
strnlen:
        li    $v0, 0
        beqz  $a1, return
next:   addu  $t0, $a0, $v0
        lbu   $t0, 0($t0)
        beqz  $t0, return
        addiu $v0, $v0, 1
        bne   $v0, $a1, next
return: jr    $ra
