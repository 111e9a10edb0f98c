// Runs a program as every front end does, in a session, for the targets that want its files and the
// causes of its faults too.

#ifndef HILO_TESTS_FUZZ_SANDBOXED_H
#define HILO_TESTS_FUZZ_SANDBOXED_H

#include "fuzz.h"
#include "hilo/disk.h"
#include "hilo/session.h"

static inline void run_in_sandbox(const Object *image, Sources *sources, Settings settings) {
    Limits *limits = &settings.load.limits;
    Limits most = small_load().limits;
    limits->steps = least(limits->steps, most.steps);
    limits->memory = least(limits->memory, most.memory);
    limits->output = least(limits->output, most.output);
    Sandbox sandbox = {.disk.room = most.memory, .input = slice_of("12\nword\n")};
    Session session = {.machine = shared_machine()};
    Diagnostics diagnostics = {0};
    session_load(&session, image, &settings, sandbox_host(&sandbox));
    session_run(&session, most.steps + 1);
    session_explain(&session, &diagnostics);
    if (session.timing) {
        Buffer summary = {0};
        timing_format_summary(&summary, session.timing);
        buffer_free(&summary);
    }
    diagnostics_append(&diagnostics, &session.findings);
    session_unload(&session);
    sandbox_free(&sandbox);
    format_and_free(&diagnostics, sources);
}

#endif
