# int printf(const char *format, ...) and its family.
#
# Each entry says where its text goes, and then they all share one loop:
#
#     $t0  the bytes of arguments before the variable ones     $t3  the buffer
#     $t1  the format                                          $t4  its size
#     $t2  the file descriptor, or -1 for a buffer             $t5  the stack arguments
#
# Nothing is kept back between calls, so the text stays in order with that of the print syscalls.

        # The frame. $s0 points to it for the routines at the end of this file.
        ARGUMENTS = 16              # the record of arguments.s
        NEXT = 32
        STACK = 36
        DESCRIPTOR = 40
        BUFFER = 44
        ROOM = 48                   # bytes left in the buffer, the final NUL included
        COUNT = 52                  # characters so far
        PREFIX = 56                 # a string that goes before any zeros: a sign, or 0x
        TRAILING = 60               # spaces that are owed after the field
        SCRATCH = 64                # the digits of an integer, or an exponent
        SCRATCH_END = 88
        SAVED = 88
        FRAME = 128

        # The flags, in the order of flag_letters, and then the sizes.
        LEFT = 1
        PLUS = 2
        SPACE = 4
        ALTERNATE = 8
        ZERO = 16
        SHORT = 32
        CHAR = 64
        LONG = 128
        LONG_LONG = 256

        # The record of decimal.s.
        FIRST = 0
        END = 4
        POINT = 320
        DECIMAL_BYTES = 1400

        .data
flag_letters:   .asciiz "-+ #0"
spaces:         .ascii  "                "
zeros:          .ascii  "0000000000000000"
digit_letters:  .ascii  "0123456789abcdef0123456789ABCDEF"
nothing:        .asciiz ""
minus:          .asciiz "-"
plus:           .asciiz "+"
blank:          .asciiz " "
hex_prefixes:   .asciiz "0x", "0X"
full_stop:      .ascii  "."
null_string:    .asciiz "(null)"
null_pointer:   .asciiz "(nil)"
not_finite:     .ascii  "INFNANinfnan"

        .text
        .globl printf, fprintf, sprintf, snprintf, vprintf, vfprintf, vsprintf, vsnprintf
        .globl __printf_chk, __fprintf_chk, __sprintf_chk, __snprintf_chk
        .globl __vprintf_chk, __vfprintf_chk, __vsprintf_chk, __vsnprintf_chk

# ---- The entries ----

printf: li    $t0, 4                # (format, ...)
        move  $t1, $a0
        li    $t2, 1
        b     with_row
fprintf:
        li    $t0, 8                # (stream, format, ...)
        move  $t1, $a1
        lw    $t2, 0($a0)
        b     with_row
sprintf:
        li    $t0, 8                # (buffer, format, ...)
        move  $t1, $a1
        li    $t4, -1
        b     row_to_buffer
snprintf:
        li    $t0, 12               # (buffer, size, format, ...)
        move  $t1, $a2
        move  $t4, $a1
        b     row_to_buffer
vprintf:
        move  $t1, $a0              # (format, list)
        move  $t5, $a1
        li    $t2, 1
        b     with_list
vfprintf:
        move  $t1, $a1              # (stream, format, list)
        move  $t5, $a2
        lw    $t2, 0($a0)
        b     with_list
vsprintf:
        move  $t1, $a1              # (buffer, format, list)
        move  $t5, $a2
        li    $t4, -1
        b     list_to_buffer
vsnprintf:
        move  $t1, $a2              # (buffer, size, format, list)
        move  $t5, $a3
        move  $t4, $a1
        b     list_to_buffer

# With _FORTIFY_SOURCE, gcc calls these instead.
__printf_chk:
        li    $t0, 8                # (flag, format, ...)
        move  $t1, $a1
        li    $t2, 1
        b     with_row
__fprintf_chk:
        li    $t0, 12               # (stream, flag, format, ...)
        move  $t1, $a2
        lw    $t2, 0($a0)
        b     with_row
