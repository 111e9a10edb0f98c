// The motions that look for something in the past: the start of a line, a breakpoint, a write.
//
// A machine only runs forwards. So the search goes back a little way, runs up to where it was while
// noting the last thing that it finds, and if there was none tries a longer window before that one.
// For `who $s0` after 10,000 instructions, when $s0 was written at 9,100 and 9,200:
//
//     9,936 to 10,000    no write
//     9,680 to  9,936    no write
//     8,656 to  9,680    writes at 9,100 and 9,200; the later one is the answer
//
// It then goes to 9,200 to read the values before and after, and comes back. The work is in
// proportion to how long ago the thing happened. A whole stretch between checkpoints is skipped if
// its Activity shows that no instruction which could write $s0 ran in it.

#include "debug/debugger.h"

enum { FIRST_SPAN = 64, GROWTH = 4 };
#define LONGEST_SPAN (1ULL << 40)

void place_mark(Place place, Activity *wanted) {
    if (place.kind == PLACE_MEMORY) {
        for (uint64_t offset = 0; offset < place_size(place); offset += PAGE_BYTES) {
            activity_mark(wanted, MARK_PAGE, place.number + offset);
        }
        activity_mark(wanted, MARK_PAGE, place.number + place_size(place) - 1);
    } else if (place.kind == PLACE_REGISTER) {
        activity_mark(wanted, MARK_REGISTER, place.number);
        activity_mark(wanted, MARK_REGISTER, place.number + (place.type == TYPE_DOUBLE));
    } else {
        memset(wanted, 0xff, sizeof *wanted);
    }
}

// If the user has set the place, nothing before that matters.
static void find_edit(Debugger *debugger) {
    const History *history = &debugger->history;
    for (size_t i = 0; i < history->edits_made; i++) {
        const Edit *edit = &history->edits.items[i];
        if (place_overlaps(edit->place, debugger->motion.place)) {
            debugger->search.floor = edit->time;
            debugger->search.found.writer =
                (Writer){WRITER_USER, edit->time, .before = edit->before, .after = edit->after};
        }
    }
}

void search_start(Debugger *debugger) {
    Search *search = &debugger->search;
    History *history = &debugger->history;
    *search = (Search){.origin = history_now(history),
                       .origin_had_end = process_has_ended(debugger->target.process),
                       .floor = history_beginning(history),
                       .end = history_now(history),
                       .span = FIRST_SPAN};
    if (debugger->motion.kind == MOTION_WHO) {
        history_mark_home(history);
        find_edit(debugger);
        place_mark(debugger->motion.place, &search->wanted);
    } else if (debugger->motion.kind == MOTION_REVERSE_CONTINUE) {
        breakpoints_mark(debugger, &search->wanted);
        if (debugger->motion.is_single_step && search->origin > search->floor) {
            search->floor = search->origin - 1;
        }
    } else {
        memset(&search->wanted, 0xff, sizeof search->wanted);
    }
}

// ---- One window ----

static void choose_window(Debugger *debugger) {
    Search *search = &debugger->search;
    search->end = history_skip_back(&debugger->history, search->end, &search->wanted);
    if (search->end <= search->floor) {
        search->found_at = search->floor;
        search->phase = SEARCH_LEAVING;
        return;
    }
    uint64_t earliest = history_checkpoint_before(&debugger->history, search->end);
    if (earliest < search->floor) {
        earliest = search->floor;
    }
    search->start = search->end - least(search->span, search->end - earliest);
    search->span = least(search->span * GROWTH, LONGEST_SPAN);
    search->phase = SEARCH_APPROACHING;
}

static void begin_scan(Debugger *debugger) {
    if (debugger->motion.kind == MOTION_WHO) {
        insert_watchpoint(debugger, debugger->motion.place);
    } else if (debugger->motion.kind == MOTION_REVERSE_CONTINUE) {
        breakpoints_insert(debugger);
    } else {
        line_tracker_start(debugger);
    }
    debugger->search.phase = SEARCH_SCANNING;
}

