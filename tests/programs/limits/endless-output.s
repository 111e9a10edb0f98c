        .data
text:   .asciiz "abc"
        .text
main:   la   $a0, text
        li   $v0, 4
        syscall
        j    main

#! args: run --max-output 10
#! status: 124
#! stdout: "abcabcabca"
#! stderr: limit of 10 bytes of output
