        .data
values: .word 1, 2, 3
        .text
main:   la   $t0, values
        jal  sum
sum:    addi $t0, $t0, 1
        lw   $t1, 0($t0)

#! status: 125
#! stderr: :7: error: lw needs an address that is a multiple of 4, but 0x10010001 is not
#! stderr: :6: note: this moves \$t0 on by 1 byte\. Words are 4 bytes apart, so move it by 4
#! stderr: in sum, called from unscaled-index.s:5 in main
#! report: {"stop": "fault", "status": 125, "instructions": 4, "fault": {"kind": "alignment", "line": 7}}
