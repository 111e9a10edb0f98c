// The library's way to build, load and run a program: a Session, in a Sandbox.

#include "api/simulator.h"
#include "hilo/platform.h"

#include <stdlib.h>

const char *hilo_version(void) {
    return HILO_VERSION;
}

hilo_simulator *hilo_new(void) {
    hilo_simulator *simulator = allocate(sizeof *simulator);
    simulator->settings = default_settings();
    session_open(&simulator->session, ENGINE_AUTO);
    return simulator;
}

void hilo_free(hilo_simulator *simulator) {
    if (!simulator) {
        return;
    }
    session_close(&simulator->session);
    object_free(simulator->image);
    sources_free(&simulator->sources);
    sandbox_free(&simulator->sandbox);
    array_free(&simulator->settings.load.arguments);
    array_free(&simulator->devices);
    buffer_free(&simulator->input);
    buffer_free(&simulator->message);
    buffer_free(&simulator->text);
    arena_free(&simulator->arena);
    free(simulator);
}

// ---- Messages ----

static Buffer *begin_message(hilo_simulator *simulator) {
    simulator->message_is_of_run = false;
    simulator->message.length = 0;
    return &simulator->message;
}

bool fail_call(hilo_simulator *simulator, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(begin_message(simulator), format, arguments);
    va_end(arguments);
    buffer_append_byte(&simulator->message, '\n');
    return false;
}

bool require_program(hilo_simulator *simulator) {
    return session_is_loaded(&simulator->session) || fail_call(simulator, "no program is loaded");
}

const char *hilo_message(hilo_simulator *simulator) {
    if (simulator->message_is_of_run) {
        Diagnostics said = {0};
        diagnostics_append(&said, &simulator->session.findings);
        session_explain(&simulator->session, &said);
        diagnostics_format(begin_message(simulator), &said, &simulator->sources, false);
        diagnostics_free(&said);
    }
    return buffer_text(&simulator->message);
}

// ---- Settings and files ----

bool hilo_set(hilo_simulator *simulator, const char *name, const char *value) {
    Setting setting;
    if (!find_setting(name, &setting)) {
        return fail_call(simulator, "there is no setting called %s", name);
    }
    Buffer problem = {0};
    const char *kept = arena_copy_text(&simulator->arena, value);
    bool is_set = settings_set(&simulator->settings, &setting, kept, &problem) ||
                  fail_call(simulator, "%s cannot be %s: %s", name, value, buffer_text(&problem));
    simulator->settings.is_timed |= is_set && setting.step == STEP_TIME;
    buffer_free(&problem);
    return is_set;
}

void hilo_add_argument(hilo_simulator *simulator, const char *argument) {
    array_push(&simulator->settings.load.arguments, arena_copy_text(&simulator->arena, argument));
}

void hilo_put_file(hilo_simulator *simulator, const char *name, const void *bytes, size_t size) {
    disk_put(&simulator->sandbox.disk, name, (Slice){bytes, size});
}

bool hilo_copy_file(hilo_simulator *simulator, const char *path) {
    Buffer contents = {0};
    const char *problem = read_whole_file(path, &contents);
    if (!problem) {
        hilo_put_file(simulator, path, contents.bytes, contents.length);
    }
    buffer_free(&contents);
    return !problem || fail_call(simulator, "cannot read %s: %s", path, problem);
}

static const char *give_bytes(Buffer *bytes, size_t *size) {
    if (size) {
        *size = bytes->length;
    }
    return buffer_text(bytes);
}

const char *hilo_get_file(hilo_simulator *simulator, const char *name, size_t *size) {
    DiskFile *file = disk_find(&simulator->sandbox.disk, name);
    return file ? give_bytes(&file->contents, size) : NULL;
}

// ---- Building and loading ----

static bool build_with(hilo_simulator *simulator, const Settings *settings, const Names *files) {
    Diagnostics diagnostics = {0};
    simulator->image = session_build(settings, files, NULL, &simulator->sources, &diagnostics);
    diagnostics_format(begin_message(simulator), &diagnostics, &simulator->sources, false);
    diagnostics_free(&diagnostics);
    return simulator->image != NULL;
}

static void forget_program(hilo_simulator *simulator) {
    session_unload(&simulator->session);
    object_free(simulator->image);
    simulator->image = NULL;
    sources_free(&simulator->sources);
    simulator->sources = disk_sources(&simulator->sandbox.disk);
}

