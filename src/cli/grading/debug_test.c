// `hilo test --debug`: the debugger's prompt, on a program that is linked and loaded as a test's.

#include "cli/debugger/debugging.h"
#include "cli/grading/grading.h"

typedef struct {
    const Job *job;
    const Test *test;
    Session session;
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
    Program *program = &debugged->session.program;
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
    debugged->sandbox = trial_setup(debugged->trial).load.host;
    trial_begin(debugged->trial, &debugged->session.process, debugged->session.checker, &problem);
    show_problem(&problem);
}

int debug_test(const Job *job, const Test *test) {
    DebuggedTest debugged = {.job = job, .test = test};
    Session *session = &debugged.session;
    session_init(session);
    debugged.console = session->load.host;
    int status = STATUS_FAILED;
    if (build(&debugged)) {
        TrialSetup setup = trial_setup(debugged.trial);
        session->load = setup.load;
        session->load.host = (Host){serve, &debugged};
        session->wants_check = setup.checks;
        session->check = setup.check.overflow ? CHECK_OVERFLOW : CHECK_USUAL;
        Debugging debugging;
        debugging_init(&debugging, session, false);
        debugging.timing_config = setup.timing;
        debugging.build = build;
        debugging.prepare = prepare;
        debugging.context = &debugged;
        status = serve_prompt(&debugging);
        debugging_free(&debugging);
        session->load.arguments = (Names){0}; // They are the suite's.
    }
    session_free(session);
    trial_free(debugged.trial);
    trial_free(debugged.spent);
    submission_close(&debugged.submission);
    return status;
}
