# Counting bits. gcc calls these for __builtin_popcount and its like. A name with `di` takes 64
# bits, in $a0 and $a1; LOW_WORD is 0 if $a0 is the low word.
        .text
        .globl __popcountsi2, __popcountdi2, __paritysi2, __paritydi2, __ctzdi2

# How many bits are 1.
__popcountsi2:
        li    $a1, 0
__popcountdi2:
        li    $t1, -1
        b     count

# 1 if that number is odd.
__paritysi2:
        li    $a1, 0
__paritydi2:
        li    $t1, 1

count:  li    $v0, 0                # $t1 has the bits of the count that are wanted
next:   movz  $t0, $a1, $a0         # when $a0 is used up, $a1 takes its place
        movz  $a1, $zero, $a0
        movz  $a0, $t0, $a0
        beqz  $a0, done
        addiu $t0, $a0, -1
        and   $a0, $a0, $t0         # clears the lowest 1
        addiu $v0, $v0, 1
        b     next
done:   and   $v0, $v0, $t1
        jr    $ra

# How many zeros are below the lowest 1. They become ones, and are counted.
__ctzdi2:
        .if   LOW_WORD
        move  $t0, $a0
        move  $a0, $a1
        move  $a1, $t0
        .endif
        movn  $a1, $zero, $a0
        sltiu $t1, $a0, 1           # the borrow from the high word
        addiu $t0, $a0, -1
        not   $a0, $a0
        and   $a0, $a0, $t0
        subu  $t0, $a1, $t1
        not   $a1, $a1
        and   $a1, $a1, $t0
        b     __popcountdi2
