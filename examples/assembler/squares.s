# The sum of the squares of 0 to 100, as a simple compiler would write it: every variable lives in
# the frame. In the listing, look at what sd, mul and ble become:
#
#     hilo as --listing squares.s

        .data
format: .asciiz "The squares of 0 to 100 add up to %d\n"

        .text
        .globl main
main:   subu  $sp, $sp, 40
        sw    $ra, 20($sp)
        sd    $a0, 32($sp)          # argc and argv: two sw instructions
        sw    $zero, 24($sp)        # sum = 0
        sw    $zero, 28($sp)        # i = 0
loop:   lw    $t0, 28($sp)
        mul   $t1, $t0, $t0
        lw    $t2, 24($sp)
        addu  $t2, $t2, $t1
        sw    $t2, 24($sp)          # sum += i * i
        addu  $t0, $t0, 1
        sw    $t0, 28($sp)          # i += 1
        ble   $t0, 100, loop

        la    $a0, format
        lw    $a1, 24($sp)
        jal   printf
        lw    $ra, 20($sp)
        addu  $sp, $sp, 40
        jr    $ra
