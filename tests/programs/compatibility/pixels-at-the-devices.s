# The bitmap display may be put where the devices are. Its colours are not characters.
#! stdout: ""
        lui   $t0, 0xffff
        li    $t1, 0x00ff8041
        sw    $t1, 12($t0)
