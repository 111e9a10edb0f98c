// Like a terminal, the console gives a line at a time and shows it among the program's output.

#include "web/bridge/console.h"
#include "web/bridge/json.h"

#include <errno.h>

enum { MOST_KEPT = 32 << 20 };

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

static int64_t give_input(Console *console, const HostRequest *request, uint64_t time) {
    console->wants_keys = request->service == HOST_POLL;
    const char *unread = buffer_text(&console->typed) + console->taken;
    size_t count = console->typed.length - console->taken;
    if (count == 0) {
        return console->has_ended ? 0 : -EAGAIN;
    }
    const char *newline = memchr(unread, '\n', count);
    count = newline ? (size_t)(newline + 1 - unread) : count;
    count = count < request->size ? count : request->size;
    memcpy(request->into, unread, count);
    console->taken += count;
    if (!console->wants_keys) {
        array_push(&console->asides, (Aside){full_length(console), count, time, true});
        record(console, unread, count);
    }
    return count;
}

int64_t console_serve(Console *console, const HostRequest *request, uint64_t time) {
    switch (request->service) {
    case HOST_READ:
    case HOST_POLL:
        return give_input(console, request, time);
    case HOST_WRITE:
        if (request->handle != HANDLE_OUTPUT) {
            array_push(&console->asides, (Aside){full_length(console), request->size, time, false});
        }
        record(console, request->from, request->size);
        return request->size;
    case HOST_STATUS:
        *(FileStatus *)request->into = (FileStatus){.type = FILE_IS_TERMINAL};
        return sizeof(FileStatus);
    default:
        return -ESPIPE;
    }
}

uint64_t console_length_at(const Console *console, uint64_t time, uint64_t printed) {
    uint64_t length = printed;
    for (size_t i = 0; i < console->asides.count && console->asides.items[i].time < time; i++) {
        length += console->asides.items[i].length;
    }
    return length < full_length(console) ? length : full_length(console);
}

void console_cut(Console *console, uint64_t length) {
    while (console->asides.count && array_last(&console->asides)->start >= length) {
        console->asides.count--;
    }
    console->dropped = length < console->dropped ? length : console->dropped;
    console->transcript.length = length - console->dropped;
}

void console_rewind(Console *console) {
    console_cut(console, 0);
    console->taken = 0;
    console->wants_keys = false;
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
    start = start < console->dropped ? console->dropped : start;
    end = end < full_length(console) ? end : full_length(console);
    for (size_t i = 0; i < console->asides.count && console->asides.items[i].start < end; i++) {
        const Aside *aside = &console->asides.items[i];
        describe_piece(console, &start, aside->start, false, json);
        describe_piece(console, &start, aside->start + aside->length, aside->is_typed, json);
    }
    describe_piece(console, &start, end, false, json);
}

void console_free(Console *console) {
    buffer_free(&console->typed);
    buffer_free(&console->transcript);
    array_free(&console->asides);
    *console = (Console){0};
}
