# GNU's macros, repetition, conditions and numbered labels.
        .macro show value, after=32
        li    $a0, \value
        li    $v0, 1
        syscall
        li    $a0, \after
        li    $v0, 11
        syscall
        .endm

        .macro countdown from
        .if \from > 0
        show \from
        countdown \from - 1
        .else
done\@: show 0, '!'
        .endif
        .endm

main:   countdown 3
        .set  square, 2
        .rept 3
        show  square
        .set  square, square * square
        .endr
        .ifdef missing
        this is not assembled
        .elseif 1
        li    $t0, 2
1:      beqz  $t0, 1f
        show  9
        addi  $t0, -1
        b     1b
1:      .endif
        jr    $ra

#! stdout: "3 2 1 0!2 4 16 9 9 "
#! report: {"dialect": "spim"}
