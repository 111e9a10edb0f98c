# SPIM never notices this slip, so programs for it have it.
#! args: spim -quiet
#! stdout: "3.00000000"
#! args: run
#! stdout: "3.00000000"
#! stderr: :8:15: warning: this full stop was read as a comma
main:   li.s  $f0, 1.5
        add.s $f12. $f0, $f0
        li    $v0, 2
        syscall
        jr    $ra
