// A program under the debugger, in a make-believe world that has a console and one file.

#ifndef HILO_TESTS_DEBUG_RIG_H
#define HILO_TESTS_DEBUG_RIG_H

#include "../support/unit.h"
#include "hilo/debug.h"

#include <errno.h>

typedef struct {
    Buffer input, output, file;
    size_t input_taken, position;
    bool file_is_open;
    uint64_t requests; // Other than those for the console's output.
    uint64_t seed;
} World;

typedef struct {
    World world;
    Sources sources;
    Object *image;
    Process process;
    Machine *machine;
    Debugger *debugger;
} Rig;

static inline int64_t give(const Buffer *from, size_t *position, size_t most, void *into) {
    size_t count = from->length - *position < most ? from->length - *position : most;
    if (count) {
        memcpy(into, from->bytes + *position, count);
    }
    *position += count;
    return (int64_t)count;
}

// No two of its answers about the time are alike, so asking twice cannot go unnoticed.
static inline int64_t serve_world(void *context, const HostRequest *request) {
    enum { FILE_HANDLE = 7 };
    World *world = context;
    if (request->service == HOST_WRITE && request->handle == HANDLE_OUTPUT) {
        buffer_append(&world->output, request->from, request->size);
        return (int64_t)request->size;
    }
    world->requests++;
    assert_true(request->handle <= HANDLE_ERRORS ||
                (request->handle == FILE_HANDLE && world->file_is_open));
    switch (request->service) {
    case HOST_READ:
        if (request->handle == FILE_HANDLE) {
            return give(&world->file, &world->position, request->size, request->into);
        }
        return world->input_taken == world->input.length
                   ? -EAGAIN
                   : give(&world->input, &world->input_taken, 1, request->into);
    case HOST_POLL:
        *(char *)request->into = '1';
        return random_below(&world->seed, 3) ? -EAGAIN : 1;
    case HOST_WRITE:
        world->file.length = world->position;
        buffer_append(&world->file, request->from, request->size);
        world->position += request->size;
        return (int64_t)request->size;
    case HOST_OPEN:
        world->file.length = request->flags & OPEN_TRUNCATE ? 0 : world->file.length;
        world->position = 0;
        world->file_is_open = true;
        return FILE_HANDLE;
    case HOST_CLOSE:
        world->file_is_open = false;
        return 0;
    case HOST_SEEK:
        world->position = request->number;
        return request->number;
    case HOST_SLEEP:
        return 0;
    case HOST_STATUS:
    case HOST_TRUNCATE:
        return -ENOSYS;
    default:
        return (int64_t)(random_bits(&world->seed) >> 1);
    }
}

static inline void rig_load(Rig *rig, const char *text, const char *input) {
    *rig = (Rig){.machine = machine_new()};
    buffer_append_text(&rig->world.input, input);
    Source *source = sources_add(&rig->sources, "test.s", text, strlen(text));
    Diagnostics diagnostics = {0};
    rig->image = program_build(&(SourceList){&source, 1, 1}, &rig->sources,
                               &(BuildOptions){.link.layout = DEFAULT_LAYOUT}, &diagnostics);
    if (!rig->image) {
        fail_msg("%s", diagnostics.list.items[0].message);
    }
    diagnostics_free(&diagnostics);
    process_load(&rig->process, rig->machine, rig->image,
                 &(LoadOptions){.limits = DEFAULT_LIMITS, .host = {serve_world, &rig->world}});
}

static inline void rig_attach(Rig *rig, Timing *timing) {
    rig->debugger = debugger_new();
    if (timing) {
        timing_attach(timing, rig->machine);
    }
    debugger_attach(rig->debugger, (DebugTarget){&rig->process, &rig->sources, .timing = timing});
}

static inline void rig_open(Rig *rig, const char *text, const char *input) {
    rig_load(rig, text, input);
    rig_attach(rig, NULL);
}

static inline void rig_close(Rig *rig) {
    if (rig->debugger) {
        debugger_free(rig->debugger);
    }
    process_free(&rig->process);
    assert_false(rig->world.file_is_open);
    machine_free(rig->machine);
    object_free(rig->image);
    sources_free(&rig->sources);
    buffer_free(&rig->world.input);
    buffer_free(&rig->world.output);
    buffer_free(&rig->world.file);
}

// The odd budget cuts runs at places that nothing else would.
static inline StopEvent rig_move(Rig *rig, Motion motion) {
    assert_null(debugger_start(rig->debugger, motion));
    const StopEvent *stop = NULL;
    do {
        stop = debugger_advance(rig->debugger, 100003);
    } while (stop->reason == REASON_NONE);
    return *stop;
}

static inline uint64_t rig_now(const Rig *rig) {
    return rig->machine->processor.instructions;
}

static inline Place rig_place(Rig *rig, const char *text) {
    Place place;
    assert_null(debugger_find_place(rig->debugger, text, &place));
    return place;
}

static inline uint32_t rig_value(Rig *rig, const char *text) {
    TypedValue value;
    assert_null(debugger_evaluate(rig->debugger, text, &value));
    return value.bits;
}

#endif
