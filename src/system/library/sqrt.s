# The functions of <math.h> that are one instruction. The argument is in $f12, and the result in $f0.
        .text
        .globl sqrt, sqrtf, fabs
sqrt:   sqrt.d $f0, $f12
        jr    $ra
sqrtf:  sqrt.s $f0, $f12
        jr    $ra
fabs:   abs.d $f0, $f12
        jr    $ra