// Notes the moment that the scan has stopped at, if it is one that the motion wants.
static void look(Debugger *debugger) {
    Search *search = &debugger->search;
    uint64_t now = history_now(&debugger->history);
    bool is_past = now < search->origin;
    if (debugger->motion.kind == MOTION_WHO) {
        uint64_t after = debugger->inserted.was_written ? now : debugger->inserted.written_at;
        if (after) {
            search->found =
                (StopEvent){REASON_ARRIVED, .writer = {WRITER_INSTRUCTION, .time = after - 1}};
            search->found_at = after - 1;
        }
    } else if (debugger->motion.kind == MOTION_BACK) {
        if (line_tracker_sees_start(debugger) && is_past) {
            search->found.reason = REASON_ARRIVED;
            search->found_at = now;
        }
    } else {
        if (watchpoint_is_hit(debugger, &search->found)) {
            search->found_at = now - 1;
        }
        if (is_past && breakpoint_is_hit(debugger, &search->found)) {
            search->found_at = now;
        }
    }
}

static void scan(Debugger *debugger, uint64_t *budget) {
    Search *search = &debugger->search;
    uint64_t start = history_now(&debugger->history);
    uint64_t length = least(search->end - start, *budget);
    resume(debugger, debugger->motion.kind == MOTION_BACK ? 1 : length);
    spend(budget, history_now(&debugger->history) - start);
    look(debugger);
    if (history_now(&debugger->history) == search->end || debugger->history.is_midway) {
        remove_inserted(debugger);
        search->end = search->start;
        search->phase = search->found.reason == REASON_NONE ? SEARCH_CHOOSING : SEARCH_LEAVING;
    }
}

// ---- The end ----

static void return_to_origin(Debugger *debugger) {
    history_seek(&debugger->history, debugger->search.origin);
    if (debugger->search.origin_had_end) {
        history_run(&debugger->history, 1); // It faults again.
    }
}

static void describe_write(Debugger *debugger, Writer *writer) {
    writer->address = debugger->machine->processor.pc;
    place_read(debugger->machine, debugger->motion.place, &writer->before);
    history_run(&debugger->history, 1);
    place_read(debugger->machine, debugger->motion.place, &writer->after);
}

// The machine is at what was found, or else at the floor.
static void finish(Debugger *debugger) {
    Search *search = &debugger->search;
    StopEvent stop = search->found;
    if (debugger->motion.kind == MOTION_WHO) {
        if (stop.writer.kind == WRITER_INSTRUCTION) {
            describe_write(debugger, &stop.writer);
        }
        return_to_origin(debugger);
        stop.reason = REASON_ARRIVED;
    } else if (debugger->motion.kind == MOTION_BACK) {
        // The first instruction begins a line too.
        stop.reason = search->origin > search->floor ? REASON_ARRIVED : REASON_BEGINNING;
        if (stop.reason == REASON_ARRIVED && --debugger->motion.count > 0) {
            search_start(debugger);
            return;
        }
    } else if (stop.reason == REASON_WATCHPOINT) {
        stop.writer.address = debugger->machine->processor.pc;
    } else if (stop.reason == REASON_NONE &&
               (search->origin == search->floor || !breakpoint_is_hit(debugger, &stop))) {
        bool has_stepped = debugger->motion.is_single_step && search->origin > search->floor;
        stop.reason = has_stepped ? REASON_ARRIVED : REASON_BEGINNING;
    }
    debugger->stop = stop;
}

// Goes towards `time`, and returns whether it is there.
static bool approach(Debugger *debugger, uint64_t time, uint64_t *budget) {
    enum { USUAL_COST = 1 << 14 };
    bool is_there = history_approach(&debugger->history, time, *budget);
    spend(budget, is_there ? USUAL_COST : *budget);
    return is_there;
}

void search_advance(Debugger *debugger, uint64_t budget) {
    Search *search = &debugger->search;
    while (budget && debugger->stop.reason == REASON_NONE) {
        if (search->phase == SEARCH_CHOOSING) {
            choose_window(debugger);
        } else if (search->phase == SEARCH_SCANNING) {
            scan(debugger, &budget);
        } else if (search->phase == SEARCH_APPROACHING) {
            if (approach(debugger, search->start, &budget)) {
                begin_scan(debugger);
            }
        } else if (approach(debugger, search->found_at, &budget)) {
            finish(debugger);
        }
    }
}

void search_interrupt(Debugger *debugger) {
    remove_inserted(debugger);
    if (debugger->motion.kind == MOTION_WHO) {
        return_to_origin(debugger);
    }
}
