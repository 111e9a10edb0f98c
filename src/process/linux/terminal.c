// The console as a Linux terminal. hilo keeps the program's settings, and follows those that say
// how it reads: by lines or by keys, with or without echo, and how long to wait for a key.

#include "process/linux/signals.h"

#include <errno.h>

// Places in struct termios, counted in bytes.
enum { INPUT_MODES = 0, OUTPUT_MODES = 4, CONTROL_MODES = 8, LOCAL_MODES = 12, KEYS = 17 };
enum { FEWEST_KEYS = KEYS + 4, TENTHS_TO_WAIT = KEYS + 5 };
enum { BY_LINES = 2, ECHOES = 8 };

static uint8_t *settings_of(Process *process) {
    // Ctrl-C, Ctrl-\, Delete, Ctrl-U and so on, as a new terminal has them.
    static const uint8_t USUAL_KEYS[] = {3,  28, 127, 21, 1,  0,  0,  0, 17,
                                         19, 26, 0,   18, 15, 23, 22, 4};
    Kernel *kernel = kernel_of(process);
    uint8_t *settings = kernel->terminal_settings;
    bool big_endian = process->machine->big_endian;
    if (!kernel->has_set_terminal) {
        write_number(settings + INPUT_MODES, 4, big_endian, 0x500);  // ICRNL, IXON
        write_number(settings + OUTPUT_MODES, 4, big_endian, 0x5);   // OPOST, ONLCR
        write_number(settings + CONTROL_MODES, 4, big_endian, 0xbf); // B38400, CS8, CREAD
        write_number(settings + LOCAL_MODES, 4, big_endian, 0xb3b);  // ISIG, ICANON, ECHO and more
        memcpy(settings + KEYS, USUAL_KEYS, sizeof USUAL_KEYS);
    }
    return settings;
}

static uint32_t local_modes(Process *process) {
    return read_number(settings_of(process) + LOCAL_MODES, 4, process->machine->big_endian);
}

static unsigned reading_flags(Process *process) {
    uint32_t modes = local_modes(process);
    if (!(modes & ECHOES)) {
        return READ_ONE_KEY | READ_UNSEEN;
    }
    return modes & BY_LINES ? 0 : READ_ONE_KEY;
}

static int64_t await_input(Process *process, int64_t patience) {
    return ask_host(process, (HostRequest){HOST_AWAIT_INPUT, HANDLE_INPUT, .number = patience,
                                           .flags = reading_flags(process)});
}

bool console_is_ready(Process *process, int64_t patience) {
    return console_has_input(process) || await_input(process, patience) != 0;
}

int64_t read_from_console(Process *process, const Descriptor *file, Access range) {
    const Kernel *kernel = kernel_of(process);
    const uint8_t *settings = settings_of(process);
    Wait wait = {NEVER, .is_for_console = true, .may_restart = true};
    if (!(local_modes(process) & BY_LINES) && settings[FEWEST_KEYS] == 0) {
        wait.duration = (int64_t)settings[TENTHS_TO_WAIT] * (NANOSECONDS / 10);
    }
    bool may_end_early = file->flags & NEVER_WAITS || wait.duration != NEVER ||
                         kernel->is_waiting || any_timer_runs(kernel) ||
                         kernel->signals.pending_count ||
                         kernel->signals.actions[SIGNAL_INTERRUPT].handler;
    if (may_end_early && !console_is_ready(process, 0)) {
        return file->flags & NEVER_WAITS ? -EAGAIN : wait_in_syscall(process, wait);
    }
    return read_console(process, reading_flags(process), range.address, range.size);
}

// ---- ioctl ----

enum {
    GET_SETTINGS = 0x540d,
    SET_SETTINGS,
    SET_SETTINGS_AFTER_OUTPUT,
    SET_SETTINGS_AND_FLUSH,
    DRAIN = 0x5405,
    FLUSH = 0x5407,
    GET_SIZE = 0x40087468,
    GET_GROUP = 0x40047477,
    COUNT_UNREAD = 0x467f
};

static int64_t store_size(Process *process, uint32_t address, const FileStatus *status) {
    char size[8] = {0};
    write_number(size, 2, process->machine->big_endian, status->rows ? status->rows : 24);
    write_number(size + 2, 2, process->machine->big_endian, status->columns ? status->columns : 80);
    return copy_to_program(process, address, size, sizeof size) ? 0 : -EFAULT;
}

static int64_t control_terminal(Process *process, uint32_t request, const FileStatus *status) {
    uint8_t *settings = settings_of(process);
    uint32_t address = linux_argument(process, 2);
    switch (request) {
    case GET_SETTINGS:
        return copy_to_program(process, address, settings, TERMINAL_SETTINGS_BYTES) ? 0 : -EFAULT;
    case SET_SETTINGS:
    case SET_SETTINGS_AFTER_OUTPUT:
    case SET_SETTINGS_AND_FLUSH:
        if (!copy_from_program(process, address, settings, TERMINAL_SETTINGS_BYTES)) {
            return -EFAULT;
        }
        kernel_of(process)->has_set_terminal = true;
        await_input(process, 0); // Keys may be pressed before the program next reads.
        return 0;
    case GET_SIZE:
        return store_size(process, address, status);
    case GET_GROUP:
        return store_words(process, address, &(uint32_t){PROCESS_ID}, 1);
    default:
        return request == DRAIN || request == FLUSH ? 0 : -ENOTTY;
    }
}

static int64_t count_unread(Process *process, uint32_t descriptor) {
    const Opening *opening = find_opening(process, descriptor);
    Slice input = {0};
    if (opening->kind == OPENING_PIPE) {
        input.length = opening->data.length;
    } else if (opening->handle != HANDLE_INPUT) {
        return -ENOTTY;
    } else if (console_is_ready(process, 0)) {
        console_peek(process, reading_flags(process), &input);
    }
    return store_words(process, linux_argument(process, 2), &(uint32_t){input.length}, 1);
}

int64_t linux_ioctl(Process *process) {
    uint32_t descriptor = linux_argument(process, 0);
    uint32_t request = linux_argument(process, 1);
    FileStatus status;
    int64_t result = descriptor_status(process, descriptor, &status);
    if (result < 0) {
        return result;
    }
    if (request == COUNT_UNREAD) {
        return count_unread(process, descriptor);
    }
    return status.type == FILE_IS_TERMINAL ? control_terminal(process, request, &status) : -ENOTTY;
}
