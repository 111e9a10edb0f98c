// Timers, which send a signal when a clock reaches a time: alarm, setitimer and timer_create.

#include "process/linux/signals.h"

#include <errno.h>

bool any_timer_runs(const Kernel *kernel) {
    for (size_t i = 0; i < MOST_TIMERS; i++) {
        if (kernel->timers[i].due) {
            return true;
        }
    }
    return false;
}

int64_t check_timers(Process *process) {
    int64_t next = NEVER;
    for (size_t i = 0; i < MOST_TIMERS; i++) {
        Timer *timer = &kernel_of(process)->timers[i];
        int64_t late = timer->due ? read_clock(process, timer->clock) - timer->due : -1;
        if (late >= 0) {
            if (timer->signal.number) {
                send_signal(process, timer->signal);
            }
            // Periods that were missed altogether send nothing more.
            timer->due =
                timer->interval ? timer->due + (late / timer->interval + 1) * timer->interval : 0;
        }
        if (timer->due && !is_processor_clock(timer->clock) && timer->due < next) {
            next = timer->due;
        }
    }
    return next;
}

static int64_t time_left(Process *process, const Timer *timer) {
    if (!timer->due) {
        return 0;
    }
    int64_t left = timer->due - read_clock(process, timer->clock);
    return left > IN_MICROSECONDS ? left : IN_MICROSECONDS; // 0 would mean that it is stopped.
}

// ---- A setting is two times: the interval, and the time that is left ----

static int64_t store_setting(Process *process, const Timer *timer, uint32_t address,
                             TimeUnit unit) {
    if (!address) {
        return 0;
    }
    return store_time(process, address, unit, timer->interval) ||
                   store_time(process, address + time_bytes(process), unit,
                              time_left(process, timer))
               ? -EFAULT
               : 0;
}

// The new setting is at argument `first`, and the old one goes to the next.
static int64_t set_timer(Process *process, Timer *timer, unsigned first, TimeUnit unit,
                         bool is_absolute) {
    uint32_t address = linux_argument(process, first);
    int64_t interval = address ? load_time(process, address, unit) : 0;
    int64_t value = address ? load_time(process, address + time_bytes(process), unit) : 0;
    if (interval < 0 || value < 0) {
        return interval < 0 ? interval : value;
    }
    int64_t result = store_setting(process, timer, linux_argument(process, first + 1), unit);
    timer->interval = value ? interval : 0;
    timer->due = value && !is_absolute ? read_clock(process, timer->clock) + value : value;
    return result;
}

// ---- The three that every process has ----

static Timer *interval_timer(Process *process, uint32_t which) {
    static const uint32_t SIGNALS[] = {SIGNAL_ALARM, SIGNAL_VIRTUAL_ALARM, SIGNAL_PROFILE};
    if (which >= INTERVAL_TIMERS) {
        return NULL;
    }
    Timer *timer = &kernel_of(process)->timers[which];
    timer->clock = which == 0 ? CLOCK_OF_CALENDAR : CLOCK_OF_PROCESSOR;
    timer->signal = (Signal){SIGNALS[which], .code = FROM_KERNEL};
    return timer;
}

int64_t linux_alarm(Process *process) {
    Timer *timer = interval_timer(process, 0);
    int64_t left = time_left(process, timer);
    int64_t wanted = (int64_t)linux_argument(process, 0) * NANOSECONDS;
    timer->interval = 0;
    timer->due = wanted ? read_clock(process, timer->clock) + wanted : 0;
    return left > 0 && left < NANOSECONDS ? 1 : (left + NANOSECONDS / 2) / NANOSECONDS;
}

int64_t linux_setitimer(Process *process) {
    Timer *timer = interval_timer(process, linux_argument(process, 0));
    return timer ? set_timer(process, timer, 1, IN_MICROSECONDS, false) : -EINVAL;
}

int64_t linux_getitimer(Process *process) {
    const Timer *timer = interval_timer(process, linux_argument(process, 0));
    return timer ? store_setting(process, timer, linux_argument(process, 1), IN_MICROSECONDS)
                 : -EINVAL;
}

// ---- Those that it makes ----

int64_t linux_timer_create(Process *process) {
    enum { VALUE, NUMBER, HOW, END, BY_NOTHING = 1 };
    Timer *timers = kernel_of(process)->timers;
    uint32_t index = INTERVAL_TIMERS;
    while (index < MOST_TIMERS && timers[index].exists) {
        index++;
    }
    if (index == MOST_TIMERS) {
        return -EAGAIN;
    }
    uint32_t event[END] = {index, SIGNAL_ALARM};
    uint32_t address = linux_argument(process, 1);
    if ((address && load_words(process, address, event, END)) ||
        store_words(process, linux_argument(process, 2), &index, 1)) {
        return -EFAULT;
    }
    if (event[HOW] == BY_NOTHING) {
        event[NUMBER] = 0;
    } else if (event[NUMBER] - 1 >= LAST_SIGNAL) {
        return -EINVAL;
    }
    timers[index] = (Timer){true, linux_argument(process, 0),
                            .signal = {event[NUMBER], FROM_TIMER, event[VALUE]}};
    return 0;
}

static Timer *named_timer(Process *process) {
    Timer *timers = kernel_of(process)->timers;
    uint32_t index = linux_argument(process, 0);
    return index < MOST_TIMERS && timers[index].exists ? &timers[index] : NULL;
}

int64_t linux_timer_settime(Process *process) {
    Timer *timer = named_timer(process);
    return timer ? set_timer(process, timer, 2, IN_NANOSECONDS, linux_argument(process, 1) & 1)
                 : -EINVAL;
}

int64_t linux_timer_gettime(Process *process) {
    const Timer *timer = named_timer(process);
    return timer ? store_setting(process, timer, linux_argument(process, 1), IN_NANOSECONDS)
                 : -EINVAL;
}

int64_t linux_timer_delete(Process *process) {
    Timer *timer = named_timer(process);
    if (!timer) {
        return -EINVAL;
    }
    *timer = (Timer){0};
    return 0;
}
