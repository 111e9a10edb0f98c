// Builds and loads what `launch` names: a program, as `hilo debug` does, or one test of a suite, as
// `hilo test --debug` does.

#include "cli/dap/adapter_parts.h"

#include <errno.h>
#include <stdlib.h>

// The functions that are shared with the command line say in hilo's messages why they fail. The
// editor shows all of that as output, and the first error as the reason.
static const char *first_error(Adapter *adapter) {
    const char *notes = buffer_text(&adapter->notes);
    const char *start = strstr(notes, "error: ");
    if (!start) {
        start = notes;
    }
    while (start > notes && start[-1] != '\n') {
        start--;
    }
    return arena_copy(&adapter->arena, start, strcspn(start, "\n"));
}

static void add_words(Names *words, const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        array_push(words, json_string_value(json_array_get(list, i)));
    }
}

static const char *read_options(Adapter *adapter, Debuggee *debuggee, CommandLine *line) {
    Names words = {0};
    array_push(&words, line->command->name);
    add_words(&words, json_object_get(debuggee->arguments, "options"));
    array_push(&words, NULL);
    bool is_read = command_line_read(line, (int)words.count - 1, (char **)words.items);
    array_free(&words);
    return is_read ? NULL : arena_copy_text(&adapter->arena, buffer_text(&line->problem));
}

// To read /dev/stdin would swallow the editor's messages, and to read any other pipe might never
// end.
static const char *refuse_device(Adapter *adapter, const char *path) {
    FileFacts facts;
    return examine_path(path, &facts) && facts.kind == ENTRY_DEVICE
               ? arena_format(&adapter->arena, "%s is not an ordinary file", path)
               : NULL;
}

static const char *refuse_devices(Adapter *adapter, const Names *paths) {
    const char *problem = NULL;
    for (size_t i = 0; !problem && i < paths->count; i++) {
        problem = refuse_device(adapter, paths->items[i]);
    }
    return problem;
}

// ---- A program ----

static const char *add_program_files(Adapter *adapter, const json_t *arguments, Names *files) {
    const json_t *program = json_object_get(arguments, "program");
    if (check_shape(adapter, arguments, json_is_array(program) ? "program:S" : "program:s!")) {
        return "give 'program', which is a path or a list of paths; or give 'suite' and 'test'";
    }
    size_t first = files->count;
    add_words(files, program);
    if (json_is_string(program)) {
        array_push(files, json_string_value(program));
    }
    for (size_t i = first; i < files->count; i++) {
        files->items[i] = typed_path(files->items[i]);
    }
    return NULL;
}

static const char *read_program_input(Adapter *adapter, Console *console, const char *path) {
    const char *problem = refuse_device(adapter, path);
    if (problem) {
        return problem;
    }
    problem = read_whole_file(path, &console->typed);
    console->is_file = console->has_ended = true;
    return problem ? arena_format(&adapter->arena, "cannot read %s: %s", path, problem) : NULL;
}

static const char *build_files(Adapter *adapter, Debuggee *debuggee) {
    Run *run = &debuggee->run;
    const char *input = NULL;
    CommandLine line = {.command = &DEBUG_COMMAND};
    add_debug_options(&line, run, &input);
    const char *problem = add_program_files(adapter, debuggee->arguments, &line.operands);
    add_words(&line.program_arguments, json_object_get(debuggee->arguments, "args"));
    if (!problem) {
        problem = read_options(adapter, debuggee, &line);
    }
    if (!problem && !take_program_operands(&line, &run->program)) {
        problem = arena_copy_text(&adapter->arena, buffer_text(&line.problem));
    }
    if (!problem && !settings_agree(&run->program.settings, &line.problem)) {
        problem = arena_copy_text(&adapter->arena, buffer_text(&line.problem));
    }
    command_line_free(&line);
    if (problem || (problem = refuse_devices(adapter, &run->program.files)) ||
        (problem = refuse_devices(adapter, &run->program.handlers)) ||
        (input && (problem = read_program_input(adapter, &debuggee->console, input)))) {
        return problem;
    }
    return run_build(run) ? NULL : first_error(adapter);
}

// ---- A test ----

static const char *test_named_in(Adapter *adapter, const json_t *arguments) {
    if (json_is_integer(json_object_get(arguments, "test"))) {
        return arena_format(&adapter->arena, "%lld", (long long)number_in(arguments, "test"));
    }
    return text_in(arguments, "test");
}

