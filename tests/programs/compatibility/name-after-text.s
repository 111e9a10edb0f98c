# MARS ignores a name after .text, even one that it knows.
#! args: mars nc
#! stdout: "0\n"
        .globl main
        .text main
main:   li    $v0, 1
        syscall
