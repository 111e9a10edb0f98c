# Copies the keyboard to the display in capitals, up to a full stop.
#! args: run
#! stdin: "pipe.rest"
#! stdout: "PIPE"
#! args: spim -quiet -mapped_io
#! stdin: "pipe.rest"
#! stdout: "PIPE"
#! args: mars nc
#! stdin: "pipe.rest"
#! stdout: "PIPE\n"
main:   lui   $t0, 0xffff
key:    lw    $t1, 0($t0)
        andi  $t1, $t1, 1
        beqz  $t1, key
        lw    $t2, 4($t0)
ready:  lw    $t1, 8($t0)
        andi  $t1, $t1, 1
        beqz  $t1, ready
        beq   $t2, '.', done
        andi  $t2, $t2, 0xdf
        sw    $t2, 12($t0)
        j     key
done:   li    $v0, 10
        syscall