static const char *build_test(Adapter *adapter, Debuggee *debuggee) {
    const char *name = test_named_in(adapter, debuggee->arguments);
    const char *submission = text_in(debuggee->arguments, "submission");
    if (!name) {
        return "give 'test', which is the name or the number of one of the suite's tests";
    }
    bool shows_hidden = false;
    CommandLine line = {.command = &TEST_COMMAND};
    add_option(&line, "show-hidden", .given = &shows_hidden);
    const char *problem = read_options(adapter, debuggee, &line);
    command_line_free(&line);
    if (problem) {
        return "a suite chooses its own settings, so the only option here is --show-hidden";
    }
    Work *work = &debuggee->work;
    const char *suite = typed_path(text_in(debuggee->arguments, "suite"));
    if ((problem = refuse_device(adapter, suite)) || !read_suites(work, suite)) {
        return problem ? problem : first_error(adapter);
    }
    if (submission) {
        submission = typed_path(submission);
    }
    add_jobs(work, &submission, submission != NULL);
    const Test *test = choose_debugged_test(work, name, shows_hidden);
    debuggee->console.is_file = true;
    return test && debugged_test_open(&debuggee->test, &debuggee->run, work->jobs.items, test, 0)
               ? NULL
               : first_error(adapter);
}

// ---- Either ----

static const char *enter_folder(Adapter *adapter, const char *folder) {
    if (adapter->first_folder) {
        change_folder(adapter->first_folder);
    }
    if (folder && *folder && change_folder(typed_path(folder)) != 0) {
        return arena_format(&adapter->arena, "cannot work in the folder %s: %s", folder,
                            error_text(errno));
    }
    return NULL;
}

static void load(Debuggee *debuggee) {
    Debugging *debugging = &debuggee->debugging;
    bool is_test = debuggee->test.run != NULL;
    if (flag_in(debuggee->arguments, "noDebug")) {
        run_load(&debuggee->run);
        if (is_test) {
            debugged_test_prepare(&debuggee->test);
        }
        return;
    }
    debugging_init(debugging, &debuggee->run, false);
    if (is_test) {
        debugging->prepare = debugged_test_prepare;
        debugging->context = &debuggee->test;
    }
    debugging_load(debugging);
    debuggee->shell = shell_new_for_editor(debugging->debugger);
    list_source_files(debuggee);
    list_data_labels(debuggee);
}

void debuggee_free(Debuggee *debuggee) {
    if (!debuggee) {
        return;
    }
    if (debuggee->shell) {
        shell_free(debuggee->shell);
        debugging_free(&debuggee->debugging);
    }
    if (debuggee->test.run) {
        debugged_test_close(&debuggee->test);
    } else {
        run_free(&debuggee->run);
    }
    work_free(&debuggee->work);
    buffer_free(&debuggee->console.typed);
    array_free(&debuggee->files);
    array_free(&debuggee->labels);
    arena_free(&debuggee->arena);
    json_decref(debuggee->arguments);
    free(debuggee);
}

// If the new program does not build, the old one stays.
static const char *replace_debuggee(Adapter *adapter, json_t *arguments) {
    const char *problem = check_shape(
        adapter, arguments, "args:S options:S stopOnEntry:b noDebug:b cwd:s suite:s submission:s");
    if (problem || (problem = enter_folder(adapter, text_in(arguments, "cwd")))) {
        return problem;
    }
    Debuggee *debuggee = allocate(sizeof *debuggee);
    Run *run = &debuggee->run;
    debuggee->arguments = json_incref(arguments);
    run_init(run);
    debuggee->console = (Console){adapter, &run->session.machine, .world = run->world};
    run->world = console_host(&debuggee->console);
    problem = text_in(arguments, "suite") ? build_test(adapter, debuggee)
                                          : build_files(adapter, debuggee);
    if (problem) {
        debuggee_free(debuggee);
        return problem;
    }
    finish_output(adapter);
    debuggee_free(adapter->debuggee);
    load(debuggee);
    adapter->debuggee = debuggee;
    adapter->debugger = debuggee->debugging.debugger;
    adapter->phase = PHASE_CONFIGURING;
    insert_all_breakpoints(adapter);
    begin_if_ready(adapter);
    return NULL;
}

const char *launch(Adapter *adapter, json_t *arguments, json_t *body UNUSED) {
    if (adapter->debuggee) {
        return "a program has been launched already; 'restart' replaces it";
    }
    return replace_debuggee(adapter, arguments);
}

// The files are built again, since the user has often just mended them.
const char *restart(Adapter *adapter, json_t *arguments, json_t *body UNUSED) {
    json_t *newer = json_object_get(arguments, "arguments");
    const char *problem =
        replace_debuggee(adapter, json_is_object(newer) ? newer : adapter->debuggee->arguments);
    if (!problem && adapter->phase == PHASE_RUNNING) { // The editor may still show the old stop.
        send_event(adapter, "continued", json_pack("{s:i}", "threadId", THREAD_ID));
    }
    return problem;
}
