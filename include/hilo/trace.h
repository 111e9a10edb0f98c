// The trace: what each instruction wrote, as data and as lines that a CPU's testbench can print
// too. docs/running.md gives the two forms, which are fixed.

#ifndef HILO_TRACE_H
#define HILO_TRACE_H

#include "hilo/process.h"

typedef enum {
    TRACE_FULL,  // A line for each instruction.
    TRACE_WRITES // A line for each write to $1 to $31, and for each word that is stored into.
} TraceFormat;

typedef struct {
    bool is_store;
    bool is_idle;   // A conditional move that did not move: the register keeps its value.
    bool to_device; // A store that may leave nothing behind.
    uint8_t size;   // In bytes.
    uint32_t place; // A Register or an address.
    uint64_t value;
    uint64_t upper; // The rest of a vector register.
} Write;

typedef Array(Write) Writes;

// Replaces `writes` with those of a step that has just run, as the format shows them.
void step_writes(Writes *writes, const Process *process, const Step *step, TraceFormat format);
uint32_t traced_word(const Process *process, uint32_t address);
// Writes " $t1=0000002a", or "@00003000: $ 9 <= 0000002a" for the instruction at `address`.
void write_format(Buffer *out, const Write *write, uint32_t address, TraceFormat format);

// The end of an instruction's line, which is the same each time that it runs.
typedef struct {
    uint32_t address, word;
    Buffer text;
} TraceComment;

// What is kept from one line of a program's trace to the next. It is ready to use when zeroed.
typedef struct {
    Writes writes;
    TraceComment comments[4096]; // By address.
} TraceWriter;

// Writes the step's lines.
void trace_format(Buffer *out, const Process *process, const Step *step, TraceFormat format,
                  TraceWriter *writer);
void trace_writer_free(TraceWriter *writer);

#endif
