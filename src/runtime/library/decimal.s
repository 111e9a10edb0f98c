# The exact decimal digits of a double, for printf.
#
# A double is an integer times a power of two. We write the integer down in decimal, and then double
# or halve it as one would on paper. Nothing is rounded on the way, since every power of two has a
# decimal form that ends: at most 309 digits before the point, and 1074 after it.
#
# Digits are numbered from the point: -1 is the units, and 0 the tenths. The record is:

        FIRST = 0                   # the number of the first digit that is not 0
        END = 4                     # and of the one after the last. For zero, both are -1
        POINT = 320                 # where digit 0 is stored, as a character

        STEP = 28                   # the most bits at once: 10 * 2^28 still fits a word

        .text
        .globl decimal_expand, decimal_round

# decimal_expand(record, low, high): the sign is ignored.
decimal_expand:
        addiu $sp, $sp, -16
        sw    $ra, 12($sp)
        sw    $s0, 8($sp)
        sw    $s1, 4($sp)
        move  $s0, $a0
        sw    $zero, FIRST($s0)
        sw    $zero, END($s0)
        ext   $s1, $a2, 20, 11      # the exponent
        ext   $t0, $a2, 0, 20
        sltu  $t1, $zero, $s1       # the hidden bit, which a subnormal number lacks
        ins   $t0, $t1, 20, 1
        subu  $s1, $s1, $t1
        addiu $s1, $s1, -1074       # the power of two

        ext   $t1, $a1, 0, STEP     # write the 53 bits down in two parts
        sw    $t1, 0($sp)
        srl   $a2, $a1, STEP
        ins   $a2, $t0, 32-STEP, 21
        li    $a1, 0
        jal   double
        move  $a0, $s0
        li    $a1, STEP
        lw    $a2, 0($sp)
        jal   double

scale:  move  $a0, $s0
        beqz  $s1, scaled
        li    $a1, STEP
        bltz  $s1, down
        slt   $t0, $s1, $a1
        movn  $a1, $s1, $t0
        subu  $s1, $s1, $a1
        li    $a2, 0
        jal   double
        b     scale
down:   negu  $t1, $s1
        slt   $t0, $t1, $a1
        movn  $a1, $t1, $t0
        addu  $s1, $s1, $a1
        jal   halve
        b     scale
scaled: lw    $ra, 12($sp)
        lw    $s0, 8($sp)
        lw    $s1, 4($sp)
        addiu $sp, $sp, 16
        lw    $t0, FIRST($a0)
        lw    $t1, END($a0)
        b     trim

# double(record, times, carry): doubles the number that many times, and adds the carry.
double: lw    $t0, FIRST($a0)
        lw    $t1, END($a0)
        li    $t9, 10
double_next:                        # from the last digit to the first, and on while a carry is left
        addu  $t2, $a0, $t1
        ble   $t1, $t0, past_first
        lbu   $t3, POINT-1($t2)
        andi  $t3, $t3, 15
        sllv  $t3, $t3, $a1
        addu  $a2, $a2, $t3
        b     put_digit
past_first:
        beqz  $a2, doubled
put_digit:
        divu  $a2, $t9
        mflo  $a2
        mfhi  $t3
        ori   $t3, $t3, '0'
        sb    $t3, POINT-1($t2)
        addiu $t1, $t1, -1
        b     double_next
doubled:
        sw    $t1, FIRST($a0)
        jr    $ra

# halve(record, times): long division, which goes on past the last digit until nothing remains.
halve:  lw    $t0, FIRST($a0)
        lw    $t1, END($a0)
        move  $t4, $t0
        li    $t5, 0                # the remainder
halve_next:
        addu  $t2, $a0, $t4
        mul   $t5, $t5, 10
        bge   $t4, $t1, past_end
        lbu   $t3, POINT($t2)
        andi  $t3, $t3, 15
        addu  $t5, $t5, $t3
        b     divide
past_end:
        beqz  $t5, halved
divide: srlv  $t3, $t5, $a1
        sllv  $t6, $t3, $a1
        subu  $t5, $t5, $t6
        bnez  $t3, keep
        bne   $t4, $t0, keep
        addiu $t0, $t0, 1           # a leading zero
keep:   ori   $t3, $t3, '0'
        sb    $t3, POINT($t2)
        addiu $t4, $t4, 1
        b     halve_next
halved: sw    $t0, FIRST($a0)
        sw    $t4, END($a0)
        jr    $ra

# decimal_round(record, cut): drops the digits from number `cut` on. A tie goes to the even digit.
decimal_round:
        lw    $t0, FIRST($a0)
        lw    $t4, END($a0)
        bge   $a1, $t4, return
        move  $t1, $a1
        blt   $a1, $t0, zero
        addu  $t2, $a0, $a1
        lbu   $t3, POINT($t2)
        bltu  $t3, '5', trim
        bne   $t3, '5', round_up
        addiu $t4, $t4, -1
        bne   $a1, $t4, round_up    # more follows the 5
        beq   $a1, $t0, zero
        lbu   $t3, POINT-1($t2)
        andi  $t3, $t3, 1
        beqz  $t3, trim
round_up:
        addu  $t2, $a0, $t1
        li    $t3, '0'
        beq   $t1, $t0, new_digit
        lbu   $t3, POINT-1($t2)
        bne   $t3, '9', add_one
        addiu $t1, $t1, -1          # a 9 becomes a 0 at the end, and carries
        b     round_up
new_digit:
        addiu $t0, $t0, -1
add_one:
        addiu $t3, $t3, 1
        sb    $t3, POINT-1($t2)

trim:   beq   $t1, $t0, zero        # store $t0 and $t1, less any zeros at the end
        addu  $t2, $a0, $t1
        lbu   $t3, POINT-1($t2)
        bne   $t3, '0', trimmed
        addiu $t1, $t1, -1
        b     trim
zero:   li    $t0, -1
        li    $t1, -1
trimmed:
        sw    $t0, FIRST($a0)
        sw    $t1, END($a0)
return: jr    $ra
