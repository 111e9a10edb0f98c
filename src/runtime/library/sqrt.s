# The functions of <math.h> that are one instruction. They take $f12 and give $f0.
        .text
        .globl sqrt, sqrtf, fabs
sqrt:   sqrt.d $f0, $f12
        jr    $ra
sqrtf:  sqrt.s $f0, $f12
        jr    $ra
fabs:   abs.d $f0, $f12
        jr    $ra
