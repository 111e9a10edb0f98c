# Input for MARS has a line for each character.
        li   $v0, 12
        syscall
        move $a0, $v0
        li   $v0, 11
        syscall
        li   $v0, 5
        syscall
        move $a0, $v0
        li   $v0, 1
        syscall

#! stdin: "y\n41\n"
#! stdout: "y41"
#! args: run
#! stdin: "y\r\n41\r\n"
#! stdout: "y41"
#! args: run
#! stdin: "y41\n"
#! stdout: "y41"
#! args: run
#! stdin: "y\n\n41\n"
#! status: 125
#! stderr: the input is ""
#! args: run --dialect spim
#! stdin: "y\n41\n"
#! stdout: "y0"
