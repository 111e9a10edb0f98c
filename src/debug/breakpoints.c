// The user's breakpoints and watchpoints, which are both called traps here.

#include "debug/debugger.h"

#include <stdlib.h>

enum { MOST_TRAPS = 1000 }; // Each stop looks through them all.

static void free_trap(Trap *trap) {
    free(trap->breakpoint.text);
    free(trap->breakpoint.condition);
    expression_free(&trap->condition);
}

void traps_free(Debugger *debugger) {
    for (size_t i = 0; i < debugger->traps.count; i++) {
        free_trap(&debugger->traps.items[i]);
    }
    array_free(&debugger->traps);
}

// ---- Making them ----

static const char *parse_condition(Debugger *debugger, Trap *trap) {
    debugger->problem.length = 0;
    return !trap->breakpoint.condition ||
                   expression_parse(&trap->condition, trap->breakpoint.condition,
                                    debugger->target.process->image, &debugger->problem)
               ? NULL
               : buffer_text(&debugger->problem);
}

static const char *locate(Debugger *debugger, Breakpoint *breakpoint, const char *text) {
    return breakpoint->is_watchpoint ? debugger_find_place(debugger, text, &breakpoint->place)
                                     : debugger_find_location(debugger, text, &breakpoint->address);
}

void traps_find_again(Debugger *debugger) {
    for (size_t i = 0; i < debugger->traps.count; i++) {
        Trap *trap = &debugger->traps.items[i];
        Breakpoint *breakpoint = &trap->breakpoint;
        breakpoint->hits = 0;
        breakpoint->is_lost =
            (breakpoint->text && locate(debugger, breakpoint, breakpoint->text)) ||
            parse_condition(debugger, trap);
    }
}

static unsigned add_trap(Debugger *debugger, Trap trap) {
    trap.breakpoint.number = ++debugger->traps_made;
    trap.breakpoint.is_enabled = true;
    array_push(&debugger->traps, trap);
    return trap.breakpoint.number;
}

// What depends on registers, or on the file that the program is in, would mean something else
// later.
static char *lasting_text(const Debugger *debugger, const Breakpoint *breakpoint,
                          const char *text) {
    if (strchr(text, '$')) {
        return NULL;
    }
    Buffer lasting = {0};
    Position position = debugger_position(debugger, breakpoint->address);
    if (!breakpoint->is_watchpoint && position.file && text[strspn(text, "0123456789")] == '\0') {
        buffer_format(&lasting, "%s:", position.file);
    }
    buffer_append_text(&lasting, text);
    buffer_text(&lasting);
    return lasting.bytes;
}

static const char *add_typed_trap(Debugger *debugger, bool is_watchpoint, const char *text,
                                  const char *condition) {
    if (debugger->traps.count >= MOST_TRAPS) {
        debugger->problem.length = 0;
        buffer_format(&debugger->problem,
                      "the limit is %d breakpoints and watchpoints; delete some first", MOST_TRAPS);
        return buffer_text(&debugger->problem);
    }
    Trap trap = {.breakpoint = {.is_watchpoint = is_watchpoint,
                                .condition = condition ? strdup(condition) : NULL}};
    const char *problem = locate(debugger, &trap.breakpoint, text);
    problem = problem ? problem : parse_condition(debugger, &trap);
    if (problem) {
        free_trap(&trap);
        return problem;
    }
    trap.breakpoint.text = lasting_text(debugger, &trap.breakpoint, text);
    add_trap(debugger, trap);
    return NULL;
}

const char *debugger_break(Debugger *debugger, const char *location, const char *condition) {
    return add_typed_trap(debugger, false, location, condition);
}

const char *debugger_watch(Debugger *debugger, const char *place, const char *condition) {
    return add_typed_trap(debugger, true, place, condition);
}

unsigned debugger_break_at(Debugger *debugger, uint32_t address) {
    return add_trap(debugger, (Trap){.breakpoint.address = address});
}

unsigned debugger_watch_at(Debugger *debugger, Place place) {
    return add_trap(debugger, (Trap){.breakpoint = {.is_watchpoint = true, .place = place}});
}

// ---- The list ----

