// Where the program stands, and its registers.

#include "web/bridge/workbench.h"

enum { MOST_CHANGES = 4096, MOST_UNREAD_SHOWN = 200 };

static const char *phase_of(const Workbench *workbench) {
    const Progress *progress = &workbench->progress;
    if (progress->stop.reason == REASON_NONE) {
        return progress->is_seeking ? "seeking" : "running";
    }
    if (process_has_ended(&workbench->session.process)) {
        return workbench->session.process.state.status == PROCESS_EXITED ? "exited" : "failed";
    }
    if (progress->stop.reason == REASON_NEEDS_INPUT) {
        return "waiting";
    }
    return progress->is_at_breakpoint ? "breakpoint" : "paused";
}

EXPORT("phase") const char *page_phase(Workbench *workbench) {
    workbench->answer.length = 0;
    json_text(&workbench->answer, NULL, phase_of(workbench));
    return buffer_text(&workbench->answer);
}

// The innermost line that is the user's own.
static Position present_position(const Workbench *workbench) {
    Frames frames = {0};
    process_frames(&workbench->session.process, workbench->session.machine->processor.pc, &frames);
    Position position = {0};
    for (size_t i = 0; i < frames.count && !position.file; i++) {
        position = debugger_position(workbench->debugger, frames.items[i].address);
    }
    array_free(&frames);
    return position;
}

static void describe_problems(const Workbench *workbench, Buffer *json) {
    Diagnostics ending = {0};
    if (process_has_ended(&workbench->session.process)) {
        session_explain(&workbench->session, &ending);
    } else if (workbench->progress.stop.reason == REASON_INTERRUPTED) {
        process_report_loop(&workbench->session.process, true, &ending);
    }
    json_open(json, "ending", '[');
    json_problems(json, &ending);
    json_close(json, ']');
    json_open(json, "findings", '[');
    json_problems(json, &workbench->session.findings);
    json_close(json, ']');
    diagnostics_free(&ending);
}

static void describe_changes(const Workbench *workbench, Buffer *json) {
    Changes changes = {0};
    debugger_changes(workbench->debugger, &changes, MOST_CHANGES);
    for (size_t i = 0; i < changes.count; i++) {
        Place place = changes.items[i].place;
        if (place.kind == PLACE_MEMORY) {
            json_number(json, NULL, place.number);
        } else if (place.kind == PLACE_REGISTER) {
            json_text(json, NULL, register_name(place.number));
            json_text(json, NULL,
                      place.type == TYPE_DOUBLE ? register_name(place.number + 1) : NULL);
        }
    }
    const Processor *processor = &workbench->session.machine->processor;
    for (size_t i = 0; i < COUNT_OF(processor->vectors); i++) {
        if (memcmp(processor->vectors[i], workbench->progress.vectors_before[i],
                   sizeof *processor->vectors) != 0) {
            json_text(json, NULL, register_name(REGISTER_W0 + i));
        }
    }
    array_free(&changes);
}

static void describe_input(const Console *console, Buffer *json) {
    size_t unread = least(console->typed.length - console->taken, MOST_UNREAD_SHOWN);
    json_flag(json, "wantsKeys", console->mode != READS_LINES);
    json_bytes(json, "unread",
               (Slice){unread ? console->typed.bytes + console->taken : "", unread});
}

