# This never looks for a newline, although it prints one and exits with 10 in $v0.
        li   $t0, 2
next:   li   $v0, 12
        syscall
        beq  $v0, 'q', done
        addi $t0, $t0, -1
        bnez $t0, next
done:   li   $a0, 10
        li   $v0, 11
        syscall
        li   $v0, 10
        syscall

#! stdin: "a\nb\n"
#! stderr: \A[^\n]*:4: note: .*MARS takes a whole line.*'hilo mars'\n[^\n]*syscall\n\Z
#! args: run
#! stdin: "ab\n"
#! args: run --dialect spim
#! stdin: "a\nb\n"
