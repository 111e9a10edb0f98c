// Sending signals, blocking them, and choosing what they do. A signal comes from the program
// itself, a timer, a pipe or Ctrl-C. It is pending until it is not blocked. Then it is ignored,
// ends the program, or goes to a handler (handlers.c).

#include "process/linux/signals.h"
#include "hilo/linux.h"

#include <errno.h>

enum { HANDLER_DEFAULT, HANDLER_IGNORE };

// ---- Actions ----

bool has_handler(const Signals *signals, uint32_t number) {
    return signals->actions[number].handler > HANDLER_IGNORE;
}

static bool is_ignored(const Signals *signals, uint32_t number) {
    uint32_t handler = signals->actions[number].handler;
    bool is_harmless = number == SIGNAL_CHILD || number == SIGNAL_RESIZED ||
                       number == SIGNAL_URGENT || number == SIGNAL_CONTINUE;
    return handler == HANDLER_IGNORE || (handler == HANDLER_DEFAULT && is_harmless);
}

Signal take_signal(Signals *signals, const Signal *pending) {
    Signal taken = *pending;
    size_t index = pending - signals->pending;
    signals->pending_count--;
    memmove(signals->pending + index, pending + 1, (signals->pending_count - index) * sizeof taken);
    return taken;
}

static void drop_pending(Signals *signals, uint32_t number) {
    for (size_t i = signals->pending_count; i-- > 0;) {
        if (signals->pending[i].number == number) {
            take_signal(signals, &signals->pending[i]);
        }
    }
}

int64_t linux_sigaction(Process *process) {
    enum { FLAGS, HANDLER, MASK, END = MASK + SIGNAL_SET_WORDS };
    Signals *signals = &kernel_of(process)->signals;
    uint32_t number = linux_argument(process, 0);
    uint32_t new_address = linux_argument(process, 1);
    uint32_t old_address = linux_argument(process, 2);
    if (number - 1 >= LAST_SIGNAL || linux_argument(process, 3) != sizeof(SignalSet) ||
        (new_address && (number == SIGNAL_KILL || number == SIGNAL_STOP))) {
        return -EINVAL;
    }
    SignalAction *action = &signals->actions[number];
    uint32_t old[END] = {action->flags, action->handler};
    memcpy(old + MASK, &action->mask, sizeof action->mask);
    if (new_address) {
        uint32_t new[END];
        if (load_words(process, new_address, new, END)) {
            return -EFAULT;
        }
        *action = (SignalAction){.flags = new[FLAGS], .handler = new[HANDLER]};
        memcpy(&action->mask, new + MASK, sizeof action->mask);
        if (is_ignored(signals, number)) {
            drop_pending(signals, number);
        } else if (has_handler(signals, number)) {
            map_trampoline(process);
        }
    }
    return old_address ? store_words(process, old_address, old, END) : 0;
}

// ---- Delivering ----

const Signal *due_signal(Signals *signals) {
    for (;;) {
        const Signal *due = NULL;
        for (size_t i = 0; i < signals->pending_count; i++) {
            const Signal *signal = &signals->pending[i];
            if (!set_has(&signals->blocked, signal->number) &&
                (!due || signal->number < due->number)) {
                due = signal;
            }
        }
        if (!due || !is_ignored(signals, due->number)) {
            return due;
        }
        take_signal(signals, due);
    }
}

static const char *signal_name(uint32_t number) {
    static const char *const NAMES[FIRST_QUEUED_SIGNAL] = {
        "",     "HUP",  "INT",  "QUIT", "ILL",  "TRAP", "ABRT",   "EMT",  "FPE",  "KILL",  "BUS",
        "SEGV", "SYS",  "PIPE", "ALRM", "TERM", "USR1", "USR2",   "CHLD", "PWR",  "WINCH", "URG",
        "IO",   "STOP", "TSTP", "CONT", "TTIN", "TTOU", "VTALRM", "PROF", "XCPU", "XFSZ"};
    return number < FIRST_QUEUED_SIGNAL ? NAMES[number] : "RT";
}

void end_if_signal_is_fatal(Process *process) {
    Signals *signals = &kernel_of(process)->signals;
    const Signal *due = due_signal(signals);
    if (!due || has_handler(signals, due->number)) {
        return;
    }
    const char *name = signal_name(due->number);
    if (due->number == SIGNAL_ABORT) {
        fail_syscall(process, ENDING_SIGNAL, "the program called abort");
    } else if (due->code != FROM_KERNEL && due->code != FROM_TIMER) {
        fail_syscall(process, ENDING_SIGNAL, "the program sent itself signal %u (SIG%s)",
                     due->number, name);
    } else if (due->number == SIGNAL_PIPE) {
        fail_syscall(process, ENDING_SIGNAL,
                     "the program wrote to a pipe whose other end is closed (SIGPIPE)");
    } else {
        fail_syscall(process, ENDING_SIGNAL, "%s sent SIG%s, and the program has no handler for it",
                     due->number == SIGNAL_INTERRUPT ? "Ctrl-C" : "a timer", name);
    }
}

void describe_signal(Signal signal, uint32_t info[SIGNAL_INFO_WORDS]) {
    enum { NUMBER, CODE, ADDRESS = 3, SENDER = 3, SENDERS_USER, VALUE };
    memset(info, 0, SIGNAL_INFO_WORDS * sizeof *info);
    info[NUMBER] = signal.number;
    info[CODE] = signal.code;
    if (signal.code > 0) {
        info[ADDRESS] = signal.value;
        return;
    }
    if (signal.code != FROM_TIMER) {
        info[SENDER] = PROCESS_ID;
        info[SENDERS_USER] = USER_ID;
    }
    info[VALUE] = signal.value;
}

