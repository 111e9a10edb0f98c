// Patterson and Hennessy's two-issue pipeline. One half of it can only load and store, and the
// other half does all else. Two neighbours go through the five stages together if:
//
//   - one is a load or store, and the other is not;
//   - the first is not a branch or jump;
//   - the second neither reads nor writes a register that the first writes;
//   - the second would not have to stall.
//
// Otherwise the first goes alone, and the second may still go with the instruction after it:
//
//                           1   2   3   4   5   6   7   8
//     lw    $t0, 0($s1)     IF  ID  EX  MEM WB
//     addiu $s1, $s1, -4    IF  ID  EX  MEM WB
//     addu  $t0, $t0, $s2       IF  ID  --  EX  MEM WB         waits for the load
//     sw    $t0, 4($s1)             IF  --  ID  EX  MEM WB     reads $t0, so not with the addu
//     bne   $s1, $zero, loop        IF  --  ID  EX  MEM WB
//
// All else is as in pipeline.c, which lets each instruction leave ID a cycle after the one before.
// So to pair two, this turns the pipeline's clock back by one cycle between them.

#include "timing/accesses.h"
#include "timing/pipeline.h"

typedef struct {
    Pipeline pipeline;
    Decoded first; // The latest instruction,
    bool is_alone; // and whether it still has no partner.
    const char *why_unpaired;
} TwoIssue;

static size_t two_issue_size(const TimingConfig *config) {
    (void)config;
    return sizeof(TwoIssue);
}

static bool uses_memory(const Decoded *decoded) {
    return decoded->class == CLASS_LOAD || decoded->class == CLASS_STORE;
}

static bool have_one_in_common(const uint8_t *results, const uint8_t *registers) {
    for (; *results; results++) {
        for (const uint8_t *other = registers; *other; other++) {
            if (*other == *results) {
                return true;
            }
        }
    }
    return false;
}

// NULL if they can go together.
static const char *why_not_paired(Timing *timing, const Decoded *first, const Decoded *second) {
    if (is_control(first->class)) {
        return "that is a branch or jump";
    }
    if (uses_memory(first) == uses_memory(second)) {
        return uses_memory(first) ? "both load or store" : "neither loads or stores";
    }
    if (have_one_in_common(first->registers.writes, second->registers.reads)) {
        return "it reads that instruction's result";
    }
    if (have_one_in_common(first->registers.writes, second->registers.writes)) {
        return "both write the same register";
    }
    return would_stall(timing, second, pipeline_of(timing)->leave) ? "it would have to stall"
                                                                   : NULL;
}

static void pair_and_time(Timing *timing, const Machine *machine, const Decoded *decoded,
                          Outcome outcome, Guess guess) {
    TwoIssue *state = (TwoIssue *)timing->state;
    bool may_pair =
        state->is_alone && !enters_handler(timing, machine, decoded->instruction.address);
    state->why_unpaired = may_pair ? why_not_paired(timing, &state->first, decoded) : NULL;
    state->is_alone = !may_pair || state->why_unpaired;
    state->first = *decoded;
    if (!state->is_alone) {
        state->pipeline.leave--;
        share_cycle(timing);
    }
    time_pipeline_hazards(timing, machine, decoded, outcome, guess);
}

static void time_two_issue(Observer *observer, Machine *machine, const Step *step) {
    time_in_order((Timing *)observer, machine, step, pair_and_time);
}

static void record_two_issue(Timing *timing, Machine *machine, const Step *step,
                             TimedInstruction *timed) {
    record_pipelined(timing, machine, step, timed);
    timed->why_unpaired = ((TwoIssue *)timing->state)->why_unpaired;
}

// Nothing pairs with a branch before it, so the memo need know no more than of the plain pipeline.
const TimingModel TWO_ISSUE_MODEL = {.stages = {FIVE_STAGES, STAGE_COUNT},
                                     .cycle_time = STAGE_TIME,
                                     .state_size = two_issue_size,
                                     .open = pipeline_open,
                                     .fill = pipeline_fill,
                                     .time = time_two_issue,
                                     .record = record_two_issue,
                                     .record_flushed = record_flushed,
                                     .longest_stall = longest_instruction,
                                     .time_hazards = pair_and_time,
                                     .list_hazards = list_pipeline_hazards,
                                     .set_hazards = set_pipeline_hazards};
