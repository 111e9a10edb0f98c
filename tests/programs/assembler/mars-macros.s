# MARS's macros: overloading by count, labels of their own, nesting, and .eqv as an argument.
        .eqv COUNTER $t0
        .eqv PRINT li $v0, 1

        .macro show (%value)
        add   $a0, $zero, %value
        PRINT
        syscall
        .end_macro

        .macro show (%value, %text)     # %value in a string or comment stays as it is
        .data
label:  .asciiz %text, "%value"
        .text
        show %value
        la    $a0, label
        li    $v0, 4
        syscall
        .end_macro

        .macro for ($register, %from, %to, %body)
        li    $register, %from
loop:   %body ()
        addi  $register, $register, 1
        ble   $register, %to, loop
        .end_macro

        .macro body
        show (COUNTER, ", ")
        .end_macro

main:   for (COUNTER, -1, 1, body)
        for $t0 7 8 body
        show (-3)

#! stdout: "-1, 0, 1, 7, 8, -3"
#! report: {"dialect": "mars"}
