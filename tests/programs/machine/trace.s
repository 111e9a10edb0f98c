        .data
cell:   .word 0
        .text
main:   lui   $t0, 0x1001
        addiu $t1, $zero, -2
        sh    $t1, 2($t0)
        mult  $t1, $t1
        bne   $t1, $zero, out
out:    addiu $v0, $zero, 5
        syscall

#! args: run --trace
#! stdin: "7\n"
#! stderr: ^00400024 3c081001 \$t0=10010000 +# main: lui \$t0, 0x1001\n
#! stderr: \n0040002c a5090002 \[10010002\]=fffe +# sh \$t1, 2\(\$t0\)\n
#! stderr: \n00400030 01290018 \$hi=00000000 \$lo=00000004 # mult
#! stderr: \n00400034 15200000 +# bne \$t1, \$zero, out\n
#! stderr: \n0040003c 0000000c \$v0=00000007 +# syscall\n$
