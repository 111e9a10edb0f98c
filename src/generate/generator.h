// What the generator's files share.

#ifndef HILO_GENERATE_GENERATOR_H
#define HILO_GENERATE_GENERATOR_H

#include "hilo/generate.h"

enum {
    POOL_SIZE = 5,     // So few registers make most instructions depend on their neighbours.
    WINDOW_WORDS = 32, // Of memory, for the same reason.
    HAZARD_REACH = 3,
    HANDLER_WORDS = 5
};

typedef struct {
    uint32_t word;
    bool is_filled, has_label;
} Slot;

// What the generator knows of the run so far, besides the machine's own state.
typedef struct {
    bool is_set[REGISTER_W0]; // It has a value that does not depend on a reset.
    bool is_stored[WINDOW_WORDS];
    uint8_t pool[POOL_SIZE];
    uint8_t recent[HAZARD_REACH]; // The register that each of the latest instructions wrote.
    uint8_t latest_word;          // Of the window, that a store went to.
    size_t frontier;              // Every slot from this one on is empty.
} Knowledge;

typedef Array(Operation) Operations;

typedef struct {
    const GenerateOptions *options;
    uint64_t random;
    Operations plain;     // All that can be used, but for
    Operations transfers; // the branches and jumps,
    Operations accesses;  // and again, the loads and stores.

    uint32_t start; // The address of the first slot.
    Slot *slots;
    size_t limit; // Of the slots that may be filled for now.
    uint32_t window, window_words;
    bool has_data; // The window starts with `data`, and not empty.
    uint32_t data[WINDOW_WORDS];
    uint32_t vector, handler[HANDLER_WORDS]; // The vector is 0 unless there are exceptions.

    Operation wanted; // For the pattern that is being tried.
    Machine *machine;
    Knowledge known;
} Generator;

static inline uint32_t slot_address(const Generator *generator, size_t index) {
    return generator->start + 4 * (uint32_t)index;
}

// The slot that runs next.
static inline size_t next_slot(const Generator *generator) {
    return (generator->machine->processor.pc - generator->start) / 4;
}

static inline uint32_t value_in(const Generator *generator, Register number) {
    return generator->machine->processor.registers[number];
}

// ---- rehearsal.c: runs the program as it is written ----

void start_rehearsal(Generator *generator);
// Each of these returns false if the program may not do that.
bool run_next_slot(Generator *generator);
bool place_word(Generator *generator, uint32_t word); // Fills the next slot, and runs it.
// Calls `pattern`, and takes back all that it did if it returns false.
bool attempt(Generator *generator, bool (*pattern)(Generator *generator));

// ---- choices.c ----

uint32_t random_below(Generator *generator, uint32_t bound);
bool one_in(Generator *generator, uint32_t count);
uint32_t edge_value(Generator *generator);
Operation any_of(Generator *generator, const Operations *operations);
Register any_source(Generator *generator);
Register any_in_pool(Generator *generator);
// A word for the slot at `index`. `target` is the slot that a branch or jump goes to.
bool choose_word(Generator *generator, Operation operation, size_t index, size_t target,
                 uint32_t *word);

// ---- patterns.c ----

void write_opening(Generator *generator);
bool write_more(Generator *generator); // False if no instruction can be added.
bool write_ending(Generator *generator, Operation jump);

#endif