Trap *find_trap(Debugger *debugger, unsigned number) {
    for (size_t i = 0; i < debugger->traps.count; i++) {
        if (debugger->traps.items[i].breakpoint.number == number) {
            return &debugger->traps.items[i];
        }
    }
    return NULL;
}

bool debugger_delete(Debugger *debugger, unsigned number) {
    Trap *trap = find_trap(debugger, number);
    if (trap) {
        free_trap(trap);
        memmove(trap, trap + 1, (array_last(&debugger->traps) - trap) * sizeof *trap);
        debugger->traps.count--;
    }
    return trap != NULL;
}

bool debugger_enable(Debugger *debugger, unsigned number, bool is_enabled) {
    Trap *trap = find_trap(debugger, number);
    if (trap) {
        trap->breakpoint.is_enabled = is_enabled;
    }
    return trap != NULL;
}

const Breakpoint *debugger_breakpoint(const Debugger *debugger, size_t index) {
    return index < debugger->traps.count ? &debugger->traps.items[index].breakpoint : NULL;
}

// ---- Stopping for them ----

static bool is_active(const Breakpoint *breakpoint) {
    return breakpoint->is_enabled && !breakpoint->is_lost;
}

void traps_arm(Debugger *debugger) {
    for (size_t i = 0; i < debugger->traps.count; i++) {
        Trap *trap = &debugger->traps.items[i];
        if (is_active(&trap->breakpoint) && trap->breakpoint.is_watchpoint) {
            place_read(debugger->machine, trap->breakpoint.place, &trap->seen);
            snare_place(debugger, trap->breakpoint.place);
        } else if (is_active(&trap->breakpoint)) {
            snare_address(debugger, trap->breakpoint.address);
        }
    }
}

void traps_mark(const Debugger *debugger, Footprint *wanted) {
    for (size_t i = 0; i < debugger->traps.count; i++) {
        const Breakpoint *breakpoint = &debugger->traps.items[i].breakpoint;
        if (is_active(breakpoint) && breakpoint->is_watchpoint) {
            place_mark(breakpoint->place, wanted);
        } else if (is_active(breakpoint)) {
            footprint_mark(wanted, MARK_INSTRUCTION, breakpoint->address);
        }
    }
}

// A condition that cannot be worked out stops the program too, so that the user hears of it.
static bool condition_stops(Debugger *debugger, const Trap *trap, Reason reason, Halt *halt) {
    Value value = {TYPE_INT, 1};
    Buffer problem = {0};
    if (trap->breakpoint.condition &&
        !expression_evaluate(&trap->condition, debugger->machine, &value, &problem)) {
        *halt = (Halt){reason, trap->breakpoint.number,
                       .problem = debugger_problem(debugger, "%s", buffer_text(&problem))};
        buffer_free(&problem);
        return true;
    }
    if (value_real(value) != 0) {
        *halt = (Halt){reason, .breakpoint = trap->breakpoint.number};
    }
    return value_real(value) != 0;
}

bool breakpoint_is_hit(Debugger *debugger, Halt *halt) {
    for (size_t i = 0; i < debugger->traps.count; i++) {
        const Trap *trap = &debugger->traps.items[i];
        if (trap->breakpoint.address == debugger->machine->processor.pc &&
            !trap->breakpoint.is_watchpoint && is_active(&trap->breakpoint) &&
            condition_stops(debugger, trap, REASON_BREAKPOINT, halt)) {
            return true;
        }
    }
    return false;
}

bool watchpoint_is_hit(Debugger *debugger, Halt *halt) {
    bool is_hit = false;
    for (size_t i = 0; i < debugger->traps.count; i++) {
        Trap *trap = &debugger->traps.items[i];
        if (!trap->breakpoint.is_watchpoint || !is_active(&trap->breakpoint)) {
            continue;
        }
        Value before = trap->seen;
        place_read(debugger->machine, trap->breakpoint.place, &trap->seen);
        if (!is_hit && before.bits != trap->seen.bits &&
            condition_stops(debugger, trap, REASON_WATCHPOINT, halt)) {
            is_hit = true;
            halt->writer = (Writer){WRITER_INSTRUCTION, history_now(&debugger->history) - 1,
                                    .before = before, .after = trap->seen};
        }
    }
    return is_hit;
}
