# What cpu.v is. `hilo generate` takes its instructions from here.
like: textbook
instructions: [add, addu, sub, subu, and, or, slt, sltu, sll, srl, sra,
               addi, addiu, slti, andi, ori, lui, lw, lb, lbu, sw, sb, beq, bne, j, jal, jr]
