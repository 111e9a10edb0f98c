// The world as a test sees it: a console, files in memory, a fixed clock and a fixed seed.

#ifndef HILO_GRADE_SANDBOX_H
#define HILO_GRADE_SANDBOX_H

#include "grade/plan.h"

typedef struct {
    char *name; // NULL once it has been removed.
    Buffer contents;
} MemoryFile;

typedef struct {
    unsigned flags; // OpenFlags; 0 if this is free.
    size_t file, position;
} OpenFile;

typedef struct {
    Slice input; // What is left of it.
    Buffer output, errors;
    Array(MemoryFile) files;
    OpenFile open[HANDLE_ERRORS + 1 + MAX_OPEN_FILES]; // By handle.
    uint64_t room;                                     // By how many more bytes the files may grow.
    uint64_t slept; // In nanoseconds. Sleeping moves the clock, and takes no time.
    uint64_t clock_readings;
    Arena arena;
} Sandbox;

static inline Slice buffer_slice(const Buffer *buffer) {
    return (Slice){buffer->length ? buffer->bytes : "", buffer->length};
}

Host sandbox_host(Sandbox *sandbox);
void sandbox_reset(Sandbox *sandbox, const Plan *plan);
const MemoryFile *sandbox_file(const Sandbox *sandbox, const char *path); // Or NULL.
void sandbox_free(Sandbox *sandbox);

#endif
