# Calls a procedure that is in another file. Assembled alone, this file has a hole where the address
# of gcd belongs; the linker fills it.
#
#     hilo as main.s && hilo as gcd.s && hilo ld main.o gcd.o -o example && hilo run example

        .data
before: .asciiz "The greatest common divisor of 1071 and 462 is "

        .text
        .globl main
main:   li    $a0, 1071
        li    $a1, 462
        jal   gcd
        move  $s0, $v0

        la    $a0, before
        li    $v0, 4                # print a string
        syscall
        move  $a0, $s0
        li    $v0, 1                # print an integer
        syscall
        li    $a0, '\n'
        li    $v0, 11               # print a character
        syscall
        li    $v0, 10               # exit
        syscall
