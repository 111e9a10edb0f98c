# A finding at a return, or in a call's delay slot, shows the calls that were in progress then.
main:   jal   outer
        nop
        li    $v0, 10
        syscall
outer:  move  $t9, $ra
        jal   inner
        sw    $zero, -4($sp)
        jr    $t9
        nop
inner:  jr    $ra
        li    $s4, 1

#! args: run --check --delay-slots
#! status: 125
#! stderr: last load\n  in outer, called from \S+:2 in main\n
#! stderr: every return\n  in inner, called from \S+:7 in outer\n  in outer, called from \S+:2 in main\n
#! report: {"findings": [{"kind": "stack", "line": 8}, {"kind": "callee-saved", "line": 11}]}
