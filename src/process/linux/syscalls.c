// Linux's o32 syscalls, as far as glibc needs them for stdio, malloc, files and time. The number
// is in $v0 and the arguments in $a0 to $a3, then on the stack. $a3 comes back 1 if the call
// failed, with the error number in $v0.

#include "process/linux/linux.h"

#include <errno.h>

enum { NANOSECONDS = 1000000000 };

uint32_t linux_argument(Process *process, unsigned index) {
    if (index < 4) {
        return get_argument(process, REGISTER_A0 + index);
    }
    uint32_t stack_pointer = process->machine->processor.registers[REGISTER_SP];
    return machine_word(process->machine, stack_pointer + 4 * index);
}

int64_t store_words(Process *process, uint32_t address, const uint32_t *words, size_t count) {
    process->scratch.length = 0;
    for (size_t i = 0; i < count; i++) {
        write_number(buffer_extend(&process->scratch, 4), 4, process->machine->big_endian,
                     words[i]);
    }
    return copy_to_program(process, address, process->scratch.bytes, 4 * count) ? 0 : -EFAULT;
}

void set_long(const Process *process, uint32_t pair[2], uint64_t value) {
    pair[process->machine->big_endian] = value;
    pair[!process->machine->big_endian] = value >> 32;
}

// ---- The process ----

static int64_t succeed(Process *process) {
    (void)process;
    return 0;
}

static int64_t linux_exit(Process *process) {
    exit_process(process, linux_argument(process, 0));
    return 0;
}

static int64_t linux_getpid(Process *process) {
    (void)process;
    return PROCESS_ID;
}

static int64_t linux_set_thread_area(Process *process) {
    process->machine->processor.thread_pointer = linux_argument(process, 0);
    return 0;
}

static int64_t linux_getrlimit(Process *process) {
    enum { STACK = 3, OPEN_FILES = 5, UNLIMITED = 0x7fffffff };
    uint32_t resource = linux_argument(process, 0);
    uint32_t limit = resource == STACK        ? STACK_END - process->stack_start
                     : resource == OPEN_FILES ? MAX_OPEN_FILES
                                              : UNLIMITED;
    return store_words(process, linux_argument(process, 1), (uint32_t[]){limit, limit}, 2);
}

static int64_t linux_uname(Process *process) {
    static const char NAMES[6][65] = {"Linux", "hilo", "6.1.0", "hilo", "mips", ""};
    return copy_to_program(process, linux_argument(process, 0), NAMES, sizeof NAMES) ? 0 : -EFAULT;
}

static int64_t linux_getrandom(Process *process) {
    enum { MOST = 256 }; // Linux too may give fewer than were asked for, above this.
    uint32_t size = linux_argument(process, 1) < MOST ? linux_argument(process, 1) : MOST;
    uint32_t words[MOST / 4];
    for (uint32_t i = 0; i * 4 < size; i++) {
        words[i] = ask_host(process, (HostRequest){.service = HOST_SEED});
    }
    return copy_to_program(process, linux_argument(process, 0), words, size) ? (int64_t)size
                                                                             : -EFAULT;
}

// ---- Time ----

// The processor's own time is a nanosecond for each tick of the machine's clock.
static int64_t read_clock(Process *process, uint32_t clock) {
    enum { PROCESS_TIME = 2, THREAD_TIME = 3 };
    return clock == PROCESS_TIME || clock == THREAD_TIME
               ? (int64_t)machine_clock(process->machine)
               : ask_host(process, (HostRequest){.service = HOST_TIME});
}

static int64_t linux_time(Process *process) {
    uint32_t seconds = read_clock(process, 0) / NANOSECONDS;
    uint32_t address = linux_argument(process, 0);
    return address && store_words(process, address, &seconds, 1) ? -EFAULT : (int64_t)seconds;
}

static int64_t linux_times(Process *process) {
    enum { TICK = NANOSECONDS / 100 };
    uint32_t used[4] = {machine_clock(process->machine) / TICK};
    uint32_t address = linux_argument(process, 0);
    return address && store_words(process, address, used, 4)
               ? -EFAULT
               : read_clock(process, 0) / TICK % INT32_MAX;
}

static int64_t linux_gettimeofday(Process *process) {
    int64_t now = read_clock(process, 0);
    uint32_t words[] = {now / NANOSECONDS, now % NANOSECONDS / 1000};
    uint32_t address = linux_argument(process, 0);
    return address ? store_words(process, address, words, 2) : 0;
}

static int64_t linux_clock_gettime(Process *process) {
    int64_t now = read_clock(process, linux_argument(process, 0));
    uint32_t words[] = {now / NANOSECONDS, now % NANOSECONDS};
    return store_words(process, linux_argument(process, 1), words, 2);
}

static int64_t linux_clock_gettime64(Process *process) {
    int64_t now = read_clock(process, linux_argument(process, 0));
    uint32_t words[4];
    set_long(process, words, now / NANOSECONDS);
    set_long(process, words + 2, now % NANOSECONDS);
    return store_words(process, linux_argument(process, 1), words, 4);
}

