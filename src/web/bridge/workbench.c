// Building, loading, moving and changing the program.

#include "web/bridge/workbench.h"

#include <stdlib.h>

EXPORT("create") Workbench *page_create(void) {
    Workbench *workbench = allocate(sizeof *workbench);
    workbench->draft = project_new();
    workbench->machine = machine_new();
    workbench->debugger = debugger_new();
    return workbench;
}

// For the worker to pass text and bytes in.
EXPORT("allocate") void *page_allocate(size_t size) {
    return allocate(size);
}

EXPORT("release") void page_release(void *block) {
    free(block);
}

// ---- Building and loading ----

EXPORT("addFile")
void page_add_file(Workbench *workbench, const char *name, const char *bytes, size_t length,
                   bool is_source) {
    disk_add(&workbench->draft->disk, name, (Slice){bytes, length})->is_source = is_source;
}

EXPORT("set") void page_set_option(Workbench *workbench, const char *name, const char *value) {
    project_set(workbench->draft, name, value);
}

static void unload(Workbench *workbench) {
    if (workbench->project) {
        lookout_free(&workbench->lookout);
        debugger_detach(workbench->debugger);
        process_free(&workbench->process);
        timing_free(workbench->timing);
        project_free(workbench->project);
    }
}

static void remember_vectors(Workbench *workbench) {
    memcpy(workbench->earlier_vectors, workbench->machine->processor.vectors,
           sizeof workbench->earlier_vectors);
}

static void load_draft(Workbench *workbench) {
    unload(workbench);
    Project *project = workbench->project = workbench->draft;
    workbench->draft = NULL;
    workbench->seeds_given = 0;
    console_rewind(&workbench->console);
    project->load.host = page_host(workbench);
    process_load(&workbench->process, workbench->machine, project->image, &project->load);
    lookout_start(&workbench->lookout, &workbench->process, project);
    workbench->timing = project->is_timed ? timing_new(&project->timing) : NULL;
    debugger_attach(workbench->debugger, (DebugTarget){.process = &workbench->process,
                                                       .sources = &project->sources,
                                                       .timing = workbench->timing});
    workbench->halt = (StopEvent){.reason = REASON_BEGINNING};
    remember_vectors(workbench);
}

// Builds from what has been added and set since the last time. A program that is loaded is given
// the input and random seeds of the one before it, unless page_forget_input follows.
EXPORT("build") const char *page_build_draft(Workbench *workbench, bool also_load) {
    bool is_built = project_build(workbench->draft);
    Buffer *json = begin_answer(workbench, '{');
    json_flag(json, "isBuilt", is_built);
    json_open(json, "problems", '[');
    json_problems(json, &workbench->draft->diagnostics);
    json_close(json, ']');
    if (is_built && also_load) {
        load_draft(workbench);
    }
    project_free(workbench->draft);
    workbench->draft = project_new();
    return end_answer(workbench);
}

EXPORT("forgetInput") void page_forget_input(Workbench *workbench, double seed) {
    console_free(&workbench->console);
    workbench->first_seed = seed;
}

// ---- Breakpoints ----

EXPORT("clearBreakpoints") void page_clear_breakpoints(Workbench *workbench) {
    for (const Breakpoint *first; (first = debugger_breakpoint(workbench->debugger, 0));) {
        debugger_delete(workbench->debugger, first->number);
    }
}

// One that has no code at or after it can never be reached, so it is left out.
EXPORT("addBreakpoint") void page_add_breakpoint(Workbench *workbench, const char *location) {
    uint32_t address = 0;
    if (!debugger_find_location(workbench->debugger, location, &address)) {
        debugger_break_at(workbench->debugger, address);
    }
}

// ---- Moving ----

EXPORT("start") const char *page_start_motion(Workbench *workbench, MotionKind kind, double count) {
    const char *problem = debugger_start(workbench->debugger, (Motion){kind, .count = count});
    workbench->halt = problem ? (StopEvent){.reason = REASON_INTERRUPTED} : (StopEvent){0};
    remember_vectors(workbench);
    return answer_problem(workbench, problem);
}

// Returns how many milliseconds to wait before going on, or -1 if the program has stopped.
EXPORT("advance") double page_advance(Workbench *workbench, double budget) {
    workbench->sleep = 0;
    workbench->halt = *debugger_advance(workbench->debugger, budget);
    lookout_review(&workbench->lookout, workbench->machine);
    return workbench->halt.reason == REASON_NONE ? workbench->sleep : -1;
}

EXPORT("interrupt") void page_interrupt(Workbench *workbench) {
    if (workbench->project) {
        workbench->halt = *debugger_interrupt(workbench->debugger);
    }
}

// ---- Values ----

EXPORT("evaluate") const char *page_evaluate(Workbench *workbench, const char *expression) {
    TypedValue value = {0};
    const char *problem = debugger_evaluate(workbench->debugger, expression, &value);
    Buffer *json = begin_answer(workbench, '{');
    json_text(json, "problem", problem);
    json_number(json, "value", (uint32_t)value.bits);
    return end_answer(workbench);
}

EXPORT("assign")
const char *page_assign(Workbench *workbench, const char *name, ValueType type,
                        const char *expression) {
    Debugger *debugger = workbench->debugger;
    Place place = {0};
    TypedValue value = {0};
    const char *problem = debugger_find_place(debugger, name, &place);
    problem = problem ? problem : debugger_evaluate(debugger, expression, &value);
    // A fraction typed for a word means its bits as a float.
    bool is_fraction = value.type == TYPE_FLOAT || value.type == TYPE_DOUBLE;
    place.type = type == TYPE_INT && is_fraction ? TYPE_FLOAT : type;
    problem = problem ? problem : debugger_set(debugger, place, value);
    if (!problem) {
        Timeline timeline = debugger_timeline(debugger);
        console_cut(&workbench->console,
                    console_length_at(&workbench->console, timeline.now, timeline.output_now));
        lookout_note_edit(&workbench->lookout, workbench->machine, place);
        workbench->halt = (StopEvent){.reason = REASON_INTERRUPTED};
    }
    return answer_problem(workbench, problem);
}

// Starts a motion that page_advance carries out. Then page_writer has the answer.
EXPORT("startWho") const char *page_start_who(Workbench *workbench, const char *name) {
    Motion motion = {.kind = MOTION_WHO};
    const char *problem = debugger_find_place(workbench->debugger, name, &motion.place);
    page_interrupt(workbench);
    problem = problem ? problem : debugger_start(workbench->debugger, motion);
    if (!problem) {
        workbench->halt = (StopEvent){0};
    }
    return answer_problem(workbench, problem);
}

EXPORT("writer") const char *page_writer(Workbench *workbench) {
    static const char *const KINDS[] = {
        [WRITER_NOBODY] = "nobody", [WRITER_INSTRUCTION] = "instruction", [WRITER_USER] = "user"};
    const Writer *writer = &workbench->halt.writer;
    Buffer *json = begin_answer(workbench, '{');
    json_text(json, "by", KINDS[writer->kind]);
    json_number(json, "time", writer->time);
    describe_instruction(workbench, writer->address);
    return end_answer(workbench);
}
