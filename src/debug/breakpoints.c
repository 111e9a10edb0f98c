// The user's breakpoints and watchpoints. As in gdb, they share one table and its numbers.

#include "debug/debugger.h"

#include <stdlib.h>

enum { MOST_BREAKPOINTS = 1000 }; // Each stop looks through them all.

static void free_entry(BreakpointEntry *entry) {
    free(entry->breakpoint.text);
    free(entry->breakpoint.condition);
    array_free(&entry->breakpoint.addresses);
    expression_free(&entry->condition);
}

void breakpoints_free(Debugger *debugger) {
    for (size_t i = 0; i < debugger->breakpoints.count; i++) {
        free_entry(&debugger->breakpoints.items[i]);
    }
    array_free(&debugger->breakpoints);
}

// ---- Making them ----

static const char *parse_condition(Debugger *debugger, BreakpointEntry *entry) {
    debugger->problem.length = 0;
    return !entry->breakpoint.condition ||
                   expression_parse(&entry->condition, entry->breakpoint.condition,
                                    debugger_scope(debugger), &debugger->problem)
               ? NULL
               : buffer_text(&debugger->problem);
}

static const char *locate(Debugger *debugger, Breakpoint *breakpoint, const char *text) {
    if (breakpoint->is_watchpoint) {
        return debugger_find_place(debugger, text, &breakpoint->place);
    }
    const char *problem = find_addresses(debugger, text, &breakpoint->addresses);
    if (!problem) {
        breakpoint->address = breakpoint->addresses.items[0];
    }
    return problem;
}

void breakpoints_find_again(Debugger *debugger) {
    for (size_t i = 0; i < debugger->breakpoints.count; i++) {
        BreakpointEntry *entry = &debugger->breakpoints.items[i];
        Breakpoint *breakpoint = &entry->breakpoint;
        breakpoint->hits = 0;
        breakpoint->is_pending =
            (breakpoint->text && locate(debugger, breakpoint, breakpoint->text)) ||
            parse_condition(debugger, entry);
    }
}

static unsigned add_entry(Debugger *debugger, BreakpointEntry entry) {
    entry.breakpoint.number = ++debugger->breakpoints_made;
    entry.breakpoint.is_enabled = true;
    array_push(&debugger->breakpoints, entry);
    return entry.breakpoint.number;
}

// What depends on registers, or on the file that the program is in, would mean something else
// later.
static char *lasting_text(const Debugger *debugger, const Breakpoint *breakpoint,
                          const char *text) {
    if (strchr(text, '$')) {
        return NULL;
    }
    Buffer lasting = {0};
    if (!breakpoint->is_watchpoint && text[strspn(text, "0123456789")] == '\0') {
        buffer_format(&lasting, "%s:", present_file(debugger));
    }
    buffer_append_text(&lasting, text);
    buffer_text(&lasting);
    return lasting.bytes;
}

static const char *add_typed_entry(Debugger *debugger, bool is_watchpoint, const char *text,
                                   const char *condition) {
    if (debugger->breakpoints.count >= MOST_BREAKPOINTS) {
        return debugger_problem(debugger,
                                "the limit is %d breakpoints and watchpoints; delete some first",
                                MOST_BREAKPOINTS);
    }
    BreakpointEntry entry = {.breakpoint = {.is_watchpoint = is_watchpoint,
                                            .condition = condition ? strdup(condition) : NULL}};
    const char *problem = locate(debugger, &entry.breakpoint, text);
    if (!problem) {
        problem = parse_condition(debugger, &entry);
    }
    if (problem) {
        free_entry(&entry);
        return problem;
    }
    entry.breakpoint.text = lasting_text(debugger, &entry.breakpoint, text);
    add_entry(debugger, entry);
    return NULL;
}

const char *debugger_break(Debugger *debugger, const char *location, const char *condition) {
    return add_typed_entry(debugger, false, location, condition);
}

const char *debugger_watch(Debugger *debugger, const char *place, const char *condition) {
    return add_typed_entry(debugger, true, place, condition);
}

unsigned debugger_break_at(Debugger *debugger, uint32_t address) {
    BreakpointEntry entry = {.breakpoint.address = address};
    array_push(&entry.breakpoint.addresses, address);
    return add_entry(debugger, entry);
}

unsigned debugger_watch_at(Debugger *debugger, Place place) {
    return add_entry(debugger,
                     (BreakpointEntry){.breakpoint = {.is_watchpoint = true, .place = place}});
}

// ---- The list ----

BreakpointEntry *find_entry(Debugger *debugger, unsigned number) {
    for (size_t i = 0; i < debugger->breakpoints.count; i++) {
        if (debugger->breakpoints.items[i].breakpoint.number == number) {
            return &debugger->breakpoints.items[i];
        }
    }
    return NULL;
}

bool debugger_delete(Debugger *debugger, unsigned number) {
    BreakpointEntry *entry = find_entry(debugger, number);
    if (entry) {
        free_entry(entry);
        memmove(entry, entry + 1, (array_last(&debugger->breakpoints) - entry) * sizeof *entry);
        debugger->breakpoints.count--;
    }
    return entry != NULL;
}

bool debugger_enable(Debugger *debugger, unsigned number, bool is_enabled) {
    BreakpointEntry *entry = find_entry(debugger, number);
    if (entry) {
        entry->breakpoint.is_enabled = is_enabled;
    }
    return entry != NULL;
}

