main:   break
        .ktext 0x80000180
        lw   $k0, 1($zero)

#! status: 125
#! stderr: :3: error: lw
