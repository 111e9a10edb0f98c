# Prints every argument, and exits with their number.
main:   move $s0, $a0
next:   lw   $a0, 0($a1)
        beqz $a0, done
        li   $v0, 4
        syscall
        li   $a0, '|'
        li   $v0, 11
        syscall
        addi $a1, $a1, 4
        j    next
done:   move $a0, $s0
        li   $v0, 17
        syscall

#! then: -- one "two words" --trace
#! stdout: "arguments.s|one|two words|--trace|"
#! status: 4
#! args: run --dialect mars
#! then: -- one
#! stdout: "one|"
#! status: 1
#! args: run --big-endian
#! then: -- one
#! stdout: "arguments.s|one|"
#! status: 2
