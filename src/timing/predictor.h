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

#ifndef HILO_TIMING_PREDICTOR_H
#define HILO_TIMING_PREDICTOR_H

#include "hilo/timing.h"
#include "timing/tables.h"

typedef struct {
    uint32_t address, target;
    bool is_valid;
} KnownTarget;

typedef struct {
    PredictorKind kind;
    uint32_t counter_count;
    uint8_t *counters;
    uint8_t next_count[2][4]; // By outcome and count. A 1-bit entry is a counter that is 1 or 2.
    uint32_t history;         // Of outcomes, the latest in bit 0. Only gshare keeps it.

    bool guesses_targets; // It has either of the two tables below.
    uint32_t target_count;
    KnownTarget *targets;
    TargetFigures target_figures;

    uint32_t return_count, return_top, return_depth;
    uint32_t *returns; // A ring, so that deep recursion loses the oldest.
    TargetFigures return_figures;
} Predictor;

void predictor_open(Predictor *predictor, const TimingConfig *config);

// Returns the direction that would have been guessed, and learns the real one.
ALWAYS_INLINE bool predict_direction(Predictor *predictor, const Instruction *branch, bool taken) {
    if (predictor->kind < PREDICT_ONE_BIT) {
        return predictor->kind == PREDICT_BACKWARD ? branch->immediate <= branch->address
                                                   : predictor->kind == PREDICT_TAKEN;
    }
    uint32_t index = branch->address / 4 ^ predictor->history;
    uint8_t *counter = &predictor->counters[wrap_index(index, predictor->counter_count)];
    bool guess = *counter >= 2;
    if (UNLIKELY(predictor->kind == PREDICT_GSHARE)) {
        predictor->history = predictor->history << 1 | taken;
    }
    *counter = predictor->next_count[taken][*counter];
    return guess;
}

// For a jump or a taken branch: returns whether the target would have been known, and learns it.
// If a wrong one would have been fetched from, `wrong_path` is set to it.
bool predict_target(Predictor *predictor, const Decoded *decoded, uint32_t target,
                    uint32_t return_address, uint32_t *wrong_path);

#endif