__sprintf_chk:
        li    $t0, 16               # (buffer, flag, true size, format, ...)
        move  $t1, $a3
        li    $t4, -1
        b     row_to_buffer
__snprintf_chk:
        li    $t0, 20               # (buffer, size, flag, true size, format, ...)
        lw    $t1, 16($sp)
        move  $t4, $a1
        b     row_to_buffer
__vprintf_chk:
        move  $t1, $a1              # (flag, format, list)
        move  $t5, $a2
        li    $t2, 1
        b     with_list
__vfprintf_chk:
        move  $t1, $a2              # (stream, flag, format, list)
        move  $t5, $a3
        lw    $t2, 0($a0)
        b     with_list
__vsprintf_chk:
        move  $t1, $a3              # (buffer, flag, true size, format, list)
        lw    $t5, 16($sp)
        li    $t4, -1
        b     list_to_buffer
__vsnprintf_chk:
        lw    $t1, 16($sp)          # (buffer, size, flag, true size, format, list)
        lw    $t5, 20($sp)
        move  $t4, $a1

list_to_buffer:
        li    $t2, -1
with_list:                          # a va_list is a row whose registers have been used up
        andi  $t0, $t5, 4
        addiu $t0, $t0, 16
        subu  $t5, $t5, $t0
        b     start
row_to_buffer:
        li    $t2, -1
with_row:
        move  $t5, $sp

# ---- The loop ----
#
#     $s1  the rest of the format     $s3  the width              $s5  the conversion's letter
#     $s2  the flags                  $s4  the precision, or -1

start:  addiu $sp, $sp, -FRAME
        sw    $s0, SAVED($sp)
        sw    $s1, SAVED+4($sp)
        sw    $s2, SAVED+8($sp)
        sw    $s3, SAVED+12($sp)
        sw    $s4, SAVED+16($sp)
        sw    $s5, SAVED+20($sp)
        sw    $s6, SAVED+24($sp)
        sw    $s7, SAVED+28($sp)
        sw    $ra, SAVED+32($sp)
        sw    $a1, ARGUMENTS+4($sp)
        sw    $a2, ARGUMENTS+8($sp)
        sw    $a3, ARGUMENTS+12($sp)
        sw    $t0, NEXT($sp)
        sw    $t5, STACK($sp)
        sw    $t2, DESCRIPTOR($sp)
        sw    $zero, COUNT($sp)
        sw    $zero, ROOM($sp)
        move  $s0, $sp
        move  $s1, $t1
        bgez  $t2, plain_text
        sw    $a0, BUFFER($sp)
        sw    $t4, ROOM($sp)

plain_text:                         # everything up to the next %
        move  $a0, $s1
seek:   lbu   $s5, 0($s1)
        addiu $s1, $s1, 1
        beqz  $s5, sought
        bne   $s5, '%', seek
sought: addiu $s6, $s1, -1          # where the conversion starts
        subu  $a1, $s6, $a0
        jal   emit
        beqz  $s5, finish

        li    $s2, 0
        la    $t0, nothing
        sw    $t0, PREFIX($s0)
flag:   lbu   $t0, 0($s1)
        la    $t1, flag_letters
        li    $t2, LEFT
try_flag:
        lbu   $t3, 0($t1)
        beqz  $t3, width
        beq   $t3, $t0, set_flag
        addiu $t1, $t1, 1
        sll   $t2, $t2, 1
        b     try_flag
set_flag:
        or    $s2, $s2, $t2
        addiu $s1, $s1, 1
        b     flag

width:  jal   read_amount
        move  $s1, $v1
        move  $s3, $v0
        bgez  $s3, precision
        negu  $s3, $s3              # a negative * stands for the - flag
        ori   $s2, $s2, LEFT
precision:
        li    $s4, -1
        lbu   $t0, 0($s1)
        bne   $t0, '.', letter
        addiu $s1, $s1, 1
        jal   read_amount
        move  $s1, $v1
        move  $s4, $v0

