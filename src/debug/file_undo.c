// Takes files back to an earlier moment, by undoing a FileLog's events from the latest to the
// earliest. It first decides which files cannot go back whole. Those are left just as they are, so
// that nothing which the user has edited meanwhile is lost.

#include "debug/file_log.h"

#include <stdio.h>
#include <stdlib.h>

static const char CHANGED_OUTSIDE[] = "something else has changed it";
static const char NOT_ORDINARY[] = "it is not an ordinary file";
static const char NOT_SAVED[] = "what it held could not be saved (the limit is 64 MiB in all)";
static const char REFUSED[] = "it could not be put back";
_Static_assert(MOST_SAVED_MIB == 64, "NOT_SAVED gives the limit");

// What is to become of one file.
typedef struct {
    bool is_changed;  // On the disk, by the events that are undone.
    bool is_created;  // By them, so it only has to go.
    bool is_restored; // Its removal is undone.
    bool is_written, is_incomplete, is_stale;
    const char *obstacle; // Why it stays as it is, or NULL.
} Plan;

static void survey(const FileLog *log, size_t first, Plan *plans) {
    for (size_t i = first; i < log->events.count; i++) {
        const FileEvent *event = &log->events.items[i];
        Plan *plan = &plans[event->file];
        if (event->kind >= EVENT_CREATE) {
            plan->is_changed = true;
            plan->is_created |= event->kind == EVENT_CREATE;
            plan->is_restored |= event->kind == EVENT_REMOVE;
            plan->is_written |= event->kind == EVENT_WRITE;
            plan->is_incomplete |= event->is_incomplete;
            plan->is_stale |= i < log->files.items[event->file].undoable_from;
        }
    }
}

static const char *find_obstacle(FileLog *log, const LoggedFile *file, const Plan *plan) {
    if (plan->is_created && !file->has_name) {
        return NULL;
    }
    if (file->status.type != FILE_IS_ORDINARY) {
        return plan->is_written || plan->is_restored ? NOT_ORDINARY : NULL;
    }
    FileStatus status;
    if (plan->is_stale || (file->has_name && !(file_log_status(log, file->path, &status) &&
                                               file_is_as_left(file, &status)))) {
        return CHANGED_OUTSIDE;
    }
    return plan->is_incomplete && !plan->is_created ? NOT_SAVED : NULL;
}

static void close_all(FileLog *log, LoggedFile *file) {
    while (file->openings.count) {
        file_log_close(log, file->openings.items[0]);
    }
}

static bool remove_created(FileLog *log, LoggedFile *file) {
    close_all(log, file);
    if (file->has_name) {
        file->has_name = file_log_ask(log, (HostRequest){HOST_REMOVE, .path = file->path}) < 0;
    }
    return !file->has_name;
}

// ---- One event ----

static bool write_back(FileLog *log, const FileEvent *event, Slice saved) {
    HostRequest write = {HOST_WRITE, .from = saved.start, .size = saved.length};
    return saved.length == 0 || file_log_access(log, event->file, event->offset, write);
}

static bool undo_removal(FileLog *log, const FileEvent *event, Slice saved) {
    enum { PRIVATE_FILE = 0600 }; // Until it has been filled.
    LoggedFile *file = &log->files.items[event->file];
    HostRequest create = {HOST_OPEN, .path = file->path, .number = PRIVATE_FILE,
                          .flags = OPEN_WRITE | OPEN_CREATE | OPEN_EXCLUSIVE};
    int64_t handle = file_log_ask(log, create);
    if (handle < 0) {
        return false;
    }
    file_log_ask(log, (HostRequest){HOST_CLOSE, .handle = (int)handle});
    close_all(log, file); // Those handles lead to the old one.
    file_log_name(log, event->file, slice_of(file->path));
    return write_back(log, event, saved) &&
           file_log_ask(log, (HostRequest){HOST_SET_PERMISSIONS, .path = file->path,
                                           .number = event->former}) >= 0;
}

static bool undo_renaming(FileLog *log, const FileEvent *event, Slice old_path) {
    const char *path = arena_copy(&log->paths, old_path.start, old_path.length);
    HostRequest rename = {HOST_RENAME, .path = log->files.items[event->file].path,
                          .new_path = path};
    if (file_log_status(log, path, &(FileStatus){0}) || file_log_ask(log, rename) < 0) {
        return false;
    }
    file_log_rename(log, event->file, old_path);
    return true;
}

// These take one request each. A folder is empty by now, unless something else has used it.
static bool undo_by_opposite(FileLog *log, const FileEvent *event) {
    static const HostService OPPOSITES[] = {[EVENT_MAKE_FOLDER] = HOST_REMOVE_FOLDER,
                                            [EVENT_REMOVE_FOLDER] = HOST_MAKE_FOLDER,
                                            [EVENT_SET_PERMISSIONS] = HOST_SET_PERMISSIONS,
                                            [EVENT_SET_MODIFIED] = HOST_SET_MODIFIED};
    LoggedFile *file = &log->files.items[event->file];
    HostRequest request = {OPPOSITES[event->kind], .path = file->path, .number = event->former};
    if (file_log_ask(log, request) < 0) {
        return false;
    }
    if (event->kind == EVENT_MAKE_FOLDER) {
        file->has_name = false;
    } else if (event->kind == EVENT_REMOVE_FOLDER) {
        file_log_name(log, event->file, slice_of(file->path));
    }
    return true;
}

