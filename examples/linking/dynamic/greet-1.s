# Version 1 of the shared library.

        .data
words:  .asciiz "Hello from version 1\n"

        .text
        .globl greet
greet:  la    $a0, words
        li    $v0, 4
        syscall
        jr    $ra
