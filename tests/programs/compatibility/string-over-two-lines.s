# SPIM lets a string run on, and needs no blank before a register.
#! args: spim -quiet
#! stdout: "one\n two"
#! args: run
#! stdout: "one\n two"
#! stderr: :8:17: warning: this string runs on
        .data
text:   .asciiz "one
 two"   # the end
        .text
main:   la$t0, text
        move$a0,$t0
        li$v0, 4
        syscall
        jr$ra
