main:   lw   $t0, better
        li   $s0, 2
patch:  li   $a0, 1                 # runs once as written, and once as `better`
        li   $v0, 1
        syscall
        sw   $t0, patch
        addi $s0, $s0, -1
        bnez $s0, patch
        jr   $ra
better: li   $a0, 2

#! status: 125
#! stdout: "1"
#! stderr: :6: error: sw cannot store at .*read-only
#! stderr: patch is in the text section.*--writable-text
#! args: run --writable-text
#! stdout: "12"
