# On MARS a malformed number is exception 8, so a handler can ask again.
#! args: mars nc
#! stdin: "x\n\n31\n"
#! stdout: "??0x0000001f\n"
#! args: run
#! stdin: "x\n\n31\n"
#! stdout: "??0x0000001f"
        li    $v0, 5
        syscall
        move  $a0, $v0
        li    $v0, 34
        syscall

        .ktext 0x80000180
        li    $a0, '?'
        li    $v0, 11
        syscall
        li    $v0, 5
        eret
