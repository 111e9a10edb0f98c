# Searching. Each returns the address of what it finds, or NULL.
        .text
        .globl strchr, strrchr, memchr, strstr

# char *strchr(const char *text, int character)
strchr: andi  $a1, $a1, 0xff
first:  lbu   $t0, 0($a0)
        beq   $t0, $a1, found
        addiu $a0, $a0, 1
        bnez  $t0, first
absent: li    $v0, 0
        jr    $ra

# char *strrchr(const char *text, int character): the last one.
strrchr:
        andi  $a1, $a1, 0xff
        li    $v0, 0
last:   lbu   $t0, 0($a0)
        xor   $t1, $t0, $a1
        movz  $v0, $a0, $t1
        addiu $a0, $a0, 1
        bnez  $t0, last
        jr    $ra

# void *memchr(const void *block, int byte, size_t size)
memchr: andi  $a1, $a1, 0xff
byte:   beqz  $a2, absent
        lbu   $t0, 0($a0)
        beq   $t0, $a1, found
        addiu $a0, $a0, 1
        addiu $a2, $a2, -1
        b     byte

# char *strstr(const char *text, const char *part)
strstr: move  $t2, $a0
        move  $t3, $a1
match:  lbu   $t1, 0($t3)
        beqz  $t1, found
        lbu   $t0, 0($t2)
        beqz  $t0, absent
        addiu $t2, $t2, 1
        addiu $t3, $t3, 1
        beq   $t0, $t1, match
        addiu $a0, $a0, 1
        b     strstr
found:  move  $v0, $a0
        jr    $ra
