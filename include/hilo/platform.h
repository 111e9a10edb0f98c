// What hilo needs from the operating system. Only the front ends use it.

#ifndef HILO_PLATFORM_H
#define HILO_PLATFORM_H

#include "hilo/base.h"

// Appends the file to `contents` and returns NULL, or returns why it cannot be read.
const char *read_whole_file(const char *path, Buffer *contents);

// ---- Standard input and output, as plain bytes with no buffering ----

bool standard_input_is_ready(int milliseconds);       // To be read, or it has ended.
size_t read_standard_input(void *bytes, size_t size); // Waits for some. 0 is the end.
bool write_standard_output(Slice bytes);

#endif
