# With piped commands the program reads the lines that follow, once, and prints once.
        .data
name:   .space 16
ratio:  .float 0.25
        .text
main:   li $v0, 5
        syscall
        move $s0, $v0
        la $a0, name
        li $a1, 16
        li $v0, 8
        syscall
twice:  add $a0, $s0, $s0
        li $v0, 1
        syscall
        l.s $f2, ratio
        li $v0, 10
        syscall

#! args: debug
#! stdin: "continue\n21\nAda\ngoto 0\ncontinue\nx/s name\nwho *name\n"
#! output: continue\n42\nThe program exited[\s\S]*continue\nThe program exited
#! output: <name>: +"Ada\\n"\n[\s\S]*input.s:12 after
#! args: debug
#! stdin: "continue\n21\nAda\ngoto 3\nset $s0 = 50\ncontinue\nprint/s name\nwho $s0\n"
#! output: a new future[\s\S]*continue\n100\n[\s\S]*name = "Ada\\n"[\s\S]*set by you
#! args: debug
#! stdin: "c\n-1\n\np/u $s0\np/x $s0\np/t 5\np/c 65\np $f2\np/f *ratio\np/x $f2\nx/2xb name\n"
#! output: = 4294967295\n.*\n.*= 0xffffffff\n.*\n5 = 101\n.*\n65 = 65 'A'\n
#! output: \$f2 = 0.25\n.*\n\*ratio = 0.25\n.*\n\$f2 = 0x3e800000\n.*\n.*0x0a +0x00\n
