// Filling the memo, and turning its counts of passes into figures.

#include "timing/memo.h"

#include <stdlib.h>

// ---- The tables ----

enum { SLOTS_PER_ENTRY = 3 }; // At least, so that the first slot is usually the right one.

static void *keep(Memo *memo, const void *bytes, size_t size) {
    memo->bytes += size;
    void *kept = arena_allocate(&memo->arena, size);
    return bytes ? memcpy(kept, bytes, size) : kept;
}

// The entry for that case, or else the free slot where it belongs.
static MemoEntry *slot_for(const Memo *memo, uint32_t state, Place start, BlockEnding ending) {
    MemoEntry *slot = first_slot(memo, state, start, ending);
    while (slot->state_and_ending && !is_entry_for(slot, state, start, ending)) {
        slot = &memo->slots[(slot - memo->slots + 1) & memo->mask];
    }
    return slot;
}

static void make_slots(Memo *memo, uint32_t capacity) {
    MemoEntry *old = memo->slots;
    uint32_t old_capacity = old ? memo->mask + 1 : 0;
    memo->slots = allocate(capacity * sizeof *memo->slots);
    memo->mask = capacity - 1;
    for (const MemoEntry *entry = old; old_capacity--; entry++) {
        uint32_t both = entry->state_and_ending;
        if (both) {
            *slot_for(memo, both >> ENDING_BITS, entry->start, both % (1 << ENDING_BITS)) = *entry;
        }
    }
    free(old);
}

static void free_tables(Memo *memo) {
    free(memo->slots);
    arena_free(&memo->arena);
    array_free(&memo->states);
    map_free(&memo->state_numbers);
    map_free(&memo->known_costs);
    array_free(&memo->used);
    array_free(&memo->words);
}

static void start_afresh(Memo *memo, uint64_t code_version) {
    enum { FIRST_CAPACITY = 256 };
    free_tables(memo);
    *memo = (Memo){.code_version = code_version, .blocks = memo->blocks, .misses = memo->misses};
    make_slots(memo, FIRST_CAPACITY);
}

void forget_memo(Timing *timing) {
    if (timing->memo) {
        free_tables(timing->memo);
        free(timing->memo);
        timing->memo = NULL;
    }
}

// ---- The model's state ----

static uint32_t describe_state(Timing *timing) {
    Memo *memo = timing->memo;
    memo->words.count = 0;
    array_push(&memo->words, 0); // So that the list is never empty.
    if (timing->model->list_hazards) {
        timing->model->list_hazards(timing, &memo->words);
    }
    Slice list = {(const char *)memo->words.items, memo->words.count * sizeof(uint32_t)};
    uint32_t state = memo->states.count;
    if (!map_find(&memo->state_numbers, list, &state)) {
        const uint32_t *kept = keep(memo, list.start, list.length);
        map_set(&memo->state_numbers, (Slice){(const char *)kept, list.length}, state);
        array_push(&memo->states, kept);
    }
    return state;
}

static void take_up_state(Timing *timing, uint32_t state) {
    if (timing->model->set_hazards) {
        timing->model->set_hazards(timing, timing->memo->states.items[state] + 1);
    }
}

// The memo is emptied only here, so it can pass its limit by what one batch adds.
uint32_t memo_enter(Timing *timing, const Batch *batch) {
    if (!timing->memo) {
        timing->memo = allocate(sizeof *timing->memo);
    }
    Memo *memo = timing->memo;
    if (!memo->slots || memo->code_version != batch->code_version ||
        memo->bytes + SLOTS_PER_ENTRY * sizeof(MemoEntry) * memo->count > timing->memo_limit) {
        start_afresh(memo, batch->code_version);
    }
    memo->blocks += batch->tail - batch->blocks;
    array_reserve(&memo->used, batch->tail - batch->blocks);
    timing->fetch_changes = 1;
    return describe_state(timing);
}

// ---- Costs ----

// The figure that each cost belongs to.
static uint64_t *figure_for(Timing *timing, unsigned cost) {
    switch (cost) {
    case COST_INSTRUCTIONS:
        return &timing->instructions;
    case COST_SHARED_CYCLES:
        return &timing->shared_cycles;
    case COST_BRANCHES:
        return &timing->branches.executed;
    case COST_TAKEN:
        return &timing->branches.taken;
    case COST_MISPREDICTED:
        return &timing->branches.mispredicted;
    default:
        return &timing->stalls[cost];
    }
}

