# mipsy's frames. The program starts at main, though the procedure above runs on into it. `end`
# drops whatever was pushed, and a label may have its name.
#! stdout: "120 7"
factorial:
        begin
        push  $ra
        push  $a0
        li    $v0, 1
        beqz  $a0, end
        decr  $a0
        jal   factorial
        pop   $t0
        mul   $v0, $t0
        push  $t0
end:    lw    $ra, -4($fp)
        end
        jr    $ra
        nop
        move  $a0, $zero

main:   push  $ra
        li    $a0, 5
        jal   factorial
        dbg_print_int $v0
        dbg_print_char ' '
        li    $T0, 0o7
        dbg_print_int $t0
        pop   $ra
        jr    $ra
