# int abs(int number), long labs(long number)
        .text
        .globl abs, labs
abs:
labs:
        sra   $t0, $a0, 31          # all ones if it is negative, else 0
        xor   $v0, $a0, $t0         # to negate, invert the bits
        subu  $v0, $v0, $t0         # and add one
        jr    $ra
