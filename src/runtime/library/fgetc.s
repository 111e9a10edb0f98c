# Reading from streams. These use the read syscall, since read_character cannot say that the input
# has ended: on SPIM it gives a newline, and on MARS it is an error.

        DESCRIPTOR = 0
        ENDED = 4
        EOF = -1

        .text
        .globl getchar, fgetc, getc, ungetc, fgets, __fgets_chk, fread, __fread_chk, feof

# int getchar(void)
getchar:
        la    $a0, streams

# int fgetc(FILE *stream)
fgetc:
getc:   addiu $sp, $sp, -8
        move  $t0, $a0
        lw    $a0, DESCRIPTOR($t0)
        move  $a1, $sp
        li    $a2, 1
        li    $v0, 14               # read
        syscall
        blez  $v0, ended
        lbu   $v0, 0($sp)
        addiu $sp, $sp, 8
        jr    $ra
ended:  sw    $a2, ENDED($t0)
        li    $v0, EOF
        addiu $sp, $sp, 8
return: jr    $ra

# int ungetc(int character, FILE *stream): in a file, it must be the character that was last read.
ungetc: move  $v0, $a0
        bltz  $a0, return
        move  $t0, $a0
        sw    $zero, ENDED($a1)
        lw    $t1, DESCRIPTOR($a1)
        li    $v0, UNREAD
        beqz  $t1, put_back
        move  $a0, $t1
        li    $a1, -1
        li    $a2, 1                # from the present position
        li    $v0, 4019             # lseek
put_back:
        syscall
        andi  $v0, $t0, 0xff
        jr    $ra

# char *fgets(char *buffer, int size, FILE *stream): NULL if there was nothing to read.
__fgets_chk:                        # (buffer, true size, size, stream)
        move  $a1, $a2
        move  $a2, $a3
fgets:  li    $v0, 0
        blez  $a1, return
        move  $t0, $a2
        move  $t1, $a0
        addu  $t2, $a0, $a1
        addiu $t2, $t2, -1          # the last byte is for the NUL
        move  $a1, $a0
        lw    $a0, DESCRIPTOR($t0)
        li    $a2, 1
line:   beq   $a1, $t2, end_line
        li    $v0, 14               # read
        syscall
        blez  $v0, line_ended
        lbu   $t3, 0($a1)
        addiu $a1, $a1, 1
        bne   $t3, '\n', line
end_line:
        sb    $zero, 0($a1)
        move  $v0, $t1
        jr    $ra
line_ended:
        sw    $a2, ENDED($t0)
        bne   $a1, $t1, end_line
        li    $v0, 0
        jr    $ra

# size_t fread(void *items, size_t size, size_t count, FILE *stream): how many whole items it read.
__fread_chk:                        # (items, true size, size, count, stream)
        move  $a1, $a2
        move  $a2, $a3
        lw    $a3, 16($sp)
fread:  mul   $t0, $a1, $a2
        move  $t1, $a1
        move  $a1, $a0
        lw    $a0, DESCRIPTOR($a3)
        move  $a2, $t0
        li    $v0, 0
        beqz  $t0, return
more:   li    $v0, 14               # read, which may give less than it is asked for
        syscall
        blez  $v0, items_ended
        addu  $a1, $a1, $v0
        subu  $a2, $a2, $v0
        bnez  $a2, more
        b     count
items_ended:
        sw    $t1, ENDED($a3)
count:  subu  $t0, $t0, $a2
        divu  $t0, $t1
        mflo  $v0
        jr    $ra

# int feof(FILE *stream)
feof:   lw    $v0, ENDED($a0)
        sltu  $v0, $zero, $v0
        jr    $ra
