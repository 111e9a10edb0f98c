// What the fuzz targets share.

#ifndef HILO_TESTS_FUZZ_H
#define HILO_TESTS_FUZZ_H

#include "hilo/check.h"
#include "hilo/program.h"
#include "hilo/timing.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

// libFuzzer calls this with each input that it makes, and replay.c with each that was kept.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Unlike assert, no flag turns it off.
static inline void require(bool holds, const char *promise) {
    if (!holds) {
        fprintf(stderr, "broken promise: %s\n", promise);
        abort();
    }
}

// Takes the first line from `rest`, without its newline.
static inline Slice take_line(Slice *rest) {
    const char *newline = memchr(rest->start, '\n', rest->length);
    Slice line = {rest->start, newline ? (size_t)(newline - rest->start) : rest->length};
    size_t taken = line.length + (newline != NULL);
    *rest = (Slice){rest->start + taken, rest->length - taken};
    return line;
}

// Writing out a great array of zeros is slow, and shows nothing new.
static inline bool is_small(const Object *object) {
    uint64_t size = 0;
    for (size_t i = 0; i < object->sections.count; i++) {
        size += object->sections.items[i].size + (uint64_t)object->sections.items[i].alignment;
    }
    return size < 1 << 20;
}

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

// Its caches are small, so that short programs fill them.
static inline Timing *small_timing(void) {
    static const char *const SETTINGS[][2] = {
        {"icache", "64:16:1"}, {"dcache", "128:16:2"}, {"predictor", "2bit:8"}};
    TimingConfig config = DEFAULT_TIMING;
    Buffer problem = {0};
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        bool is_set = timing_set(&config, SETTINGS[i][0], SETTINGS[i][1], &problem);
        require(is_set, buffer_text(&problem));
    }
    buffer_free(&problem);
    return timing_new(&config);
}

static inline void describe_timing(const Timing *timing, const Process *process, Sources *sources) {
    Buffer text = {0};
    Profile profile = profile_make(timing, process->image);
    timing_format_summary(&text, timing);
    timing_format_pipeline(&text, timing, process->machine, process->image, 8);
    timing_format_caches(&text, timing, process->image);
    profile_format(&text, &profile, timing, sources, 8);
    profile_free(&profile);
    buffer_free(&text);
}

// Runs it briefly, and words whatever went wrong. The checker and the timing model may observe.
static inline void run_image(const Object *image, Sources *sources, const LoadOptions *load,
                             bool is_observed) {
    Diagnostics diagnostics = {0};
    Process process;
    process_load(&process, shared_machine(), image, load);
    Checker *checker = NULL;
    Timing *timing = NULL;
    if (is_observed) {
        checker = checker_new(&process, (CheckOptions){.overflow = true}, &diagnostics);
        timing = small_timing();
        timing_keep_history(timing, CHART_MARGIN, UINT64_MAX);
        timing_keep_profile(timing);
        timing_attach(timing, process.machine);
    }
    ProcessStatus status = process_run(&process, NO_LIMIT);
    if (is_observed) {
        checker_examine_fault(checker);
        describe_timing(timing, &process, sources);
    }
    if (status > PROCESS_EXITED) {
        process_explain(&process, &diagnostics);
    }
    checker_free(checker);
    timing_free(timing);
    process_free(&process);
    format_and_free(&diagnostics, sources);
}

// Returns NULL after wording whatever went wrong.
static inline Object *build_image(Source **files, size_t count, Sources *sources,
                                  BuildOptions options) {
    Diagnostics diagnostics = {0};
    Buffer map = {0};
    options.link.layout = DEFAULT_LAYOUT;
    options.link.map = &map;
    Object *image =
        program_build(&(SourceList){files, count, count}, sources, &options, &diagnostics);
    format_and_free(&diagnostics, sources);
    buffer_free(&map);
    return image;
}

#endif