bool hilo_build(hilo_simulator *simulator, const char *const *names, size_t count) {
    forget_program(simulator);
    if (count == 0) {
        return fail_call(simulator, "no file was named");
    }
    simulator->settings.load.name = arena_copy_text(&simulator->sources.arena, names[0]);
    // The caller may set the entry's arguments after loading, so the constructors must come first.
    simulator->settings.build.defers_constructors = simulator->settings.build.link.entry != NULL;
    return build_with(simulator, &simulator->settings,
                      &(Names){(const char **)names, count, count});
}

bool hilo_load(hilo_simulator *simulator) {
    Sandbox *sandbox = &simulator->sandbox;
    if (!simulator->image) {
        return fail_call(simulator, "no program has been built");
    }
    if (!settings_agree(&simulator->settings, begin_message(simulator))) {
        return false;
    }
    session_unload(&simulator->session);
    sandbox->disk.room = simulator->settings.load.limits.memory;
    sandbox->input = (Slice){0};
    sandbox->output.length = sandbox->errors.length = simulator->input.length = 0;
    sandbox->slept = sandbox->clock_readings = 0;
    session_load(&simulator->session, simulator->image, &simulator->settings,
                 sandbox_host(sandbox));
    attach_user_observer(simulator);
    if (!attach_user_devices(simulator)) {
        session_unload(&simulator->session);
    } else if (simulator->settings.build.defers_constructors) {
        session_run_constructors(&simulator->session);
    }
    return session_is_loaded(&simulator->session);
}

bool hilo_load_words(hilo_simulator *simulator, uint32_t address, const uint32_t *words,
                     size_t count) {
    forget_program(simulator);
    if (address % 4 != 0) {
        return fail_call(simulator, "instructions need an address that is a multiple of 4");
    }
    const char *name = simulator->settings.load.name = "<words>";
    Buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_format(&text, "%s.word 0x%08x\n", i ? "" : ".text; ", words[i]);
    }
    sources_add(&simulator->sources, name, text.bytes, text.length);
    buffer_free(&text);
    Settings settings = simulator->settings;
    settings.build.link.layout.text = address;
    settings.build.link.entry = NULL;
    if (!build_with(simulator, &settings, &(Names){&name, 1, 1}) || !hilo_load(simulator)) {
        return false;
    }
    for (int number = 1; number < HILO_F0; number++) {
        hilo_set_register(simulator, number, 0);
    }
    return true;
}

// ---- Running ----

hilo_status hilo_run(hilo_simulator *simulator, uint64_t instructions) {
    if (!require_program(simulator)) {
        return HILO_FAULTED;
    }
    ProcessStatus status = session_run(&simulator->session, instructions);
    simulator->message_is_of_run = true;
    switch (status) {
    case PROCESS_RUNNING:
        return HILO_RUNNING;
    case PROCESS_EXITED:
        return HILO_EXITED;
    case PROCESS_FAULTED:
        return HILO_FAULTED;
    case PROCESS_LIMITED:
        return HILO_LIMITED;
    default:
        return HILO_PAUSED;
    }
}

hilo_status hilo_step(hilo_simulator *simulator) {
    return hilo_run(simulator, 1);
}

void hilo_pause(hilo_simulator *simulator) {
    simulator->session.machine->stop_requested = true;
}

int hilo_exit_status(const hilo_simulator *simulator) {
    return session_status(&simulator->session);
}

uint64_t hilo_instructions(const hilo_simulator *simulator) {
    return simulator->session.machine->processor.instructions;
}

uint64_t hilo_cycles(const hilo_simulator *simulator) {
    return simulator->session.timing ? timing_figures(simulator->session.timing).cycles : 0;
}

// ---- The console ----

void hilo_add_input(hilo_simulator *simulator, const void *bytes, size_t size) {
    Buffer *input = &simulator->input;
    size_t taken = input->length - simulator->sandbox.input.length;
    buffer_append(input, bytes, size);
    simulator->sandbox.input = (Slice){buffer_text(input) + taken, input->length - taken};
}

const char *hilo_output(hilo_simulator *simulator, size_t *size) {
    return give_bytes(&simulator->sandbox.output, size);
}

const char *hilo_error_output(hilo_simulator *simulator, size_t *size) {
    return give_bytes(&simulator->sandbox.errors, size);
}
