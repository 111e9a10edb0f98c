# The heap. Each block comes from an sbrk of its own, so a program may use sbrk as well.
#
# A size is rounded up to one of eight steps between two powers of two, and freed blocks wait on a
# list for their size. So malloc and free take constant time, and neither splits nor joins blocks.

        # The two words before a block.
        CAPACITY = -8
        LINK = -4                   # the next on its list; in use, its own address inverted
        HEADER = 8

        .data
not_in_use:
        .asciiz "this pointer did not come from malloc, or it has been freed already"
        .align 2
        .globl free_lists           # so that a shared library's copy of this file uses them too
free_lists:
        .space 4 * 8 * 27

        .text
        .globl malloc, free, block_capacity

# void *malloc(size_t size): NULL for a size that no heap could hold.
malloc: srl   $t0, $a0, 30
        bnez  $t0, refuse
        addiu $sp, $sp, -8
        sw    $ra, 4($sp)
        jal   size_class
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        lw    $t0, 0($v1)
        beqz  $t0, new_block
        lw    $t1, LINK($t0)
        sw    $t1, 0($v1)
        move  $v0, $t0
        b     hand_out
new_block:
        move  $t1, $v0
        li    $a0, 0
        li    $v0, 9                # sbrk, to see where the heap ends
        syscall
        andi  $t0, $v0, 4           # a double needs a multiple of 8
        addiu $t0, $t0, HEADER
        addu  $a0, $t0, $t1
        li    $v0, 9
        syscall
        addu  $v0, $v0, $t0
        sw    $t1, CAPACITY($v0)
hand_out:
        not   $t0, $v0
        sw    $t0, LINK($v0)
        jr    $ra
refuse: li    $v0, 0
return: jr    $ra

# void free(void *block)
free:   beqz  $a0, return
        addiu $sp, $sp, -8
        sw    $ra, 4($sp)
        sw    $a0, 0($sp)
        jal   block_capacity
        move  $a0, $v0
        jal   size_class
        lw    $a0, 0($sp)
        lw    $t0, 0($v1)
        sw    $t0, LINK($a0)
        sw    $a0, 0($v1)
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        jr    $ra

# size_t block_capacity(void *block): stops the program if the block is not in use.
block_capacity:
        andi  $t0, $a0, 7
        bnez  $t0, fail
        lw    $t0, LINK($a0)
        not   $t0, $t0
        bne   $t0, $a0, fail
        lw    $v0, CAPACITY($a0)
        jr    $ra
fail:   la    $a0, not_in_use
        li    $v0, FAIL
        syscall

# size_class(size): the rounded size in $v0, and the address of its list in $v1.
size_class:
        sltu  $t0, $zero, $a0
        subu  $t0, $a0, $t0         # one less, unless it is 0
        ori   $t1, $t0, 0x7f        # small sizes go up in steps of 8
        clz   $t1, $t1
        li    $t2, 28
        subu  $t1, $t2, $t1         # the shift that leaves four bits
        srlv  $t0, $t0, $t1
        addiu $v0, $t0, 1
        sllv  $v0, $v0, $t1
        addiu $t1, $t1, -3
        sll   $t1, $t1, 3
        addu  $t0, $t0, $t1
        sll   $t0, $t0, 2
        la    $v1, free_lists
        addu  $v1, $v1, $t0
        jr    $ra
