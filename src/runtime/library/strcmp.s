# Comparing. Each returns the difference of the first two bytes that differ, or 0.
        .text
        .globl strcmp, strncmp, memcmp, bcmp

# int strcmp(const char *a, const char *b), and strncmp(a, b, most)
strcmp: li    $a2, -1
strncmp:
        li    $t9, 0                # the byte that ends both
        b     compare

# int memcmp(const void *a, const void *b, size_t size)
bcmp:                               # what clang makes of memcmp(...) == 0
memcmp: li    $t9, -1               # no byte does
compare:
        li    $v0, 0
next:   beqz  $a2, return
        lbu   $t0, 0($a0)
        lbu   $t1, 0($a1)
        subu  $v0, $t0, $t1
        bnez  $v0, return
        addiu $a0, $a0, 1
        addiu $a1, $a1, 1
        addiu $a2, $a2, -1
        bne   $t0, $t9, next
return: jr    $ra
