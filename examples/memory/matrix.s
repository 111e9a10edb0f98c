# Loads every word of a 64 by 64 matrix once, in the order that the input names: rows, columns or
# blocks. The work is the same, and the misses are not. README.md here has the figures.
#
#     echo columns | hilo sim --dcache 2048:32:2 --memory-latency 50 matrix.s

SIDE = 64
ROW_BYTES = 256

        .data
matrix: .space 16384

        .text
# Every order is a walk over tiles: across the tiles, and within each one, down its columns. Only the
# tile's height, in $s0, and its width, in $s1, differ.
main:   li    $v0, 12               # read one character
        syscall
        li    $s0, 1                # rows
        li    $s1, SIDE
        beq   $v0, 'r', walk
        li    $s0, SIDE             # columns
        beq   $v0, 'c', walk
        li    $s0, 8                # blocks: a tile's 8 rows all stay in the cache while it is used
        li    $s1, 8

walk:   sll   $s2, $s0, 8           # the height and the width in bytes
        sll   $s3, $s1, 2
        li    $a0, 0                # how many words were loaded
        la    $t0, matrix           # the top left of a band of tiles
        addiu $s4, $t0, 16384
band:   move  $t1, $t0              # the top of a column
        addiu $t5, $t0, ROW_BYTES
tile:   addu  $t4, $t1, $s3
column: move  $t2, $t1
        addu  $t3, $t1, $s2
word:   lw    $t6, 0($t2)
        addiu $t2, $t2, ROW_BYTES
        addiu $a0, $a0, 1
        bne   $t2, $t3, word
        addiu $t1, $t1, 4
        bne   $t1, $t4, column
        bne   $t1, $t5, tile
        addu  $t0, $t0, $s2
        bne   $t0, $s4, band

        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
