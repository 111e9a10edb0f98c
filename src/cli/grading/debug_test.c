// `hilo test --debug`: the debugger's prompt, on a program that is linked and loaded as a test's.

#include "cli/debugger/debugging.h"
#include "cli/grading/grading.h"

typedef struct {
    const Job *job;
    const Test *test;
    Run run;
    OpenSubmission submission;
    Trial *trial, *spent;
    Host sandbox, console;
} DebuggedTest;

// The program lives in the test's world, but what it prints is shown too.
static int64_t serve(void *context, const HostRequest *request) {
    const DebuggedTest *debugged = context;
    bool is_printing = request->service == HOST_WRITE && request->handle <= HANDLE_ERRORS;
    const Host *host = is_printing ? &debugged->console : &debugged->sandbox;
    return host->serve(host->context, request);
}

static void show_problem(Buffer *problem) {
    fputs(buffer_text(problem), stderr);
    buffer_free(problem);
}

static bool build(void *context) {
    DebuggedTest *debugged = context;
    Program *program = &debugged->run.program;
    Buffer problem = {0};
    Object *image = NULL;
    submission_close(&debugged->submission);
    submission_open(&debugged->submission, debugged->job, &program->sources);
    Trial *trial = trial_new(debugged->test, &debugged->submission.submission, &image, &problem);
    show_problem(&problem);
    if (trial) {
        // The old process may still close its files, in the old trial's world.
        trial_free(debugged->spent);
        debugged->spent = debugged->trial;
        debugged->trial = trial;
        object_free(program->image);
        program->image = image;
    }
    return trial != NULL;
}

static void prepare(void *context) {
    DebuggedTest *debugged = context;
    Buffer problem = {0};
    debugged->sandbox = trial_host(debugged->trial);
    trial_begin(debugged->trial, &debugged->run.session, &problem);
    show_problem(&problem);
}

int debug_test(const Job *job, const Test *test) {
    DebuggedTest debugged = {.job = job, .test = test};
    Run *run = &debugged.run;
    run_init(run);
    debugged.console = run->world;
    int status = STATUS_FAILED;
    if (build(&debugged)) {
        run->program.settings = *test_settings(test);
        run->world = (Host){serve, &debugged};
        Debugging debugging;
        debugging_init(&debugging, run, false);
        debugging.build = build;
        debugging.prepare = prepare;
        debugging.context = &debugged;
        status = serve_prompt(&debugging);
        debugging_free(&debugging);
        run->program.settings.load.arguments = (Names){0}; // They are the suite's.
    }
    run_free(run);
    trial_free(debugged.trial);
    trial_free(debugged.spent);
    submission_close(&debugged.submission);
    return status;
}
