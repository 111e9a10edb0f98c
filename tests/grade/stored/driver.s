        .data
ok:     .asciiz "ok"
        .text
main:   addiu $sp, $sp, -16
        jal   relay
        la    $a0, ok
        jal   puts
        li    $v0, 10
        syscall
