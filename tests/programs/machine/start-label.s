# With no main, a program starts at GNU's name for the entry. Its floats print as they would from
# the first instruction.
        .global _start
half:   li.s $f12, 0.5
        jr   $ra
_start: jal  half
        li   $v0, 2
        syscall

#! stdout: "0.5"
