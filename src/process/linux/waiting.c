// The syscalls that wait: for a time, a signal or a descriptor. Nothing waits for long inside the
// engine. Such a syscall asks the host to wait until the next thing that could end it, and is then
// run again to see what has happened. After `alarm(2)`, `sleep(5)` goes like this:
//
//     the first time    it will give up in 5 seconds, but the alarm is sooner: the host sleeps
//     the second time   the alarm is due and sends its signal: the syscall fails with EINTR
//
// The signal's handler then runs, before the instruction that follows the syscall.

#include "process/linux/signals.h"

#include <errno.h>

static int64_t interruption_by(const Signals *signals, const Signal *signal, Wait wait) {
    return wait.may_restart && signals->actions[signal->number].flags & ACTION_RESTARTS
               ? RESULT_RESTART
               : -EINTR;
}

int64_t wait_in_syscall(Process *process, Wait wait) {
    Kernel *kernel = kernel_of(process);
    int64_t next_timer = check_timers(process);
    int64_t now = wait.duration ? read_clock(process, CLOCK_OF_CALENDAR) : 0;
    if (!kernel->is_waiting) {
        kernel->deadline = wait.duration == NEVER ? NEVER : now + wait.duration;
    }
    const Signal *due = due_signal(&kernel->signals);
    if (due) {
        return interruption_by(&kernel->signals, due, wait);
    }
    if (wait.duration == 0 || now >= kernel->deadline) {
        return 0;
    }
    int64_t end = next_timer < kernel->deadline ? next_timer : kernel->deadline;
    if (end == NEVER && !wait.is_for_console && !has_handler(&kernel->signals, SIGNAL_INTERRUPT)) {
        fail_syscall(process, ENDING_NO_INPUT,
                     "the program would wait for ever %s; hilo runs only one process, with one "
                     "thread",
                     wait.cause);
        return RESULT_NONE;
    }
    int64_t duration = end == NEVER ? NANOSECONDS : end - now;
    if (duration > 0 && wait.is_for_console) {
        console_is_ready(process, duration);
    } else if (duration > 0) {
        ask_host(process, (HostRequest){HOST_SLEEP, .number = duration});
    }
    return RESULT_WAITING;
}

// Tells the program how much of its wait was left.
static void store_time_left(Process *process, uint32_t address, TimeUnit unit) {
    int64_t left = kernel_of(process)->deadline - read_clock(process, CLOCK_OF_CALENDAR);
    store_time(process, address, unit, left > 0 ? left : 0);
}

static int64_t load_duration(Process *process, uint32_t address, TimeUnit unit) {
    return address ? load_time(process, address, unit) : NEVER;
}

// ---- For a time ----

// The time is at argument `first`, and what is left of it goes to the next.
static int64_t sleep_for(Process *process, unsigned first, bool is_absolute) {
    const Kernel *kernel = kernel_of(process);
    int64_t duration = load_time(process, linux_argument(process, first), IN_NANOSECONDS);
    if (duration < 0) {
        return duration;
    }
    if (is_absolute) {
        duration -= (int64_t)least(duration, read_clock(process, CLOCK_OF_CALENDAR));
    }
    if (!kernel->is_waiting && !any_timer_runs(kernel) &&
        !kernel->signals.actions[SIGNAL_INTERRUPT].handler) { // Nothing can cut it short.
        return duration ? ask_host(process, (HostRequest){HOST_SLEEP, .number = duration}) : 0;
    }
    int64_t result = wait_in_syscall(process, (Wait){.duration = duration});
    if (result == -EINTR && !is_absolute) {
        store_time_left(process, linux_argument(process, first + 1), IN_NANOSECONDS);
    }
    return result;
}

int64_t linux_nanosleep(Process *process) {
    return sleep_for(process, 0, false);
}

int64_t linux_clock_nanosleep(Process *process) {
    return sleep_for(process, 2, linux_argument(process, 1) & 1);
}

// ---- For a signal ----

static const char NO_SIGNAL[] = "for a signal, which nothing can send it";

