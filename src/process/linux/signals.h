// Signals, with the numbers that they have on MIPS.

#ifndef HILO_PROCESS_LINUX_SIGNALS_H
#define HILO_PROCESS_LINUX_SIGNALS_H

#include "process/linux/linux.h"

enum {
    SIGNAL_INTERRUPT = 2,
    SIGNAL_ILLEGAL = 4,
    SIGNAL_TRAP = 5,
    SIGNAL_ABORT = 6,
    SIGNAL_ARITHMETIC = 8,
    SIGNAL_KILL = 9,
    SIGNAL_BUS = 10,
    SIGNAL_SEGMENTATION = 11,
    SIGNAL_PIPE = 13,
    SIGNAL_ALARM = 14,
    SIGNAL_CHILD = 18,
    SIGNAL_RESIZED = 20,
    SIGNAL_URGENT = 21,
    SIGNAL_STOP = 23,
    SIGNAL_CONTINUE = 25,
    SIGNAL_VIRTUAL_ALARM = 28,
    SIGNAL_PROFILE = 29,
    FIRST_QUEUED_SIGNAL = 32
};

// A Signal's code. Those of faults are small positive numbers.
enum { FROM_KILL = 0, FROM_TIMER = -3, FROM_TKILL = -6, FROM_KERNEL = 0x80 };

// A SignalAction's flags.
#define ACTION_ON_OTHER_STACK 0x08000000U
#define ACTION_RESTARTS 0x10000000U
#define ACTION_MAY_NEST 0x40000000U
#define ACTION_ONLY_ONCE 0x80000000U

enum { SIGNAL_INFO_WORDS = 32 };

static inline bool set_has(const SignalSet *set, uint32_t number) {
    return set->words[(number - 1) / 32] >> (number - 1) % 32 & 1;
}

static inline void set_add(SignalSet *set, uint32_t number) {
    set->words[(number - 1) / 32] |= 1U << (number - 1) % 32;
}

// ---- signals.c ----

bool has_handler(const Signals *signals, uint32_t number);
bool send_signal(Process *process, Signal signal); // False if too many are pending.
const Signal *due_signal(Signals *signals);        // The next to be delivered, or NULL.
Signal take_signal(Signals *signals, const Signal *pending);
void describe_signal(Signal signal, uint32_t info[SIGNAL_INFO_WORDS]); // As a siginfo_t.
void end_if_signal_is_fatal(Process *process);                         // The one that is due.
void set_blocked(Signals *signals, SignalSet set);
// Blocks the set at `address`, if that is not 0, in place of the usual one until the syscall ends.
int64_t block_while_waiting(Process *process, uint32_t address);
void restore_usual_mask(Signals *signals);
LinuxService linux_sigaction, linux_sigprocmask, linux_sigpending, linux_kill, linux_tkill,
    linux_tgkill, linux_sigqueueinfo;

// ---- handlers.c ----

void map_trampoline(Process *process);
void start_handler(Process *process, Signal signal);
bool handle_fault(Process *process); // False if the program has no handler that can take it.
LinuxService linux_enter_handler, linux_sigreturn, linux_sigaltstack;

#endif
