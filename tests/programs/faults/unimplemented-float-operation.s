main:   li   $t0, 0x20000
        ctc1 $t0, $31

#! status: 125
#! stderr: :2: error: ctc1 raised a floating-point exception: an unimplemented operation
