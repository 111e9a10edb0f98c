# A delay slot belongs to the procedure that jumped, though the jump has already been made.
        .set noreorder
main:   jal leaf
call:   addiu $sp, $sp, -8
        li $v0, 10
        syscall
leaf:   addiu $sp, $sp, -4
        sw $s0, ($sp)
        jr $ra
return: addiu $sp, $sp, 4

#! args: debug --delay-slots
#! stdin: "until call\nbacktrace\n"
#! output: :4 in main, after 1 .*\n[\s\S]*backtrace\n#0  main at .*:4\n
#! args: debug --delay-slots
#! stdin: "until return\nstack\n"
#! output: #0  leaf at .*:10\n.*\n.*saved \$s0.*\n +\+-+\+\n#1  main at .*:3\n.*\n.*\|\n.*\|\n +\+-
