// What a stretch of the run may have done: the instructions it ran, the pages and registers it
// wrote, and the calls it left. A search of the past skips every stretch whose Activity rules it
// out.

#ifndef HILO_DEBUG_ACTIVITY_H
#define HILO_DEBUG_ACTIVITY_H

#include "hilo/process.h"

typedef enum {
    MARK_INSTRUCTION,
    MARK_SAVE, // An instruction that may_save_register.
    MARK_PAGE,
    MARK_REGISTER,
    MARK_KINDS
} MarkKind;

enum { ACTIVITY_BITS = 1 << 14 };

// Distant addresses share a bit, which can only cost a needless search.
typedef struct {
    uint64_t bits[MARK_KINDS][ACTIVITY_BITS / 64];
    uint32_t lowest_depth; // The call_depth was never less.
} Activity;

void activity_mark(Activity *activity, MarkKind kind, uint32_t address_or_register);
void activity_merge(Activity *activity, const Activity *other);
bool activities_meet(const Activity *a, const Activity *b);
// Whether `activity` has a mark of that kind which `known` lacks.
bool activity_adds(const Activity *activity, const Activity *known, MarkKind kind);
void activity_mark_instruction(Activity *activity, const Decoded *decoded);

// Runs the process, and notes how far it returned from its calls.
ProcessStatus activity_run(Activity *activity, Process *process, uint64_t budget);

// How many calls are in progress. A delay slot belongs to the procedure that jumped.
uint32_t call_depth(Machine *machine);

// Whether it stores a whole register in the stack frame, or the return address anywhere.
static inline bool may_save_register(const Instruction *instruction) {
    Operation operation = instruction->operation;
    return (operation == OP_SW || operation == OP_SWC1 || operation == OP_SDC1) &&
           (instruction->rs == REGISTER_SP || instruction->rs == REGISTER_FP ||
            (operation == OP_SW && instruction->rt == REGISTER_RA));
}

#endif
