# Opening and closing streams.

        # The flags of the open syscall.
        WRITE = 1
        READ_AND_WRITE = 2
        CREATE = 0x40
        TRUNCATE = 0x200
        APPEND = 0x400

        .text
        .globl fopen, fopen64, fclose

# FILE *fopen(const char *path, const char *mode): NULL if it cannot be opened.
fopen64:                            # its name where file offsets have 64 bits, as on Debian 13
fopen:  move  $t0, $a1
        lbu   $t1, 0($t0)
        li    $a1, WRITE | CREATE | TRUNCATE
        beq   $t1, 'w', seek_plus
        li    $a1, WRITE | CREATE | APPEND
        beq   $t1, 'a', seek_plus
        li    $a1, 0
seek_plus:
        lbu   $t1, 0($t0)
        addiu $t0, $t0, 1
        beqz  $t1, open
        bne   $t1, '+', seek_plus
        li    $t1, READ_AND_WRITE
        ins   $a1, $t1, 0, 2
open:   li    $a2, 0x1b6            # anyone may read and write it
        li    $v0, 13               # open
        syscall
        bltz  $v0, nothing
        sll   $t0, $v0, 3
        la    $t1, streams
        addu  $t0, $t1, $t0
        sw    $v0, 0($t0)
        sw    $zero, 4($t0)
        move  $v0, $t0
        jr    $ra

# int fclose(FILE *stream)
fclose: lw    $a0, 0($a0)
        li    $v0, 16               # close
        syscall
nothing:
        li    $v0, 0
        jr    $ra
