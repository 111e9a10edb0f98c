// All that a process asks of the world outside. There is one door, so that the debugger can record
// the answers, and the grader and the browser can give their own.

#ifndef HILO_HOST_H
#define HILO_HOST_H

#include "hilo/base.h"

typedef enum {
    HOST_READ,     // handle, into, size -> a count; 0 at the end; -EAGAIN to be asked again later
    HOST_POLL,     // The same for the console's keys, but with no waiting for them.
    HOST_WRITE,    // handle, from, size -> a count
    HOST_OPEN,     // path, flags (OpenFlags), number (the permissions of a new file) -> a handle
    HOST_CLOSE,    // handle
    HOST_SEEK,     // handle, number, flags (SEEK_SET and so on) -> the new position
    HOST_STATUS,   // path or else handle; into and size (a FileStatus) -> its size in bytes
    HOST_TRUNCATE, // handle, number
    HOST_REMOVE,   // path
    HOST_RENAME,   // path, new_path
    HOST_TIME,     // -> nanoseconds since 1970
    HOST_SLEEP,    // number (nanoseconds)
    HOST_SEED      // -> a number that is hard to foresee
} HostService;

enum { HANDLE_INPUT, HANDLE_OUTPUT, HANDLE_ERRORS }; // The console is always open.

// A flag of HOST_READ on the console: a person need press only one key, with no Enter after it.
enum { READ_ONE_KEY = 1 };

typedef enum {
    OPEN_READ = 1,
    OPEN_WRITE = 2,
    OPEN_CREATE = 4,
    OPEN_TRUNCATE = 8,
    OPEN_APPEND = 16,
    OPEN_EXCLUSIVE = 32
} OpenFlag;

typedef struct {
    enum { FILE_IS_ORDINARY, FILE_IS_FOLDER, FILE_IS_TERMINAL, FILE_IS_PIPE } type;
    int64_t size;
    int64_t modified; // In seconds since 1970.
} FileStatus;

typedef struct {
    HostService service;
    int handle;
    const char *path, *new_path;
    const void *from;
    void *into; // A request with this fills as many bytes as it returns.
    size_t size;
    int64_t number;
    unsigned flags;
} HostRequest;

typedef struct {
    // A failure is a negated errno.
    int64_t (*serve)(void *context, const HostRequest *request);
    void *context;
} Host;

#endif
