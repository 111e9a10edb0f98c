# Java 17 does not always give the fewest digits.
#! args: mars nc
#! stdout: "0.001 9.999E-4 9999999.0 1.0E7 9.999999999999999E22 1.9999999999999998E23 4.9E-324 1.7976931348623157E308 -0.0 1.4E-45 3.4028235E38 0.1 1.0E10 2.14748365E9 8.5899735E9 \n"
        .data
wide:   .double 0.001, 0.0009999, 9999999, 1e7, 1e23, 2e23, 4.9e-324, 1.7976931348623157e308, -0
narrow: .float 1.4e-45, 3.4028234e38, 0.1, 1e10, 2147483648.0, 8589973000.0
end:    .word 0
        .text
        la    $s0, wide
        la    $s1, narrow
        la    $s2, end
        li    $a0, ' '
next:   bge   $s0, $s1, single
        l.d   $f12, 0($s0)
        addiu $s0, $s0, 8
        li    $v0, 3
        j     print
single: l.s   $f12, 0($s0)
        addiu $s0, $s0, 4
        li    $v0, 2
print:  syscall
        li    $v0, 11
        syscall
        blt   $s0, $s2, next