// ---- Sending ----

// Only the real-time signals can be pending more than once. They leave room for all the others.
bool send_signal(Process *process, Signal signal) {
    Signals *signals = &kernel_of(process)->signals;
    bool is_queued = signal.number >= FIRST_QUEUED_SIGNAL;
    for (size_t i = 0; i < signals->pending_count; i++) {
        const Signal *pending = &signals->pending[i];
        bool is_same_timer = signal.code == FROM_TIMER && pending->value == signal.value;
        if (pending->number == signal.number && (!is_queued || is_same_timer)) {
            return true;
        }
    }
    if (is_queued && signals->pending_count >= MOST_PENDING_SIGNALS - FIRST_QUEUED_SIGNAL) {
        return false;
    }
    signals->pending[signals->pending_count++] = signal;
    return true;
}

static int64_t send_to(Process *process, uint32_t target, Signal signal) {
    if (target != PROCESS_ID && target != 0 && target != (uint32_t)-PROCESS_ID) {
        return -ESRCH;
    }
    if (signal.number > LAST_SIGNAL) {
        return -EINVAL;
    }
    // Signal 0 only asks whether the process is there.
    return !signal.number || send_signal(process, signal) ? 0 : -EAGAIN;
}

int64_t linux_kill(Process *process) {
    return send_to(process, linux_argument(process, 0),
                   (Signal){linux_argument(process, 1), .code = FROM_KILL});
}

int64_t linux_tkill(Process *process) {
    return send_to(process, linux_argument(process, 0),
                   (Signal){linux_argument(process, 1), .code = FROM_TKILL});
}

int64_t linux_tgkill(Process *process) {
    return send_to(process, linux_argument(process, 0),
                   (Signal){linux_argument(process, 2), .code = FROM_TKILL});
}

int64_t linux_sigqueueinfo(Process *process) {
    enum { CODE = 1, VALUE = 5, END };
    uint32_t info[END];
    if (load_words(process, linux_argument(process, 2), info, END)) {
        return -EFAULT;
    }
    return send_to(process, linux_argument(process, 0),
                   (Signal){linux_argument(process, 1), (int32_t)info[CODE], info[VALUE]});
}

bool linux_take_interrupt(Process *process) {
    const Kernel *kernel = process->state.kernel;
    return kernel && kernel->signals.actions[SIGNAL_INTERRUPT].handler != HANDLER_DEFAULT &&
           send_signal(process, (Signal){SIGNAL_INTERRUPT, .code = FROM_KERNEL});
}

// ---- Blocking ----

void set_blocked(Signals *signals, SignalSet set) {
    set.words[0] &= ~(1U << (SIGNAL_KILL - 1) | 1U << (SIGNAL_STOP - 1));
    signals->blocked = set;
}

static int64_t change_blocked(Process *process, uint32_t how, uint32_t address) {
    enum { BLOCK = 1, UNBLOCK, REPLACE };
    Signals *signals = &kernel_of(process)->signals;
    SignalSet set;
    if (load_words(process, address, set.words, SIGNAL_SET_WORDS)) {
        return -EFAULT;
    }
    if (how < BLOCK || how > REPLACE) {
        return -EINVAL;
    }
    for (size_t i = 0; i < SIGNAL_SET_WORDS; i++) {
        if (how == UNBLOCK) {
            set.words[i] = signals->blocked.words[i] & ~set.words[i];
        } else if (how == BLOCK) {
            set.words[i] |= signals->blocked.words[i];
        }
    }
    set_blocked(signals, set);
    return 0;
}

int64_t linux_sigprocmask(Process *process) {
    uint32_t new_address = linux_argument(process, 1);
    uint32_t old_address = linux_argument(process, 2);
    if (linux_argument(process, 3) != sizeof(SignalSet)) {
        return -EINVAL;
    }
    SignalSet old = kernel_of(process)->signals.blocked;
    int64_t result =
        new_address ? change_blocked(process, linux_argument(process, 0), new_address) : 0;
    if (result == 0 && old_address) {
        result = store_words(process, old_address, old.words, SIGNAL_SET_WORDS);
    }
    return result;
}

int64_t linux_sigpending(Process *process) {
    const Signals *signals = &kernel_of(process)->signals;
    SignalSet set = {0};
    for (size_t i = 0; i < signals->pending_count; i++) {
        set_add(&set, signals->pending[i].number);
    }
    return store_words(process, linux_argument(process, 0), set.words, SIGNAL_SET_WORDS);
}

int64_t block_while_waiting(Process *process, uint32_t address) {
    Signals *signals = &kernel_of(process)->signals;
    SignalSet set;
    if (!address || signals->has_temporary_mask) {
        return 0;
    }
    if (load_words(process, address, set.words, SIGNAL_SET_WORDS)) {
        return -EFAULT;
    }
    signals->has_temporary_mask = true;
    signals->usual_mask = signals->blocked;
    set_blocked(signals, set);
    return 0;
}

void restore_usual_mask(Signals *signals) {
    if (signals->has_temporary_mask) {
        signals->has_temporary_mask = false;
        signals->blocked = signals->usual_mask;
    }
}
