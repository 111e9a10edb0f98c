// The world of a program under an editor. Standard input and output carry the protocol, so the
// program's console is the editor's debug console. Nothing here waits, or a pause could not be
// heard.

#include "cli/dap/adapter_parts.h"
#include "hilo/disk.h"

#include <errno.h>

static const char HOW_TO_TYPE[] =
    "Type here, and press Enter. ':keys TEXT' sends TEXT with no Enter, ':enter' sends Enter "
    "alone, and ':end' ends the input.\n";

static void ask_for_input(Console *console, bool is_polling) {
    Buffer *notes = &console->adapter->notes;
    console->is_waiting = !is_polling;
    if (!is_polling || !console->has_explained) {
        buffer_format(notes, "The program is %s.\n%s",
                      is_polling ? "watching the keyboard" : "waiting for input",
                      console->has_explained ? "" : HOW_TO_TYPE);
    }
    console->has_explained = true;
}

static int64_t give_input(Console *console, const HostRequest *request) {
    bool is_polling = request->service == HOST_POLL;
    size_t count = least(console->typed.length - console->taken, request->size);
    console->wants_one_key = is_polling || (request->flags & READ_ONE_KEY);
    if (count) {
        memcpy(request->into, console->typed.bytes + console->taken, count);
        console->taken += count;
    } else if (!console->has_ended) {
        ask_for_input(console, is_polling);
        return -EAGAIN;
    }
    return (int64_t)count;
}

static int64_t print(Console *console, const HostRequest *request) {
    enum { WORTH_SENDING = 1 << 15 };
    add_program_output(console->adapter, request->handle, (Slice){request->from, request->size});
    if (console->adapter->printed.length >= WORTH_SENDING) {
        (*console->machine)->stop_requested = true;
    }
    return (int64_t)request->size;
}

static int64_t serve(void *context, const HostRequest *request) {
    Console *console = context;
    if (is_disk_request(request) || request->service == HOST_TIME ||
        request->service == HOST_SEED) {
        return console->world.serve(console->world.context, request);
    }
    switch (request->service) {
    case HOST_READ:
    case HOST_POLL:
        return give_input(console, request);
    case HOST_WRITE:
        return print(console, request);
    case HOST_SLEEP:
        console->wake_time = steady_time() + (int64_t)least(request->number, INT64_MAX / 2);
        (*console->machine)->stop_requested = true;
        return 0;
    case HOST_STATUS: // The C library prints each line at once only on a terminal.
        *(FileStatus *)request->into = (FileStatus){.type = FILE_IS_TERMINAL};
        return sizeof(FileStatus);
    default:
        return -ESPIPE;
    }
}

Host console_host(Console *console) {
    return (Host){serve, console};
}

// ---- Typing ----

static const char KEYS[] = ":keys ", ENTER[] = ":enter", END[] = ":end";

static bool is_keys(const char *line) {
    return strncmp(line, KEYS, strlen(KEYS)) == 0;
}

bool is_console_command(const char *line) {
    return is_keys(line) || strcmp(line, ENTER) == 0 || strcmp(line, END) == 0;
}

const char *console_type(Console *console, const char *line) {
    Buffer *typed = &console->typed;
    if (console->is_file) {
        return "the program's input comes from a file or a test, so it takes none from here";
    }
    console->has_ended = strcmp(line, END) == 0;
    console->is_waiting = false;
    if (is_keys(line)) {
        buffer_append_text(typed, line + strlen(KEYS));
    } else if (strcmp(line, ENTER) == 0) {
        buffer_append_byte(typed, '\n');
    } else if (!console->has_ended) {
        // At a terminal, one key would have been enough, and no Enter would be left to read.
        bool is_key = console->wants_one_key && strlen(line) == 1;
        bool has_enter = *line && line[strlen(line) - 1] == '\n';
        buffer_format(typed, "%s%s", line, is_key || has_enter ? "" : "\n");
    }
    return NULL;
}
