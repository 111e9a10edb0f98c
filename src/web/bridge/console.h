// The page's console: what has been typed and not yet read, and a transcript that can be shown as
// it stood at any step.

#ifndef HILO_WEB_CONSOLE_H
#define HILO_WEB_CONSOLE_H

#include "hilo/host.h"

// A stretch of the transcript that the debugger does not count as output: the echo of what was
// typed, or what was written to standard error.
typedef struct {
    uint64_t start, length;
    uint64_t time; // Of its syscall.
    bool is_typed;
    size_t taken_before; // How much of the input had been read until then.
} Insertion;

// How the program last asked for input.
typedef enum { READS_LINES, READS_KEYS, POLLS_KEYS } InputMode;

typedef struct {
    Buffer typed; // All the text that this run has been given,
    size_t taken; // and how much of it the program has read.
    bool has_ended;
    Buffer keys; // Pressed, and not yet read.
    InputMode mode;

    Buffer transcript;
    uint64_t dropped; // From the front of it, to bound its size. Offsets count these bytes.
    Array(Insertion) insertions;
} Console;

int64_t console_serve(Console *console, const HostRequest *request, uint64_t time);
// `is_repeat` means that the key is being held down.
void console_press(Console *console, Slice key, bool is_repeat);
// The transcript's length before step `time`, when the program had printed `printed` bytes.
uint64_t console_length_at(const Console *console, uint64_t time, uint64_t printed);
// Forgets what happened from that step on. The text that was read since will be read again.
void console_rewind(Console *console, uint64_t time, uint64_t printed);
// Adds the pieces between two offsets to an open JSON array.
void console_describe(const Console *console, uint64_t start, uint64_t end, Buffer *json);
void console_free(Console *console);

#endif
