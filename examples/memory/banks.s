# One load that misses, so that the memory stalls are the time to fetch one block. If the low bits of a
# word's address pick its bank, a block's words lie in different banks, which all work at once. If the
# high bits do, they all lie in one. README.md here has the commands and the figures.

        .data
block:  .word 1, 2, 3, 4, 5, 6, 7, 8

        .text
main:   lw    $t0, block
        li    $v0, 10
        syscall
