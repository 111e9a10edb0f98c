// Where a procedure keeps its caller's registers at each instruction: what `.cfi` directives say in
// compiled code, worked out for code that has none.

#ifndef HILO_OBJECT_UNWIND_H
#define HILO_OBJECT_UNWIND_H

#include "hilo/isa.h"
#include "hilo/object.h"

// $s0 to $s7, $fp and $ra.
enum { PRESERVED_COUNT = 10 };
extern const uint8_t PRESERVED_REGISTERS[PRESERVED_COUNT];

typedef struct {
    enum { KEPT_NOWHERE, KEPT_IN_REGISTER, KEPT_IN_FRAME } kind;
    int32_t where; // A Register, or an offset from the top of the frame.
} UnwindRule;

// The top of the frame, which DWARF calls the CFA, is the $sp that the procedure was called with.
typedef struct {
    bool is_reached, follows_call;
    Register base; // The top of the frame is this register plus `offset`.
    int32_t offset;
    UnwindRule rules[PRESERVED_COUNT];
} UnwindRow;

// Gives a row for each of the `count` instructions from `address`. The caller frees them.
UnwindRow *find_unwind_rows(const Object *image, const Section *section, uint32_t address,
                            uint32_t count);

static inline bool unwind_rows_agree(const UnwindRow *a, const UnwindRow *b) {
    return a->base == b->base && a->offset == b->offset &&
           memcmp(a->rules, b->rules, sizeof a->rules) == 0;
}

#endif
