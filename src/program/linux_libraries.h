// Finds the loader and the libraries of a Linux executable.

#ifndef HILO_PROGRAM_LINUX_LIBRARIES_H
#define HILO_PROGRAM_LINUX_LIBRARIES_H

#include "hilo/program.h"

// Takes the executable, and returns it with their labels and lines added. Returns NULL after
// reporting one that is missing.
Object *add_linux_libraries(Object *executable, Sources *sources, const BuildOptions *options,
                            Diagnostics *diagnostics);

#endif
