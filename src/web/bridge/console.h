// The page's console: what has been typed and not yet read, and a transcript that can be shown as
// it stood at any step.

#ifndef HILO_WEB_CONSOLE_H
#define HILO_WEB_CONSOLE_H

#include "hilo/system.h"

// A stretch of the transcript that the debugger does not count as output: what was typed, or
// written to standard error.
typedef struct {
    uint64_t start, length;
    uint64_t time; // Of its syscall.
    bool is_typed;
} Aside;

typedef struct {
    Buffer typed;
    size_t taken;
    bool has_ended;  // Nothing will follow `typed`.
    bool wants_keys; // The program last asked through the memory-mapped keyboard.

    Buffer transcript;
    uint64_t dropped; // From the front of it, to bound its size. Offsets count these bytes.
    Array(Aside) asides;
} Console;

int64_t console_serve(Console *console, const HostRequest *request, uint64_t time);
// The transcript's length before step `time`, when the program had printed `printed` bytes.
uint64_t console_length_at(const Console *console, uint64_t time, uint64_t printed);
void console_cut(Console *console, uint64_t length);
void console_rewind(Console *console); // For a new run with the same input.
// Adds the pieces between two offsets to an open JSON array.
void console_describe(const Console *console, uint64_t start, uint64_t end, Buffer *json);
void console_free(Console *console);

#endif
