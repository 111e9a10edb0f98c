// The sample program under the debugger, for the targets that talk to that.

#ifndef HILO_TESTS_FUZZ_DEBUGGED_H
#define HILO_TESTS_FUZZ_DEBUGGED_H

#include "fuzz.h"
#include "hilo/debug.h"
#include "sample.h"

enum { MOTION_BUDGET = 2000 }; // After this much work a motion is interrupted.

typedef struct {
    Debugger *debugger;
    bool is_observed; // By the checker and the timing model.
    Process process;
    Diagnostics findings;
    Checker *checker;
    Timing *timing;
} Debugged;

static inline void debugged_load(Debugged *debugged) {
    static Sources sources;
    static Object *image;
    if (!image) {
        Source *file = sources_add(&sources, "sample.s", SAMPLE, strlen(SAMPLE));
        image = build_image(&file, 1, &sources, (BuildOptions){0});
        require(image != NULL, "the sample builds");
    }
    LoadOptions load = small_load();
    process_load(&debugged->process, shared_machine(), image, &load);
    DebugTarget target = {.process = &debugged->process, .sources = &sources};
    if (debugged->is_observed) {
        target.findings = &debugged->findings;
        target.timing = debugged->timing = small_timing();
        timing_attach(target.timing, debugged->process.machine);
        target.checker = debugged->checker =
            checker_new(&debugged->process, (CheckOptions){0}, &debugged->findings);
    }
    debugger_attach(debugged->debugger, target);
}

static inline void debugged_unload(Debugged *debugged) {
    debugger_detach(debugged->debugger);
    checker_free(debugged->checker);
    timing_free(debugged->timing);
    diagnostics_free(&debugged->findings);
    process_free(&debugged->process);
}

#endif
