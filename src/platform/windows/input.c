// Reading, in a way that Ctrl-C, a timeout or gdb can cut short.
//
// Windows cannot wait for a pipe or a line of the console together with anything else. So a thread
// does each such read of standard input, and hilo waits for that thread or for an interruption.
// A read that hilo stops waiting for goes on, and its bytes serve the next request.

#include "platform/windows/win32.h"

enum { CHUNK = 1 << 14 };

static struct {
    HANDLE wanted, finished; // Events: from hilo to the thread, and back.
    bool is_reading;
    // While it is reading, these belong to the thread.
    Buffer bytes;
    bool has_ended;
} reader;

// What has been read and not yet asked for.
static Buffer waiting;
static size_t taken;
static bool end_is_waiting;

// ---- The thread ----

// Enter gives "\r\n" here, and a program expects what it would get from any other terminal.
static void read_console_line(HANDLE console) {
    enum { CONTROL_C_MILLISECONDS = 100 };
    static wchar_t line[CHUNK];
    DWORD count = 0;
    if (!ReadConsoleW(console, line, COUNT_OF(line), &count, NULL) || count == 0) {
        reader.has_ended = GetLastError() != ERROR_OPERATION_ABORTED && !is_terminal(HANDLE_INPUT);
        // Ctrl-C ends the read a moment before its handler runs.
        WaitForSingleObject(interruption_event(), CONTROL_C_MILLISECONDS);
        return;
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (line[i] != L'\r') {
            line[kept++] = line[i];
        }
    }
    reader.has_ended = line[0] < L' ' && is_end_of_input_key((char)line[0]);
    if (!reader.has_ended) {
        append_narrowed(&reader.bytes, line, kept);
    }
}

static void read_pipe(HANDLE pipe) {
    DWORD count = 0;
    ReadFile(pipe, buffer_extend(&reader.bytes, CHUNK), CHUNK, &count, NULL);
    reader.bytes.length = count;
    reader.has_ended = count == 0;
}

static DWORD WINAPI read_when_asked(void *unused) {
    (void)unused;
    while (WaitForSingleObject(reader.wanted, INFINITE) == WAIT_OBJECT_0) {
        if (is_terminal(HANDLE_INPUT)) {
            read_console_line(handle_of(HANDLE_INPUT));
        } else {
            read_pipe(handle_of(HANDLE_INPUT));
        }
        SetEvent(reader.finished);
    }
    return 0;
}

// ---- Waiting for it ----

static void start_reading(void) {
    if (!reader.wanted) {
        reader.wanted = CreateEventW(NULL, FALSE, FALSE, NULL);
        reader.finished = CreateEventW(NULL, FALSE, FALSE, NULL);
        if (!CreateThread(NULL, 0, read_when_asked, NULL, 0, NULL)) {
            out_of_memory();
        }
    }
    reader.is_reading = true;
    SetEvent(reader.wanted);
}

static void finish_reading(void) {
    buffer_append(&waiting, reader.bytes.bytes, reader.bytes.length);
    end_is_waiting = reader.has_ended;
    reader.bytes.length = 0;
    reader.has_ended = reader.is_reading = false;
}

void stop_reading_line(void) {
    enum { PATIENCE_MILLISECONDS = 500 };
    if (reader.is_reading) {
        CancelIoEx(handle_of(HANDLE_INPUT), NULL);
        if (WaitForSingleObject(reader.finished, PATIENCE_MILLISECONDS) == WAIT_OBJECT_0) {
            finish_reading();
        }
    }
}

static bool has_input(void) {
    return taken < waiting.length || end_is_waiting;
}

static bool may_wait(int descriptor) {
    return descriptor == HANDLE_INPUT && GetFileType(handle_of(descriptor)) != FILE_TYPE_DISK;
}

bool input_is_ready(int descriptor, int patience_milliseconds) {
    if (!may_wait(descriptor) || has_input()) {
        return true;
    }
    waiting.length = taken = 0;
    if (!keys_come_singly() && !reader.is_reading) {
        start_reading();
    }
    HANDLE waits[] = {keys_come_singly() ? handle_of(descriptor) : reader.finished,
                      interruption_event()};
    while (!has_input() &&
           WaitForMultipleObjects(COUNT_OF(waits), waits, FALSE,
                                  patience_milliseconds < 0
                                      ? INFINITE
                                      : (DWORD)patience_milliseconds) == WAIT_OBJECT_0) {
        if (keys_come_singly()) {
            take_pressed_keys(&waiting);
            continue;
        }
        finish_reading();
        if (!has_input() && !pending_interruption()) {
            start_reading();
        }
    }
    return has_input();
}

static int64_t read_directly(int descriptor, void *bytes, size_t size) {
    int count = _read(descriptor, bytes, least(size, LARGEST_TRANSFER));
    FileFacts facts;
    if (count < 0 && examine_descriptor(descriptor, &facts) && facts.kind == ENTRY_FOLDER) {
        fail_with(EISDIR);
    }
    return count;
}

int64_t descriptor_read(int descriptor, void *bytes, size_t size) {
    if (!may_wait(descriptor) || size == 0) {
        return read_directly(descriptor, bytes, size);
    }
    if (!input_is_ready(descriptor, -1)) {
        fail_with(EAGAIN);
        return -1;
    }
    size_t count = least(size, waiting.length - taken);
    if (count == 0) {
        end_is_waiting = false; // At the console, more may be typed after an end.
        return 0;
    }
    memcpy(bytes, waiting.bytes + taken, count);
    taken += count;
    return (int64_t)count;
}

// A copy of this process opens its files for itself, so no other moves the position.
int64_t descriptor_read_at(int descriptor, void *bytes, size_t size, int64_t offset) {
    return descriptor_seek(descriptor, offset, SEEK_SET) < 0
               ? -1
               : read_directly(descriptor, bytes, size);
}
