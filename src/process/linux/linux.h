// What stands in for Linux's kernel. Each syscall returns its result, or a negated errno.

#ifndef HILO_PROCESS_LINUX_H
#define HILO_PROCESS_LINUX_H

#include "process/files.h"

enum { PROCESS_ID = 100, USER_ID = 100 };
enum { FIRST_LINUX_SYSCALL = 4000, LAST_LINUX_SYSCALL = 4999, ENTER_HANDLER_SYSCALL = 4999 };
enum { NANOSECONDS = 1000000000 };

#define MAPPINGS_END 0x7e000000U
#define NEVER INT64_MAX

// Results that the program does not see. No errno is so large.
enum {
    RESULT_NONE = -100000, // The registers are already as they should be.
    RESULT_WAITING,        // The syscall runs again, to go on waiting.
    RESULT_RESTART         // It starts afresh, after a signal's handler.
};

// ---- Open files ----

// More flags of a Descriptor, beside its OpenFlags.
enum { NEVER_WAITS = 64, CLOSES_AT_EXEC = 128 };

typedef enum {
    OPENING_UNUSED,
    OPENING_HOST, // The console, or a file that the host has opened.
    // The host knows nothing of these, and their handles are negative.
    OPENING_FOLDER,
    OPENING_LIBRARY,
    OPENING_PIPE,
    OPENING_NULL,
    OPENING_ZERO,
    OPENING_FULL,
    OPENING_RANDOM
} OpeningKind;

// What is shared by all the descriptors that have one handle.
typedef struct {
    OpeningKind kind;
    int handle;
    const LinuxLibrary *library;
    int64_t position; // In a library, or in a folder's list.
    Buffer path;      // That it was opened by.
    Buffer data;      // What is in a pipe, or a folder's list.
} Opening;

// ---- Signals ----

enum { SIGNAL_SET_WORDS = 4, LAST_SIGNAL = 32 * SIGNAL_SET_WORDS, MOST_PENDING_SIGNALS = 192 };

typedef struct {
    uint32_t words[SIGNAL_SET_WORDS];
} SignalSet;

typedef struct {
    uint32_t flags, handler;
    SignalSet mask;
} SignalAction;

typedef struct {
    uint32_t number;
    int32_t code;   // siginfo's si_code: who sent it, or the kind of fault.
    uint32_t value; // The address of a fault, or what the sender gave.
} Signal;

typedef struct {
    SignalAction actions[LAST_SIGNAL + 1];
    SignalSet blocked;
    Signal pending[MOST_PENDING_SIGNALS];
    size_t pending_count;
    uint32_t stack_start, stack_size; // Of the alternate stack.
    bool has_temporary_mask;          // During sigsuspend or the like,
    SignalSet usual_mask;             // and this comes back afterwards.
    // While the program is on its way to a handler: the signal, and the registers that are in use.
    Signal entering;
    uint32_t interrupted_pc, interrupted_v0, interrupted_sp;
} Signals;

// ---- Time ----

enum { INTERVAL_TIMERS = 3, MOST_TIMERS = INTERVAL_TIMERS + 16 }; // timer_create makes the rest.

typedef struct {
    bool exists;
    uint32_t clock;
    int64_t due, interval; // In nanoseconds. It is stopped if `due` is 0.
    Signal signal;
} Timer;

// ---- All of it ----

enum { TERMINAL_SETTINGS_BYTES = 40 };

struct Kernel {
    Opening openings[MAX_OPEN_FILES];
    Buffer working_folder; // Empty until the program changes it.
    Buffer program_path;
    uint32_t creation_mask;
    uint64_t random_state;

    bool has_set_terminal;
    uint8_t terminal_settings[TERMINAL_SETTINGS_BYTES]; // A struct termios, as the program gave it.

    Signals signals;
    Timer timers[MOST_TIMERS];
    uint64_t next_look; // The count of instructions at which to look at the timers.
    bool is_waiting;    // The syscall at pc has begun to wait,
    int64_t deadline;   // and gives up at this time.

    uint32_t process_wanted_at; // The first syscall that tried to start another process; or 0.
};

typedef int64_t LinuxService(Process *process);

// ---- kernel.c ----

Kernel *kernel_of(Process *process);
uint32_t linux_argument(Process *process, unsigned index);
int64_t long_argument(Process *process, unsigned index); // In that one and the next.
// Fill a structure of words in the program's memory, and read one. Both return 0 or -EFAULT.
int64_t store_words(Process *process, uint32_t address, const uint32_t *words, size_t count);
int64_t load_words(Process *process, uint32_t address, uint32_t *words, size_t count);
// A 64-bit member of such a structure.
void set_long(const Process *process, uint32_t pair[2], uint64_t value);
uint64_t get_long(const Process *process, const uint32_t pair[2]);
void fill_randomly(Process *process, char *bytes, size_t size);

// ---- syscalls.c ----

void serve_linux(Process *process);

// ---- identity.c ----

