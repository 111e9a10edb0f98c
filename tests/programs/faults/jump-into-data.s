        .data
table:  .word 0
        .text
main:   la   $t0, table
        jalr $t0

#! status: 125
#! stderr: :5: error: jalr goes to 0x10010000, which holds no instruction
#! stderr: that is table, which is data\n.*:4: note: this set \$t0 to table\n.*\n  in main\n
