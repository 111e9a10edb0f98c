main:   li   $t0, 0x10000
        mulo $t1, $t0, $t0

#! status: 125
#! stderr: :2: error: multiplication overflow
