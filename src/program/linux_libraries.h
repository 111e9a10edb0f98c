// Finds the loader and the libraries of a Linux executable.

#ifndef HILO_PROGRAM_LINUX_LIBRARIES_H
#define HILO_PROGRAM_LINUX_LIBRARIES_H

#include "hilo/program.h"

typedef struct {
    const char *name, *path; // The second is as the loader knows it.
    const Source *file;
    Object *object;
    bool is_system; // It is from the sysroot.
} FoundLibrary;

typedef Array(FoundLibrary) FoundLibraries; // The loader is the first.

// Moves their sections into the image. Returns false after reporting that there is no room.
bool place_linux_libraries(Object *image, const FoundLibraries *libraries,
                           Diagnostics *diagnostics);

// Takes the executable, and returns it with their labels and lines added. Returns NULL after
// reporting one that is missing.
Object *add_linux_libraries(Object *executable, Sources *sources, const BuildOptions *options,
                            Diagnostics *diagnostics);

#endif
