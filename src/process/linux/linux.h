// Linux's syscalls. Each returns its result, or a negated errno.

#ifndef HILO_PROCESS_LINUX_H
#define HILO_PROCESS_LINUX_H

#include "process/services.h"

enum { PROCESS_ID = 100 };
enum { FIRST_LINUX_SYSCALL = 4000, LAST_LINUX_SYSCALL = 4999 };

enum { SIGNAL_SET_WORDS = 4 };

typedef struct {
    uint32_t number;
    uint32_t words[2 + SIGNAL_SET_WORDS]; // Linux's struct sigaction: flags, handler and mask.
} SignalAction;

typedef struct {
    uint32_t blocked[SIGNAL_SET_WORDS], pending[SIGNAL_SET_WORDS];
    Array(SignalAction) actions;
} Signals;

struct Kernel {
    Signals signals;
};

Kernel *kernel_of(Process *process);

void serve_linux(Process *process);

typedef int64_t LinuxService(Process *process);

uint32_t linux_argument(Process *process, unsigned index);
// Fills a structure of words in the program's memory.
int64_t store_words(Process *process, uint32_t address, const uint32_t *words, size_t count);
void set_long(const Process *process, uint32_t pair[2], uint64_t value); // A 64-bit member of one.

// In files.c.
LinuxService linux_read, linux_write, linux_readv, linux_writev, linux_open, linux_openat,
    linux_close, linux_lseek, linux_llseek, linux_statx, linux_access, linux_ioctl, linux_fcntl,
    linux_dup, linux_dup2, linux_dup3, linux_ftruncate, linux_ftruncate64, linux_unlink,
    linux_rename;

// In signals.c.
LinuxService linux_sigaction, linux_sigprocmask, linux_sigpending, linux_kill, linux_tgkill;

// In memory.c.
LinuxService linux_brk, linux_mmap, linux_mmap2, linux_munmap, linux_mprotect;

#endif
