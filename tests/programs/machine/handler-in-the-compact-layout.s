        teq  $zero, $zero
        .ktext 0x4180
        mfc0 $a0, $14
        li   $v0, 34
        syscall
        li   $v0, 10
        syscall

#! args: run --text-base 0x3000 --data-base 0
#! stdout: "0x00003000"