int64_t linux_pause(Process *process) {
    return wait_in_syscall(process, (Wait){NEVER, .cause = NO_SIGNAL});
}

int64_t linux_sigsuspend(Process *process) {
    int64_t result = block_while_waiting(process, linux_argument(process, 0));
    return result < 0 ? result : linux_pause(process);
}

int64_t linux_sigtimedwait(Process *process) {
    Signals *signals = &kernel_of(process)->signals;
    SignalSet wanted;
    int64_t duration = load_duration(process, linux_argument(process, 2), IN_NANOSECONDS);
    if (duration < 0 ||
        load_words(process, linux_argument(process, 0), wanted.words, SIGNAL_SET_WORDS)) {
        return duration < 0 ? duration : -EFAULT;
    }
    check_timers(process);
    const Signal *first = NULL;
    for (size_t i = 0; i < signals->pending_count; i++) {
        const Signal *signal = &signals->pending[i];
        if (set_has(&wanted, signal->number) && (!first || signal->number < first->number)) {
            first = signal;
        }
    }
    if (!first) {
        int64_t result = wait_in_syscall(process, (Wait){duration, .cause = NO_SIGNAL});
        return result ? result : -EAGAIN;
    }
    Signal signal = take_signal(signals, first);
    uint32_t info[SIGNAL_INFO_WORDS];
    uint32_t address = linux_argument(process, 1);
    describe_signal(signal, info);
    return address && store_words(process, address, info, SIGNAL_INFO_WORDS)
               ? -EFAULT
               : (int64_t)signal.number;
}

// ---- For descriptors ----

enum { CAN_READ = 1, CAN_WRITE = 4, HAS_ERROR = 8, HUNG_UP = 0x10, NOT_OPEN = 0x20 };

static const char NO_DESCRIPTOR[] = "for a descriptor that nothing can make ready";

static unsigned pipe_events(Process *process, const Descriptor *file, const Opening *pipe) {
    if (file->flags & OPEN_READ) {
        return (pipe->data.length ? CAN_READ : 0) |
               (handle_is_in_use(process, file->handle, OPEN_WRITE) ? 0 : HUNG_UP);
    }
    return (pipe->data.length + PAGE_BYTES <= PIPE_BYTES ? CAN_WRITE : 0) |
           (handle_is_in_use(process, file->handle, OPEN_READ) ? 0 : HAS_ERROR);
}

// Those of `wanted` that are so now, and any trouble.
static unsigned events_of(Process *process, uint32_t descriptor, unsigned wanted, Wait *wait) {
    const Descriptor *file = find_descriptor(process, descriptor);
    if (!file) {
        return NOT_OPEN;
    }
    const Opening *opening = find_opening(process, descriptor);
    unsigned events = CAN_READ | CAN_WRITE;
    if (opening->kind == OPENING_PIPE) {
        events = pipe_events(process, file, opening);
    } else if (is_console(file)) {
        bool is_read = file->handle == HANDLE_INPUT && wanted & CAN_READ;
        wait->is_for_console |= is_read;
        events = CAN_WRITE | (is_read && console_is_ready(process, 0) ? CAN_READ : 0);
    }
    return events & (wanted | HAS_ERROR | HUNG_UP);
}

static int64_t poll_for(Process *process, int64_t duration) {
    enum { ENTRY_BYTES = 8, WANTED_OFFSET = 4, FOUND_OFFSET = 6, MOST_ENTRIES = 1024 };
    Machine *machine = process->machine;
    uint32_t address = linux_argument(process, 0);
    uint32_t count = linux_argument(process, 1);
    Wait wait = {duration, .cause = NO_DESCRIPTOR};
    int64_t ready = 0;
    if (count > MOST_ENTRIES) {
        return -EINVAL;
    }
    for (uint32_t i = 0; i < count; i++, address += ENTRY_BYTES) {
        char entry[FOUND_OFFSET];
        if (!copy_from_program(process, address, entry, sizeof entry)) {
            return -EFAULT;
        }
        uint32_t descriptor = read_number(entry, 4, machine->big_endian);
        unsigned wanted = read_number(entry + WANTED_OFFSET, 2, machine->big_endian);
        unsigned found =
            (int32_t)descriptor < 0 ? 0 : events_of(process, descriptor, wanted, &wait);
        write_number(entry, 2, machine->big_endian, found);
        if (!copy_to_program(process, address + FOUND_OFFSET, entry, 2)) {
            return -EFAULT;
        }
        ready += found != 0;
    }
    return ready ? ready : wait_in_syscall(process, wait);
}

