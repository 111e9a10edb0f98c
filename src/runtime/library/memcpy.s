# void *memcpy(void *to, const void *from, size_t size), and memmove, whose blocks may overlap.
        .text
        .globl memcpy, memmove, __memcpy_chk, __memmove_chk
memmove:
__memmove_chk:
        subu  $t0, $a0, $a1
        bltu  $t0, $a2, backward    # `to` lies inside `from`
memcpy:
__memcpy_chk:
        move  $v0, $a0
        addu  $t9, $a0, $a2
        or    $t0, $a0, $a1
        andi  $t0, $t0, 3
        bnez  $t0, bytes
        ins   $a2, $zero, 0, 2      # both are aligned, so most of it can go as words
        addu  $t8, $a0, $a2
        beq   $a0, $t8, bytes
word:   lw    $t0, 0($a1)
        sw    $t0, 0($a0)
        addiu $a1, $a1, 4
        addiu $a0, $a0, 4
        bne   $a0, $t8, word
bytes:  beq   $a0, $t9, return
byte:   lbu   $t0, 0($a1)
        sb    $t0, 0($a0)
        addiu $a1, $a1, 1
        addiu $a0, $a0, 1
        bne   $a0, $t9, byte
return: jr    $ra

backward:
        move  $v0, $a0
        addu  $a0, $a0, $a2
        addu  $a1, $a1, $a2
back:   addiu $a1, $a1, -1
        addiu $a0, $a0, -1
        lbu   $t0, 0($a1)
        sb    $t0, 0($a0)
        bne   $a0, $v0, back
        jr    $ra
