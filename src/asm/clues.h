// What a compiler's text shows of the byte order that it was compiled for. clues.c finds the clues,
// and byte_order.c weighs them.

#ifndef HILO_ASM_CLUES_H
#define HILO_ASM_CLUES_H

#include "hilo/isa.h"
#include "hilo/object.h"

typedef enum {
    CLUE_CERTAIN,     // Only a compiler for that order writes this.
    CLUE_HALVES,      // The halves of a result lie side by side, in that order.
    CLUE_MODEST_REAL, // A double that the code loads has an everyday size only in that order.
    CLUE_REAL_DATA,   // Data reads as a round double only in that order.
    CLUE_TEXT,        // A number that is stored is the end of a string only in that order.
    CLUE_LOW_PART,    // A load takes only that end of a small variable.
    CLUE_SMALLER,     // A 64-bit integer is smaller in that order.
    CLUE_LOW_FIRST,   // gcc usually sets a low word before a high one.
    CLUE_COUNT
} Clue;

typedef struct {
    unsigned little[CLUE_COUNT], big[CLUE_COUNT]; // How often each was found.
    bool passes_integers, passes_reals;           // Of 64 bits, to the library.
    bool has_long_data; // An .8byte, whose halves the assembler puts in order.
} Clues;

static inline void add_clue(Clues *clues, Clue clue, bool is_big) {
    if (is_big) {
        clues->big[clue]++;
    } else {
        clues->little[clue]++;
    }
}

// Two words that the text gives as numbers, in the order of their addresses.
typedef struct {
    uint32_t first, second;
} WordPair;

// ---- byte_order.c ----

// False unless two `.word` lines stand at that offset from the symbol.
bool read_word_pair(const Object *object, const Symbol *symbol, uint32_t offset, WordPair *pair);
void weigh_double(Clues *clues, WordPair pair);
void weigh_integer(Clues *clues, WordPair pair);

// ---- clues.c ----

// An offset from a symbol, from zero, or from the unknown value of some Word.
typedef struct {
    enum { NOWHERE, FROM_ZERO, FROM_SYMBOL, FROM_WORD, AMONG_REGISTERS } origin;
    uint32_t index, offset;
} Place;

typedef uint32_t WordIndex; // 0 is a word of which nothing is known.

// What is known of one 32-bit result.
typedef struct {
    Place value;
    Place home;         // Where it was last loaded from, stored or passed.
    WordIndex partner;  // The other half of its 64-bit value.
    bool is_high;       // It is the high half.
    WordIndex terms[2]; // If it is a sum or difference.
    WordIndex carry_of; // If it is the carry out of a sum or difference.
    WordIndex shifted; // If it is that word, shifted left by `shift`, or right if that is negative.
    int shift;
} Word;

enum { TRACKED_REGISTERS = REGISTER_LO + 1, MOST_ARGUMENT_WORDS = 32, MOST_BRANCHES = 16 };

typedef struct {
    Place address;
    unsigned size;
    uint32_t value;
} StoredNumber;

// A forward branch, and the registers that it takes to its target.
typedef struct {
    uint32_t target;
    WordIndex registers[TRACKED_REGISTERS];
} Branch;

typedef struct {
    Clues *clues;
    const Object *object;
    Array(Word) words;
    WordIndex registers[TRACKED_REGISTERS];
    uint32_t written_at[TRACKED_REGISTERS];
    WordIndex stacked[MOST_ARGUMENT_WORDS]; // At 0($sp), 4($sp) and so on.
    Instruction partial;                    // An lwl or the like, which waits for its other part.
    Place partial_address;
    StoredNumber last_number;
    Branch branches[MOST_BRANCHES]; // The latest, each at the place that its target hashes to.
    uint32_t time;
    uint32_t stretch; // Changes at each jump, after which a register is a new place.
} Tracker;

static inline bool is_ahead_by(uint32_t distance, Place a, Place b) {
    return a.origin != NOWHERE && a.origin == b.origin && a.index == b.index &&
           b.offset - a.offset == distance;
}

void find_clues_in_code(Clues *clues, const Object *object, const Section *section);

// ---- clues_in_calls.c ----

// Returns false if the routine is not one whose arguments are known.
bool examine_call(Tracker *tracker, const char *name);

// ---- clues_in_parts.c ----

void examine_load(Tracker *tracker, Place address, unsigned size);
void examine_stored_number(Tracker *tracker, StoredNumber number);

#endif
