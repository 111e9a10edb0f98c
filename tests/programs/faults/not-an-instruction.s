main:   nop
        .word 0xffffffff

#! status: 125
#! stderr: :2: error: the word 0xffffffff is not an instruction
