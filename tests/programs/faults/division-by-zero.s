main:   li   $t0, 7
        div  $t0, $zero             # the hardware ignores this one
        rem  $t1, $t0, $t2

#! status: 125
#! stderr: :3: error: division by zero
