// Makes a random input that fails as small as it can be, so that a student can follow it by hand.
// Each change is kept only if the test still fails. For a `total` that leaves out negative numbers:
//
//     [12, -70, 85, 3]    as it was drawn
//     [12, -70]           take out items: half of them at a time, then a quarter, and so on
//     [-70]
//     [-35] ... [-1]      move numbers towards 0: in runs again, and then each by halving
//
// That goes round until nothing helps. Every input tried is one that could have been drawn.

#include "grade/random_input.h"

#include <stdlib.h>

typedef struct {
    const InputSpace *space;
    int64_t *best, *candidate;
    SampleResult (*attempt)(void *context, const int64_t *sample);
    void *context;
    bool has_shrunk, is_spent;
} Shrinker;

// Afterwards the candidate is the best again, whichever that is. Returns whether it was kept.
static bool try_candidate(Shrinker *shrinker) {
    size_t size = shrinker->space->size * sizeof(int64_t);
    if (memcmp(shrinker->best, shrinker->candidate, size) == 0) {
        return false;
    }
    SampleResult result = shrinker->attempt(shrinker->context, shrinker->candidate);
    shrinker->is_spent = result == SAMPLE_NOT_TRIED;
    if (result == SAMPLE_FAILS) {
        memcpy(shrinker->best, shrinker->candidate, size);
        shrinker->has_shrunk = true;
    } else {
        memcpy(shrinker->candidate, shrinker->best, size);
    }
    return result == SAMPLE_FAILS;
}

// ---- Shorter lists ----

static bool is_a_length(const InputSpace *space, const Draw *draw) {
    for (size_t i = 0; i < space->draws.count; i++) {
        if (space->draws.items[i]->length == draw) {
            return true;
        }
    }
    return false;
}

// From every list that has this length.
static bool try_removing(Shrinker *shrinker, const Draw *length, size_t start, size_t count) {
    int64_t *sample = shrinker->candidate;
    size_t old_length = sample[length->first];
    for (size_t i = 0; i < shrinker->space->draws.count; i++) {
        const Draw *list = shrinker->space->draws.items[i];
        if (list->length == length) {
            int64_t *gap = sample + list->first + start;
            memmove(gap, gap + count, (old_length - start - count) * sizeof *gap);
        }
    }
    sample[length->first] -= (int64_t)count;
    return try_candidate(shrinker);
}

static void shorten(Shrinker *shrinker, const Draw *length) {
    const int64_t *now = &shrinker->best[length->first];
    for (int64_t run = *now - length->lowest; run > 0; run /= 2) {
        int64_t start = 0;
        while (start + run <= *now && *now - run >= length->lowest && !shrinker->is_spent) {
            start += try_removing(shrinker, length, start, run) ? 0 : run;
        }
    }
}

// ---- Smaller numbers ----

static void simplify_runs(Shrinker *shrinker, const Draw *draw) {
    size_t count = draw_length(draw, shrinker->best);
    for (size_t run = count; run > 0; run /= 2) {
        for (size_t start = 0; start < count && !shrinker->is_spent; start += run) {
            for (size_t i = start; i < least(start + run, count); i++) {
                shrinker->candidate[draw->first + i] = simplest_value(draw);
            }
            try_candidate(shrinker);
        }
    }
}

static bool try_value(Shrinker *shrinker, size_t index, int64_t value) {
    shrinker->candidate[index] = value;
    return try_candidate(shrinker);
}

// Halves the gap between a value that passes and one that fails. One step from the simplest comes
// first, since it fails so often.
static void simplify_number(Shrinker *shrinker, const Draw *draw, size_t index) {
    const int64_t *failing = &shrinker->best[index];
    int64_t passing = simplest_value(draw);
    if (*failing < 0 && -*failing <= draw->highest) {
        try_value(shrinker, index, -*failing);
    }
    int64_t next = passing + (*failing > passing ? 1 : -1);
    while (llabs(*failing - passing) > 1 && !shrinker->is_spent) {
        if (!try_value(shrinker, index, next)) {
            passing = next;
        }
        next = passing + (*failing - passing) / 2;
    }
    // A smaller failure may lie on the other side of 0. The next round goes on from there.
    int64_t mirrored = -*failing + (*failing > 0 ? 1 : -1);
    if (llabs(*failing) > 1 && mirrored >= draw->lowest && mirrored <= draw->highest) {
        try_value(shrinker, index, mirrored);
    }
}

// Some failures need two numbers to be equal, so neither can move alone.
static void simplify_equals(Shrinker *shrinker, const Draw *draw, size_t index) {
    int64_t old = shrinker->best[index];
    int64_t simplest = simplest_value(draw);
    int64_t choices[] = {simplest, simplest + (old > simplest ? 1 : -1), (simplest + old) / 2};
    for (size_t i = 0; i < COUNT_OF(choices) && old != simplest && !shrinker->is_spent; i++) {
        size_t changed = 0;
        for (size_t j = 0; j < shrinker->space->draws.count; j++) {
            const Draw *other = shrinker->space->draws.items[j];
            int64_t *values = shrinker->candidate + other->first;
            bool fits = simplest_value(other) == simplest && !is_a_length(shrinker->space, other);
            for (size_t k = 0; fits && k < draw_length(other, shrinker->best); k++) {
                if (values[k] == old) {
                    values[k] = choices[i];
                    changed++;
                }
            }
        }
        if (changed < 2) {
            shrinker->candidate[index] = old;
            return;
        }
        if (try_candidate(shrinker)) {
            return;
        }
    }
}

static void simplify(Shrinker *shrinker, const Draw *draw) {
    simplify_runs(shrinker, draw);
    for (size_t i = 0; i < draw_length(draw, shrinker->best) && !shrinker->is_spent; i++) {
        simplify_equals(shrinker, draw, draw->first + i);
        simplify_number(shrinker, draw, draw->first + i);
    }
}

void shrink_sample(const InputSpace *space, int64_t *sample,
                   SampleResult (*attempt)(void *context, const int64_t *sample), void *context) {
    size_t size = space->size * sizeof *sample;
    Shrinker shrinker = {space, sample, allocate(size + 1), attempt, context, .has_shrunk = true};
    memcpy(shrinker.candidate, sample, size);
    while (shrinker.has_shrunk && !shrinker.is_spent) {
        shrinker.has_shrunk = false;
        for (size_t i = 0; i < space->draws.count; i++) {
            if (is_a_length(space, space->draws.items[i])) {
                shorten(&shrinker, space->draws.items[i]);
            }
        }
        for (size_t i = 0; i < space->draws.count; i++) {
            if (!is_a_length(space, space->draws.items[i])) {
                simplify(&shrinker, space->draws.items[i]);
            }
        }
    }
    free(shrinker.candidate);
}
