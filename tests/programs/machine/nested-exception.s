# The handler traps once itself, and then prints how far EPC is from main.
main:   teq  $zero, $zero
        .ktext 0x80000180
        addiu $s0, $s0, 1
        teqi $s0, 1
        mfc0 $a0, $14
        la   $t0, main
        sne  $a0, $a0, $t0
        li   $v0, 1
        syscall
        li   $v0, 10
        syscall

#! stdout: "0"
#! args: run --dialect gnu
#! stdout: "0"
#! args: run --dialect mars
#! stdout: "1"