letter: lbu   $s5, 0($s1)
        beqz  $s5, finish
        addiu $s1, $s1, 1
        beq   $s5, 'd', signed
        beq   $s5, 's', string
        beq   $s5, 'c', character
        beq   $s5, 'i', signed
        beq   $s5, 'u', unsigned
        beq   $s5, 'o', unsigned
        beq   $s5, 'p', pointer
        ori   $t0, $s5, 0x20        # in lower case
        beq   $t0, 'x', unsigned
        addiu $t0, $t0, -'e'
        bltu  $t0, 3, real          # e, f or g
        beq   $s5, 'z', letter      # a size_t is an int,
        beq   $s5, 't', letter
        beq   $s5, 'L', letter      # and a long double is a double
        li    $t0, SHORT
        beq   $s5, 'h', size
        li    $t0, LONG
        beq   $s5, 'l', size
        li    $t0, LONG_LONG
        beq   $s5, 'j', size
        move  $a0, $s6              # an unknown conversion is shown as it was written
        bne   $s5, '%', verbatim
        addiu $a0, $s1, -1
verbatim:
        subu  $a1, $s1, $a0
        jal   emit
        b     plain_text
size:   addu  $s2, $s2, $t0         # a second h or l carries into CHAR or LONG_LONG
        b     letter

close_field:
        la    $a0, spaces
        lw    $a1, TRAILING($s0)
        jal   emit_run
        b     plain_text

finish: lw    $t0, ROOM($sp)
        beqz  $t0, leave
        lw    $t0, BUFFER($sp)
        sb    $zero, 0($t0)
leave:  lw    $v0, COUNT($sp)
        lw    $s0, SAVED($sp)
        lw    $s1, SAVED+4($sp)
        lw    $s2, SAVED+8($sp)
        lw    $s3, SAVED+12($sp)
        lw    $s4, SAVED+16($sp)
        lw    $s5, SAVED+20($sp)
        lw    $s6, SAVED+24($sp)
        lw    $s7, SAVED+28($sp)
        lw    $ra, SAVED+32($sp)
        addiu $sp, $sp, FRAME
        jr    $ra

# ---- %c and %s: $s7 characters at $s6 ----

character:
        addiu $a0, $s0, ARGUMENTS
        jal   next_word
        addiu $s6, $s0, SCRATCH
        sb    $v0, 0($s6)
        li    $s7, 1
        b     text
string: addiu $a0, $s0, ARGUMENTS
        jal   next_word
        move  $s6, $v0
        bnez  $s6, measure
        la    $s6, null_string
measure:
        move  $a0, $s6
        move  $a1, $s4              # -1 is as good as no limit
        jal   strnlen
        move  $s7, $v0
text:   li    $s4, 0
        andi  $s2, $s2, LEFT        # only numbers are padded with zeros

padded: addu  $a0, $s4, $s7         # $s4 zeros, and then the characters
        jal   open_field
        la    $a0, zeros
        move  $a1, $s4
        jal   emit_run
        move  $a0, $s6
        move  $a1, $s7
        jal   emit
        b     close_field

# ---- Integers: the high word in $v1 and the low one in $v0 ----

pointer:
        addiu $a0, $s0, ARGUMENTS
        jal   next_word
        li    $v1, 0
        ori   $s2, $s2, ALTERNATE
        li    $s5, 'x'
        bnez  $v0, choose_base
        la    $s6, null_pointer
        li    $s4, -1
        b     measure

signed: li    $a0, 1
        jal   next_integer
        move  $s6, $v0
        move  $s7, $v1
        move  $a0, $v1
        jal   choose_sign
        move  $v0, $s6
        move  $v1, $s7
        bgez  $v1, choose_base
        sltu  $t0, $zero, $v0       # negate, with a borrow
        negu  $v0, $v0
        negu  $v1, $v1
        subu  $v1, $v1, $t0
        b     choose_base
unsigned:
        li    $a0, 0
        jal   next_integer

