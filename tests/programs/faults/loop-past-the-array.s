        .data
array:  .space 40
        .text
main:   la   $t0, array
next:   lw   $t1, 0($t0)
        addi $t0, $t0, 4
        j    next

#! status: 125
#! stderr: :5: error: lw cannot load from 0x10400000
#! stderr: past the end of its array
