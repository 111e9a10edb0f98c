# A loop keeps its counter in $t0, and so does the procedure that it calls.
main:   li    $t0, 2
loop:   jal   stars
        addi  $t0, $t0, -1
        bgtz  $t0, loop
        li    $v0, 10
        syscall

stars:  li    $t0, 3
star:   li    $a0, '*'
        li    $v0, 11
        syscall
        addi  $t0, $t0, -1
        bgtz  $t0, star
        jr    $ra

#! args: run --check
#! stdout: "***"
#! status: 125
#! stderr: :4: warning: this line reads \$t0, which the call to stars at line 3 overwrote
#! stderr: :13: note: \$t0 was overwritten here
#! stderr: keep the value in an \$s register
#! report: {"stop": "exit", "status": 125, "findings": [{"kind": "clobbered", "line": 4}]}
#! args: run
#! stdout: "***"
