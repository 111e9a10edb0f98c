# Instructions that the hardware lacks, and the assembler makes from those it has. Where it needs a
# spare register it uses $at. To see each expansion:
#
#     hilo as --listing pseudoinstructions.s

        .data
format: .asciiz "not: %d %d, abs: %d\n"

        .text
main:   li    $t0, 5                # a small constant takes one instruction,
        li    $t1, -100000          # and a large one two: lui, then ori
        move  $a2, $t0              # an addition of $zero
        not   $a1, $t0              # nor with $zero
        not   $a2                   # the same, with one register as source and destination
        blt   $t1, $t0, less        # slt into $at, then bne
        li    $t1, 0
less:   abs   $a3, $t1              # a negation, if the value is below zero
        la    $a0, format           # an address is a large constant that the linker fills in
        jal   printf
        li    $v0, 10
        syscall