static int64_t sleep_for(Process *process, uint32_t address, int64_t since) {
    uint64_t seconds = 0;
    uint64_t nanoseconds = 0;
    if (!machine_read(process->machine, address, 4, &seconds) ||
        !machine_read(process->machine, address + 4, 4, &nanoseconds)) {
        return -EFAULT;
    }
    if (seconds > INT32_MAX || nanoseconds >= NANOSECONDS) {
        return -EINVAL;
    }
    int64_t duration = (int64_t)(seconds * NANOSECONDS + nanoseconds) - since;
    return duration > 0 ? ask_host(process, (HostRequest){HOST_SLEEP, .number = duration}) : 0;
}

static int64_t linux_nanosleep(Process *process) {
    return sleep_for(process, linux_argument(process, 0), 0);
}

static int64_t linux_clock_nanosleep(Process *process) {
    bool is_absolute = linux_argument(process, 1) & 1;
    return sleep_for(process, linux_argument(process, 2), is_absolute ? read_clock(process, 0) : 0);
}

// ---- The table ----

static LinuxService *const SERVICES[] = {
    [1] = linux_exit,
    [3] = linux_read,
    [4] = linux_write,
    [5] = linux_open,
    [6] = linux_close,
    [10] = linux_unlink,
    [13] = linux_time,
    [19] = linux_lseek,
    [20] = linux_getpid,
    [24] = linux_getpid, // getuid: any user but root.
    [33] = linux_access,
    [37] = linux_kill,
    [38] = linux_rename,
    [41] = linux_dup,
    [43] = linux_times,
    [45] = linux_brk,
    [47] = linux_getpid, // getgid
    [49] = linux_getpid, // geteuid
    [50] = linux_getpid, // getegid
    [54] = linux_ioctl,
    [63] = linux_dup2,
    [76] = linux_getrlimit,
    [78] = linux_gettimeofday,
    [90] = linux_mmap,
    [91] = linux_munmap,
    [93] = linux_ftruncate,
    [118] = succeed, // fsync
    [122] = linux_uname,
    [125] = linux_mprotect,
    [140] = linux_llseek,
    [145] = linux_readv,
    [146] = linux_writev,
    [147] = succeed, // cacheflush
    [162] = succeed, // sched_yield
    [166] = linux_nanosleep,
    [194] = linux_sigaction,
    [195] = linux_sigprocmask,
    [196] = linux_sigpending,
    [210] = linux_mmap2,
    [212] = linux_ftruncate64,
    [218] = succeed, // madvise
    [220] = linux_fcntl,
    [222] = linux_getpid, // gettid
    [236] = linux_kill,   // tkill
    [238] = succeed,      // futex: with one thread, there is nobody to wake.
    [246] = linux_exit,
    [252] = linux_getpid, // set_tid_address
    [263] = linux_clock_gettime,
    [265] = linux_clock_nanosleep,
    [266] = linux_tgkill,
    [283] = linux_set_thread_area,
    [288] = linux_openat,
    [309] = succeed, // set_robust_list
    [327] = linux_dup3,
    [353] = linux_getrandom,
    [366] = linux_statx,
    [403] = linux_clock_gettime64,
};

// MIPS numbers the errors up to ERANGE as every Unix does, and the rest in its own way.
static uint32_t mips_error(int error) {
    static const int ERRORS[][2] = {
        {EPERM, 1},   {ENOENT, 2},    {ESRCH, 3},         {EINTR, 4},      {EBADF, 9},
        {EAGAIN, 11}, {ENOMEM, 12},   {EACCES, 13},       {EFAULT, 14},    {EEXIST, 17},
        {EXDEV, 18},  {ENODEV, 19},   {ENOTDIR, 20},      {EISDIR, 21},    {EINVAL, 22},
        {EMFILE, 24}, {ENOTTY, 25},   {EFBIG, 27},        {ENOSPC, 28},    {ESPIPE, 29},
        {EROFS, 30},  {EPIPE, 32},    {ENAMETOOLONG, 78}, {EOVERFLOW, 79}, {ENOSYS, 89},
        {ELOOP, 90},  {ENOTEMPTY, 93}};
    for (size_t i = 0; i < COUNT_OF(ERRORS); i++) {
        if (ERRORS[i][0] == error) {
            return ERRORS[i][1];
        }
    }
    return 5; // EIO
}

void serve_linux(Process *process) {
    uint32_t index = process->machine->processor.registers[REGISTER_V0] - FIRST_LINUX_SYSCALL;
    int64_t result =
        index < COUNT_OF(SERVICES) && SERVICES[index] ? SERVICES[index](process) : -ENOSYS;
    if (process->state.status == PROCESS_RUNNING) {
        set_result(process, REGISTER_V0, result < 0 ? mips_error((int)-result) : result);
        set_result(process, REGISTER_A3, result < 0);
    }
}
