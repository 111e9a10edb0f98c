// What the files that trace a cause share. Each looks at a trail for one sort of mistake, and adds
// notes only for what the trail shows.

#ifndef HILO_DIAGNOSE_CAUSE_H
#define HILO_DIAGNOSE_CAUSE_H

#include "diagnose/trail.h"

typedef struct {
    const Process *process;
    const Object *image;
    Trail trail;
    bool is_ahead;           // The trail begins where the program stands, and does not end there.
    bool wants_longer_trail; // The answer lies beyond this one.
    Array(Note) notes;
    Arena arena;
} Cause;

typedef enum {
    LOOP_MAY_BE_SLOW,  // It met a limit, and so may only need more time.
    LOOP_WENT_TOO_FAR, // It ran out of memory or of stack.
    LOOP_IF_ENDLESS    // Say nothing unless it could never have ended.
} LoopQuestion;

// ---- cause.c ----

// Start with only the process and the image. Each leaves no notes if it finds nothing.
void trace_fault(Cause *cause);
void trace_endless_run(Cause *cause, LoopQuestion question);

void cause_free(Cause *cause);

// ---- cause_notes.c ----

// Adds a note on the line of that instruction, unless the line is not the user's. 0 is for no line.
void add_cause(Cause *cause, uint32_t address, const char *format, ...) PRINTF_LIKE(3);
#define ADD_CAUSE(cause, event, ...) add_cause(cause, (event)->instruction.address, __VA_ARGS__)

void report_cause(const Cause *cause, Diagnostics *diagnostics); // Adds to the latest diagnostic.

uint32_t event_line(const Cause *cause, const Event *event);
bool points_to_memory(const Cause *cause, uint32_t value); // The program has memory there.
// A compiler wrote the instruction, so advice on how to write it would be of no use.
bool is_from_compiler(const Cause *cause, const Event *event);
uint32_t call_target(const Event *call);
// "values+4", "0x7fffeff0" or "-3". It lasts as long as the cause.
const char *name_value(Cause *cause, uint32_t value);
const char *name_code(Cause *cause, uint32_t address);             // A procedure's label.
const char *name_place(Cause *cause, const Event *access);         // The same, or "8($sp)".
const char *size_text(Cause *cause, uint32_t count);               // "1 byte"
const Symbol *data_label_at(const Cause *cause, uint32_t address); // It starts exactly there.

// These say only where a value came from.
void note_origin(Cause *cause, Use use);
bool note_clobbering_call(Cause *cause, Use use);   // If a call put it in place of an address.
bool note_address_for_value(Cause *cause, Use use); // If it is a label's address, from la.

// ---- data_kind.c ----

typedef enum { DATA_UNKNOWN, DATA_TEXT, DATA_BYTES, DATA_NUMBERS } DataKind;

// What the data around `address` is, by how it was declared and how the program has used it.
DataKind data_kind(const Cause *cause, uint32_t address);
bool looks_like_text(uint32_t word);

// ---- cause_address.c, cause_alignment.c, cause_syscall.c ----

// Whether it said that the value was loaded from a label whose address was wanted.
bool note_load_for_address(Cause *cause, Use use);
void trace_bad_address(Cause *cause, Use use);
void trace_misalignment(Cause *cause, const Event *failure);
void trace_syscall(Cause *cause, const Event *failure);

// ---- cause_calls.c ----

bool note_repeated_return(Cause *cause); // A jr $ra has gone back twice to one call.
void note_missing_return(Cause *cause,
                         const Event *failure); // If the code has run on into another procedure.
void trace_bad_return(Cause *cause, const Event *jump);
bool note_unbalanced_return(Cause *cause, const Event *since, int direction);

// ---- loop_notes.c ----

// Names the loop that the trail ends in, from `first` on, and says what its exit depends on.
// Returns whether that shows a mistake.
bool note_loop(Cause *cause, const Event *first, LoopQuestion question);
bool note_loop_around(Cause *cause, const Event *event, LoopQuestion question);

#endif
