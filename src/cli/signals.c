// Ctrl-C and --timeout. A signal only sets a flag, which the run looks at between budgets. It also
// breaks any wait for input, since the handler does not ask for calls to be restarted.

#include "cli/session.h"

#include <signal.h>
#include <sys/time.h>

static volatile sig_atomic_t pending;

static void note_signal(int number) {
    pending = number == SIGALRM ? INTERRUPTION_TIMEOUT : INTERRUPTION_CONTROL_C;
}

void catch_interruptions(double timeout_seconds) {
    struct sigaction action = {.sa_handler = note_signal};
    sigaction(SIGINT, &action, NULL);
    if (timeout_seconds > 0) {
        // It repeats, in case the first one comes just before a wait begins.
        int64_t microseconds = (int64_t)(timeout_seconds * 1e6) + 1;
        struct itimerval timer = {.it_value = {microseconds / 1000000, microseconds % 1000000},
                                  .it_interval = {0, 100000}};
        sigaction(SIGALRM, &action, NULL);
        setitimer(ITIMER_REAL, &timer, NULL);
    }
}

Interruption pending_interruption(void) {
    return pending;
}

void clear_interruption(void) {
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    pending = INTERRUPTION_NONE;
}
