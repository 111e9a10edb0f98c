# Stepping over, out of and back through a recursive procedure.
main:   li $a0, 4
        jal factorial
after:  move $a0, $v0
        li $v0, 1
        syscall
        li $v0, 10
        syscall
factorial:
        addi $sp, $sp, -8
        sw $ra, 4($sp)
        sw $s0, 0($sp)
        move $s0, $a0
        li $v0, 1
        beqz $a0, leave
        addi $a0, $a0, -1
deeper: jal factorial
        mul $v0, $v0, $s0
leave:  lw $s0, 0($sp)
        lw $ra, 4($sp)
        addi $sp, $sp, 8
        jr $ra

#! args: debug
#! stdin: "next\n\nprint $v0\n"
#! output: calls.s:4 in main[\s\S]*\$v0 = 24\n
#! args: debug
#! stdin: "until deeper\nnext\nprint $v0\nbt\n"
#! output: \$v0 = 6\n.*\n#0 +factorial at .*:18\n#1 +main
#! args: debug
#! stdin: "break leave if $s0 == 0\nrun\ndelete\nfinish\nfinish\nfinish\nstack 1\n"
#! output: Returned with \$v0 = 2\n
#! output: \| 4 +\|  saved \$s0  <- \$sp\n.*<deeper\+4> +\|  saved \$ra\n
#! args: debug
#! stdin: "until after\nback\nback 3\nback 1000\nback\n"
#! output: :22 in factorial[\s\S]*:19 in factorial[\s\S]*At the beginning, .*:2 in main
#! args: debug
#! stdin: "break main\nrun\ncontinue\nrun\nprint $a0 + 1000\n"
#! output: Breakpoint 1, .*:2 [\s\S]*\n24\nThe program exited[\s\S]*Breakpoint 1, .*:2 in
#! args: debug
#! stdin: "watch $s0 if $s0 == 2\ncontinue\ncontinue\nreverse-continue\nrc\nrc\n"
#! output: 3 -> 2, written by .*:13[\s\S]*1 -> 2, written by .*:19[\s\S]*1 -> 2, w[\s\S]*3 -> 2, w[\s\S]*At the beginning
#! args: debug
#! stdin: "breakpoint after\nc\nprint_all_regs hex\nprint_symbols\nreinitialize\ndelete after\ni b\n"
#! output: \$v0 +0x00000018 +24 [\s\S]*factorial[\s\S]*after 0 instructions[\s\S]*no breakpoints
#! args: debug
#! stdin: "ste\nbrek\nuntil\nfinish 2\nbreak 99\nhelp addi\n"
#! output: step or stepi[\s\S]*mean 'break'[\s\S]*until LOCATION[\s\S]*as: finish\n[\s\S]*no code at or after line 99[\s\S]*addi rt, rs
