# Every kind of read takes from the one stream.
        .data
text:   .space 8
        .text
main:   li    $v0, 5
        syscall
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 6
        syscall
        mov.s $f12, $f0
        li    $v0, 2
        syscall
        li    $v0, 7
        syscall
        mov.d $f12, $f0
        li    $v0, 3
        syscall
        la    $a0, text
        li    $a1, 4
        li    $v0, 8
        syscall
        li    $v0, 4
        syscall
        li    $v0, 12
        syscall
        move  $a0, $v0
        li    $v0, 11
        syscall

#! stdin: " -12\r\n0.5\n0.1\nabcdef\nxyz"
#! stdout: "-120.500000000.100000000000000006abcd"
#! args: run --dialect mars
#! stdin: " -12\r\n0.5\n0.1\nabcdef\nxyz"
#! stdout: "-120.50.1abcx"
#! args: run
#! stdout: "00.000000000\n"
#! args: run --dialect mars
#! stdin: "12x\n"
#! status: 125
#! stderr: :6: error: the program asked for a 32-bit integer, but the input is "12x"
