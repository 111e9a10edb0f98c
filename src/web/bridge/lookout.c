// The checker, as the page runs it.

#include "web/bridge/workbench.h"

static void after_step(Observer *observer, Machine *machine, const Step *step) {
    Lookout *lookout = (Lookout *)observer;
    if (machine->processor.instructions == lookout->seen + 1 && lookout->seen < lookout->limit) {
        lookout->seen++;
        lookout->checkers_observer->after_step(lookout->checkers_observer, machine, step);
    }
}

void lookout_start(Lookout *lookout, Process *process, const Project *project) {
    *lookout = (Lookout){.observer.after_step = after_step, .limit = project->checked_instructions};
    if (lookout->limit) {
        CheckOptions options = {.overflow = project->checks_overflow};
        lookout->checker = checker_new(process, options, &lookout->findings);
        lookout->checkers_observer = process->machine->observers;
        machine_remove_observer(process->machine, lookout->checkers_observer);
        machine_add_observer(process->machine, &lookout->observer);
    }
}

void lookout_review(Lookout *lookout, Machine *machine) {
    if (lookout->seen == machine->processor.instructions && lookout->seen < lookout->limit) {
        checker_examine_fault(lookout->checker);
    }
    if (lookout->checkers_observer && lookout->seen >= lookout->limit) {
        machine_remove_observer(machine, &lookout->observer);
        lookout->checkers_observer = NULL;
    }
}

void lookout_note_edit(Lookout *lookout, Machine *machine, Place place) {
    unsigned words = place.type == TYPE_DOUBLE ? 2 : 1;
    if (machine->processor.instructions < lookout->seen) {
        // What the checker knows belongs to a future that will not now happen.
        lookout->limit = lookout->seen = machine->processor.instructions;
        diagnostics_free(&lookout->findings);
    } else if (lookout->checker && place.kind == PLACE_MEMORY) {
        checker_set_memory(lookout->checker, place.number, 4 * words);
    } else if (lookout->checker && place.kind == PLACE_REGISTER) {
        for (unsigned i = 0; i < words; i++) {
            checker_set_register(lookout->checker, place.number + i);
        }
    }
}

void lookout_free(Lookout *lookout) {
    checker_free(lookout->checker);
    diagnostics_free(&lookout->findings);
}
