# The resolver, which runs on the first call of each imported procedure. $at is the address of the
# procedure's slot, and its name follows the slot.
#
# The loader has made a table of what the shared libraries export: a count, and then the address of
# a name and of a procedure for each, in the order of the names.
        .set  noat

        .data
        .globl dynamic.exports
dynamic.exports:
        .word 0                     # the loader puts the table's address here
absent: .asciiz "no shared library has the procedure that was called"

        .text
        .globl dynamic.resolver
dynamic.resolver:
        addiu $sp, $sp, -32         # the procedure must find every register as its caller left it
        sw    $t0, 0($sp)
        sw    $t1, 4($sp)
        sw    $t2, 8($sp)
        sw    $t3, 12($sp)
        sw    $t4, 16($sp)
        sw    $t5, 20($sp)
        sw    $t6, 24($sp)
        lui   $t0, %hi(dynamic.exports)
        lw    $t0, %lo(dynamic.exports)($t0)
        lw    $t1, 0($t0)
        addiu $t0, $t0, 4           # a binary search, of the $t1 entries from $t0

search: beqz  $t1, fail
        srl   $t2, $t1, 1
        sll   $t2, $t2, 3
        addu  $t2, $t0, $t2         # the middle entry
        lw    $t3, 0($t2)
        addiu $t4, $at, 4
compare:
        lbu   $t5, 0($t3)
        lbu   $t6, 0($t4)
        bne   $t5, $t6, differ
        addiu $t3, $t3, 1
        addiu $t4, $t4, 1
        bnez  $t5, compare

        lw    $t0, 4($t2)
        sw    $t0, 0($at)           # fill the slot, so that later calls do not come here
        move  $at, $t0
        lw    $t0, 0($sp)
        lw    $t1, 4($sp)
        lw    $t2, 8($sp)
        lw    $t3, 12($sp)
        lw    $t4, 16($sp)
        lw    $t5, 20($sp)
        lw    $t6, 24($sp)
        addiu $sp, $sp, 32
        jr    $at                   # $ra is still the caller's, so the procedure returns there

differ: sltu  $t5, $t5, $t6
        beqz  $t5, halve
        addiu $t0, $t2, 8           # the name comes after the middle one
        addiu $t1, $t1, -1
halve:  srl   $t1, $t1, 1
        b     search

fail:   lui   $a0, %hi(absent)
        addiu $a0, $a0, %lo(absent)
        li    $v0, FAIL
        syscall