choose_base:
        la    $t8, digit_letters
        li    $t9, 8
        beq   $s5, 'o', digits
        li    $t9, 10
        la    $t1, hex_prefixes
        beq   $s5, 'x', hexadecimal
        bne   $s5, 'X', digits
        addiu $t8, $t8, 16
        addiu $t1, $t1, 3
hexadecimal:
        li    $t9, 16
        andi  $t0, $s2, ALTERNATE
        beqz  $t0, digits
        or    $t0, $v0, $v1
        beqz  $t0, digits
        sw    $t1, PREFIX($s0)

digits: addiu $s6, $s0, SCRATCH_END # the remainders are the digits, last first
        li    $s7, 0
digit:  or    $t0, $v0, $v1
        beqz  $t0, leading_zeros
        divu  $v1, $t9              # long division: the high word, then each half of the low one
        mflo  $v1
        mfhi  $t0
        srl   $t1, $v0, 16
        ins   $t1, $t0, 16, 16
        divu  $t1, $t9
        mflo  $t1
        mfhi  $t0
        ins   $v0, $t0, 16, 16
        divu  $v0, $t9
        mflo  $v0
        mfhi  $t0
        ins   $v0, $t1, 16, 16
        addu  $t0, $t8, $t0
        lbu   $t0, 0($t0)
        addiu $s6, $s6, -1
        sb    $t0, 0($s6)
        addiu $s7, $s7, 1
        b     digit

leading_zeros:                      # the precision is the least number of digits
        bltz  $s4, one_digit
        ins   $s2, $zero, 4, 1      # and it turns the 0 flag off
        b     count_zeros
one_digit:
        li    $s4, 1
count_zeros:
        subu  $s4, $s4, $s7
        bgtz  $s4, padded
        li    $s4, 0
        bne   $s5, 'o', padded
        ext   $s4, $s2, 3, 1        # %#o starts with a zero
        b     padded

# ---- %f, %e and %g ----
#
# The digits are those of decimal.s, which numbers them from the decimal point. Those from $s6 to
# $s7 go before the printed point, and $s4 more after it. $s5 becomes the exponent's length.

real:   addiu $a0, $s0, ARGUMENTS
        jal   next_pair
        move  $s6, $v0
        move  $s7, $v1
        move  $a0, $v1
        jal   choose_sign
        ext   $t0, $s7, 20, 11
        bne   $t0, 0x7ff, finite
        sll   $t0, $s7, 12          # infinity has no fraction
        or    $t0, $t0, $s6
        la    $s6, not_finite
        beqz  $t0, choose_case
        addiu $s6, $s6, 3
choose_case:
        li    $s7, 3
        bltu  $s5, 'a', text
        addiu $s6, $s6, 6
        b     text

finite: addiu $sp, $sp, -DECIMAL_BYTES
        move  $a0, $sp
        move  $a1, $s6
        move  $a2, $s7
        jal   decimal_expand
        bgez  $s4, round
        li    $s4, 6
round:  ori   $s6, $s5, 0x20
        move  $a1, $s4              # %f keeps that many places,
        beq   $s6, 'f', cut
        lw    $t0, FIRST($sp)
        addu  $a1, $t0, $s4         # %g that many digits, but at least one,
        bne   $s6, 'g', one_more
        beqz  $s4, one_more
        addiu $s4, $s4, -1
        b     cut
one_more:
        addiu $a1, $a1, 1           # and %e one more
cut:    move  $a0, $sp
        jal   decimal_round

        move  $t9, $s6
        lw    $s6, FIRST($sp)
        addiu $s7, $s6, 1
        negu  $t8, $s7              # the power of ten
        beq   $t9, 'f', fixed
        beq   $t9, 'e', exponent
        blt   $t8, -4, exponent     # %g chooses between them
        bgt   $t8, $s4, exponent
        subu  $s4, $s4, $t8
fixed:  li    $s5, 0
        li    $s7, 0
        bltz  $s6, trim
        li    $s6, -1               # the 0 of 0.5
        b     trim