// Finding the changes is slow, so it is left out while the program runs unless it `is_slow`.
EXPORT("state") const char *page_state(Workbench *workbench, bool is_slow) {
    uint64_t checked = workbench->project->checked_until;
    Timeline timeline = debugger_timeline(workbench->debugger);
    // A syscall that faults has read its input, though it does not count as run.
    uint64_t reached = timeline.now + process_has_ended(&workbench->session.process);
    Buffer *json = begin_answer(workbench, '{');
    json_text(json, "phase", phase_of(workbench));
    json_number(json, "now", timeline.now);
    json_number(json, "furthest", timeline.furthest);
    json_number(json, "pc", workbench->session.machine->processor.pc);
    json_place(json, "place", present_position(workbench));
    json_flag(json, "isBigEndian", workbench->session.machine->big_endian);
    json_number(json, "exitStatus", workbench->session.process.state.exit_status);
    json_flag(json, "hasChangedFiles", workbench->project->disk.changes > workbench->changes_told);
    describe_input(&workbench->console, json);
    json_number(json, "transcriptLength",
                console_length_at(&workbench->console, reached, timeline.output_now));
    if (checked && checked < timeline.now) {
        json_number(json, "checkedUpTo", checked);
    }
    describe_problems(workbench, json);
    json_open(json, "changed", '[');
    if (is_slow || workbench->progress.stop.reason != REASON_NONE) {
        describe_changes(workbench, json);
    }
    json_close(json, ']');
    return end_answer(workbench);
}

// A number that changes when a running program stops, prints, reads, plays a note or turns to a
// device.
EXPORT("news") double page_news(Workbench *workbench) {
    const Console *console = &workbench->console;
    const Lab *lab = &workbench->session.process.state.devices.lab;
    Timeline timeline = debugger_timeline(workbench->debugger);
    if (workbench->progress.stop.reason != REASON_NONE) {
        return -1;
    }
    return (double)(console_length_at(console, timeline.now, timeline.output_now) +
                    workbench->notes_played + console->taken + console->mode +
                    (lab->has_digits || lab->is_scanned));
}

// ---- Registers ----

static bool read_word(Workbench *workbench, const char *name, TypedValue *value) {
    Place place = {0};
    bool exists = !debugger_find_place(workbench->debugger, name, &place);
    place.type = TYPE_UNSIGNED;
    return exists && !debugger_read(workbench->debugger, place, value);
}

static void describe_word(Workbench *workbench, const char *name) {
    TypedValue value = {0};
    json_text(&workbench->answer, "name", name);
    if (read_word(workbench, name, &value)) {
        json_number(&workbench->answer, "value", (uint32_t)value.bits);
    }
}

static void describe_register(Workbench *workbench, const char *name) {
    json_open(&workbench->answer, NULL, '{');
    describe_word(workbench, name);
    json_close(&workbench->answer, '}');
}

static void describe_range(Workbench *workbench, Register first, Register end) {
    for (Register number = first; number < end; number++) {
        describe_register(workbench, register_name(number));
    }
}

EXPORT("word") const char *page_place(Workbench *workbench, const char *name) {
    begin_answer(workbench, '{');
    describe_word(workbench, name);
    return end_answer(workbench);
}

EXPORT("registers") const char *page_registers(Workbench *workbench) {
    static const char *const CONTROLS[] = {"$pc",       "$status", "$cause",   "$epc",
                                           "$badvaddr", "$count",  "$compare", "$fcsr"};
    const Processor *processor = &workbench->session.machine->processor;
    Buffer *json = begin_answer(workbench, '{');
    json_open(json, "general", '[');
    describe_range(workbench, REGISTER_ZERO, REGISTER_F0);
    describe_register(workbench, "$pc");
    describe_range(workbench, REGISTER_HI, REGISTER_FCC0);
    json_close(json, ']');

    json_open(json, "float", '[');
    describe_range(workbench, REGISTER_F0, REGISTER_HI);
    json_close(json, ']');

    json_open(json, "control", '[');
    for (size_t i = 0; i < COUNT_OF(CONTROLS); i++) {
        describe_register(workbench, CONTROLS[i]);
    }
    describe_range(workbench, REGISTER_FCC0, REGISTER_W0);
    json_close(json, ']');

    json_open(json, "vector", '[');
    for (size_t i = 0; i < COUNT_OF(processor->vectors); i++) {
        json_open(json, NULL, '{');
        json_text(json, "name", register_name(REGISTER_W0 + i));
        json_bytes(json, "bytes",
                   (Slice){(const char *)processor->vectors[i], sizeof *processor->vectors});
        json_close(json, '}');
    }
    json_close(json, ']');
    return end_answer(workbench);
}
