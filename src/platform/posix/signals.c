// Ctrl-C, --timeout and requests to end. A signal only sets a flag, which the run looks at between
// budgets. It also breaks any wait for input, since the handler does not ask for calls to be
// restarted.

#include "platform/posix/posix.h"

#include <signal.h>
#include <sys/time.h>

static volatile sig_atomic_t pending, terminating;
static bool has_timer;

static void note_signal(int number) {
    pending = number == SIGALRM ? INTERRUPTION_TIMEOUT : INTERRUPTION_CONTROL_C;
}

static void note_termination(int number) {
    terminating = number;
}

void handle_if_default(int number, void (*handler)(int), int flags) {
    struct sigaction old;
    if (sigaction(number, NULL, &old) == 0 && old.sa_handler == SIG_DFL) {
        sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
    }
}

void defer_termination(void) {
    static const int SIGNALS[] = {SIGTERM, SIGHUP, SIGXCPU, SIGALRM, SIGVTALRM, SIGUSR1, SIGUSR2};
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
        handle_if_default(SIGNALS[i], note_termination, 0);
    }
}

int terminating_signal(void) {
    return terminating;
}

const char *terminating_signal_name(void) {
    return strsignal(terminating);
}

void complete_termination(void) {
    if (terminating) {
        restore_terminal();
        signal(terminating, SIG_DFL);
        raise(terminating);
    }
}

void catch_interruptions(double timeout_seconds) {
    struct sigaction action = {.sa_handler = note_signal};
    sigaction(SIGINT, &action, NULL);
    has_timer = timeout_seconds > 0;
    if (has_timer) {
        // It repeats, in case the first one comes just before a wait begins.
        int64_t microseconds = (int64_t)(timeout_seconds * 1e6) + 1;
        struct itimerval timer = {.it_value = {microseconds / 1000000, microseconds % 1000000},
                                  .it_interval = {0, 100000}};
        sigaction(SIGALRM, &action, NULL);
        setitimer(ITIMER_REAL, &timer, NULL);
    }
}

Interruption pending_interruption(void) {
    return terminating ? INTERRUPTION_TERMINATION : pending;
}

void clear_interruption(void) {
    if (has_timer) { // Otherwise any alarm was set by whoever started hilo.
        setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    }
    pending = INTERRUPTION_NONE;
}

void interrupt_self(void) {
    raise(SIGINT);
}