LinuxService linux_exit, linux_getpid, linux_getuid, linux_getresuid, linux_set_thread_area,
    linux_getrlimit, linux_prlimit, linux_uname, linux_sysinfo, linux_getaffinity, linux_getrandom,
    linux_prctl, linux_futex, linux_clone, linux_fork, linux_wait;

// ---- descriptors.c ----

Opening *find_opening(Process *process, uint32_t descriptor); // NULL if it is not open.
// For a descriptor that has just been given a handle by the host.
Opening *note_opening(Process *process, int handle);
// Opens what the host knows nothing of. Returns the descriptor.
int64_t open_inside(Process *process, OpeningKind kind, unsigned flags);
int64_t copy_descriptor(Process *process, Descriptor file, uint32_t lowest);
unsigned descriptor_flags(uint32_t linux_flags); // From those of open.
bool is_console(const Descriptor *file);
LinuxService linux_close, linux_dup, linux_dup2, linux_dup3, linux_fcntl, linux_pipe, linux_pipe2,
    linux_check_descriptor;

// ---- paths.c ----

enum { LONGEST_PATH = 4096 };
#define WORKING_FOLDER ((uint32_t)-100) // In place of a folder's descriptor.

typedef struct {
    char text[LONGEST_PATH];
} Path;

// The path at `address`, which starts from `folder`, in the form that the host needs.
int64_t take_path(Process *process, uint32_t folder, uint32_t address, Path *path);
LinuxService linux_getcwd, linux_chdir, linux_fchdir, linux_mkdir, linux_mkdirat, linux_rmdir,
    linux_unlink, linux_unlinkat, linux_rename, linux_renameat, linux_renameat2, linux_readlink,
    linux_readlinkat, linux_umask, linux_getdents64;

// ---- opening.c ----

OpeningKind device_named(const char *path); // OPENING_UNUSED if it is not one.
int descriptor_named(const char *path);     // 1 for /dev/stdout or /dev/fd/1, and so on; or -1.
bool library_is_mapped(const Process *process, const LinuxLibrary *library);
LinuxService linux_open, linux_openat, linux_creat, linux_memfd_create, linux_truncate,
    linux_truncate64, linux_ftruncate, linux_ftruncate64;

// ---- status.c ----

int64_t path_status(Process *process, const char *path, unsigned flags, FileStatus *status);
int64_t descriptor_status(Process *process, uint32_t descriptor, FileStatus *status);
LinuxService linux_statx, linux_stat64, linux_lstat64, linux_fstat64, linux_fstatat64, linux_access,
    linux_faccessat, linux_chmod, linux_fchmod, linux_fchmodat, linux_utimensat;

// ---- transfers.c ----

enum { PIPE_BYTES = 64 << 10 };

// Leaves the file's own position alone.
int64_t read_at(Process *process, uint32_t descriptor, Access range, int64_t offset);
LinuxService linux_read, linux_write, linux_readv, linux_writev, linux_pread, linux_pwrite,
    linux_lseek, linux_llseek;

// ---- terminal.c ----

bool console_is_ready(Process *process, int64_t patience); // To be read. Waits that long at most.
int64_t read_from_console(Process *process, const Descriptor *file, Access range);
LinuxService linux_ioctl;

// ---- waiting.c ----

typedef struct {
    int64_t duration; // In nanoseconds, or NEVER.
    bool is_for_console;
    bool may_restart;  // After a handler that has SA_RESTART.
    const char *cause; // Completes "the program would wait for ever", if it would.
} Wait;

// For a syscall that cannot finish yet. Returns 0 if the time is up. The syscall must return any
// other result as its own.
int64_t wait_in_syscall(Process *process, Wait wait);
LinuxService linux_nanosleep, linux_clock_nanosleep, linux_pause, linux_sigsuspend,
    linux_sigtimedwait, linux_poll, linux_ppoll, linux_select, linux_pselect;

// ---- clocks.c ----

enum { CLOCK_OF_CALENDAR = 0, CLOCK_OF_PROCESSOR = 2 };
// What the second member of a time counts: struct timespec, and struct timeval.
typedef enum { IN_NANOSECONDS = 1, IN_MICROSECONDS = 1000 } TimeUnit;

int64_t read_clock(Process *process, uint32_t clock);
bool is_processor_clock(uint32_t clock);
uint32_t time_bytes(const Process *process); // In the structures of the present syscall.
int64_t load_time(Process *process, uint32_t address, TimeUnit unit); // In nanoseconds.
int64_t store_time(Process *process, uint32_t address, TimeUnit unit, int64_t time);
LinuxService linux_time, linux_times, linux_gettimeofday, linux_clock_gettime, linux_clock_getres,
    linux_getrusage;

// ---- timers.c ----

bool any_timer_runs(const Kernel *kernel);
// Sends the signals of those that are due. Returns the calendar's time of the next, or NEVER.
int64_t check_timers(Process *process);
LinuxService linux_alarm, linux_setitimer, linux_getitimer, linux_timer_create, linux_timer_settime,
    linux_timer_gettime, linux_timer_delete;

// ---- memory.c ----

LinuxService linux_brk, linux_mmap, linux_mmap2, linux_munmap, linux_mprotect, linux_mremap,
    linux_madvise;

#endif
