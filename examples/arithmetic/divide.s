# Restoring division, as `hilo explain divide` shows it. main reads a dividend and a divisor, and prints
# the result beside the hardware's.

        .data
by_hand:     .asciiz "restoring: %d remainder %d\n"
by_hardware: .asciiz "div:       %d remainder %d\n"

        .text
main:   li    $v0, 5
        syscall
        move  $s0, $v0
        li    $v0, 5
        syscall
        move  $s1, $v0

        move  $a0, $s0
        move  $a1, $s1
        jal   divide
        la    $a0, by_hand
        move  $a1, $v0
        move  $a2, $v1
        jal   printf

        div   $s0, $s1
        la    $a0, by_hardware
        mflo  $a1
        mfhi  $a2
        jal   printf
        li    $v0, 10
        syscall

# divide($a0, $a1) returns the quotient in $v0 and the remainder in $v1. It divides the magnitudes, and
# then sets the signs.
divide: move  $v0, $a0              # the dividend leaves $v0 as the quotient enters it
        bgez  $v0, dividend_ready
        negu  $v0, $v0
dividend_ready:
        move  $t1, $a1
        bgez  $t1, divisor_ready
        negu  $t1, $t1
divisor_ready:
        li    $v1, 0
        li    $t0, 32
step:   srl   $t2, $v0, 31          # bring down the dividend's next bit
        sll   $v0, $v0, 1
        sll   $v1, $v1, 1
        or    $v1, $v1, $t2
        subu  $v1, $v1, $t1
        bltz  $v1, restore
        ori   $v0, $v0, 1           # the divisor went in
        j     next
restore:
        addu  $v1, $v1, $t1         # it did not, so add it back
next:   addiu $t0, $t0, -1
        bnez  $t0, step

        xor   $t2, $a0, $a1
        bgez  $t2, quotient_ready
        negu  $v0, $v0              # the signs differ
quotient_ready:
        bgez  $a0, return
        negu  $v1, $v1              # a remainder has the dividend's sign
return: jr    $ra
