# Dialogs are prompts. Each answer is followed here by its status.
#! args: run
#! stdin: "no\n12\n2.5\nlonger\n"
#! stdout: "? [yes/no/cancel] ?1\n? ?12\n?0\n? ?2.5\n?0\n? ?lon\n?-4\n"
#! args: mars nc
#! stdin: "Y\ntwelve\n\n"
#! stdout: "? [yes/no/cancel] ?0\n? ?0\n?-1\n? ?0.0\n?-3\n? ?\n?-2\n\n"
        .data
prompt: .asciiz "?"
answer: .space 4
        .text
        .macro dialog(%number)
        la    $a0, prompt
        li    $v0, %number
        syscall
        .end_macro
        .macro show(%register)
        move  $a1, %register
        dialog(56)
        .end_macro

        dialog(50)
        show($a0)
        dialog(51)
        move  $s0, $a1
        show($a0)
        show($s0)
        dialog(53)
        mov.d $f12, $f0
        dialog(58)
        show($a1)
        la    $a1, answer
        li    $a2, 4
        dialog(54)
        move  $s0, $a1
        la    $a1, answer
        dialog(59)
        show($s0)