const Breakpoint *debugger_breakpoint(const Debugger *debugger, size_t index) {
    return index < debugger->breakpoints.count ? &debugger->breakpoints.items[index].breakpoint
                                               : NULL;
}

// ---- Stopping for them ----

void debugger_filter_stops(Debugger *debugger, StopFilter filter) {
    debugger->filter = filter;
}

static bool is_active(const Breakpoint *breakpoint) {
    return breakpoint->is_enabled && !breakpoint->is_pending;
}

void breakpoints_insert(Debugger *debugger) {
    for (size_t i = 0; i < debugger->breakpoints.count; i++) {
        BreakpointEntry *entry = &debugger->breakpoints.items[i];
        if (is_active(&entry->breakpoint) && entry->breakpoint.is_watchpoint) {
            place_read(debugger->machine, entry->breakpoint.place, &entry->seen);
            insert_watchpoint(debugger, entry->breakpoint.place);
        } else if (is_active(&entry->breakpoint)) {
            insert_breakpoints(debugger, &entry->breakpoint.addresses);
        }
    }
}

void breakpoints_mark(const Debugger *debugger, Activity *wanted) {
    for (size_t i = 0; i < debugger->breakpoints.count; i++) {
        const Breakpoint *breakpoint = &debugger->breakpoints.items[i].breakpoint;
        if (is_active(breakpoint) && breakpoint->is_watchpoint) {
            place_mark(breakpoint->place, wanted);
        } else if (is_active(breakpoint)) {
            for (size_t j = 0; j < breakpoint->addresses.count; j++) {
                activity_mark(wanted, MARK_INSTRUCTION, breakpoint->addresses.items[j]);
            }
        }
    }
}

// A condition that cannot be worked out stops the program too, so that the user hears of it.
static bool condition_stops(Debugger *debugger, const BreakpointEntry *entry, StopReason reason,
                            StopEvent *stop) {
    TypedValue value = {TYPE_INT, 1};
    Buffer problem = {0};
    if (entry->breakpoint.condition &&
        !expression_evaluate(&entry->condition, debugger->machine, &value, &problem)) {
        *stop = (StopEvent){reason, entry->breakpoint.number,
                            .problem = debugger_problem(debugger, "%s", buffer_text(&problem))};
        buffer_free(&problem);
        return true;
    }
    const StopFilter *filter = &debugger->filter;
    bool stops = value_real(value) != 0 &&
                 (!filter->stops || filter->stops(filter->context, entry->breakpoint.number));
    if (stops) {
        *stop = (StopEvent){reason, .breakpoint = entry->breakpoint.number};
    }
    return stops;
}

bool breakpoint_is_hit(Debugger *debugger, StopEvent *stop) {
    for (size_t i = 0; i < debugger->breakpoints.count; i++) {
        const BreakpointEntry *entry = &debugger->breakpoints.items[i];
        if (addresses_contain(&entry->breakpoint.addresses, debugger->machine->processor.pc) &&
            is_active(&entry->breakpoint) &&
            condition_stops(debugger, entry, REASON_BREAKPOINT, stop)) {
            return true;
        }
    }
    return false;
}

bool watchpoint_is_hit(Debugger *debugger, StopEvent *stop) {
    bool is_hit = false;
    for (size_t i = 0; i < debugger->breakpoints.count; i++) {
        BreakpointEntry *entry = &debugger->breakpoints.items[i];
        if (!entry->breakpoint.is_watchpoint || !is_active(&entry->breakpoint)) {
            continue;
        }
        TypedValue before = entry->seen;
        place_read(debugger->machine, entry->breakpoint.place, &entry->seen);
        if (!is_hit && before.bits != entry->seen.bits &&
            condition_stops(debugger, entry, REASON_WATCHPOINT, stop)) {
            is_hit = true;
            stop->writer = (Writer){WRITER_INSTRUCTION, history_now(&debugger->history) - 1,
                                    .before = before, .after = entry->seen};
        }
    }
    return is_hit;
}

static bool condition_is_surely_false(Debugger *debugger, const BreakpointEntry *entry) {
    if (!entry->breakpoint.condition || expression_needs_a_stop(&entry->condition)) {
        return false;
    }
    TypedValue value = {0};
    Buffer problem = {0};
    if (!expression_evaluate(&entry->condition, debugger->machine, &value, &problem)) {
        buffer_free(&problem);
        return false;
    }
    return value_real(value) == 0;
}

bool breakpoint_may_be_hit(Debugger *debugger) {
    for (size_t i = 0; i < debugger->breakpoints.count; i++) {
        const BreakpointEntry *entry = &debugger->breakpoints.items[i];
        if (addresses_contain(&entry->breakpoint.addresses, debugger->machine->processor.pc) &&
            is_active(&entry->breakpoint) && !condition_is_surely_false(debugger, entry)) {
            return true;
        }
    }
    return false;
}

bool watchpoint_may_be_hit(Debugger *debugger) {
    for (size_t i = 0; i < debugger->breakpoints.count; i++) {
        BreakpointEntry *entry = &debugger->breakpoints.items[i];
        if (!entry->breakpoint.is_watchpoint || !is_active(&entry->breakpoint) ||
            entry->breakpoint.place.kind != PLACE_REGISTER) {
            continue;
        }
        TypedValue value;
        place_read(debugger->machine, entry->breakpoint.place, &value);
        if (value.bits != entry->seen.bits && !condition_is_surely_false(debugger, entry)) {
            return true;
        }
        entry->seen = value;
    }
    return false;
}