exponent:
        andi  $t0, $s5, 0x20
        ori   $t0, $t0, 'E'
        sb    $t0, SCRATCH($s0)
        li    $t0, '+'
        bgez  $t8, exponent_sign
        li    $t0, '-'
        negu  $t8, $t8
exponent_sign:
        sb    $t0, SCRATCH+1($s0)
        slti  $t0, $t8, 100
        li    $s5, 5
        subu  $s5, $s5, $t0         # two digits, or three
        move  $t1, $s5
        li    $t2, 10
exponent_digit:
        divu  $t8, $t2
        mflo  $t8
        mfhi  $t0
        addiu $t0, $t0, '0'
        addiu $t1, $t1, -1
        addu  $t3, $s0, $t1
        sb    $t0, SCRATCH($t3)
        bne   $t1, 2, exponent_digit

trim:   bne   $t9, 'g', show_real   # %g drops the zeros at the end
        andi  $t0, $s2, ALTERNATE
        bnez  $t0, show_real
        lw    $s4, END($sp)
        subu  $s4, $s4, $s7
        bgez  $s4, show_real
        li    $s4, 0

show_real:
        andi  $t0, $s2, ALTERNATE
        or    $t0, $t0, $s4
        sltu  $t0, $zero, $t0       # 1 if there is a point
        sb    $t0, SCRATCH+8($s0)
        subu  $a0, $s7, $s6
        addu  $a0, $a0, $t0
        addu  $a0, $a0, $s4
        addu  $a0, $a0, $s5
        jal   open_field
        move  $a0, $sp
        move  $a1, $s6
        move  $a2, $s7
        jal   emit_digits
        la    $a0, full_stop
        lbu   $a1, SCRATCH+8($s0)
        jal   emit
        move  $a0, $sp
        move  $a1, $s7
        addu  $a2, $s7, $s4
        jal   emit_digits
        addiu $a0, $s0, SCRATCH
        move  $a1, $s5
        jal   emit
        addiu $sp, $sp, DECIMAL_BYTES
        b     close_field

# ---- Reading the format and the arguments ----

# A width or precision at $s1: digits, or * for the next argument. $v1 is where it ends.
read_amount:
        move  $v1, $s1
        li    $v0, 0
        lbu   $t0, 0($v1)
        bne   $t0, '*', amount_digit
        addiu $v1, $v1, 1
        addiu $a0, $s0, ARGUMENTS
        j     next_word             # which leaves $v1 alone
amount_digit:
        lbu   $t0, 0($v1)
        addiu $t0, $t0, -'0'
        bgeu  $t0, 10, return
        mul   $v0, $v0, 10
        addu  $v0, $v0, $t0
        addiu $v1, $v1, 1
        b     amount_digit

# next_integer(is_signed): an argument of the size in $s2, widened to $v1 and $v0.
next_integer:
        move  $a1, $a0
        addiu $a0, $s0, ARGUMENTS
        andi  $t0, $s2, LONG_LONG
        beqz  $t0, narrow
        j     next_pair
narrow: addiu $sp, $sp, -8
        sw    $ra, 4($sp)
        sw    $a1, 0($sp)
        jal   next_word
        lw    $a1, 0($sp)
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        li    $t1, 24               # how many bits are not the number's
        andi  $t0, $s2, CHAR
        bnez  $t0, widen
        andi  $t1, $s2, SHORT
        srl   $t1, $t1, 1
widen:  sllv  $t0, $v0, $t1
        srlv  $v0, $t0, $t1
        li    $v1, 0
        beqz  $a1, return
        srav  $v0, $t0, $t1
        sra   $v1, $v0, 31
return: jr    $ra

# choose_sign(word): sets the prefix from the word's top bit and the flags.
choose_sign:
        la    $t0, minus
        bltz  $a0, set_sign
        la    $t0, plus
        andi  $t1, $s2, PLUS
        bnez  $t1, set_sign
        la    $t0, blank
        andi  $t1, $s2, SPACE
        beqz  $t1, return
