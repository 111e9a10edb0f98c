# The stack's top is wherever $sp starts. The arguments above it are set, and may be changed.
main:   lw    $t0, 0($a1)
        lb    $t1, 0($t0)
        beqz  $t1, main
        sb    $t1, 0($t0)
        sw    $zero, 16($sp)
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
#! stderr: above the top of the stack
#! report: {"findings": [{"kind": "stack", "line": 6}]}
