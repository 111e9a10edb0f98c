# int scanf(const char *format, ...), with fscanf and sscanf.
#
# A number ends only when a character that is not part of it has been seen. That character is put
# back at the end, so whatever reads next gets it, be that scanf, getchar or a read syscall.

        # The frame. $s0 points to it for the routines at the end of this file.
        ARGUMENTS = 16              # the record of arguments.s
        NEXT = 32
        STACK = 36
        STREAM = 40                 # or 0, for a string
        STRING = 44
        AHEAD = 48                  # the character that has been seen but not taken, or NONE
        LIMIT = 52                  # how many more this field may take
        TAKEN = 56
        ASSIGNED = 60
        SAVED = 64
        NUMERAL = 104               # the text of a real number
        LONGEST_NUMERAL = 511
        FRAME = 616

        EOF = -1
        NONE = -2

        .text
        .globl scanf, fscanf, sscanf, __isoc99_scanf, __isoc99_fscanf, __isoc99_sscanf
        .globl __isoc23_scanf, __isoc23_fscanf, __isoc23_sscanf

scanf:
__isoc99_scanf:                     # glibc's headers have gcc call these instead
__isoc23_scanf:
        li    $t0, 4                # the bytes of arguments before the variable ones
        move  $t1, $a0              # the format
        la    $t2, streams
        b     start
fscanf:
__isoc99_fscanf:
__isoc23_fscanf:
        move  $t2, $a0
        b     second_is_format
sscanf:
__isoc99_sscanf:
__isoc23_sscanf:
        li    $t2, 0
second_is_format:
        li    $t0, 8
        move  $t1, $a1

# ---- The loop ----
#
#     $s1  the rest of the format       $s3  the size of the value, in bytes
#     $s2  where the value goes         $s4  0 if the value is to be thrown away

start:  move  $t3, $sp
        addiu $sp, $sp, -FRAME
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
        sw    $t3, STACK($sp)
        sw    $t2, STREAM($sp)
        sw    $a0, STRING($sp)
        li    $t0, NONE
        sw    $t0, AHEAD($sp)
        sw    $zero, TAKEN($sp)
        sw    $zero, ASSIGNED($sp)
        move  $s0, $sp
        move  $s1, $t1

directive:
        li    $t0, -1
        sw    $t0, LIMIT($s0)
        lbu   $s5, 0($s1)
        addiu $s1, $s1, 1
        beqz  $s5, finish
        beq   $s5, '%', conversion
        move  $a0, $s5
        jal   isspace
        beqz  $v0, literal
        jal   skip_spaces
        b     directive
percent:
        jal   skip_spaces
literal:
        jal   peek
        bltz  $v0, input_ended
        bne   $v0, $s5, finish
        jal   take
        b     directive

conversion:
        lbu   $t0, 0($s1)
        xori  $s4, $t0, '*'
        bnez  $s4, width
        addiu $s1, $s1, 1
width:  li    $s6, 0
        li    $s3, 4
width_digit:
        lbu   $t0, 0($s1)
        addiu $t0, $t0, -'0'
        bgeu  $t0, 10, size
        mul   $s6, $s6, 10
        addu  $s6, $s6, $t0
        addiu $s1, $s1, 1
        b     width_digit
size:   li    $s7, 0                # how many times l was given
letter: lbu   $s5, 0($s1)
        beqz  $s5, finish
        addiu $s1, $s1, 1
        beq   $s5, '%', percent
        beq   $s5, 'z', letter
        beq   $s5, 'l', longer
        beq   $s5, 'L', longest
        bne   $s5, 'h', destination
        srl   $s3, $s3, 1
        b     letter
longest:
        addiu $s7, $s7, 1
longer: addiu $s7, $s7, 1
        bltu  $s7, 2, letter
        li    $s3, 8
        b     letter

destination:
        beqz  $s4, field
        addiu $a0, $s0, ARGUMENTS
        jal   next_word
        move  $s2, $v0
field:  beq   $s5, 'n', position
        beq   $s5, '[', set_limit
        bne   $s5, 'c', after_spaces
        bnez  $s6, set_limit
        li    $s6, 1
        b     set_limit
after_spaces:
        jal   skip_spaces
set_limit:
        beqz  $s6, choose
        sw    $s6, LIMIT($s0)
