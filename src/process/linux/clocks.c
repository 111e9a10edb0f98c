// Linux's clocks. The calendar is the host's. The processor's own time is a nanosecond for each
// tick of the machine's clock, so it is the same on every run.

#include "process/linux/linux.h"

#include <errno.h>

// Negative numbers are the clocks of one process or thread.
bool is_processor_clock(uint32_t clock) {
    enum { CLOCK_OF_THREAD = 3 };
    return clock == CLOCK_OF_PROCESSOR || clock == CLOCK_OF_THREAD || (int32_t)clock < 0;
}

static bool is_clock(uint32_t clock) {
    enum { LAST_CLOCK = 11 };
    return (int32_t)clock <= LAST_CLOCK;
}

int64_t read_clock(Process *process, uint32_t clock) {
    return is_processor_clock(clock) ? (int64_t)machine_clock(process->machine)
                                     : ask_host(process, (HostRequest){.service = HOST_TIME});
}

// ---- Times in the program's memory ----

// The newest syscalls repeat older ones, with 64 bits in each half of a time.
uint32_t time_bytes(const Process *process) {
    enum { FIRST_WITH_LONG_TIMES = 4403 };
    return process->machine->processor.registers[REGISTER_V0] >= FIRST_WITH_LONG_TIMES ? 16 : 8;
}

int64_t load_time(Process *process, uint32_t address, TimeUnit unit) {
    uint32_t words[4];
    bool is_long = time_bytes(process) == sizeof words;
    if (load_words(process, address, words, time_bytes(process) / 4)) {
        return -EFAULT;
    }
    int64_t seconds = is_long ? (int64_t)get_long(process, words) : (int32_t)words[0];
    uint32_t part = is_long ? get_long(process, words + 2) : words[1];
    if (seconds < 0 || part >= NANOSECONDS / unit) {
        return -EINVAL;
    }
    // That is over a century, and two such times can still be added.
    return (int64_t)least(seconds, UINT32_MAX) * NANOSECONDS + (int64_t)part * unit;
}

int64_t store_time(Process *process, uint32_t address, TimeUnit unit, int64_t time) {
    uint32_t words[4] = {time / NANOSECONDS, time % NANOSECONDS / unit};
    if (time_bytes(process) == sizeof words) {
        set_long(process, words + 2, words[1]);
        set_long(process, words, time / NANOSECONDS);
    }
    return address ? store_words(process, address, words, time_bytes(process) / 4) : 0;
}

// ---- The syscalls ----

int64_t linux_time(Process *process) {
    uint32_t seconds = read_clock(process, CLOCK_OF_CALENDAR) / NANOSECONDS;
    uint32_t address = linux_argument(process, 0);
    return address && store_words(process, address, &seconds, 1) ? -EFAULT : (int64_t)seconds;
}

int64_t linux_times(Process *process) {
    enum { TICK = NANOSECONDS / 100 };
    uint32_t used[4] = {read_clock(process, CLOCK_OF_PROCESSOR) / TICK};
    uint32_t address = linux_argument(process, 0);
    return address && store_words(process, address, used, 4)
               ? -EFAULT
               : read_clock(process, CLOCK_OF_CALENDAR) / TICK % INT32_MAX;
}

int64_t linux_gettimeofday(Process *process) {
    return store_time(process, linux_argument(process, 0), IN_MICROSECONDS,
                      read_clock(process, CLOCK_OF_CALENDAR));
}

int64_t linux_clock_gettime(Process *process) {
    uint32_t clock = linux_argument(process, 0);
    uint32_t address = linux_argument(process, 1);
    if (!is_clock(clock) || !address) {
        return address ? -EINVAL : -EFAULT;
    }
    return store_time(process, address, IN_NANOSECONDS, read_clock(process, clock));
}

int64_t linux_clock_getres(Process *process) {
    return is_clock(linux_argument(process, 0))
               ? store_time(process, linux_argument(process, 1), IN_NANOSECONDS, 1)
               : -EINVAL;
}

int64_t linux_getrusage(Process *process) {
    enum { SECONDS, MICROSECONDS, KIB_OF_MEMORY = 4, END = 18, CHILDREN = -1 };
    uint32_t usage[END] = {0};
    if ((int32_t)linux_argument(process, 0) != CHILDREN) {
        int64_t used = read_clock(process, CLOCK_OF_PROCESSOR);
        usage[SECONDS] = used / NANOSECONDS;
        usage[MICROSECONDS] = used % NANOSECONDS / IN_MICROSECONDS;
        usage[KIB_OF_MEMORY] = process->state.memory_used >> 10;
    }
    return store_words(process, linux_argument(process, 1), usage, END);
}
