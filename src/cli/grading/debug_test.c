// `hilo test --debug`: the debugger, on a program that is linked and loaded as a test's.

#include "cli/grading/debug_test.h"

const Test *choose_debugged_test(const Work *work, const char *name, bool shows_hidden) {
    const SuiteFile *suite = work->jobs.items[0].suite;
    const Test *test = find_test(suite->suite, name);
    if (work->jobs.count > 1) {
        complain("--debug takes one suite and one submission");
    } else if (!test) {
        complain("%s has no test called '%s'", suite->path, name);
    } else if (test->is_hidden && !shows_hidden) {
        complain("that test is hidden; --show-hidden opens it all the same");
    } else {
        return test;
    }
    return NULL;
}

// The program lives in the test's world, but what it prints is shown too.
static int64_t serve(void *context, const HostRequest *request) {
    const DebuggedTest *debugged = context;
    bool is_printing = request->service == HOST_WRITE && request->handle <= HANDLE_ERRORS;
    const Host *host = is_printing ? &debugged->console : &debugged->sandbox;
    return host->serve(host->context, request);
}

static bool build(void *context) {
    DebuggedTest *debugged = context;
    Program *program = &debugged->run->program;
    Buffer problem = {0};
    Object *image = NULL;
    submission_close(&debugged->submission);
    submission_open(&debugged->submission, debugged->job, &program->sources);
    Trial *trial = trial_new(debugged->test, &debugged->submission.submission, debugged->step,
                             &image, &problem);
    show_message(&problem);
    if (trial) {
        // The old process may still close its files, in the old trial's world.
        trial_free(debugged->spent);
        debugged->spent = debugged->trial;
        debugged->trial = trial;
        object_free(program->image);
        program->image = image;
        program->settings = trial_settings(trial);
    }
    return trial != NULL;
}

void debugged_test_prepare(void *context) {
    DebuggedTest *debugged = context;
    Buffer problem = {0};
    debugged->sandbox = trial_host(debugged->trial);
    trial_begin(debugged->trial, &debugged->run->session, &problem);
    show_message(&problem);
}

bool debugged_test_open(DebuggedTest *debugged, Run *run, const Job *job, const Test *test,
                        size_t step) {
    *debugged =
        (DebuggedTest){.job = job, .test = test, .step = step, .run = run, .console = run->world};
    run->world = (Host){serve, debugged};
    return build(debugged);
}

void debugged_test_close(DebuggedTest *debugged) {
    debugged->run->program.settings.load.arguments = (Names){0}; // They are the suite's.
    run_free(debugged->run);
    trial_free(debugged->trial);
    trial_free(debugged->spent);
    submission_close(&debugged->submission);
}

int debug_test(const Job *job, const Test *test, size_t step) {
    Run run;
    run_init(&run);
    DebuggedTest debugged;
    int status = STATUS_FAILED;
    if (debugged_test_open(&debugged, &run, job, test, step)) {
        Debugging debugging;
        debugging_init(&debugging, &run, false);
        debugging.build = build;
        debugging.prepare = debugged_test_prepare;
        debugging.context = &debugged;
        status = serve_prompt(&debugging);
        debugging_free(&debugging);
    }
    debugged_test_close(&debugged);
    return status;
}
