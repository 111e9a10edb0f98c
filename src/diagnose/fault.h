// What the files that explain faults share.

#ifndef HILO_DIAGNOSE_FAULT_H
#define HILO_DIAGNOSE_FAULT_H

#include "diagnose/cause.h"

typedef struct {
    const Process *process;
    const Object *image;
    const uint32_t *registers;
    Exception exception;
    // The instruction to blame: for a bad fetch, the jump that led there.
    uint32_t word;
    Instruction instruction;
    const char *mnemonic;
    Cause cause;
    Diagnostics *diagnostics;
    Arena arena;
} Fault;

void report_fault(Fault *fault, const char *kind, const char *format, ...) PRINTF_LIKE(3);
// Adds what the values alone suggest, unless the cause has been traced.
void note_guess(Fault *fault, const char *format, ...) PRINTF_LIKE(2);
// The division or product that the failing break or trap guards. Its operation is OP_INVALID if
// none.
Instruction guarded_instruction(const Process *process);
// "values+4", or NULL if no label is near. It lasts as long as the fault.
const char *name_of_address(Fault *fault, uint32_t address);

// In fault_board.c. The first returns false if the fault means the same as anywhere else.
bool explain_on_board(Fault *fault);
void note_board_vector(Fault *fault);

// In fault_address.c.
bool is_stack_overflow(const Process *process);
void explain_bad_access(Fault *fault);
void explain_bad_jump(Fault *fault);
void explain_bad_pointer(Fault *fault);
void explain_calls_before_jump(Fault *fault);

#endif
