// Guesses, at fetch, which way a branch goes and where a branch or jump leads.
//
// A 2-bit counter goes up when its branch is taken and down when it is not, from 0 to 3. It guesses
// "taken" at 2 and 3. Here a loop of four passes runs twice (T is taken, N is not):
//
//     outcome   T  T  T  N  T  T  T  N
//     counter   1  2  3  3  2  3  3  3
//     guess     N  T  T  T  T  T  T  T
//
// A 1-bit predictor would also be wrong at the fifth, because it remembers only the N before it.
// gshare picks its counter by the branch's address xor the latest outcomes, so it can learn the N.
//
// So can a local predictor, which picks its counter by that one branch's latest outcomes. With
// three of them, the counter for T T T soon says N, and those for T T N, T N T and N T T say T.
//
// A tournament runs a local predictor beside gshare. A further counter for each branch moves
// towards whichever of the two was right when they disagreed, and chooses whom to believe.

#ifndef HILO_TIMING_PREDICTOR_H
#define HILO_TIMING_PREDICTOR_H

#include "hilo/timing.h"
#include "timing/tables.h"

typedef struct {
    uint32_t address, target;
    bool is_valid;
} KnownTarget;

// A loop that knows this when it is compiled has less to ask of each branch.
typedef struct {
    PredictorKind kind;
    bool guesses_targets; // It has a branch target buffer or a return stack.
} PredictorForm;

typedef struct {
    PredictorForm form;
    uint32_t counter_count;
    uint8_t *counters;
    uint8_t next_count[2][4]; // By outcome and count. A 1-bit entry is a counter that is 1 or 2.
    uint32_t history;         // Of outcomes, the latest in bit 0. Only gshare keeps it.

    uint32_t history_mask;
    uint16_t *histories;     // Each branch's own outcomes, in the same form,
    uint8_t *local_counters; // which pick one of these.
    uint8_t *choosers;       // At 2 and 3, a tournament believes gshare.

    uint32_t target_count;
    KnownTarget *targets;
    TargetFigures target_figures;

    uint32_t return_count, return_top, return_depth;
    uint32_t *returns; // A ring, so that deep recursion loses the oldest.
    TargetFigures return_figures;
} Predictor;

void predictor_open(Predictor *predictor, const TimingConfig *config);

// Each of these returns the direction that would have been guessed, and learns the real one.

ALWAYS_INLINE bool ask_counter(const Predictor *predictor, uint8_t *counter, bool taken) {
    bool guess = *counter >> 1 & 1;
    *counter = predictor->next_count[taken][*counter];
    return guess;
}

ALWAYS_INLINE bool ask_table(Predictor *predictor, uint32_t index, bool taken) {
    uint8_t *counter = &predictor->counters[wrap_index(index, predictor->counter_count)];
    return ask_counter(predictor, counter, taken);
}

ALWAYS_INLINE bool ask_gshare(Predictor *predictor, uint32_t address, bool taken) {
    bool guess = ask_table(predictor, address / 4 ^ predictor->history, taken);
    predictor->history = predictor->history << 1 | taken;
    return guess;
}

bool ask_local_or_tournament(Predictor *predictor, uint32_t address, bool taken);

ALWAYS_INLINE bool predict_direction(Predictor *predictor, PredictorKind kind,
                                     const Instruction *branch, bool taken) {
    if (kind < PREDICT_ONE_BIT) {
        return kind == PREDICT_BACKWARD ? branch->immediate <= branch->address
                                        : kind == PREDICT_TAKEN;
    }
    if (LIKELY(kind < PREDICT_GSHARE)) {
        return ask_table(predictor, branch->address / 4, taken);
    }
    return kind < PREDICT_LOCAL ? ask_gshare(predictor, branch->address, taken)
                                : ask_local_or_tournament(predictor, branch->address, taken);
}

// Whether a jump or a taken branch is a call. Position-independent code branches to its own return
// address just to learn it.
static inline bool makes_call(const Decoded *decoded, uint32_t target, uint32_t return_address) {
    return decoded->registers.writes[0] != REGISTER_ZERO &&
           (decoded->class == CLASS_JUMP || target != return_address);
}

// For a jump or a taken branch: returns whether the target would have been known, and learns it.
// If a wrong one would have been fetched from, `wrong_path` is set to it.
bool predict_target(Predictor *predictor, const Decoded *decoded, uint32_t target,
                    uint32_t return_address, uint32_t *wrong_path);

#endif
