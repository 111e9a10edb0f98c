# A number that wraps, data put over other data, a branch to data that is never taken, and a
# comparison with the greatest number, to which both simulators add 1.
#! args: spim -quiet
#! stdout: "1 2"
#! args: mars nc
#! stdout: "1 2\n"
        .data
first:  .word 9, 2
        .data 0x10010000
        .word 4294967297
        .text
main:   bne   $zero, $zero, first
        bgt   $zero, 0x7fffffff, print
        j     exit
print:  lw    $a0, first
        li    $v0, 1
        syscall
        li    $a0, ' '
        li    $v0, 11
        syscall
        lw    $a0, first+4
        li    $v0, 1
        syscall
exit:   li    $v0, 10
        syscall
