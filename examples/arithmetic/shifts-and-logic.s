# Shifts and bitwise logic, and a multiplication made of two shifts.

        .data
line:   .asciiz "%-4s0x%08X\n"
times:  .asciiz "%d * 20 = %d\n"

# Prints a name, and the result that is in $a2.
        .macro show (%name)
        .data
text:   .asciiz %name
        .text
        la    $a0, line
        la    $a1, text
        jal   printf
        .end_macro

        .text
main:   li    $s0, 0x55AA
        li    $s1, 0xAA55
        li    $s2, 0xAA550000

        sll   $a2, $s1, 4           # zeros come in at the right
        show ("sll")
        srl   $a2, $s2, 4           # zeros come in at the left
        show ("srl")
        sra   $a2, $s2, 4           # copies of the sign come in, so a negative number stays negative
        show ("sra")
        and   $a2, $s0, $s1
        show ("and")
        or    $a2, $s0, $s1
        show ("or")
        xor   $a2, $s0, $s1
        show ("xor")
        nor   $a2, $s0, $s1
        show ("nor")

        li    $a1, 7                # x * 20 = x * 16 + x * 4
        sll   $t0, $a1, 4
        sll   $t1, $a1, 2
        addu  $a2, $t0, $t1
        la    $a0, times
        jal   printf
        li    $v0, 10
        syscall
