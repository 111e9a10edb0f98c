main:   sw   $t0, 4($t1)

#! status: 125
#! stderr: sw cannot store at 0x00000004
#! stderr: \$t1 is 0: a null pointer
