// What the translator knows, at one point in the code that it is writing, about the guest's state.

#ifndef HILO_TRANSLATE_STATE_H
#define HILO_TRANSLATE_STATE_H

#include "hilo/processor.h"

#define GENERAL_REGISTERS 32U

enum { PIN_COUNT = 12 };

// Which guest Register is in each of the host registers that there are to spare.
typedef struct {
    uint8_t guests[PIN_COUNT];
} Pins;

// A register's value that has not been worked out yet, because that may never be needed.
typedef enum {
    POSTPONED_SUM,  // left + (right << scale) + immediate, as an x86 address is
    POSTPONED_LESS, // left < right + immediate, where at least one of those two is zero
    POSTPONED_BELOW // The same, unsigned.
} PostponedKind;

typedef struct {
    uint8_t kind : 4; // A PostponedKind.
    uint8_t scale : 4;
    uint8_t number;      // The Register whose value it is.
    uint8_t left, right; // Registers. If one is `number`, its old value is meant.
    uint32_t immediate;
} Postponed;

enum { MOST_POSTPONED = 16 };

// The oldest is first. None depends on a register that another is for.
typedef struct {
    Postponed items[MOST_POSTPONED];
    unsigned count;
} PostponedValues;

// All that is needed to rebuild the Processor if the code leaves at this point.
typedef struct {
    uint32_t address; // Where the interpreter would take over.
    int32_t unpaid;   // How many instructions have run, but have not been taken from the budget.
    uint32_t first_postponed; // In the Compiler's `owed`. Only an exit's snapshot sets these two.
    uint8_t postponed_count;
    Pins pins;
    uint8_t unloaded;      // A Register that is pinned only to be written, and so is still at home.
    bool owes_last_branch; // The Processor has yet to be given `last_branch`.
    uint32_t last_branch;
    // While the mix is being counted: where the block ends in `tallied`, and how much has not run.
    uint32_t tally_end, tallied_ahead;
} Snapshot;

// What earlier instructions have established. It only saves work, so it can always be forgotten.
typedef struct {
    uint8_t zero_bits[GENERAL_REGISTERS]; // Which of each register's low bits are zero.
    uint16_t clean_pins;       // A bit for each pin whose register has the same value at home.
    Operation float_operation; // What is in the Frame.
} Facts;

static inline unsigned low_zeros(uint32_t value) {
    return (value - 1) & ~value;
}

// The choices that all the code translated at one time must agree on.
typedef struct {
    Pins pins;              // At every call, return and jump to a register.
    uint8_t float_pins[32]; // The HostRegister that holds each pair, or 0 if none does.
    uint8_t stack_bits;     // The low bits of $sp that are zero wherever two paths join.
    bool is_direct;         // Memory is reached in the backing, not through the page table.
    bool leaves_floats;     // The FPU has been set to trap or flush, as the host's cannot.
} Plan;

// A place in the code that any path may jump to, once it has made its own state match.
typedef struct {
    uint32_t position; // 0 if there is none.
    int32_t unpaid;
    Pins pins;
    uint8_t zero_bits[GENERAL_REGISTERS];
} Join;

// All that is kept about the block at one guest address.
typedef struct {
    uint32_t address;

    // The profile, which comes from samples.
    uint32_t runs, taken;                // Of the block, and of its branch.
    uint32_t target, target_lead;        // A jump register's usual target, and by how many runs.
    uint8_t low_bits[GENERAL_REGISTERS]; // Each register's bits that have been seen set.
    bool is_loop_head;                   // A branch has been seen to go back to it.
    bool is_reviewed;                    // The present code was made with this profile in hand.

    // The code.
    uint8_t copies; // How many paths run through it.
    uint32_t batch; // The latest that translated it.
    Join join;
} Site;

#endif