choose: jal   peek
        bltz  $v0, input_ended
        beq   $s5, 's', characters
        beq   $s5, 'c', characters
        beq   $s5, '[', characters
        ori   $t0, $s5, 0x20        # in lower case
        li    $s5, 10
        beq   $t0, 'd', integer
        beq   $t0, 'u', integer
        li    $s5, 16
        beq   $t0, 'x', integer
        li    $s5, 8
        beq   $t0, 'o', integer
        li    $s5, 0
        beq   $t0, 'i', integer
        addiu $t0, $t0, -'e'
        bltu  $t0, 3, real          # e, f or g
        b     finish

assigned:
        lw    $t0, ASSIGNED($s0)
        addiu $t0, $t0, 1
        sw    $t0, ASSIGNED($s0)
        b     directive

input_ended:
        lw    $t0, ASSIGNED($s0)
        bnez  $t0, finish
        li    $t0, EOF
        sw    $t0, ASSIGNED($s0)
finish: lw    $a0, AHEAD($sp)
        lw    $a1, STREAM($sp)
        bltz  $a0, leave
        beqz  $a1, leave
        jal   ungetc
leave:  lw    $v0, ASSIGNED($sp)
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

position:                           # %n
        beqz  $s4, directive
        lw    $t0, TAKEN($s0)
        sw    $t0, 0($s2)
        b     directive

# ---- %s, %c and %[...] ----

characters:
        li    $s6, 0                # how many so far
next_character:
        jal   peek
        bltz  $v0, end_characters
        move  $a0, $v0
        beq   $s5, 'c', keep_character
        beq   $s5, 's', in_word
        jal   is_in_set
        beqz  $v0, end_characters
        b     keep_character
in_word:
        jal   isspace
        bnez  $v0, end_characters
keep_character:
        jal   take
        addiu $s6, $s6, 1
        beqz  $s4, next_character
        sb    $v0, 0($s2)
        addiu $s2, $s2, 1
        b     next_character
end_characters:
        beqz  $s6, finish
        bne   $s5, '[', terminate
        li    $a0, 0
        jal   is_in_set
        move  $s1, $v1
terminate:
        beqz  $s4, directive
        beq   $s5, 'c', assigned
        sb    $zero, 0($s2)
        b     assigned

# ---- Integers, in base $s5. The high word is in $s7 and the low one in $s6 ----

integer:
        sb    $v0, NUMERAL($s0)     # the sign, if it is one
        beq   $v0, '+', skip_sign
        bne   $v0, '-', prefix
skip_sign:
        jal   take
prefix: li    $s6, 0
        li    $s7, 0
        sb    $zero, NUMERAL+1($s0) # whether there has been a digit
        jal   peek
        beq   $v0, '0', leading_zero
        bnez  $s5, next_digit
        li    $s5, 10               # %i takes its base from the number, as C does
        b     next_digit
leading_zero:
        jal   take
        sb    $v0, NUMERAL+1($s0)
        andi  $t0, $s5, 15
        bnez  $t0, next_digit       # only bases 0 and 16 allow 0x
        jal   peek
        ori   $v0, $v0, 0x20
        beq   $v0, 'x', hexadecimal
        bnez  $s5, next_digit
        li    $s5, 8
        b     next_digit
hexadecimal:
        jal   take
        li    $s5, 16
next_digit:
        jal   peek
        move  $a0, $v0
        jal   digit_value
        bgeu  $v0, $s5, end_integer
        mul   $s7, $s7, $s5
        mtlo  $v0
        mthi  $s7
        maddu $s6, $s5
        mflo  $s6
        mfhi  $s7
        jal   take
        sb    $v0, NUMERAL+1($s0)
        b     next_digit
end_integer:
        lbu   $t0, NUMERAL+1($s0)
        beqz  $t0, finish
        lbu   $t0, NUMERAL($s0)
        bne   $t0, '-', store
        sltu  $t0, $zero, $s6       # negate, with a borrow
        negu  $s6, $s6
        negu  $s7, $s7
        subu  $s7, $s7, $t0

store:  beqz  $s4, directive
        beq   $s3, 4, store_word
        beq   $s3, 8, store_pair
        beq   $s3, 2, store_half
        sb    $s6, 0($s2)
        b     assigned
store_half:
        sh    $s6, 0($s2)
        b     assigned
store_word:
        sw    $s6, 0($s2)
        b     assigned
store_pair:
        sw    $s6, LOW_WORD($s2)
        sw    $s7, HIGH_WORD($s2)
        b     assigned

