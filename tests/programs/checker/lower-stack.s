# With MARS's own $sp, the top of the stack is lower too. The arguments on it are set.
main:   lw    $t0, 0($a1)
        lb    $t0, 0($t0)
        beqz  $t0, main
        li    $t0, 0x7ffff000
        sw    $zero, 0($t0)
        li    $v0, 10
        syscall

#! args: run --check --dialect mars
#! then: -- one two
#! status: 125
#! stderr: above the top of the stack
#! report: {"findings": [{"kind": "stack", "line": 6}]}
#! args: run --check
#! then: -- one two
#! status: 125
#! stderr: below \$sp
