// What the fuzz targets share.

#ifndef HILO_TESTS_FUZZ_H
#define HILO_TESTS_FUZZ_H

#include "hilo/system.h"

#include <errno.h>

// libFuzzer calls this with each input that it makes, and replay.c with each that was kept.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// A world with a little input, no files and a stopped clock.
static inline int64_t serve_nothing(void *context, const HostRequest *request) {
    static const char INPUT[] = "12\nword\n";
    (void)context;
    if (request->service == HOST_READ && request->size >= sizeof INPUT) {
        memcpy(request->into, INPUT, strlen(INPUT));
        return (int64_t)strlen(INPUT);
    }
    return request->path || request->into ? -ENOENT : (int64_t)request->size;
}

static inline LoadOptions small_load(void) {
    return (LoadOptions){.limits = {.steps = 3000, .memory = 8 << 20, .output = 1 << 16},
                         .name = "fuzz",
                         .host = {.serve = serve_nothing}};
}

// Making a machine takes far longer under ASan than resetting one does.
static inline Machine *shared_machine(void) {
    static Machine *machine;
    machine = machine ? machine : machine_new();
    return machine;
}

static inline void format_and_free(Diagnostics *diagnostics, Sources *sources) {
    Buffer text = {0};
    diagnostics_format(&text, diagnostics, sources, false);
    buffer_free(&text);
    diagnostics_free(diagnostics);
}

// Builds one file and runs it briefly, and words whatever went wrong.
static inline void build_and_run(Source *file, Sources *sources, BuildOptions options,
                                 LoadOptions load) {
    Diagnostics diagnostics = {0};
    SourceList files = {0};
    Buffer map = {0};
    options.link.layout = DEFAULT_LAYOUT;
    options.link.map = &map;
    array_push(&files, file);
    Object *image = program_build(&files, sources, &options, &diagnostics);
    if (image) {
        Process process;
        process_load(&process, shared_machine(), image, &load);
        if (process_run(&process, NO_LIMIT) > PROCESS_EXITED) {
            process_explain(&process, &diagnostics);
        }
        process_free(&process);
    }
    format_and_free(&diagnostics, sources);
    object_free(image);
    buffer_free(&map);
    array_free(&files);
}

#endif
