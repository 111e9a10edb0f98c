# The checker and the timing model go back in time with the program.
        .data
value:  .word 7
        .text
main:   lw $t0, value
        add $t1, $t0, $t0
        beqz $t5, on
on:     beqz $t6, out
out:    li $v0, 10
        syscall

#! args: debug --check
#! stdin: "c\nc\ngoto 1\ninfo findings\nc\n"
#! output: :7: warning: .*\$t5[\s\S]*:8: warning: .*\$t6[\s\S]*nothing so far[\s\S]*:7: warning
#! args: debug --check
#! stdin: "c\nback\nset $t5 = 0\nset $t6 = 0\nc\ninfo findings\n"
#! output: \(hilo\) c\nThe program exited.*\n.*\n.*nothing so far
#! args: debug --dcache 64:16:1
#! stdin: "c\ngoto 3\npipeline\ncache\n"
#! output: pipeline\n[\s\S]*add \$t1, \$t0, \$t0 (?![\s\S]*beq)
#! output: cache\n[\s\S]*miss
#! args: debug
#! stdin: "pipeline\n"
#! output: nothing is being timed
