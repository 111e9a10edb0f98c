// What a process asks about itself and its computer. It is alone there, and has one thread.

#include "hilo/linux.h"
#include "process/linux/linux.h"

#include <errno.h>

int64_t linux_exit(Process *process) {
    exit_process(process, linux_argument(process, 0));
    return 0;
}

int64_t linux_getpid(Process *process) {
    (void)process;
    return PROCESS_ID;
}

int64_t linux_getuid(Process *process) {
    (void)process;
    return USER_ID;
}

int64_t linux_getresuid(Process *process) {
    for (unsigned i = 0; i < 3; i++) {
        if (store_words(process, linux_argument(process, i), &(uint32_t){USER_ID}, 1)) {
            return -EFAULT;
        }
    }
    return 0;
}

// ---- The computer ----

enum { UNLIMITED = 0x7fffffff };

static uint32_t limit_of(const Process *process, uint32_t resource) {
    enum { STACK = 3, OPEN_FILES = 5 };
    if (resource == STACK) {
        return STACK_END - process->stack_start;
    }
    return resource == OPEN_FILES ? MAX_OPEN_FILES : UNLIMITED;
}

int64_t linux_getrlimit(Process *process) {
    uint32_t limit = limit_of(process, linux_argument(process, 0));
    return store_words(process, linux_argument(process, 1), (uint32_t[]){limit, limit}, 2);
}

// The limits are hilo's, and the program cannot change them.
int64_t linux_prlimit(Process *process) {
    uint32_t limit = limit_of(process, linux_argument(process, 1));
    uint32_t address = linux_argument(process, 3);
    uint32_t words[4];
    set_long(process, words, limit == UNLIMITED ? UINT64_MAX : limit);
    memcpy(words + 2, words, 2 * sizeof *words);
    if (linux_argument(process, 2)) {
        return -EPERM;
    }
    return address ? store_words(process, address, words, 4) : 0;
}

int64_t linux_uname(Process *process) {
    static const char NAMES[6][65] = {"Linux", "hilo", "6.1.0", "hilo", "mips", ""};
    return copy_to_program(process, linux_argument(process, 0), NAMES, sizeof NAMES) ? 0 : -EFAULT;
}

int64_t linux_sysinfo(Process *process) {
    enum { ALL_MEMORY = 4, FREE_MEMORY, UNIT = 13, END = 16 };
    uint32_t all = least(process->limits.memory, STACK_END);
    uint32_t words[END] = {[ALL_MEMORY] = all,
                           [FREE_MEMORY] = all - least(all, process->state.memory_used),
                           [UNIT] = 1};
    return store_words(process, linux_argument(process, 0), words, END);
}

// A set with one processor in it.
int64_t linux_getaffinity(Process *process) {
    if (linux_argument(process, 1) < 4) {
        return -EINVAL;
    }
    return store_words(process, linux_argument(process, 2), &(uint32_t){1}, 1) ? -EFAULT : 4;
}

int64_t linux_getrandom(Process *process) {
    char bytes[1 << 14]; // Linux too may give fewer than were asked for.
    uint32_t size = least(linux_argument(process, 1), sizeof bytes);
    fill_randomly(process, bytes, size);
    return copy_to_program(process, linux_argument(process, 0), bytes, size) ? (int64_t)size
                                                                             : -EFAULT;
}

// The loader asks whether the FPU's registers have 64 bits. They have not.
int64_t linux_prctl(Process *process) {
    enum { SET_NAME = 15, GET_FLOAT_MODE = 46 };
    uint32_t option = linux_argument(process, 0);
    return option == GET_FLOAT_MODE || option == SET_NAME ? 0 : -EINVAL;
}

// ---- Threads and other processes ----

int64_t linux_set_thread_area(Process *process) {
    process->machine->processor.thread_pointer = linux_argument(process, 0);
    return 0;
}

// With one thread, there is nobody to wake, and nobody to be woken by.
int64_t linux_futex(Process *process) {
    enum { WAIT = 0, WAIT_UNTIL = 9, COMMAND_BITS = 0x7f };
    uint32_t command = linux_argument(process, 1) & COMMAND_BITS;
    if (command != WAIT && command != WAIT_UNTIL) {
        return 0;
    }
    if (machine_word(process->machine, linux_argument(process, 0)) != linux_argument(process, 2)) {
        return -EAGAIN;
    }
    uint32_t address = linux_argument(process, 3);
    int64_t duration = address ? load_time(process, address, IN_NANOSECONDS) : NEVER;
    if (duration < 0) {
        return duration;
    }
    if (address && command == WAIT_UNTIL) {
        duration -= (int64_t)least(duration, read_clock(process, CLOCK_OF_CALENDAR));
    }
    int64_t result =
        wait_in_syscall(process, (Wait){duration, .cause = "for a lock, or for another thread"});
    return result ? result : -ETIMEDOUT;
}

// Programs expect that this may fail, and many go on well after a failed system("clear").
int64_t linux_fork(Process *process) {
    Kernel *kernel = kernel_of(process);
    if (!kernel->process_wanted_at) {
        // The syscall is in the C library, but the user wants to see the line that called it.
        const CallChain *chain = &process->machine->processor.chain;
        uint32_t address = process->machine->processor.pc;
        for (uint32_t depth = chain->depth;
             !image_position(process->image, address).file && call_chain_at(chain, depth - 1);
             depth--) {
            address = call_chain_at(chain, depth - 1)->site;
        }
        kernel->process_wanted_at = address;
    }
    return -ENOSYS;
}

static void PRINTF_LIKE(3)
    report_as_note(Diagnostics *diagnostics, Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_v(diagnostics, SEVERITY_NOTE, "note", position, format, arguments);
    va_end(arguments);
}

void linux_report_notes(const Process *process, Diagnostics *diagnostics) {
    const Kernel *kernel = process->state.kernel;
    if (kernel && kernel->process_wanted_at) {
        report_as_note(diagnostics, image_position(process->image, kernel->process_wanted_at),
                       "the program tried to start another process or program, and that failed: "
                       "hilo runs only one process, so fork, exec, system and popen do not work");
    }
}

// Few programs check that a thread has started, so they would go on to a wrong result.
int64_t linux_clone(Process *process) {
    enum { IS_THREAD = 0x10000 };
    if (!(linux_argument(process, 0) & IS_THREAD)) {
        return linux_fork(process);
    }
    fail_syscall(process, ENDING_BAD_ARGUMENT,
                 "the program tried to start a thread, but hilo runs only one thread; call the "
                 "thread's function directly, or run the program with qemu-user");
    return RESULT_NONE;
}

int64_t linux_wait(Process *process) {
    (void)process;
    return -ECHILD;
}