# ---- Real numbers: the text is gathered at $s6, and read as syscalls 6 and 7 would read it ----
#
# $s5 says what has been seen: 1 for a digit, 2 for the point and 4 for the exponent.

real:   addiu $s6, $s0, NUMERAL
        lw    $t0, LIMIT($s0)
        bleu  $t0, LONGEST_NUMERAL, real_sign
        li    $t0, LONGEST_NUMERAL
        sw    $t0, LIMIT($s0)
real_sign:
        jal   peek
        beq   $v0, '+', gather
        beq   $v0, '-', gather
real_next:
        jal   peek
        addiu $t0, $v0, -'0'
        bltu  $t0, 10, real_digit
        bgeu  $s5, 4, end_real
        beq   $v0, '.', real_point
        ori   $v0, $v0, 0x20
        bne   $v0, 'e', end_real
        andi  $t0, $s5, 1
        beqz  $t0, end_real
        ori   $s5, $s5, 4
        jal   take
        sb    $v0, 0($s6)
        addiu $s6, $s6, 1
        b     real_sign
real_point:
        bgeu  $s5, 2, end_real
        ori   $s5, $s5, 2
        b     gather
real_digit:
        ori   $s5, $s5, 1
gather: jal   take
        sb    $v0, 0($s6)
        addiu $s6, $s6, 1
        b     real_next
end_real:
        andi  $t0, $s5, 1
        beqz  $t0, finish
        sb    $zero, 0($s6)
        addiu $a0, $s0, NUMERAL
        move  $a1, $s7              # %lf is a double
        li    $v0, PARSE_REAL
        syscall
        mfc1  $s6, $f0
        li    $s3, 4
        beqz  $a1, store
        mfhc1 $s7, $f0
        li    $s3, 8
        b     store

# ---- Input ----

# The next character, which is not taken. EOF at the end of the input or of the field.
peek:   li    $v0, EOF
        lw    $t0, LIMIT($s0)
        beqz  $t0, return
        lw    $v0, AHEAD($s0)
        bne   $v0, NONE, return
        lw    $a0, STREAM($s0)
        beqz  $a0, peek_string
        addiu $sp, $sp, -8
        sw    $ra, 4($sp)
        jal   fgetc
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        b     peeked
peek_string:
        lw    $t0, STRING($s0)
        lw    $t1, TAKEN($s0)
        addu  $t0, $t0, $t1
        lbu   $v0, 0($t0)
        bnez  $v0, peeked
        li    $v0, EOF
peeked: sw    $v0, AHEAD($s0)
return: jr    $ra

# Takes the character that peek gave, and returns it.
take:   lw    $v0, AHEAD($s0)
        li    $t0, NONE
        sw    $t0, AHEAD($s0)
        lw    $t0, LIMIT($s0)
        addiu $t0, $t0, -1
        sw    $t0, LIMIT($s0)
        lw    $t0, TAKEN($s0)
        addiu $t0, $t0, 1
        sw    $t0, TAKEN($s0)
        jr    $ra

skip_spaces:
        addiu $sp, $sp, -8
        sw    $ra, 4($sp)
skip_next:
        jal   peek
        move  $a0, $v0
        jal   isspace
        beqz  $v0, skipped
        jal   take
        b     skip_next
skipped:
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        jr    $ra

# is_in_set(character): whether the set at $s1, such as ^,a-z], has it. $v1 is where the set ends.
is_in_set:
        lbu   $t0, 0($s1)
        xori  $t0, $t0, '^'
        sltiu $t9, $t0, 1           # 1 if the set is of what is not listed
        addu  $v1, $s1, $t9
        move  $v0, $t9
set_range:                          # the first may be ] itself
        lbu   $t0, 0($v1)
        beqz  $t0, return
        addiu $v1, $v1, 1
        move  $t1, $t0
        lbu   $t2, 0($v1)
        bne   $t2, '-', set_test
        lbu   $t2, 1($v1)
        beq   $t2, ']', set_test
        beqz  $t2, set_test
        move  $t1, $t2
        addiu $v1, $v1, 2
set_test:
        bltu  $a0, $t0, set_more
        bgtu  $a0, $t1, set_more
        xori  $v0, $t9, 1
set_more:
        lbu   $t0, 0($v1)
        bne   $t0, ']', set_range
        addiu $v1, $v1, 1
        jr    $ra
