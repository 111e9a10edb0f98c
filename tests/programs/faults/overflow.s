main:   li   $t0, 0x7fffffff
        addi $t1, $t0, 2

#! status: 125
#! stderr: :2: error: addi overflowed: 2147483647 \+ 2 is 2147483649
#! stderr: use addiu
#! report: {"registers": {"$t1": 0}, "fault": {"kind": "overflow"}}
