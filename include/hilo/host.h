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
    HOST_SEED,     // -> a number that is hard to foresee
    HOST_NOTE,     // from and size (a MidiNote). It starts to play, and nothing waits for it.
    // Only Linux programs ask for the rest.
    // The console's handle, flags (as for HOST_READ), number (nanoseconds at most) -> 1 as soon as
    // a read would not wait, or else 0. A host that cannot tell fails.
    HOST_AWAIT_INPUT,
    HOST_MAKE_FOLDER,   // path, number (its permissions)
    HOST_REMOVE_FOLDER, // path
    // path, into, size, number (bytes to pass over) -> a count of bytes. Each entry is a byte for
    // its FileType, its name, and a NUL.
    HOST_LIST,
    HOST_FULL_PATH,       // path, into, size -> the length of the absolute path that it leads to
    HOST_SET_PERMISSIONS, // path, number
    HOST_SET_MODIFIED     // path, number (seconds since 1970)
} HostService;

enum { HANDLE_INPUT, HANDLE_OUTPUT, HANDLE_ERRORS }; // The console is always open.

// Flags of HOST_READ on the console: a person need press only one key, with no Enter after it; and
// that key is not shown.
enum { READ_ONE_KEY = 1, READ_UNSEEN = 2 };

// A flag of HOST_STATUS: a link at the end of the path is what is asked about.
enum { PATH_OF_LINK = 1 };

typedef enum {
    OPEN_READ = 1,
    OPEN_WRITE = 2,
    OPEN_CREATE = 4,
    OPEN_TRUNCATE = 8,
    OPEN_APPEND = 16,
    OPEN_EXCLUSIVE = 32
} OpenFlag;

typedef enum {
    FILE_IS_ORDINARY,
    FILE_IS_FOLDER,
    FILE_IS_TERMINAL,
    FILE_IS_PIPE,
    FILE_IS_LINK,
    FILE_IS_DEVICE
} FileType;

typedef struct {
    FileType type;
    int64_t size;
    int64_t modified;  // In seconds since 1970.
    uint64_t identity; // No two files have the same.
    uint16_t permissions;
    uint16_t rows, columns; // Of a terminal; 0 if they are not known.
} FileStatus;

// As in General MIDI: each but the length is from 0 to 127, and pitch 60 is middle C.
typedef struct {
    uint32_t pitch, milliseconds, instrument, volume;
} MidiNote;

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
