// Building, loading and timing the program.

#include "web/bridge/workbench.h"

#include <locale.h>
#include <stdlib.h>

EXPORT("create") Workbench *page_create(void) {
    setlocale(LC_CTYPE, "C.UTF-8"); // Without this, WASI's iconv cannot write UTF-8.
    Workbench *workbench = allocate(sizeof *workbench);
    workbench->draft = project_new();
    session_open(&workbench->session, ENGINE_INTERPRETER);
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

// ---- The draft ----

EXPORT("addFile")
void page_add_file(Workbench *workbench, const char *name, const char *bytes, size_t length,
                   bool is_input) {
    project_add_file(workbench->draft, name, (Slice){bytes, length}, is_input);
}

// Answers with the problem unless all `is_well`, and frees it.
static const char *answer_verdict(Workbench *workbench, bool is_well, Buffer *problem) {
    const char *answer = answer_problem(workbench, is_well ? NULL : buffer_text(problem));
    buffer_free(problem);
    return answer;
}

EXPORT("set") const char *page_set(Workbench *workbench, const char *name, const char *value) {
    Buffer problem = {0};
    return answer_verdict(workbench, project_set(workbench->draft, name, value, &problem),
                          &problem);
}

EXPORT("newDraft") void page_new_draft(Workbench *workbench) {
    project_free(workbench->draft);
    workbench->draft = project_new();
}

EXPORT("settings") const char *page_settings(Workbench *workbench) {
    Buffer *json = begin_answer(workbench, '[');
    for (size_t i = 0; i < setting_count(); i++) {
        Setting setting = setting_at(i);
        json_open(json, NULL, '{');
        json_text(json, "name", setting.name);
        json_text(json, "form", setting.form);
        json_text(json, "help", setting.help);
        json_flag(json, "isTiming", setting.step == STEP_TIME);
        json_close(json, '}');
    }
    return end_answer(workbench);
}

EXPORT("build") const char *page_build(Workbench *workbench) {
    Buffer *json = begin_answer(workbench, '{');
    json_flag(json, "isBuilt", project_build(workbench->draft));
    json_text(json, "news", buffer_text(&workbench->draft->assignment.news));
    json_open(json, "problems", '[');
    json_problems(json, &workbench->draft->diagnostics);
    json_close(json, ']');
    return end_answer(workbench);
}

// ---- Loading ----

// Loads the draft that has just been built. It is given the typed input and the random seeds of the
// program before it, unless page_forget_input follows.
EXPORT("load") void page_load(Workbench *workbench) {
    Session *session = &workbench->session;
    debugger_detach(workbench->debugger);
    session_unload(session);
    project_free(workbench->project);
    Project *project = workbench->project = workbench->draft;
    workbench->draft = NULL;
    workbench->seeds_given = workbench->changes_told = 0;
    workbench->has_reached_end = false;
    session_load(session, project->image, &project->settings, page_host(workbench));
    Assignment *assignment = &project->assignment;
    if (assignment->trial) {
        trial_begin(assignment->trial, session, &assignment->news);
    }
    console_rewind(&workbench->console, 0, 0); // The history begins after a test's earlier steps.
    DebugTarget target = debug_target_of(session, &project->sources);
    target.passes_findings = true;
    target.host_repeats_input = !assignment->trial;
    target.checked_until = project->checked_until;
    debugger_attach(workbench->debugger, target);
    progress_begin(workbench, REASON_BEGINNING);
}

EXPORT("forgetInput") void page_forget_input(Workbench *workbench, double seed) {
    console_free(&workbench->console);
    workbench->first_seed = seed;
}

// ---- Timing ----

EXPORT("checkTiming") const char *page_check_timing(Workbench *workbench) {
    Buffer problem = {0};
    return answer_verdict(workbench, settings_agree(&workbench->draft->settings, &problem),
                          &problem);
}

// Starts a motion that times the run so far with the draft's model, which has been checked.
EXPORT("startTiming") void page_start_timing(Workbench *workbench, bool counts_cycles) {
    Timing *old = workbench->session.timing;
    workbench->session.timing = timing_new(&workbench->draft->settings.timing);
    debugger_retime(workbench->debugger, workbench->session.timing, counts_cycles);
    timing_free(old);
    progress_begin_round_trip(workbench);
}

static bool uses_clock(Instruction instruction) {
    enum { CYCLE_COUNTER = 2 }; // Among the registers of rdhwr.
    if (instruction.operation == OP_MFC0 || instruction.operation == OP_MTC0) {
        return instruction.rd == CP0_COUNT || instruction.rd == CP0_COMPARE;
    }
    return instruction.operation == OP_RDHWR && instruction.rd == CYCLE_COUNTER;
}

// Whether the program could take another path when its instructions take more or fewer cycles.
EXPORT("usesClock") bool page_uses_clock(Workbench *workbench) {
    const Object *image = workbench->project->image;
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        for (uint32_t at = 0; section_is_code(section) && at + 4 <= section->bytes.length;
             at += 4) {
            if (uses_clock(instruction_decode(section_word(image, section, at), at))) {
                return true;
            }
        }
    }
    return false;
}
