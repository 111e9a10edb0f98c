// Counts the instruction mix. The interpreter does it through an observer, the only one that leaves
// the engine in use, since the engine keeps counts of its own.

#include "machine/internals.h"

static void count_instruction(Observer *observer, Machine *machine, const Step *step) {
    (void)machine;
    ((MixCounter *)observer)->mix.counts[step->decoded->instruction.operation]++;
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
    machine_add_observer(machine, &inside->mix_counter->observer);
}

const Mix *machine_mix(Machine *machine) {
    Internals *inside = internals(machine);
    if (inside->mix_counter && inside->engine.add_to_mix) {
        inside->engine.add_to_mix(inside->engine.context);
    }
    return inside->mix_counter ? &inside->mix_counter->mix : NULL;
}
