# The smallest useful program.
#
#     hilo run hello.s

        .data                       # what follows goes in the data segment
greeting:
        .asciiz "Hello, world!\n"   # the characters, then a zero byte

        .text                       # what follows is instructions
main:   la    $a0, greeting         # a syscall's argument goes in $a0,
        li    $v0, 4                # and its number in $v0: 4 prints a string
        syscall
        li    $v0, 10               # 10 exits
        syscall
