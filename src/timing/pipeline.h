// The state of the five-stage pipeline. pipeline.c times it, and pipeline_record.c describes it.

#ifndef HILO_TIMING_PIPELINE_H
#define HILO_TIMING_PIPELINE_H

#include "timing/model.h"

// Times here leave memory stalls aside, since those hold up everything alike.

enum { DATA_CAUSES = 4 };
_Static_assert((int)STALL_UNIT_RESULT < DATA_CAUSES, "the scoreboard holds the cause of a stall");

// The latest instruction to write a register.
typedef struct {
    uint64_t number, write_back;
    uint64_t ready; // Its entry on the scoreboard.
} Writer;

typedef struct {
    uint64_t leave; // The latest instruction's last cycle in ID.
    // From this cycle on, nothing so far can hold up an instruction that needs its sources in EX
    // and spends one cycle there. Without forwarding that is never sure.
    uint64_t hazard_free_from;

    // For each register, the cycle in which a reader that needs it in EX may leave ID, times
    // DATA_CAUSES, plus the StallCause of waiting for it. So one comparison finds both.
    uint64_t scoreboard[REGISTER_COUNT];
    uint64_t result_delay[CLASS_COUNT]; // From its writer's `leave`, in the same form.
    uint64_t needs_in_id[CLASS_COUNT];  // 1 if a forwarded value is needed in ID.
    uint64_t store_data_slack;          // 1 if a store's data can be forwarded to MEM.

    // The last cycle in EX of the multi-cycle units: for each register, and each divider.
    uint64_t computed[REGISTER_COUNT], unit_done[CLASS_COUNT];

    Writer writers[REGISTER_COUNT]; // Only for charts.
} Pipeline;

ALWAYS_INLINE Pipeline *pipeline_of(Timing *timing) {
    return (Pipeline *)timing->state;
}

// pipeline.c
void pipeline_open(Timing *timing);
uint64_t pipeline_fill(const Timing *timing);
HazardTimer time_pipeline_hazards;
// Whether the next instruction would have to stall, if it were in ID in that cycle.
bool would_stall(Timing *timing, const Decoded *decoded, uint64_t leave);

// pipeline_state.c
void list_pipeline_hazards(Timing *timing, Words *words);
void set_pipeline_hazards(Timing *timing, const uint32_t *words);

// pipeline_record.c
void record_pipelined(Timing *timing, Machine *machine, const Step *step, TimedInstruction *timed);
void record_flushed(const TimedInstruction *previous, const TimedInstruction *timed, unsigned index,
                    TimedInstruction *flushed);

#endif
