// What hilo needs from the operating system. Only the front ends use it.

#ifndef HILO_PLATFORM_H
#define HILO_PLATFORM_H

#include "hilo/base.h"

// Appends the file to `contents` and returns NULL, or returns why it cannot be read.
const char *read_whole_file(const char *path, Buffer *contents);

#endif
