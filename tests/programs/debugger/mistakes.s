# What is asked by mistake is refused, and what is shown can be read only one way.
        .data
real:   .float 1.5
        .text
main:   jal keep
after:  l.s $f0, real
        cvt.d.s $f2, $f0
        li $v0, 10
        syscall
keep:   move $t9, $ra
        jal leaf
        jr $t9
leaf:   jr $ra

#! args: debug
#! stdin: "next\nbacktrace\n"
#! output: :6 in main[\s\S]*backtrace\n#0  main at .*:6\n$
#! args: debug
#! stdin: "next 2\nnext\nprint/d 1.5\n"
#! output: \(so \$f2.d is 1.5\)[\s\S]*1.5 = 1\n
#! args: debug
#! stdin: "watch $t0 == 5\nwho *8\nx/i main + 1\nprint *0xffff0000\ninfo breakpoints\n"
#! output: not a place[\s\S]*no memory at 0x00000008[\s\S]*multiple of 4[\s\S]*a device[\s\S]*no breakpoints
