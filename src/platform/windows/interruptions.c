// Ctrl-C, --timeout and requests to end. Windows reports each on a thread of its own, which sets a
// flag for the run to look at between budgets, and an event that ends any wait.

#include "platform/windows/win32.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_int pending, terminating;
static atomic_bool catches_control_c, defers_termination;
static HANDLE event, timer;

static void interrupt(Interruption kind) {
    pending = kind;
    SetEvent(event);
}

// Returning FALSE lets Windows end hilo.
static BOOL WINAPI handle_control(DWORD control) {
    if (control == CTRL_C_EVENT && catches_control_c) {
        interrupt(INTERRUPTION_CONTROL_C);
        return TRUE;
    }
    if (control != CTRL_C_EVENT && defers_termination) {
        terminating = SIGTERM;
        SetEvent(event);
        enum { GRACE_MILLISECONDS = 4000 }; // Windows gives 5 seconds when the window is closed.
        Sleep(GRACE_MILLISECONDS);
    }
    restore_console();
    return FALSE;
}

static void CALLBACK handle_timeout(void *unused, BOOLEAN has_fired) {
    (void)unused;
    (void)has_fired;
    interrupt(INTERRUPTION_TIMEOUT);
}

void prepare_interruptions(void) {
    event = CreateEventW(NULL, TRUE, FALSE, NULL);
    SetConsoleCtrlHandler(handle_control, TRUE);
}

HANDLE interruption_event(void) {
    return event;
}

void catch_interruptions(double timeout_seconds) {
    catches_control_c = true;
    if (timeout_seconds > 0 && !timer) {
        DWORD milliseconds = least((uint64_t)(timeout_seconds * 1000) + 1, INFINITE - 1);
        CreateTimerQueueTimer(&timer, NULL, handle_timeout, NULL, milliseconds, 0, 0);
    }
}

Interruption pending_interruption(void) {
    return terminating ? INTERRUPTION_TERMINATION : (Interruption)pending;
}

void clear_interruption(void) {
    if (timer) {
        DeleteTimerQueueTimer(NULL, timer, INVALID_HANDLE_VALUE); // Waits for its handler.
        timer = NULL;
    }
    if (!terminating) {
        ResetEvent(event);
    }
    pending = INTERRUPTION_NONE;
}

void interrupt_self(void) {
    interrupt(INTERRUPTION_CONTROL_C);
}

int sleep_for(int64_t nanoseconds) {
    enum { PER_MILLISECOND = NANOSECONDS / 1000 };
    DWORD milliseconds =
        least(((uint64_t)nanoseconds + PER_MILLISECOND - 1) / PER_MILLISECOND, INFINITE - 1);
    return WaitForSingleObject(event, milliseconds) == WAIT_TIMEOUT || fail_with(EINTR) ? 0 : -1;
}

// ---- Ctrl-Break, and closing the window ----

void defer_termination(void) {
    defers_termination = true;
}

int terminating_signal(void) {
    return terminating;
}

const char *terminating_signal_name(void) {
    return "Terminated";
}

// hilo is about to exit, with a status that says what happened.
void complete_termination(void) {
}
