# Breakpoints on lines that are not plain code.
        .macro bump (%register)
        addi %register, %register, 1
        .end_macro
        .macro twice
        bump ($t0)
        bump ($t0)
        .end_macro
        .macro unused
        nop
        .end_macro
        .data
total:
        .word 0
        # A comment among the data.
last:   .word 0
        .text
main:   li $t0, 0
        twice
        bump ($t1)
        .rept 2
        addi $t2, $t2, 1
        .endr

#! args: debug
#! stdin: "break 3\ncontinue\ncontinue\ncontinue\nreverse-continue\n"
#! output: and 2 other places\n[\s\S]*1, .*:19 .* after 1 [\s\S]*1, .*:19 .* after 2 [\s\S]*1, .*:20 .* after 3 [\s\S]*1, .*:19 .* after 2 inst
#! args: debug
#! stdin: "break 7\nreload\ncontinue\n"
#! output: Breakpoint 1, .*:19 in main, after 2 inst
#! args: debug
#! stdin: "until 22\n\n"
#! output: :22 in main, after 4 [\s\S]*:22 in main, after 5 inst
#! args: debug
#! stdin: "break 10\nbreak 11\nbreak 13\nbreak 14\nbreak 15\nuntil 16\nbreak 17\nlist 14\n"
#! output: line 10 .* in a macro.*\n.*\n.*line 11 .* in a macro.*(\n.*\n.*line 1[3-6] .* is data.*){4}\n.*\nBreakpoint 1 at .*:18,
#! output: 14 \| +\.word 0
