// Linux's o32 syscalls. The number is in $v0 and the arguments in $a0 to $a3, then on the stack.
// $a3 comes back 1 if the call failed, with the error number in $v0.

#include "process/linux/signals.h"

#include <errno.h>

static int64_t succeed(Process *process) {
    (void)process;
    return 0;
}

// A link could lead another program out of this one's folders, and owners and limits are not its to
// change.
static int64_t refuse(Process *process) {
    (void)process;
    return -EPERM;
}

static int64_t give_parent(Process *process) {
    (void)process;
    return 1;
}

static LinuxService *const SERVICES[] = {
    [1] = linux_exit,
    [2] = linux_fork,
    [3] = linux_read,
    [4] = linux_write,
    [5] = linux_open,
    [6] = linux_close,
    [7] = linux_wait, // waitpid
    [8] = linux_creat,
    [9] = refuse, // link
    [10] = linux_unlink,
    [11] = linux_fork, // execve
    [12] = linux_chdir,
    [13] = linux_time,
    [15] = linux_chmod,
    [16] = refuse, // lchown
    [19] = linux_lseek,
    [20] = linux_getpid,
    [24] = linux_getuid,
    [27] = linux_alarm,
    [29] = linux_pause,
    [33] = linux_access,
    [36] = succeed, // sync
    [37] = linux_kill,
    [38] = linux_rename,
    [39] = linux_mkdir,
    [40] = linux_rmdir,
    [41] = linux_dup,
    [42] = linux_pipe,
    [43] = linux_times,
    [45] = linux_brk,
    [47] = linux_getuid, // getgid
    [49] = linux_getuid, // geteuid
    [50] = linux_getuid, // getegid
    [54] = linux_ioctl,
    [55] = linux_fcntl,
    [60] = linux_umask,
    [63] = linux_dup2,
    [64] = give_parent,  // getppid
    [65] = linux_getpid, // getpgrp
    [75] = refuse,       // setrlimit
    [76] = linux_getrlimit,
    [77] = linux_getrusage,
    [78] = linux_gettimeofday,
    [80] = succeed, // getgroups
    [83] = refuse,  // symlink
    [85] = linux_readlink,
    [90] = linux_mmap,
    [91] = linux_munmap,
    [92] = linux_truncate,
    [93] = linux_ftruncate,
    [94] = linux_fchmod,
    [95] = refuse, // fchown
    [104] = linux_setitimer,
    [105] = linux_getitimer,
    [114] = linux_wait, // wait4
    [116] = linux_sysinfo,
    [118] = linux_check_descriptor, // fsync
    [120] = linux_clone,
    [122] = linux_uname,
    [125] = linux_mprotect,
    [132] = linux_getpid, // getpgid
    [133] = linux_fchdir,
    [140] = linux_llseek,
    [142] = linux_select,
    [143] = linux_check_descriptor, // flock
    [144] = succeed,                // msync
    [145] = linux_readv,
    [146] = linux_writev,
    [147] = succeed,                // cacheflush
    [151] = linux_getpid,           // getsid
    [152] = linux_check_descriptor, // fdatasync
    [154] = succeed,                // mlock
    [155] = succeed,                // munlock
    [162] = succeed,                // sched_yield
    [166] = linux_nanosleep,
    [167] = linux_mremap,
    [186] = linux_getresuid,
    [188] = linux_poll,
    [191] = linux_getresuid, // getresgid
    [192] = linux_prctl,
    [193] = linux_sigreturn,
    [194] = linux_sigaction,
    [195] = linux_sigprocmask,
    [196] = linux_sigpending,
    [197] = linux_sigtimedwait,
    [198] = linux_sigqueueinfo,
    [199] = linux_sigsuspend,
    [200] = linux_pread,
    [201] = linux_pwrite,
    [202] = refuse, // chown
    [203] = linux_getcwd,
    [206] = linux_sigaltstack,
    [210] = linux_mmap2,
    [211] = linux_truncate64,
    [212] = linux_ftruncate64,
    [213] = linux_stat64,
    [214] = linux_lstat64,
    [215] = linux_fstat64,
    [218] = linux_madvise,
    [219] = linux_getdents64,
    [220] = linux_fcntl,
    [222] = linux_getpid, // gettid
    [236] = linux_tkill,
    [238] = linux_futex,
    [240] = linux_getaffinity,
    [246] = linux_exit,
    [252] = linux_getpid,           // set_tid_address
    [254] = linux_check_descriptor, // fadvise64
    [257] = linux_timer_create,
    [258] = linux_timer_settime,
    [259] = linux_timer_gettime,
    [260] = succeed, // timer_getoverrun
    [261] = linux_timer_delete,
    [263] = linux_clock_gettime,
    [264] = linux_clock_getres,
    [265] = linux_clock_nanosleep,
    [266] = linux_tgkill,
    [278] = linux_wait, // waitid
    [283] = linux_set_thread_area,
    [288] = linux_openat,
    [289] = linux_mkdirat,
    [293] = linux_fstatat64,
    [294] = linux_unlinkat,
    [295] = linux_renameat,
    [296] = refuse, // linkat
    [297] = refuse, // symlinkat
    [298] = linux_readlinkat,
    [299] = linux_fchmodat,
    [300] = linux_faccessat,
    [301] = linux_pselect,
    [302] = linux_ppoll,
    [309] = succeed, // set_robust_list
    [316] = linux_utimensat,
    [327] = linux_dup3,
    [328] = linux_pipe2,
    [338] = linux_prlimit,
    [351] = linux_renameat2,
    [353] = linux_getrandom,
    [354] = linux_memfd_create,
    [356] = linux_fork, // execveat
    [366] = linux_statx,
    // The same again, with times of 64 bits.
    [403] = linux_clock_gettime,
    [406] = linux_clock_getres,
    [407] = linux_clock_nanosleep,
    [408] = linux_timer_gettime,
    [409] = linux_timer_settime,
    [412] = linux_utimensat,
    [413] = linux_pselect,
    [414] = linux_ppoll,
    [421] = linux_sigtimedwait,
    [422] = linux_futex,
    [439] = linux_faccessat,
    [ENTER_HANDLER_SYSCALL - FIRST_LINUX_SYSCALL] = linux_enter_handler,
};

