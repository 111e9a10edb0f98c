// Counts the instruction mix. The interpreter does it through an observer, the only one that leaves
// the engine in use, since the engine keeps counts of its own.

#include "hilo/batch.h"
#include "machine/internals.h"

static void count_instruction(Observer *observer, Machine *machine, const Step *step) {
    (void)machine;
    ((MixCounter *)observer)->mix.counts[step->decoded->instruction.operation]++;
}

typedef struct {
    const BatchBlock *block;
    uint32_t passes;
} Tally;

static void add_tally(Mix *mix, const Machine *machine, const Batch *batch, Tally tally) {
    Place place = tally.block->start;
    for (uint32_t left = block_length(batch, tally.block); left; left--) {
        mix->counts[decoded_at(machine, move_along(&place))->instruction.operation] += tally.passes;
    }
}

// A block that comes again is only tallied, unless another has taken its slot.
static void count_batch(Observer *observer, Machine *machine, const Batch *batch) {
    enum { SLOTS = 256 };
    Mix *mix = &((MixCounter *)observer)->mix;
    Tally tallies[SLOTS] = {0};
    for (const BatchBlock *block = batch->blocks; block < batch->tail; block++) {
        Tally *tally = &tallies[(block->start.pc / 2 + block->start.next_pc / 4) % SLOTS];
        if (tally->passes && !is_same_place(tally->block->start, block->start)) {
            add_tally(mix, machine, batch, *tally);
            tally->passes = 0;
        }
        *tally = (Tally){block, tally->passes + 1};
    }
    for (const Tally *tally = tallies; tally < tallies + SLOTS; tally++) {
        if (tally->passes) {
            add_tally(mix, machine, batch, *tally);
        }
    }
    add_tally(mix, machine, batch, (Tally){batch->tail, 1});
}

void machine_count_mix(Machine *machine) {
    Internals *inside = internals(machine);
    if (inside->mix_counter) {
        return;
    }
    if (inside->engine.reset) {
        inside->engine.reset(inside->engine.context); // Any code that it has does not count.
    }
    inside->mix_counter = allocate(sizeof *inside->mix_counter);
    inside->mix_counter->observer.after_step = count_instruction;
    inside->mix_counter->observer.after_batch = count_batch;
    machine_add_observer(machine, &inside->mix_counter->observer);
}

const Mix *machine_mix(Machine *machine) {
    Internals *inside = internals(machine);
    if (inside->mix_counter && inside->engine.add_to_mix) {
        inside->engine.add_to_mix(inside->engine.context);
    }
    return inside->mix_counter ? &inside->mix_counter->mix : NULL;
}
