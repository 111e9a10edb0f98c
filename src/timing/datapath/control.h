// The datapath's control unit and its ALU.

#ifndef HILO_TIMING_DATAPATH_CONTROL_H
#define HILO_TIMING_DATAPATH_CONTROL_H

#include "hilo/timing/datapath.h"

typedef enum {
    ALU_NONE,
    ALU_AND,
    ALU_OR,
    ALU_ADD,
    ALU_SUBTRACT,
    ALU_LESS,
    ALU_NOR,
    ALU_XOR,
    ALU_LESS_UNSIGNED,
    ALU_UPPER
} AluOperation;

// Each signal is 0, 1 or DONT_CARE, but alu_op has two bits.
typedef struct {
    uint8_t reg_dst, alu_src, mem_to_reg, reg_write, mem_read, mem_write, branch, jump, alu_op;
} Signals;

typedef struct {
    const Signals *signals; // NULL if the drawing has no path for the instruction.
    AluOperation operation;
} Control;

Control control_for(Operation operation);
const char *why_no_path(Operation operation); // For one that has no signals.
uint32_t alu_compute(AluOperation operation, uint32_t a, uint32_t b);

#endif
