// What the files that find a difference, and those that explain it, share.

#ifndef HILO_COMPARE_COMPARISON_H
#define HILO_COMPARE_COMPARISON_H

#include "compare/log.h"

// An instruction that hilo has run.
typedef struct {
    Decoded decoded;
    uint32_t rs, rt; // Before it ran.
    Outcome outcome;
    ExceptionCode exception;
    uint32_t before[MAX_WRITES], after[MAX_WRITES]; // For each register that it wrote.
} PastStep;

enum { STEPS_KEPT = 256 };

// The log's register writes, or its stores.
typedef struct {
    Cursor cursor;
    bool holds_stores, is_skipped;
    bool has_record;      // The cursor is at one that is still to be compared.
    uint64_t count;       // Of those that agreed.
    uint32_t last_agreed; // The address of the latest,
    uint64_t last_line;   // and its line in the log.
} Sequence;

struct Comparison {
    Observer observer;
    Process *process;
    CompareOptions options;
    TraceFormat format;
    Sequence registers, stores;

    PastStep steps[STEPS_KEPT];
    uint64_t step_count;
    uint64_t agreed_at;            // The count of steps at the latest write that agreed,
    uint64_t wrote_at;             // and at the latest of any kind.
    uint32_t values[REGISTER_W0];  // The registers after the latest step.
    bool was_written[REGISTER_W0]; // Before it.

    Writes writes;       // Of the latest step.
    Record expected;     // What the log should have for it. It borrows its writes.
    Sequence *differing; // Or NULL. The program is at its end if `has_ended`.
    bool has_ended;
    bool is_cut_short; // The log has ended first, and the options allow that.
};

// 0 is the latest.
static inline const PastStep *step_at(const Comparison *comparison, uint64_t distance) {
    return &comparison->steps[(comparison->step_count - 1 - distance) % STEPS_KEPT];
}

// The same, or NULL if there is no such step or it is no longer kept.
static inline const PastStep *past_step(const Comparison *comparison, uint64_t distance) {
    bool is_kept = distance < comparison->step_count && distance < STEPS_KEPT;
    return is_kept ? step_at(comparison, distance) : NULL;
}

static inline uint32_t address_of(const PastStep *step) {
    return step->decoded.instruction.address;
}

static inline const char *mnemonic_of(const PastStep *step) {
    return INSTRUCTION_FORMS[step->decoded.instruction.operation].mnemonic;
}

// Whether the log has little more than the sequence that has `ended`.
bool is_near_its_end(const Comparison *comparison, const Sequence *ended);

// ---- report.c ----

// The search for what explains one difference.
typedef struct {
    Comparison *comparison;
    const Process *process;
    Diagnostics *diagnostics;
    unsigned cause_count;
    Machine *bench; // For experiments. It is made when first needed.
    Arena arena;
} Inquiry;

void report_difference(Comparison *comparison, Diagnostics *diagnostics);
// Adds a note, unless there are enough. If `culprit` is not NULL, the note shows its line.
void note_cause(Inquiry *inquiry, const PastStep *culprit, const char *format, ...) PRINTF_LIKE(3);
const char *register_text(Inquiry *inquiry, Register number); // "$8 ($t0)", or "Hi".

// ---- experiments.c ----

// What the CPU was seen to do, for the instruction at `distance`.
typedef struct {
    uint64_t distance;
    enum { SAW_WRITE, SAW_OTHER_TURN, SAW_ARRIVAL } kind;
    Write write;
    const Record *record; // For SAW_ARRIVAL: the next that it logged.
} Symptom;

// An instruction and its registers, to be changed in some way and tried.
typedef struct {
    uint32_t address, word;
    uint32_t registers[REGISTER_W0];
} Experiment;

Experiment experiment_on(const Inquiry *inquiry, uint64_t distance);
// Gives the operand in one field a value of its own, even if it is $zero or the other's register.
void experiment_set_operand(Experiment *experiment, Operand field, uint32_t value);
bool experiment_run(Inquiry *inquiry, const Experiment *experiment); // Leaves the bench as it ends.
bool experiment_shows(Inquiry *inquiry, const Experiment *changed, const Symptom *symptom);

// ---- hazards.c, values.c and paths.c: the causes ----

void blame_hazards(Inquiry *inquiry, const Symptom *symptom);
void suspect_hazards(Inquiry *inquiry, uint64_t distance); // When no experiment shows the symptom.
void blame_value(Inquiry *inquiry, const Symptom *symptom);
void blame_unknown(Inquiry *inquiry, const Record *record);
void blame_path(Inquiry *inquiry, Sequence *sequence);
void blame_flush(Inquiry *inquiry, const PastStep *branch);
void blame_lost_store(Inquiry *inquiry, const Record *next); // The next register write.
void blame_standstill(Inquiry *inquiry);                     // For a log that ends too soon.
// The taken branch that should have kept the record's instruction from running; or NULL.
const PastStep *branch_before(const Comparison *comparison, const Record *record);
// Whether a CPU that went on from `start` might log `record` next in its sequence.
bool leads_to(const Inquiry *inquiry, uint32_t start, const Record *record);

#endif
