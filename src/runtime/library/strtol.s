# Integers from text.
        .text
        .globl atoi, atol, strtol, __isoc23_strtol, digit_value

# int atoi(const char *text)
atoi:
atol:   li    $a1, 0
        li    $a2, 10

# long strtol(const char *text, char **end, int base): base 0 reads 0x1f and 017 as C does. A number
# that does not fit gives the nearest that does.
#
#     $s0  the next character     $s1  the base     $s2  the magnitude     $s3  the largest allowed
strtol:
__isoc23_strtol:
        addiu $sp, $sp, -32
        sw    $a0, 0($sp)           # where the number ends, so far
        sw    $a1, 4($sp)
        sw    $s0, 8($sp)
        sw    $s1, 12($sp)
        sw    $s2, 16($sp)
        sw    $s3, 20($sp)
        sw    $ra, 24($sp)
        addiu $s0, $a0, -1
        move  $s1, $a2
space:  addiu $s0, $s0, 1
        lbu   $a0, 0($s0)
        jal   isspace
        bnez  $v0, space
        li    $s3, 0x7fffffff
        lbu   $t0, 0($s0)
        beq   $t0, '+', sign
        bne   $t0, '-', prefix
        addiu $s3, $s3, 1
sign:   addiu $s0, $s0, 1

prefix: li    $s2, 0
        li    $t1, 10
        lbu   $t0, 0($s0)
        bne   $t0, '0', settle_base
        li    $t1, 8
        andi  $t0, $s1, 15
        bnez  $t0, settle_base      # only bases 0 and 16 allow 0x
        lbu   $t0, 1($s0)
        ori   $t0, $t0, 0x20
        bne   $t0, 'x', settle_base
        li    $t1, 16
        addiu $t0, $s0, 1           # if no digit follows, the number was the 0
        sw    $t0, 0($sp)
        addiu $s0, $s0, 2
settle_base:
        movz  $s1, $t1, $s1

digit:  lbu   $a0, 0($s0)
        jal   digit_value
        bgeu  $v0, $s1, finish
        addiu $s0, $s0, 1
        sw    $s0, 0($sp)
        mtlo  $v0
        mthi  $zero
        maddu $s2, $s1
        mflo  $s2
        mfhi  $t0
        sltu  $t1, $s3, $s2
        or    $t0, $t0, $t1
        movn  $s2, $s3, $t0
        b     digit

finish: move  $v0, $s2
        bgez  $s3, tell_end
        negu  $v0, $v0
tell_end:
        lw    $t1, 4($sp)
        beqz  $t1, leave
        lw    $t0, 0($sp)
        sw    $t0, 0($t1)
leave:  lw    $s0, 8($sp)
        lw    $s1, 12($sp)
        lw    $s2, 16($sp)
        lw    $s3, 20($sp)
        lw    $ra, 24($sp)
        addiu $sp, $sp, 32
return: jr    $ra

# unsigned digit_value(int character): 0 to 35, or more for what is not a digit in any base.
digit_value:
        addiu $v0, $a0, -'0'
        bltu  $v0, 10, return
        ori   $v0, $a0, 0x20        # in lower case
        addiu $v0, $v0, 10-'a'
        bgeu  $v0, 10, return
        li    $v0, -1
        jr    $ra
