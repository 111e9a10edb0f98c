// Worked examples: an encoding or an arithmetic algorithm, run step by step and written out as a
// lecturer would draw it.

#ifndef HILO_EXPLAIN_H
#define HILO_EXPLAIN_H

#include "hilo/soft_float.h"

enum { EXPLAIN_FEWEST_BITS = 2, EXPLAIN_MOST_BITS = 32 };

typedef enum { ADDER_UNTIMED, ADDER_RIPPLE, ADDER_LOOKAHEAD } Adder;

typedef enum {
    MULTIPLIER_SERIAL, // Each of the next three in turn.
    MULTIPLIER_WIDE,   // A 2n-bit adder.
    MULTIPLIER_NARROW, // An n-bit adder.
    MULTIPLIER_SHARED, // The multiplier shares the product register.
    MULTIPLIER_ARRAY,
    MULTIPLIER_BOOTH
} Multiplier;

// Zeroed, these ask for 32-bit two's complement, or single precision rounded to the nearest.
typedef struct {
    unsigned bits; // 0, or EXPLAIN_FEWEST_BITS to EXPLAIN_MOST_BITS.
    bool is_unsigned;
    Adder adder;
    Multiplier multiplier;
    FloatFormat format;
    Rounding rounding;
    bool counts_words; // A cache's addresses and sizes are in words.
    const char *page_size, *frames, *page_table, *in_tlb; // For a TLB, as the user wrote them.
    // For the datapath:
    bool is_pipelined;
    uint64_t cycle;    // 0 for the usual one.
    const char *given; // Values of registers and memory, as the user wrote them.
    Buffer *picture;   // If set, gets the SVG.
} ExplainOptions;

typedef enum {
    EXPLAINED,
    EXPLAIN_MISUSED,    // The request or its options make no sense.
    EXPLAIN_UNASSEMBLED // It is an instruction with an error in it.
} ExplainOutcome;

// `request` is a topic and its operands ("multiply 13 11"), an instruction, a word of machine code
// or a mnemonic. Appends the explanation to `out`, or reports why there is none. An instruction is
// added to `sources`, so that its errors can quote it.
ExplainOutcome explain(Buffer *out, const char *request, const ExplainOptions *options,
                       Sources *sources, Diagnostics *diagnostics);

#endif
