# What gcc calls for the 64-bit arithmetic that MIPS32 has no instruction for.
#
# A long long travels in two registers, in the order that its words have in memory.

        .if HIGH_WORD
        .eqv A_LOW $a0
        .eqv A_HIGH $a1
        .eqv B_LOW $a2
        .eqv B_HIGH $a3
        .eqv LOW $v0
        .eqv HIGH $v1
        .else
        .eqv A_HIGH $a0
        .eqv A_LOW $a1
        .eqv B_HIGH $a2
        .eqv B_LOW $a3
        .eqv HIGH $v0
        .eqv LOW $v1
        .endif

        # Negates a pair if `mask` is all ones, and leaves it alone if that is 0.
        .macro negate_if mask, high, low
        xor   \high, \high, \mask
        xor   \low, \low, \mask
        sltu  $t0, \low, \mask
        subu  \low, \low, \mask
        subu  \high, \high, \mask
        subu  \high, \high, $t0
        .endm

        .text
        .globl __divdi3, __moddi3, __udivdi3, __umoddi3, __ashldi3, __lshrdi3, __ashrdi3
        .globl __floatdidf, __floatundidf, __floatdisf, __floatundisf
        .globl __fixdfdi, __fixunsdfdi, __fixsfdi, __fixunssfdi

# ---- Division: $t8 is 1 if the remainder is wanted, and $t9 is all ones for a negative result ----

__divdi3:
        li    $t8, 0
        xor   $t9, A_HIGH, B_HIGH
        b     magnitudes
__moddi3:
        li    $t8, 1
        move  $t9, A_HIGH           # a remainder has the dividend's sign
magnitudes:
        sra   $t9, $t9, 31
        sra   $t1, A_HIGH, 31
        negate_if $t1, A_HIGH, A_LOW
        sra   $t1, B_HIGH, 31
        negate_if $t1, B_HIGH, B_LOW
        b     divide
__udivdi3:
        li    $t8, 0
        li    $t9, 0
        b     divide
__umoddi3:
        li    $t8, 1
        li    $t9, 0

divide: or    $t0, B_HIGH, B_LOW    # the quotient takes A's place, and the remainder is the result
        teq   $t0, $zero, 7         # division by zero
        li    HIGH, 0
        or    $t0, A_HIGH, B_HIGH
        bnez  $t0, restoring
        divu  A_LOW, B_LOW          # both fit a word
        mflo  A_LOW
        mfhi  LOW
        b     divided
restoring:
        li    LOW, 0
        li    $t7, 64
step:   srl   $t0, LOW, 31          # shift all four words left
        sll   HIGH, HIGH, 1
        or    HIGH, HIGH, $t0
        srl   $t0, A_HIGH, 31
        sll   LOW, LOW, 1
        or    LOW, LOW, $t0
        srl   $t0, A_LOW, 31
        sll   A_HIGH, A_HIGH, 1
        or    A_HIGH, A_HIGH, $t0
        sll   A_LOW, A_LOW, 1
        sltu  $t0, LOW, B_LOW       # subtract the divisor if it goes
        bltu  HIGH, B_HIGH, next
        bne   HIGH, B_HIGH, subtract
        bnez  $t0, next
subtract:
        subu  LOW, LOW, B_LOW
        subu  HIGH, HIGH, B_HIGH
        subu  HIGH, HIGH, $t0
        ori   A_LOW, A_LOW, 1
next:   addiu $t7, $t7, -1
        bnez  $t7, step
divided:
        movz  LOW, A_LOW, $t8
        movz  HIGH, A_HIGH, $t8
give_sign:
        negate_if $t9, HIGH, LOW
        jr    $ra

# ---- Shifts, by $a2 places. A variable shift uses only five bits, so ~n stands for 31 - n ----

__ashldi3:
        li    $t9, 0
shift_left:
        not   $t1, $a2
        srl   $t0, A_LOW, 1
        srlv  $t0, $t0, $t1         # the bits that cross over
        sllv  HIGH, A_HIGH, $a2
        or    HIGH, HIGH, $t0
        sllv  LOW, A_LOW, $a2
        andi  $t0, $a2, 32
        movn  HIGH, LOW, $t0
        movn  LOW, $zero, $t0
        b     give_sign

__ashrdi3:
        li    $t9, 0
        sra   $t2, A_HIGH, 31       # what comes in from the left
        srav  HIGH, A_HIGH, $a2
        b     low_word
__lshrdi3:
        li    $t9, 0
shift_right:
        li    $t2, 0
        srlv  HIGH, A_HIGH, $a2
low_word:
        not   $t1, $a2
        sll   $t0, A_HIGH, 1
        sllv  $t0, $t0, $t1
        srlv  LOW, A_LOW, $a2
        or    LOW, LOW, $t0
        andi  $t0, $a2, 32
        movn  LOW, HIGH, $t0
        movn  HIGH, $t2, $t0
        b     give_sign

# ---- From floating point: shift the significand by the exponent ----

__fixsfdi:
__fixunssfdi:
        cvt.d.s $f12, $f12
__fixdfdi:
__fixunsdfdi:
        mfc1  A_LOW, $f12
        mfhc1 A_HIGH, $f12
        sra   $t9, A_HIGH, 31
        ext   $a2, A_HIGH, 20, 11
        li    $t0, 1
        ins   A_HIGH, $t0, 20, 12   # the hidden bit
        addiu $a2, $a2, -1075
        bgez  $a2, shift_left
        negu  $a2, $a2
        bltu  $a2, 64, shift_right
        li    $a2, 63
        b     shift_right

# ---- To floating point: each word converts exactly, so only their sum is rounded ----
#
# $t8 is 1 for a float, and $t9 is 1 for an unsigned number.

__floatdidf:
        li    $t8, 0
        li    $t9, 0
        b     convert
__floatundidf:
        li    $t8, 0
        li    $t9, 1
        b     convert
__floatdisf:
        li    $t9, 0
        sra   $t1, A_HIGH, 31
        xor   $t1, $t1, A_HIGH
        b     to_single
__floatundisf:
        li    $t9, 1
        move  $t1, A_HIGH
to_single:
        li    $t8, 1
        srl   $t1, $t1, 21
        beqz  $t1, convert
        andi  $t0, A_LOW, 0x7ff     # too long for a double: so as not to round twice, keep only
        addiu $t0, $t0, 0x7ff       # whether its last 11 bits are all 0
        or    A_LOW, A_LOW, $t0
        ins   A_LOW, $zero, 0, 11

convert:
        lui   $t1, 0x4530           # the double 2^84, whose last bit is worth 2^32
        xori  $t9, $t9, 1
        sll   $t9, $t9, 31          # a signed word is made unsigned by adding 2^31
        xor   $t0, A_HIGH, $t9
        mtc1  $t0, $f0
        mthc1 $t1, $f0
        mtc1  $t9, $f2
        mthc1 $t1, $f2
        sub.d $f0, $f0, $f2         # the high word's worth
        lui   $t1, 0x4330           # the double 2^52, whose last bit is worth 1
        mtc1  A_LOW, $f4
        mthc1 $t1, $f4
        mtc1  $zero, $f2
        mthc1 $t1, $f2
        sub.d $f4, $f4, $f2         # the low word's
        add.d $f0, $f0, $f4
        beqz  $t8, return
        cvt.s.d $f0, $f0
return: jr    $ra
