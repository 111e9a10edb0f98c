# This compares with a newline that it keeps in memory, so it gets the newline and no note.
        .data
end:    .byte '\n'
        .text
        lb   $s0, end
next:   li   $v0, 12
        syscall
        addi $a0, $a0, 1
        bne  $v0, $s0, next
        li   $v0, 1
        syscall

#! stdin: "7\n"
#! stdout: "2"
