// Like a terminal, the console gives a line or a key at a time, and shows it among the program's
// output. Keys that a program polls for are not shown.

#include "web/bridge/console.h"
#include "web/bridge/json.h"

#include <errno.h>

enum { MOST_KEPT = 32 << 20, MOST_WAITING_KEYS = 16 };

static uint64_t full_length(const Console *console) {
    return console->dropped + console->transcript.length;
}

static void record(Console *console, const void *bytes, size_t length) {
    Buffer *transcript = &console->transcript;
    buffer_append(transcript, bytes, length);
    if (transcript->length > MOST_KEPT) {
        size_t excess = transcript->length - MOST_KEPT / 2;
        memmove(transcript->bytes, transcript->bytes + excess, MOST_KEPT / 2);
        transcript->length -= excess;
        console->dropped += excess;
    }
}

static void insert(Console *console, Slice text, uint64_t time, bool is_typed) {
    array_push(&console->insertions,
               (Insertion){full_length(console), text.length, time, is_typed, console->taken});
    record(console, text.start, text.length);
}

// ---- Input ----

// A key that is held down repeats only as fast as the program reads it, so that a game stops moving
// when the key is let go.
void console_press(Console *console, Slice key, bool is_repeat) {
    if (console->keys.length < (is_repeat ? 1 : MOST_WAITING_KEYS)) {
        buffer_append(&console->keys, key.start, key.length);
    }
}

static char take_key(Console *console) {
    char key = console->keys.bytes[0];
    memmove(console->keys.bytes, console->keys.bytes + 1, --console->keys.length);
    return key;
}

static void set_mode(Console *console, InputMode mode) {
    if (mode == READS_LINES && console->mode == POLLS_KEYS) {
        console->keys.length = 0; // A game's last moves are no answer to its question.
    }
    console->mode = mode;
}

static int64_t give_input(Console *console, const HostRequest *request, uint64_t time) {
    if (request->service == HOST_POLL) {
        set_mode(console, POLLS_KEYS);
    } else {
        set_mode(console, request->flags & READ_ONE_KEY ? READS_KEYS : READS_LINES);
    }
    if (console->taken == console->typed.length) {
        if (console->keys.length == 0) {
            return console->has_ended ? 0 : -EAGAIN;
        }
        if (console->mode == POLLS_KEYS) {
            *(char *)request->into = take_key(console);
            return 1;
        }
        buffer_append_byte(&console->typed, take_key(console));
    }
    const char *unread = console->typed.bytes + console->taken;
    size_t count = console->mode == READS_LINES ? console->typed.length - console->taken : 1;
    const char *newline = memchr(unread, '\n', count);
    count = least(newline ? (size_t)(newline + 1 - unread) : count, request->size);
    memcpy(request->into, unread, count);
    insert(console, (Slice){unread, console->mode == POLLS_KEYS ? 0 : count}, time, true);
    console->taken += count;
    return count;
}

int64_t console_serve(Console *console, const HostRequest *request, uint64_t time) {
    switch (request->service) {
    case HOST_READ:
    case HOST_POLL:
        return give_input(console, request, time);
    case HOST_WRITE:
        if (request->handle == HANDLE_OUTPUT) {
            record(console, request->from, request->size);
        } else {
            insert(console, (Slice){request->from, request->size}, time, false);
        }
        return request->size;
    case HOST_STATUS:
        *(FileStatus *)request->into = (FileStatus){.type = FILE_IS_TERMINAL};
        return sizeof(FileStatus);
    default:
        return -ESPIPE;
    }
}

// ---- The transcript at another step ----

uint64_t console_length_at(const Console *console, uint64_t time, uint64_t printed) {
    const Insertion *insertions = console->insertions.items;
    uint64_t length = printed;
    for (size_t i = 0; i < console->insertions.count && insertions[i].time < time; i++) {
        length += insertions[i].length;
    }
    return least(length, full_length(console));
}

void console_rewind(Console *console, uint64_t time, uint64_t printed) {
    uint64_t length = console_length_at(console, time, printed);
    while (console->insertions.count && array_last(&console->insertions)->time >= time) {
        console->taken = array_last(&console->insertions)->taken_before;
        console->insertions.count--;
    }
    console->dropped = least(length, console->dropped);
    console->transcript.length = length - console->dropped;
    console->keys.length = 0;
}

// Describes from `*start` to `end`, if that is anything, and moves on to there.
static void describe_piece(const Console *console, uint64_t *start, uint64_t end, bool is_typed,
                           Buffer *json) {
    if (*start < end) {
        const char *bytes = console->transcript.bytes + (*start - console->dropped);
        json_open(json, NULL, '{');
        json_flag(json, "isTyped", is_typed);
        json_bytes(json, "bytes", (Slice){bytes, end - *start});
        json_close(json, '}');
        *start = end;
    }
}

void console_describe(const Console *console, uint64_t start, uint64_t end, Buffer *json) {
    if (start < console->dropped) {
        start = console->dropped;
    }
    end = least(end, full_length(console));
    const Insertion *insertions = console->insertions.items;
    for (size_t i = 0; i < console->insertions.count && insertions[i].start < end; i++) {
        const Insertion *each = &insertions[i];
        describe_piece(console, &start, each->start, false, json);
        describe_piece(console, &start, each->start + each->length, each->is_typed, json);
    }
    describe_piece(console, &start, end, false, json);
}

void console_free(Console *console) {
    buffer_free(&console->typed);
    buffer_free(&console->keys);
    buffer_free(&console->transcript);
    array_free(&console->insertions);
    *console = (Console){0};
}
