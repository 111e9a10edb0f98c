// What the program has done to files, in enough detail to undo it. All goes through a Host.

#ifndef HILO_DEBUG_FILE_LOG_H
#define HILO_DEBUG_FILE_LOG_H

#include "hilo/process.h"

// The program's handles count the files that it has opened, since the world reuses its own.
enum { FIRST_FILE_HANDLE = HANDLE_ERRORS + 1 };
enum { MOST_SAVED_MIB = 64 };
#define NO_INDEX UINT32_MAX

// A file is the same file whatever it is renamed to.
typedef struct {
    const char *path; // The latest that it had.
    bool has_name;    // It has not been removed.
    FileStatus status;
    Array(uint32_t) openings; // Those for which the world has a handle.
    size_t undoable_from;     // Before this event, something else may have changed it.
} LoggedFile;

typedef struct {
    uint32_t file;
    unsigned flags;
    bool is_open; // As the program sees it.
    int handle;   // The world's, or negative.
    int64_t position;
} OpenFile;

typedef enum {
    EVENT_OPEN,
    EVENT_CLOSE,
    EVENT_MOVE, // A read or a seek.
    // These change the disk:
    EVENT_CREATE,
    EVENT_WRITE, // Or truncate.
    EVENT_RENAME,
    EVENT_REMOVE,
    EVENT_MAKE_FOLDER,
    EVENT_REMOVE_FOLDER,
    EVENT_SET_PERMISSIONS,
    EVENT_SET_MODIFIED
} FileEventKind;

// How things stood just before a request.
typedef struct {
    uint64_t request;
    uint8_t kind;           // A FileEventKind.
    bool is_incomplete;     // The bytes that it destroyed could not be saved.
    uint32_t file, opening; // The second may be NO_INDEX.
    uint32_t saved;         // How many bytes it added to the log's `saved`,
    int64_t offset;         // and where in the file they were.
    int64_t position, size;
    int64_t former; // The time that EVENT_SET_MODIFIED replaces. For the others, the permissions.
} FileEvent;

typedef struct {
    Host world;
    Array(LoggedFile) files;
    Map names; // The file that last had each path.
    Arena paths;
    Array(OpenFile) openings;
    Array(FileEvent) events;
    Buffer saved; // Bytes that were overwritten or removed, and the old paths of renamed files.
    unsigned handles_held; // For removed files that the program has closed.
} FileLog;

// ---- file_log.c ----

// Passes on a request that has a path or a file's handle. `number` counts all requests.
int64_t file_log_serve(FileLog *log, uint64_t number, HostRequest request);
void file_log_free(FileLog *log); // Closes the files.

static inline int64_t file_log_ask(FileLog *log, HostRequest request) {
    return log->world.serve(log->world.context, &request);
}

bool file_log_status(FileLog *log, const char *path, FileStatus *status);
bool file_is_as_left(const LoggedFile *file, const FileStatus *status);
void file_log_name(FileLog *log, uint32_t index, Slice path);
void file_log_rename(FileLog *log, uint32_t index, Slice path); // And all that is inside it.
// Reads, writes or truncates at `offset`, and leaves the program's own positions alone.
bool file_log_access(FileLog *log, uint32_t index, int64_t offset, HostRequest request);
void file_log_close(FileLog *log, uint32_t index); // The world's handle for an opening, if any.

// ---- file_undo.c ----

// Undoes request `number` and all after it. Appends a sentence for each file that cannot go back.
void file_log_undo(FileLog *log, uint64_t number, Buffer *note);

#endif
