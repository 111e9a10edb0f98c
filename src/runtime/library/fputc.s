# Writing to streams.

        DESCRIPTOR = 0

        .text
        .globl fputc, putc, fputs, fwrite, fflush

# int fputc(int character, FILE *stream)
fputc:
putc:   addiu $sp, $sp, -8
        andi  $t0, $a0, 0xff
        sb    $t0, 0($sp)
        lw    $a0, DESCRIPTOR($a1)
        move  $a1, $sp
        li    $a2, 1
        li    $v0, 15               # write
        syscall
        addiu $sp, $sp, 8
        bltz  $v0, return
        move  $v0, $t0
return: jr    $ra

# int fputs(const char *text, FILE *stream)
fputs:  move  $t0, $a0
seek:   lbu   $t1, 0($t0)
        addiu $t0, $t0, 1
        bnez  $t1, seek
        subu  $a2, $t0, $a0
        addiu $a2, $a2, -1
        move  $t0, $a0
        lw    $a0, DESCRIPTOR($a1)
        move  $a1, $t0
        li    $v0, 15               # write
        syscall
        jr    $ra

# size_t fwrite(const void *items, size_t size, size_t count, FILE *stream)
fwrite: move  $t0, $a1
        mul   $a2, $a1, $a2
        move  $a1, $a0
        lw    $a0, DESCRIPTOR($a3)
        li    $v0, 15               # write
        syscall
        blez  $v0, none
        divu  $v0, $t0
        mflo  $v0
        jr    $ra

# int fflush(FILE *stream): nothing is ever kept back.
fflush:
none:   li    $v0, 0
        jr    $ra
