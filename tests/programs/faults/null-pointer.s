main:   sw   $t0, 4($t1)

#! status: 125
#! stderr: sw cannot store at 0x00000004
#! stderr: no instruction has set \$t1, so it is still 0
