# Version 2 of the shared library.

        .data
words:  .asciiz "Hello from version 2\n"

        .text
        .globl greet
greet:  la    $a0, words
        li    $v0, 4
        syscall
        jr    $ra