set_sign:
        sw    $t0, PREFIX($s0)
        jr    $ra

# ---- Output ----

# open_field(length): emits what goes before that many characters, and notes what goes after them.
open_field:
        addiu $sp, $sp, -16
        sw    $ra, 12($sp)
        sw    $a0, 0($sp)
        lw    $a0, PREFIX($s0)
        jal   strlen
        sw    $v0, 4($sp)
        lw    $t0, 0($sp)
        subu  $a1, $s3, $t0
        subu  $a1, $a1, $v0         # the padding, which goes in one of three places
        sw    $zero, 0($sp)
        sw    $a1, TRAILING($s0)
        andi  $t0, $s2, LEFT
        bnez  $t0, prefix
        sw    $zero, TRAILING($s0)
        sw    $a1, 0($sp)
        andi  $t0, $s2, ZERO
        bnez  $t0, prefix
        sw    $zero, 0($sp)
        la    $a0, spaces
        jal   emit_run
prefix: lw    $a0, PREFIX($s0)
        lw    $a1, 4($sp)
        jal   emit
        la    $a0, zeros
        lw    $a1, 0($sp)
        lw    $ra, 12($sp)
        addiu $sp, $sp, 16

# emit_run(sixteen, count): emits that many of one character, if the count is above 0.
emit_run:
        blez  $a1, return
        ble   $a1, 16, emit
        addiu $sp, $sp, -16
        sw    $ra, 12($sp)
        sw    $a0, 0($sp)
        sw    $a1, 4($sp)
        li    $a1, 16
        jal   emit
        lw    $a0, 0($sp)
        lw    $a1, 4($sp)
        lw    $ra, 12($sp)
        addiu $sp, $sp, 16
        addiu $a1, $a1, -16
        b     emit_run

# emit_digits(decimal, from, to): those that are not stored are zeros.
emit_digits:
        lw    $t0, FIRST($a0)       # $t0 to $t1 are the stored ones in the range
        lw    $t1, END($a0)
        slt   $t2, $t0, $a1
        movn  $t0, $a1, $t2
        slt   $t2, $a2, $t0
        movn  $t0, $a2, $t2
        slt   $t2, $t1, $t0
        movn  $t1, $t0, $t2
        slt   $t2, $a2, $t1
        movn  $t1, $a2, $t2
        addiu $sp, $sp, -16
        sw    $ra, 12($sp)
        addu  $t2, $a0, $t0
        addiu $t2, $t2, POINT
        sw    $t2, 0($sp)
        subu  $t2, $t1, $t0
        sw    $t2, 4($sp)
        subu  $t2, $a2, $t1
        sw    $t2, 8($sp)
        subu  $a1, $t0, $a1
        la    $a0, zeros
        jal   emit_run
        lw    $a0, 0($sp)
        lw    $a1, 4($sp)
        jal   emit
        la    $a0, zeros
        lw    $a1, 8($sp)
        lw    $ra, 12($sp)
        addiu $sp, $sp, 16
        b     emit_run

# emit(text, length)
emit:   beqz  $a1, return
        lw    $t0, COUNT($s0)
        addu  $t0, $t0, $a1
        sw    $t0, COUNT($s0)
        lw    $t0, DESCRIPTOR($s0)
        bltz  $t0, store
        move  $a2, $a1
        move  $a1, $a0
        move  $a0, $t0
        li    $v0, 15               # write
        syscall
        jr    $ra
store:  lw    $t0, BUFFER($s0)
        lw    $t1, ROOM($s0)
store_next:
        bltu  $t1, 2, stored        # the last byte is for the NUL
        lbu   $t2, 0($a0)
        sb    $t2, 0($t0)
        addiu $a0, $a0, 1
        addiu $t0, $t0, 1
        addiu $t1, $t1, -1
        addiu $a1, $a1, -1
        bnez  $a1, store_next
stored: sw    $t0, BUFFER($s0)
        sw    $t1, ROOM($s0)
        jr    $ra
