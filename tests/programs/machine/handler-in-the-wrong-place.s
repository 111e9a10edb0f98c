main:   teq  $zero, $zero
        .ktext 0x80000000
        eret

#! status: 125
#! stderr: :3: note: exceptions do not come to this code.*\.ktext 0x80000180
