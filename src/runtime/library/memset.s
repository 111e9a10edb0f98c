# void *memset(void *block, int byte, size_t size)
        .text
        .globl memset, __memset_chk
memset:
__memset_chk:
        move  $v0, $a0
        addu  $t9, $a0, $a2
        andi  $t0, $a0, 3
        bnez  $t0, bytes
        ins   $a1, $a1, 8, 8        # the byte four times over
        ins   $a1, $a1, 16, 16
        ins   $a2, $zero, 0, 2
        addu  $t8, $a0, $a2
        beq   $a0, $t8, bytes
word:   sw    $a1, 0($a0)
        addiu $a0, $a0, 4
        bne   $a0, $t8, word
bytes:  beq   $a0, $t9, return
byte:   sb    $a1, 0($a0)
        addiu $a0, $a0, 1
        bne   $a0, $t9, byte
return: jr    $ra
