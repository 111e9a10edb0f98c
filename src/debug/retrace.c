// Gives the explanation of a fault its trail, from the debugger's own history. That has the user's
// edits, and the input as it was typed.

#include "debug/debugger.h"

bool debugger_retrace(Past *past, uint64_t steps, Trail *trail) {
    enum { MOST_REPEATED = 1 << 27 };
    Debugger *debugger = (Debugger *)past;
    History *history = &debugger->history;
    uint64_t end = history_now(history);
    uint64_t start = end - least(steps, end - history_beginning(history));
    if (end - history_checkpoint_before(history, start + 1) > MOST_REPEATED) {
        return false;
    }
    Inserted inserted = suspend_inserted(debugger);
    Visit visit;
    history_begin_visit(history, &visit);
    history_seek(history, start);
    trail_attach(trail, history->target.process);
    while (history_now(history) < end && !history->is_midway) {
        history_run(history, end - history_now(history));
    }
    trail_detach(trail);
    history_end_visit(history, &visit);
    restore_inserted(debugger, &inserted);
    return true;
}
