# Prints Status, Cause and BadVAddr after trying to set every bit of them.
main:   li   $t0, -1
        li   $v0, 34
        mtc0 $t0, $12
        mfc0 $a0, $12
        syscall
        mtc0 $t0, $13
        mfc0 $a0, $13
        syscall
        mtc0 $t0, $8
        mfc0 $a0, $8
        syscall
        li   $v0, 10
        syscall

#! args: run --dialect gnu
#! stdout: "0x3040ff170x000003000x00000000"
#! args: run
#! output: ^0x3040ff17
#! args: spim -quiet -file
#! output: ^0xf000ff13
#! args: mars nc
#! output: ^0xffffffff