int64_t linux_poll(Process *process) {
    int64_t milliseconds = (int32_t)linux_argument(process, 2);
    return poll_for(process, milliseconds < 0 ? NEVER : milliseconds * (NANOSECONDS / 1000));
}

int64_t linux_ppoll(Process *process) {
    int64_t duration = load_duration(process, linux_argument(process, 2), IN_NANOSECONDS);
    if (duration < 0 || block_while_waiting(process, linux_argument(process, 3))) {
        return duration < 0 ? duration : -EFAULT;
    }
    return poll_for(process, duration);
}

// A set has a bit for each descriptor. This leaves those that are ready, and counts them.
static int64_t keep_ready(Process *process, uint32_t *set, uint32_t count, unsigned wanted,
                          Wait *wait) {
    int64_t ready = 0;
    for (uint32_t descriptor = 0; descriptor < MAX_OPEN_FILES; descriptor++) {
        uint32_t bit = 1U << descriptor % 32;
        bool is_asked = descriptor < count && set[descriptor / 32] & bit;
        unsigned events = is_asked ? events_of(process, descriptor, wanted, wait) : 0;
        if (events & NOT_OPEN) {
            return -EBADF;
        }
        if (events && wanted) {
            ready++;
        } else {
            set[descriptor / 32] &= ~bit;
        }
    }
    return ready;
}

static int64_t select_for(Process *process, int64_t duration) {
    static const unsigned WANTED[] = {CAN_READ, CAN_WRITE, 0};
    uint32_t sets[COUNT_OF(WANTED)][MAX_OPEN_FILES / 32] = {0};
    uint32_t count = least(linux_argument(process, 0), MAX_OPEN_FILES);
    size_t words = (count + 31) / 32;
    Wait wait = {duration, .cause = NO_DESCRIPTOR};
    int64_t total = 0;
    for (unsigned i = 0; i < COUNT_OF(WANTED); i++) {
        uint32_t address = linux_argument(process, 1 + i);
        int64_t ready = address && load_words(process, address, sets[i], words)
                            ? -EFAULT
                            : keep_ready(process, sets[i], count, WANTED[i], &wait);
        if (ready < 0) {
            return ready;
        }
        total += ready;
    }
    int64_t result = total ? total : wait_in_syscall(process, wait);
    for (unsigned i = 0; result >= 0 && i < COUNT_OF(WANTED); i++) {
        uint32_t address = linux_argument(process, 1 + i);
        if (address && store_words(process, address, sets[i], words)) {
            return -EFAULT;
        }
    }
    return result;
}

static int64_t select_with_time(Process *process, TimeUnit unit) {
    uint32_t address = linux_argument(process, 4);
    int64_t duration = load_duration(process, address, unit);
    if (duration < 0 || (int32_t)linux_argument(process, 0) < 0) {
        return duration < 0 ? duration : -EINVAL;
    }
    bool has_waited = kernel_of(process)->is_waiting;
    int64_t result = select_for(process, duration);
    if (address && has_waited && result != RESULT_WAITING) {
        store_time_left(process, address, unit);
    }
    return result;
}

int64_t linux_select(Process *process) {
    return select_with_time(process, IN_MICROSECONDS);
}

// There is no room for more arguments, so the last points to the mask's address and size.
int64_t linux_pselect(Process *process) {
    uint32_t pair = linux_argument(process, 5);
    uint32_t mask = pair ? machine_word(process->machine, pair) : 0;
    return block_while_waiting(process, mask) ? -EFAULT : select_with_time(process, IN_NANOSECONDS);
}
