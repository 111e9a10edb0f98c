// Random input. Each {random: ...} or {pick: ...} in a test is a Draw, which has a fixed stretch of
// a sample. A sample is just numbers, so it can be drawn, made smaller, and written into the test:
//
//     let: {n: {random: [1, 3]}}                          sample:  2 | -7  40  13
//     args: [{random: [-99, 99], count: n}, n]            test:    args: [[-7, 40], 2]
//
// A list has room for its greatest length, and uses the first few numbers.

#ifndef HILO_GRADE_RANDOM_INPUT_H
#define HILO_GRADE_RANDOM_INPUT_H

#include "grade/reader.h"

typedef struct Draw {
    // For the last two, the number is an index: into the alphabet, or the choices.
    enum { DRAW_INTEGER, DRAW_THOUSANDTHS, DRAW_CHARACTER, DRAW_CHOICE } kind;
    const Node *node;
    int64_t lowest, highest;
    size_t first, room; // Its stretch of the sample.
    bool is_list, is_sorted;
    const struct Draw *length; // Of a list; NULL if that is always its room.
    const Node *source;        // The alphabet, or the choices.
    const Node *separator;     // If it has one, its list is joined into one text.
} Draw;

typedef struct InputSpace {
    const Node *test;
    List(const Draw *) draws;
    size_t size; // Of a sample.
} InputSpace;

// ---- read_random.c ----

enum { MOST_VALUES_DRAWN = 1000000 }; // In one suite.

// Returns NULL if the test has no random value, or after reporting a mistake in one.
const InputSpace *read_input_space(Reader *reader, const Node *test);
// Whether random values and the names of `let` may stand under that key of a test or step.
bool may_be_random(Slice key);

// ---- random_input.c ----

// The value in the draw's range that is nearest to 0.
int64_t simplest_value(const Draw *draw);
size_t draw_length(const Draw *draw, const int64_t *sample);
// The smallest come first. They belong to the arena.
const int64_t **draw_samples(const InputSpace *space, uint64_t seed, size_t count, Arena *arena);
const Node *test_with_sample(const InputSpace *space, const int64_t *sample, Arena *arena);

// ---- shrink.c ----

typedef enum { SAMPLE_FAILS, SAMPLE_PASSES, SAMPLE_NOT_TRIED } SampleResult;

// Changes a sample that fails into the smallest that it can find. It gives up when `attempt` does.
// Each sample that fails is smaller than the last one that did.
void shrink_sample(const InputSpace *space, int64_t *sample,
                   SampleResult (*attempt)(void *context, const int64_t *sample), void *context);

#endif
