// The pipeline's state as a short list, for the memo. It has only the times that are still to come,
// and counts them from the latest `leave`. So it is the same on each pass of a steady loop.

#include "timing/pipeline.h"

enum { INDEX_BITS = 8 };
_Static_assert(REGISTER_COUNT <= 1 << INDEX_BITS, "a word holds a time and its index");

// Lists the times that are after `now`, and then a 0.
static void list_times(Words *words, const uint64_t *times, unsigned count, uint64_t now) {
    for (unsigned i = 0; i < count; i++) {
        if (times[i] > now) {
            array_push(words, (times[i] - now) << INDEX_BITS | i);
        }
    }
    array_push(words, 0);
}

// Returns the rest of the words.
static const uint32_t *set_times(const uint32_t *words, uint64_t *times, unsigned count,
                                 uint64_t now) {
    memset(times, 0, count * sizeof *times);
    for (; *words; words++) {
        times[*words % (1 << INDEX_BITS)] = now + (*words >> INDEX_BITS);
    }
    return words + 1;
}

// A branch in ID needs its sources a cycle early, so the entries for the next cycle still count.
static uint64_t last_spent_entry(const Pipeline *pipeline) {
    return (pipeline->leave + 1) * DATA_CAUSES - 1;
}

void list_pipeline_hazards(Timing *timing, Words *words) {
    const Pipeline *pipeline = pipeline_of(timing);
    uint64_t next = pipeline->leave + 1;
    list_times(words, pipeline->scoreboard, REGISTER_COUNT, last_spent_entry(pipeline));
    list_times(words, pipeline->computed, REGISTER_COUNT, next);
    list_times(words, pipeline->unit_done, CLASS_COUNT, next);
    if (timing->config.forwarding) {
        list_times(words, &pipeline->hazard_free_from, 1, next);
    }
    for (unsigned distance = 1; distance <= COUNT_OF(timing->redirects); distance++) {
        const Redirect *pending = redirect_after(timing, distance);
        bool is_open = pending->cycle > next;
        array_push(words, is_open ? pending->cycle - next : 0);
        array_push(words, is_open ? pending->cause : 0);
        array_push(words, is_open && timing->sites.is_kept ? pending->source : 0);
    }
}

// Each cycle so far has seen an issue or a stall, so the figures give `leave`.
void set_pipeline_hazards(Timing *timing, const uint32_t *words) {
    Pipeline *pipeline = pipeline_of(timing);
    pipeline->leave = 1 + timing->instructions - timing->shared_cycles;
    for (StallCause cause = 0; cause < STALL_FETCH_TLB_MISS; cause++) {
        pipeline->leave += timing->stalls[cause];
    }
    uint64_t next = pipeline->leave + 1;
    words = set_times(words, pipeline->scoreboard, REGISTER_COUNT, last_spent_entry(pipeline));
    words = set_times(words, pipeline->computed, REGISTER_COUNT, next);
    words = set_times(words, pipeline->unit_done, CLASS_COUNT, next);
    if (timing->config.forwarding) {
        words = set_times(words, &pipeline->hazard_free_from, 1, next);
    }
    for (unsigned distance = 1; distance <= COUNT_OF(timing->redirects); distance++, words += 3) {
        *redirect_after(timing, distance) = (Redirect){next + words[0], words[1], words[2], 0};
    }
}
