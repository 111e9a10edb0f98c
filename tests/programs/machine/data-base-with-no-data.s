# A test program for a student's processor, whose data memory is at 0.
        ori  $t0, $zero, 7
        sw   $t0, 8($zero)
        lw   $a0, 8($zero)
        li   $v0, 1
        syscall

#! args: run --data-base 0
#! stdout: "7"
#! args: run --data-base 0 --text-base 0x3000
#! stdout: "7"
#! args: run
#! status: 125
#! stderr: has no memory