// A file's size is only noted here, and set once at the end.
static bool undo_on_disk(FileLog *log, const FileEvent *event, const Plan *plan, Slice saved) {
    LoggedFile *file = &log->files.items[event->file];
    file->status.size = event->size;
    if (event->kind >= EVENT_MAKE_FOLDER) {
        return undo_by_opposite(log, event);
    }
    if (event->kind == EVENT_REMOVE) {
        return undo_removal(log, event, saved);
    }
    if (event->kind == EVENT_RENAME) {
        return undo_renaming(log, event, saved);
    }
    // What was written after a removal will not be in the file that comes back.
    bool is_forgotten = !file->has_name && (plan->is_restored || file->openings.count == 0);
    return is_forgotten || write_back(log, event, saved);
}

static void undo_event(FileLog *log, const FileEvent *event, Plan *plan) {
    log->saved.length -= event->saved;
    Slice saved = {event->saved ? log->saved.bytes + log->saved.length : "", event->saved};
    if (event->kind >= EVENT_CREATE && !plan->obstacle && !plan->is_created &&
        !undo_on_disk(log, event, plan, saved)) {
        plan->obstacle = REFUSED;
    }
    if (event->opening != NO_INDEX) {
        OpenFile *opening = &log->openings.items[event->opening];
        log->handles_held -= event->kind == EVENT_CLOSE && opening->handle >= 0;
        opening->position = event->position;
        opening->is_open = event->kind != EVENT_OPEN;
    }
    if (event->kind == EVENT_OPEN) {
        file_log_close(log, event->opening);
        log->openings.count--;
    }
}

// ---- The end ----

static bool reopen(FileLog *log, uint32_t index) {
    OpenFile *opening = &log->openings.items[index];
    LoggedFile *file = &log->files.items[opening->file];
    if (opening->handle < 0 && file->has_name) {
        unsigned flags = opening->flags & (OPEN_READ | OPEN_WRITE | OPEN_APPEND);
        HostRequest open = {HOST_OPEN, .path = file->path, .flags = flags};
        opening->handle = (int)file_log_ask(log, open);
        if (opening->handle >= 0) {
            array_push(&file->openings, index);
        }
    }
    HostRequest seek = {HOST_SEEK, .handle = opening->handle, .number = opening->position,
                        .flags = SEEK_SET};
    return opening->handle >= 0 && file_log_ask(log, seek) >= 0;
}

static void settle_file(FileLog *log, uint32_t index, Plan *plan) {
    LoggedFile *file = &log->files.items[index];
    bool is_reachable = file->has_name || file->openings.count > 0;
    if (plan->is_written && !plan->obstacle && is_reachable &&
        !file_log_access(log, index, file->status.size, (HostRequest){.service = HOST_TRUNCATE})) {
        plan->obstacle = REFUSED;
    }
    if (plan->is_changed && file->has_name) {
        file_log_status(log, file->path, &file->status);
    }
    if (plan->obstacle || file->undoable_from > log->events.count) {
        file->undoable_from = log->events.count;
    }
}

static void name_obstacles(const FileLog *log, const Plan *plans, Buffer *note) {
    for (size_t i = 0; i < log->files.count; i++) {
        if (plans[i].obstacle) {
            buffer_append_text(note, "The file ");
            buffer_append_printable(note, slice_of(log->files.items[i].path));
            buffer_format(note, " does not go back: %s.\n", plans[i].obstacle);
        }
    }
}

void file_log_undo(FileLog *log, uint64_t number, Buffer *note) {
    size_t first = log->events.count;
    while (first > 0 && log->events.items[first - 1].request >= number) {
        first--;
    }
    if (first == log->events.count) {
        return;
    }
    Plan *plans = allocate(log->files.count * sizeof *plans);
    survey(log, first, plans);
    for (size_t i = 0; i < log->files.count; i++) {
        LoggedFile *file = &log->files.items[i];
        plans[i].obstacle = plans[i].is_changed ? find_obstacle(log, file, &plans[i]) : NULL;
        if (plans[i].is_created && !plans[i].obstacle && !remove_created(log, file)) {
            plans[i].obstacle = REFUSED;
        }
    }
    while (log->events.count > first) {
        const FileEvent *event = &log->events.items[--log->events.count];
        undo_event(log, event, &plans[event->file]);
    }
    for (size_t i = 0; i < log->files.count; i++) {
        settle_file(log, i, &plans[i]);
    }
    for (size_t i = 0; i < log->openings.count; i++) {
        Plan *plan = &plans[log->openings.items[i].file];
        if (log->openings.items[i].is_open && !reopen(log, i) && !plan->obstacle) {
            plan->obstacle = "it cannot be opened at the same position";
        }
    }
    name_obstacles(log, plans, note);
    free(plans);
}
