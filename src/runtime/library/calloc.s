# The routines that are built on malloc.
        .text
        .globl calloc, realloc, strdup

# void *calloc(size_t count, size_t size): zeroed, or NULL if the product does not fit a word.
calloc: multu $a0, $a1
        mflo  $a0
        mfhi  $t0
        li    $v0, 0
        bnez  $t0, return
        addiu $sp, $sp, -16
        sw    $ra, 12($sp)
        sw    $a0, 0($sp)
        jal   malloc
        beqz  $v0, leave
        move  $a0, $v0
        li    $a1, 0
        lw    $a2, 0($sp)
        jal   memset
leave:  lw    $ra, 12($sp)
        addiu $sp, $sp, 16
return: jr    $ra

# void *realloc(void *block, size_t size): the block moves only if it must.
realloc:
        bnez  $a0, resize
        move  $a0, $a1
        j     malloc
resize: addiu $sp, $sp, -16
        sw    $ra, 12($sp)
        sw    $a0, 0($sp)
        sw    $a1, 4($sp)
        jal   block_capacity
        move  $t0, $v0
        lw    $v0, 0($sp)
        lw    $a0, 4($sp)
        bleu  $a0, $t0, leave
        sw    $t0, 4($sp)
        jal   malloc
        beqz  $v0, leave
        move  $a0, $v0
        lw    $a1, 0($sp)
        lw    $a2, 4($sp)
        jal   memcpy
        sw    $v0, 4($sp)
        lw    $a0, 0($sp)
        jal   free
        lw    $v0, 4($sp)
        b     leave

# char *strdup(const char *text)
strdup: addiu $sp, $sp, -16
        sw    $ra, 12($sp)
        sw    $a0, 0($sp)
        jal   strlen
        addiu $a0, $v0, 1
        sw    $a0, 4($sp)
        jal   malloc
        move  $a0, $v0
        lw    $a1, 0($sp)
        lw    $a2, 4($sp)
        jal   memcpy
        b     leave
