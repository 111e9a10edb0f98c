# java.util.Random, with two generators that do not disturb each other.
#! args: run
#! stdout: "-1170105035 63 0.6832234 0.047939305137387644 0x00000004 1887904451 00000001100100100001000000001011 "
#! args: mars nc
#! stdout: "-1170105035 63 0.6832234 0.047939305137387644 0x00000004 1887904451 00000001100100100001000000001011 \n"
        .macro call(%number, %generator, %bound)
        li    $a0, %generator
        li    $a1, %bound
        li    $v0, %number
        syscall
        .end_macro
        .macro show(%number)
        mov.d $f12, $f0
        li    $v0, %number
        syscall
        call(11, ' ', 0)
        .end_macro

        call(40, 1, 42)
        call(40, -9, -1)
        call(41, 1, 0)
        show(1)
        call(42, 1, 100)
        show(1)
        call(43, 1, 0)
        show(2)
        call(44, 1, 0)
        show(3)
        call(42, -9, 16)
        show(34)
        call(41, -9, 0)
        show(36)
        call(42, -9, 0x40000001)
        show(35)
