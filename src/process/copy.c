// A second process that stands in for the first, to run its past again or to look at its future.

#include "process/services.h"

bool process_copy(Process *copy, const Process *original, Host host) {
    const DeviceBus *devices = &original->machine->devices;
    if (devices->read && devices->context != original) {
        return false;
    }
    Machine *machine = machine_new();
    Memory *memory = machine->memory;
    *machine = *original->machine;
    machine->memory = memory;
    machine->devices.context = copy;
    machine->stop_requested = machine->is_observed = machine->is_timed = false;
    memory_set_regions(memory, memory_regions(original->machine->memory));

    *copy = *original;
    copy->machine = machine;
    copy->host = host;
    copy->past = NULL;
    copy->output = copy->scratch = (Buffer){0};
    memset(&copy->effects, 0, sizeof copy->effects);
    copy->state = (SystemState){0};
    system_state_copy(&copy->state, &original->state);
    if (copy->image->board) {
        board_attach(copy);
    }
    return true;
}

void process_free_copy(Process *copy) {
    Machine *machine = copy->machine;
    memset(copy->state.descriptors, 0, sizeof copy->state.descriptors);
    process_free(copy);
    machine_free(machine);
}
