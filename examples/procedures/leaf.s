# A leaf procedure calls no other. This one works in $s0, which belongs to its caller, so it saves
# that register and puts it back.

        .text
main:   li    $s0, 100              # must survive the call
        li    $a0, 9
        li    $a1, 8
        li    $a2, 3
        li    $a3, 2
        jal   leaf
        addu  $v0, $v0, $s0
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall

# leaf(a, b, c, d) returns (a + b) - (c + d).
leaf:   addiu $sp, $sp, -4
        sw    $s0, 0($sp)
        addu  $s0, $a0, $a1
        addu  $t0, $a2, $a3         # a $t register need not be saved
        subu  $v0, $s0, $t0
        lw    $s0, 0($sp)
        addiu $sp, $sp, 4
        jr    $ra