// A batch is too short for the sum to overflow.
static void add_passes_to_figures(Timing *timing) {
    Memo *memo = timing->memo;
    uint32_t sum[COST_COUNT] = {0};
    while (memo->used.count) {
        MemoEntry *entry = memo->used.items[--memo->used.count];
        const Costs *costs = entry->costs;
        for (unsigned cost = 0; cost < COST_COUNT; cost++) {
            sum[cost] += entry->passes * costs->items[cost];
        }
        for (uint32_t i = 0; timing->sites.is_kept && i < costs->items[COST_INSTRUCTIONS]; i++) {
            profile_add(&timing->sites, &costs->charges[i], entry->passes);
        }
        entry->passes = entry->fetched_at = 0;
    }
    for (unsigned cost = 0; cost < COST_OF_STALLS; cost++) {
        stall(timing, cost, sum[cost]);
    }
    for (unsigned cost = COST_OF_STALLS; cost < COST_COUNT; cost++) {
        *figure_for(timing, cost) += sum[cost];
    }
    *timing->clock -= sum[COST_SHARED_CYCLES];
}

void memo_leave(Timing *timing, uint32_t state) {
    enum { TRIAL = 1 << 16, WORTH_OF_A_MISS = 8 };
    add_passes_to_figures(timing);
    take_up_state(timing, state);
    // A program that seldom repeats itself is timed sooner step by step.
    const Memo *memo = timing->memo;
    if (memo->misses > TRIAL && memo->misses * WORTH_OF_A_MISS > memo->blocks) {
        timing->shuns_memo = true;
        forget_memo(timing);
    }
}

void time_block_hazards(Timing *timing, const Machine *machine, const Batch *batch,
                        const BatchBlock *block, BlockEnding ending, Charge *charges) {
    Guess guess = {ending & ENDING_MISPREDICTED, ending & ENDING_MISSES_TARGET, 0};
    Place place = block->start;
    for (uint32_t i = 0, length = block_length(batch, block); i < length; i++) {
        const Decoded *decoded = machine_decoded(machine, move_along(&place));
        Outcome outcome = is_control(decoded->class) ? ending & ENDING_OUTCOME : OUTCOME_NEXT;
        if (!timing->sites.is_kept) {
            timing->model->time_hazards(timing, machine, decoded, outcome, guess);
            continue;
        }
        Totals before;
        take_totals(timing, &before);
        timing->model->time_hazards(timing, machine, decoded, outcome, guess);
        Charge charge = charge_since(timing, &before, decoded->instruction.address);
        if (charges) {
            charges[i] = charge;
        } else {
            profile_add(&timing->sites, &charge, 1);
        }
    }
}

// Times the block's hazards to see what they add to the figures, and takes that off again. Returns
// the state that they leave.
static uint32_t try_block(Timing *timing, const Machine *machine, const Batch *batch,
                          const BatchBlock *block, BlockEnding ending, Costs *costs) {
    uint64_t clock = *timing->clock;
    uint64_t before[COST_COUNT];
    for (unsigned cost = 0; cost < COST_COUNT; cost++) {
        before[cost] = *figure_for(timing, cost);
    }
    time_block_hazards(timing, machine, batch, block, ending, costs->charges);
    uint32_t state = describe_state(timing);
    for (unsigned cost = 0; cost < COST_COUNT; cost++) {
        costs->items[cost] = *figure_for(timing, cost) - before[cost];
        *figure_for(timing, cost) = before[cost];
    }
    *timing->clock = clock;
    return state;
}

static const Costs *keep_costs(Memo *memo, const Costs *costs) {
    const void *kept = map_name(&memo->known_costs, (Slice){(const char *)costs, sizeof *costs});
    if (!kept) {
        kept = keep(memo, costs, sizeof *costs);
        map_set(&memo->known_costs, (Slice){kept, sizeof *costs}, 0);
    }
    return kept;
}

MemoEntry *memo_find(Timing *timing, const Machine *machine, const Batch *batch,
                     const BatchBlock *block, uint32_t state, BlockEnding ending) {
    Memo *memo = timing->memo;
    MemoEntry *entry = slot_for(memo, state, block->start, ending);
    if (entry->state_and_ending) {
        return entry;
    }
    memo->misses++;
    if (++memo->count * SLOTS_PER_ENTRY > memo->mask) {
        add_passes_to_figures(timing); // The entries are about to move.
        make_slots(memo, 2 * (memo->mask + 1));
        entry = slot_for(memo, state, block->start, ending);
    }
    Costs plain;
    Costs *costs = &plain;
    if (timing->sites.is_kept) {
        costs = keep(memo, NULL, sizeof *costs + block_length(batch, block) * sizeof(Charge));
    }
    take_up_state(timing, state);
    *entry = (MemoEntry){block->start, state << ENDING_BITS | ending,
                         .next_state = try_block(timing, machine, batch, block, ending, costs)};
    entry->costs = timing->sites.is_kept ? costs : keep_costs(memo, costs);
    return entry;
}
