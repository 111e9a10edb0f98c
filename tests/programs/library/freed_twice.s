# What goes wrong in the library is reported at the line that called it.
#! status: 125
#! stderr: ^freed_twice.s:12: error: .*freed already
#! stderr: <library>/malloc.s
#! stderr: in free, called from freed_twice.s:12 in main
main:   li    $a0, 10
        jal   malloc
        move  $s0, $v0
        move  $a0, $s0
        jal   free
        move  $a0, $s0
        jal   free
