# The multipliers of `hilo explain multiply`, as procedures. Each takes the multiplicand in $a0 and the
# multiplier in $a1, and returns the product's upper half in $v1 and its lower half in $v0. main reads
# two numbers and prints every product beside the hardware's.

        .data
line:   .asciiz "%-8s0x%08x%08x\n"

        .macro show (%name)
        .data
text:   .asciiz %name
        .text
        la    $a0, line
        la    $a1, text
        move  $a2, $v1
        move  $a3, $v0
        jal   printf
        .end_macro

        .macro try (%procedure, %name)
        move  $a0, $s0
        move  $a1, $s1
        jal   %procedure
        show (%name)
        .end_macro

        .text
main:   li    $v0, 5
        syscall
        move  $s0, $v0
        li    $v0, 5
        syscall
        move  $s1, $v0
        try (unsigned_hardware, "multu")
        try (wide, "wide")
        try (narrow, "narrow")
        try (shared, "shared")
        try (signed_hardware, "mult")
        try (booth, "booth")
        li    $v0, 10
        syscall

unsigned_hardware:
        multu $a0, $a1
        j     collect
signed_hardware:
        mult  $a0, $a1
collect:
        mfhi  $v1
        mflo  $v0
        jr    $ra

# Shifts the product in $v1 and $v0 right by one. The low bit of %top comes in at the left.
        .macro shift_product (%top)
        srl   $v0, $v0, 1
        ins   $v0, $v1, 31, 1
        srl   $v1, $v1, 1
        ins   $v1, %top, 31, 1
        .end_macro

# Adds the multiplicand to the upper half if the low bit of %bit is set. The carry goes in $t2.
        .macro add_if (%bit)
        andi  $t2, %bit, 1
        beqz  $t2, skip
        addu  $v1, $v1, $a0
        sltu  $t2, $v1, $a0
skip:
        .end_macro

# A 64-bit adder. The multiplicand, in $t1 and $a0, moves left past a product that stays still.
wide:   li    $v0, 0
        li    $v1, 0
        li    $t1, 0
wide_step:
        andi  $t2, $a1, 1
        beqz  $t2, wide_shift
        addu  $v0, $v0, $a0
        sltu  $t2, $v0, $a0         # the carry out of the lower half
        addu  $v1, $v1, $t1
        addu  $v1, $v1, $t2
wide_shift:
        srl   $t2, $a0, 31
        sll   $a0, $a0, 1
        sll   $t1, $t1, 1
        or    $t1, $t1, $t2
        srl   $a1, $a1, 1
        bnez  $a1, wide_step
        jr    $ra

# A 32-bit adder. The multiplicand stays still, and the product moves right.
narrow: li    $v0, 0
        li    $v1, 0
        li    $t0, 32
narrow_step:
        add_if ($a1)
        shift_product ($t2)
        srl   $a1, $a1, 1
        addiu $t0, $t0, -1
        bnez  $t0, narrow_step
        jr    $ra

# The product's lower half fills up just as fast as the multiplier is used up, so they share it.
shared: move  $v0, $a1
        li    $v1, 0
        li    $t0, 32
shared_step:
        add_if ($v0)
        shift_product ($t2)
        addiu $t0, $t0, -1
        bnez  $t0, shared_step
        jr    $ra

# Booth's algorithm, for signed numbers: subtract where a run of ones begins, and add where it ends.
# $t2 is a 33rd bit of the upper half, and holds its true sign.
booth:  move  $v0, $a1
        li    $v1, 0
        li    $t2, 0
        li    $t3, 0                # the bit that was shifted out last
        srl   $t4, $a0, 31          # the multiplicand's sign
        li    $t0, 32
booth_step:
        andi  $t1, $v0, 1
        beq   $t1, $t3, booth_shift
        beqz  $t1, booth_add
        sltu  $t5, $v1, $a0         # the borrow
        subu  $v1, $v1, $a0
        j     booth_sign
booth_add:
        addu  $v1, $v1, $a0
        sltu  $t5, $v1, $a0         # the carry
booth_sign:
        xor   $t2, $t2, $t4
        xor   $t2, $t2, $t5
booth_shift:
        move  $t3, $t1
        shift_product ($t2)
        addiu $t0, $t0, -1
        bnez  $t0, booth_step
        jr    $ra