// MIPS numbers the errors up to ERANGE as every Unix does, and the rest in its own way.
static uint32_t mips_error(int error) {
    static const int ERRORS[][2] = {
        {EPERM, 1},      {ENOENT, 2},        {ESRCH, 3},      {EINTR, 4},   {ENXIO, 6},
        {EBADF, 9},      {ECHILD, 10},       {EAGAIN, 11},    {ENOMEM, 12}, {EACCES, 13},
        {EFAULT, 14},    {EBUSY, 16},        {EEXIST, 17},    {EXDEV, 18},  {ENODEV, 19},
        {ENOTDIR, 20},   {EISDIR, 21},       {EINVAL, 22},    {EMFILE, 24}, {ENOTTY, 25},
        {EFBIG, 27},     {ENOSPC, 28},       {ESPIPE, 29},    {EROFS, 30},  {EPIPE, 32},
        {ERANGE, 34},    {ENAMETOOLONG, 78}, {EOVERFLOW, 79}, {ENOSYS, 89}, {ELOOP, 90},
        {ENOTEMPTY, 93}, {ETIMEDOUT, 145}};
    for (size_t i = 0; i < COUNT_OF(ERRORS); i++) {
        if (ERRORS[i][0] == error) {
            return ERRORS[i][1];
        }
    }
    return 5; // EIO
}

static void finish_syscall(Process *process, int64_t result) {
    Processor *processor = &process->machine->processor;
    Kernel *kernel = kernel_of(process);
    kernel->is_waiting = result == RESULT_WAITING;
    if (result != RESULT_WAITING && result != -EINTR) { // A handler's return does it otherwise.
        restore_usual_mask(&kernel->signals);
    }
    if (!kernel->is_waiting) {
        end_if_signal_is_fatal(process);
    }
    if (process_has_ended(process) || result == RESULT_NONE) {
        return;
    }
    if (result == RESULT_WAITING || result == RESULT_RESTART) {
        processor->next_pc = processor->pc;
    } else {
        set_result(process, REGISTER_V0, result < 0 ? mips_error((int)-result) : result);
        set_result(process, REGISTER_A3, result < 0);
    }
}

void serve_linux(Process *process) {
    uint32_t index = process->machine->processor.registers[REGISTER_V0] - FIRST_LINUX_SYSCALL;
    int64_t result =
        index < COUNT_OF(SERVICES) && SERVICES[index] ? SERVICES[index](process) : -ENOSYS;
    if (process->state.status == PROCESS_RUNNING) {
        finish_syscall(process, result);
    }
}
