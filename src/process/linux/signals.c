// Linux's signals, for a process that is alone and whose handlers never run. A signal that the
// program sends itself waits while it is blocked, and is then ignored or ends the program.

#include "process/linux/linux.h"

#include <errno.h>

// MIPS has its own numbers for most of these.
enum { ABORT = 6, KILL = 9, CHILD = 18, RESIZED = 20, URGENT = 21, STOP = 23, CONTINUE = 25 };
enum { LAST_SIGNAL = 32 * SIGNAL_SET_WORDS, SET_BYTES = 4 * SIGNAL_SET_WORDS };

static bool set_has(const uint32_t *set, uint32_t number) {
    return set[(number - 1) / 32] >> (number - 1) % 32 & 1;
}

static void set_add(uint32_t *set, uint32_t number) {
    set[(number - 1) / 32] |= 1U << (number - 1) % 32;
}

static void set_remove(uint32_t *set, uint32_t number) {
    set[(number - 1) / 32] &= ~(1U << (number - 1) % 32);
}

static bool load_words(Process *process, uint32_t address, uint32_t *words, size_t count) {
    if (!copy_from_program(process, address, words, 4 * count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        words[i] = read_number(&words[i], 4, process->machine->big_endian);
    }
    return true;
}

// ---- Actions ----

static SignalAction *find_action(Process *process, uint32_t number) {
    Signals *signals = &kernel_of(process)->signals;
    for (size_t i = 0; i < signals->actions.count; i++) {
        if (signals->actions.items[i].number == number) {
            return &signals->actions.items[i];
        }
    }
    array_push(&signals->actions, (SignalAction){.number = number});
    return array_last(&signals->actions);
}

int64_t linux_sigaction(Process *process) {
    uint32_t number = linux_argument(process, 0);
    uint32_t new_address = linux_argument(process, 1);
    uint32_t old_address = linux_argument(process, 2);
    if (number - 1 >= LAST_SIGNAL || linux_argument(process, 3) != SET_BYTES ||
        (new_address && (number == KILL || number == STOP))) {
        return -EINVAL;
    }
    SignalAction *action = find_action(process, number);
    SignalAction old = *action;
    if (new_address && !load_words(process, new_address, action->words, COUNT_OF(old.words))) {
        return -EFAULT;
    }
    return old_address ? store_words(process, old_address, old.words, COUNT_OF(old.words)) : 0;
}

// ---- Sending ----

static void deliver(Process *process, uint32_t number) {
    enum { HANDLER_WORD = 1, DEFAULT = 0, IGNORE = 1 };
    uint32_t handler = find_action(process, number)->words[HANDLER_WORD];
    bool is_harmless =
        number == CHILD || number == RESIZED || number == URGENT || number == CONTINUE;
    if (handler == IGNORE || (handler == DEFAULT && is_harmless)) {
        return;
    }
    if (number == ABORT) {
        fail_syscall(process, ENDING_SIGNAL, "the program called abort");
    } else {
        fail_syscall(process, ENDING_SIGNAL, "the program sent itself signal %u%s", number,
                     handler == DEFAULT ? "" : ", and hilo does not run signal handlers");
    }
}

static void deliver_pending(Process *process) {
    Signals *signals = &kernel_of(process)->signals;
    for (uint32_t number = 1; number <= LAST_SIGNAL && !process_has_ended(process); number++) {
        if (set_has(signals->pending, number) && !set_has(signals->blocked, number)) {
            set_remove(signals->pending, number);
            deliver(process, number);
        }
    }
}

static int64_t send_signal(Process *process, uint32_t target, uint32_t number) {
    if (target != PROCESS_ID && target != 0) {
        return -ESRCH;
    }
    if (number > LAST_SIGNAL) {
        return -EINVAL;
    }
    if (number) { // Signal 0 only asks whether the process is there.
        set_add(kernel_of(process)->signals.pending, number);
        deliver_pending(process);
    }
    return 0;
}

int64_t linux_kill(Process *process) {
    return send_signal(process, linux_argument(process, 0), linux_argument(process, 1));
}

int64_t linux_tgkill(Process *process) {
    return send_signal(process, linux_argument(process, 0), linux_argument(process, 2));
}

// ---- Blocking ----

static int64_t change_blocked(Process *process, uint32_t how, uint32_t address) {
    enum { BLOCK = 1, UNBLOCK, REPLACE };
    uint32_t *blocked = kernel_of(process)->signals.blocked;
    uint32_t given[SIGNAL_SET_WORDS];
    if (!load_words(process, address, given, SIGNAL_SET_WORDS)) {
        return -EFAULT;
    }
    if (how < BLOCK || how > REPLACE) {
        return -EINVAL;
    }
    for (size_t i = 0; i < SIGNAL_SET_WORDS; i++) {
        if (how == UNBLOCK) {
            blocked[i] &= ~given[i];
        } else if (how == BLOCK) {
            blocked[i] |= given[i];
        } else {
            blocked[i] = given[i];
        }
    }
    set_remove(blocked, KILL);
    set_remove(blocked, STOP);
    return 0;
}

int64_t linux_sigprocmask(Process *process) {
    uint32_t new_address = linux_argument(process, 1);
    uint32_t old_address = linux_argument(process, 2);
    if (linux_argument(process, 3) != SET_BYTES) {
        return -EINVAL;
    }
    Signals old = kernel_of(process)->signals;
    int64_t result =
        new_address ? change_blocked(process, linux_argument(process, 0), new_address) : 0;
    if (result == 0 && old_address) {
        result = store_words(process, old_address, old.blocked, SIGNAL_SET_WORDS);
    }
    deliver_pending(process);
    return result;
}

int64_t linux_sigpending(Process *process) {
    return store_words(process, linux_argument(process, 0), kernel_of(process)->signals.pending,
                       SIGNAL_SET_WORDS);
}
