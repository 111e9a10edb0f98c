// Passes the program's requests about files on to the world, and first notes what each one will
// destroy. With "abcdef" in the file `notes`:
//
//     the program                   the log
//     opens notes, truncating it    WRITE: its size was 6, and it held "abcdef". OPEN
//     writes "xy"                   WRITE: its size was 0, at position 0
//     closes it                     CLOSE
//     renames it to old             RENAME: it was called notes
//
// file_undo.c reads such a log from the bottom up. Adding to the end of a file destroys nothing, so
// the usual write saves no bytes and makes no extra request.

#include "debug/file_log.h"

#include <errno.h>
#include <stdio.h>

enum { MOST_HANDLES_HELD = 32 };

// ---- Reaching files ----

bool file_log_status(FileLog *log, const char *path, FileStatus *status) {
    HostRequest request = {HOST_STATUS, .path = path, .into = status, .size = sizeof *status};
    return file_log_ask(log, request) >= 0;
}

// While the program has it open, its time of change is not kept up.
bool file_is_as_left(const LoggedFile *file, const FileStatus *status) {
    return status->size == file->status.size &&
           (file->openings.count > 0 || status->modified == file->status.modified);
}

static bool seek(FileLog *log, int handle, int64_t position) {
    HostRequest request = {HOST_SEEK, .handle = handle, .number = position, .flags = SEEK_SET};
    return file_log_ask(log, request) >= 0;
}

// One that appends is the last choice, and only for a file that cannot be opened again.
static const OpenFile *find_opening(const FileLog *log, const LoggedFile *file, unsigned access) {
    const OpenFile *appending = NULL;
    for (size_t i = 0; i < file->openings.count; i++) {
        const OpenFile *opening = &log->openings.items[file->openings.items[i]];
        if (opening->flags & access && !(opening->flags & OPEN_APPEND)) {
            return opening;
        }
        if (opening->flags & access && !file->has_name) {
            appending = opening;
        }
    }
    return appending;
}

bool file_log_access(FileLog *log, uint32_t index, int64_t offset, HostRequest request) {
    const LoggedFile *file = &log->files.items[index];
    unsigned access = request.service == HOST_READ ? OPEN_READ : OPEN_WRITE;
    const OpenFile *opening = find_opening(log, file, access);
    request.handle = opening ? opening->handle : -1;
    if (!opening && file->has_name) {
        HostRequest open = {HOST_OPEN, .path = file->path, .flags = access};
        request.handle = (int)file_log_ask(log, open);
    }
    if (request.handle < 0) {
        return false;
    }
    request.number = offset;
    if (opening && opening->flags & OPEN_APPEND && request.service == HOST_WRITE) {
        file_log_ask(log, (HostRequest){HOST_TRUNCATE, request.handle, .number = offset});
    }
    bool worked = (request.service == HOST_TRUNCATE || seek(log, request.handle, offset)) &&
                  file_log_ask(log, request) == (int64_t)request.size;
    if (opening) {
        seek(log, opening->handle, opening->position);
    } else {
        file_log_ask(log, (HostRequest){HOST_CLOSE, .handle = request.handle});
    }
    return worked;
}

// ---- Names ----

static Slice plain_path(const char *path) {
    while (path[0] == '.' && path[1] == '/' && path[2] != '/') {
        path += 2;
    }
    Slice plain = slice_of(path);
    while (plain.length > 1 && path[plain.length - 1] == '/') {
        plain.length--;
    }
    return plain;
}

void file_log_name(FileLog *log, uint32_t index, Slice path) {
    LoggedFile *file = &log->files.items[index];
    file->path = arena_copy(&log->paths, path.start, path.length);
    file->has_name = true;
    map_set(&log->names, slice_of(file->path), index);
}

void file_log_rename(FileLog *log, uint32_t index, Slice path) {
    Slice old = slice_of(log->files.items[index].path);
    bool is_folder = log->files.items[index].status.type == FILE_IS_FOLDER;
    Buffer moved = {0};
    for (size_t i = 0; is_folder && i < log->files.count; i++) {
        LoggedFile *file = &log->files.items[i];
        if (file->has_name && slice_starts_with(slice_of(file->path), old.start) &&
            file->path[old.length] == '/') {
            moved.length = 0;
            buffer_append(&moved, path.start, path.length);
            buffer_append_text(&moved, file->path + old.length);
            file_log_name(log, i, slice_of(buffer_text(&moved)));
        }
    }
    buffer_free(&moved);
    file_log_name(log, index, path);
}

static uint32_t add_file(FileLog *log, const char *path, FileStatus status) {
    uint32_t index = array_push(&log->files, (LoggedFile){.status = status});
    file_log_name(log, index, plain_path(path));
    return index;
}

// The file that has this path now, or NO_INDEX.
static uint32_t find_file(FileLog *log, const char *path) {
    FileStatus status = {0};
    bool exists = file_log_status(log, path, &status);
    uint32_t index = 0;
    if (map_find(&log->names, plain_path(path), &index)) {
        LoggedFile *file = &log->files.items[index];
        if (file->has_name && slice_is(plain_path(path), file->path)) {
            if (!exists || !file_is_as_left(file, &status)) {
                file->undoable_from = log->events.count;
            }
            file->has_name = exists;
            file->status = status;
            return exists ? index : NO_INDEX;
        }
    }
    return exists ? add_file(log, path, status) : NO_INDEX;
}

// ---- Events ----

static FileEvent event_for(const FileLog *log, uint64_t number, FileEventKind kind, uint32_t file) {
    return (FileEvent){number,
                       kind,
                       .file = file,
                       .opening = NO_INDEX,
                       .size = log->files.items[file].status.size,
                       .former = log->files.items[file].status.permissions};
}

// Saves what the file holds from `start` up to `end`.
static void save_bytes(FileLog *log, FileEvent *event, int64_t start, int64_t end) {
    const LoggedFile *file = &log->files.items[event->file];
    bool is_readable = file->has_name || find_opening(log, file, OPEN_READ);
    int64_t length = (end < event->size ? end : event->size) - start;
    int64_t room = ((int64_t)MOST_SAVED_MIB << 20) - (int64_t)log->saved.length;
    if (file->status.type != FILE_IS_ORDINARY || !is_readable || length <= 0) {
        return;
    }
    event->is_incomplete = true;
    if (length <= room) {
        HostRequest read = {HOST_READ, .into = buffer_extend(&log->saved, length), .size = length};
        event->is_incomplete = !file_log_access(log, event->file, start, read);
        event->offset = start;
        event->saved = length;
    }
}

// Asks the world, and keeps the event only if the request worked.
static int64_t ask_and_log(FileLog *log, HostRequest request, FileEvent event) {
    int64_t result = file_log_ask(log, request);
    if (result >= 0) {
        array_push(&log->events, event);
    } else {
        log->saved.length -= event.saved;
    }
    return result;
}

// ---- Requests with a path ----

static int64_t open_file(FileLog *log, uint64_t number, HostRequest request) {
    uint32_t file = find_file(log, request.path);
    int64_t handle = 0;
    if (file != NO_INDEX && request.flags & OPEN_TRUNCATE) {
        FileEvent event = event_for(log, number, EVENT_WRITE, file);
        save_bytes(log, &event, 0, event.size);
        handle = ask_and_log(log, request, event);
    } else {
        handle = file_log_ask(log, request);
    }
    if (handle < 0) {
        return handle;
    }
    if (file == NO_INDEX) {
        file = add_file(log, request.path, (FileStatus){.permissions = request.number});
        array_push(&log->events, event_for(log, number, EVENT_CREATE, file));
    } else if (request.flags & OPEN_TRUNCATE) {
        log->files.items[file].status.size = 0;
    }
    FileEvent event = event_for(log, number, EVENT_OPEN, file);
    event.opening =
        array_push(&log->openings, (OpenFile){file, request.flags, true, .handle = (int)handle});
    array_push(&log->files.items[file].openings, event.opening);
    array_push(&log->events, event);
    return FIRST_FILE_HANDLE + (int64_t)event.opening;
}

// For a request that takes the file's name away, if it works.
static int64_t remove_file(FileLog *log, uint64_t number, HostRequest request, uint32_t file) {
    if (file == NO_INDEX) {
        return file_log_ask(log, request);
    }
    bool is_folder = log->files.items[file].status.type == FILE_IS_FOLDER;
    FileEvent event = event_for(log, number, is_folder ? EVENT_REMOVE_FOLDER : EVENT_REMOVE, file);
    save_bytes(log, &event, 0, event.size);
    int64_t result = ask_and_log(log, request, event);
    log->files.items[file].has_name = result < 0;
    return result;
}

static int64_t rename_file(FileLog *log, uint64_t number, HostRequest request) {
    uint32_t file = find_file(log, request.path), replaced = find_file(log, request.new_path);
    if (file == NO_INDEX || file == replaced) {
        return file_log_ask(log, request);
    }
    int64_t result = remove_file(log, number, request, replaced);
    if (result >= 0) {
        FileEvent event = event_for(log, number, EVENT_RENAME, file);
        event.saved = strlen(log->files.items[file].path);
        buffer_append_text(&log->saved, log->files.items[file].path);
        array_push(&log->events, event);
        file_log_rename(log, file, plain_path(request.new_path));
    }
    return result;
}

static int64_t make_folder(FileLog *log, uint64_t number, HostRequest request) {
    int64_t result = file_log_ask(log, request);
    if (result >= 0) {
        uint32_t folder = add_file(log, request.path, (FileStatus){.type = FILE_IS_FOLDER});
        array_push(&log->events, event_for(log, number, EVENT_MAKE_FOLDER, folder));
    }
    return result;
}

static int64_t change_status(FileLog *log, uint64_t number, HostRequest request) {
    uint32_t file = find_file(log, request.path);
    if (file == NO_INDEX) {
        return file_log_ask(log, request);
    }
    FileEvent event = event_for(log, number, EVENT_SET_PERMISSIONS, file);
    if (request.service == HOST_SET_MODIFIED) {
        event.kind = EVENT_SET_MODIFIED;
        event.former = log->files.items[file].status.modified;
    }
    int64_t result = ask_and_log(log, request, event);
    file_log_status(log, request.path, &log->files.items[file].status);
    return result;
}

// ---- Requests with a handle ----

void file_log_close(FileLog *log, uint32_t index) {
    OpenFile *opening = &log->openings.items[index];
    LoggedFile *file = &log->files.items[opening->file];
    if (opening->handle < 0) {
        return;
    }
    file_log_ask(log, (HostRequest){HOST_CLOSE, .handle = opening->handle});
    opening->handle = -1;
    size_t place = 0;
    while (file->openings.items[place] != index) {
        place++;
    }
    file->openings.items[place] = file->openings.items[--file->openings.count];
}

// A removed file can never be opened again, so the world's handle for it is held on to.
static int64_t close_file(FileLog *log, FileEvent event) {
    LoggedFile *file = &log->files.items[event.file];
    event.kind = EVENT_CLOSE;
    array_push(&log->events, event);
    log->openings.items[event.opening].is_open = false;
    if (!file->has_name && log->handles_held < MOST_HANDLES_HELD) {
        log->handles_held++;
        return 0;
    }
    file_log_close(log, event.opening);
    FileStatus status;
    if (file->has_name && file_log_status(log, file->path, &status)) {
        file->status.modified = status.modified;
    }
    return 0;
}

static int64_t change_file(FileLog *log, HostRequest request, FileEvent event) {
    OpenFile *opening = &log->openings.items[event.opening];
    FileStatus *status = &log->files.items[event.file].status;
    event.kind = EVENT_WRITE;
    if (request.service == HOST_TRUNCATE) {
        save_bytes(log, &event, request.number < 0 ? event.size : request.number, event.size);
        int64_t result = ask_and_log(log, request, event);
        if (result >= 0) {
            status->size = request.number;
        }
        return result;
    }
    int64_t start = opening->flags & OPEN_APPEND ? status->size : opening->position;
    save_bytes(log, &event, start, start + (int64_t)request.size);
    int64_t count = ask_and_log(log, request, event);
    if (count > 0) {
        opening->position = start + count;
        if (opening->position > status->size) {
            status->size = opening->position;
        }
    }
    return count;
}

static int64_t use_handle(FileLog *log, uint64_t number, HostRequest request) {
    uint32_t index = request.handle - FIRST_FILE_HANDLE;
    OpenFile *opening = &log->openings.items[index];
    if (opening->handle < 0) {
        return -EBADF; // It could not be opened again for a new future.
    }
    request.handle = opening->handle;
    FileEvent event = event_for(log, number, EVENT_MOVE, opening->file);
    event.opening = index;
    event.position = opening->position;
    switch (request.service) {
    case HOST_CLOSE:
        return close_file(log, event);
    case HOST_WRITE:
    case HOST_TRUNCATE:
        return change_file(log, request, event);
    default:
        break;
    }
    int64_t result = file_log_ask(log, request);
    if (result >= 0 && request.service == HOST_SEEK) {
        opening->position = result;
    } else if (result >= 0 && request.service == HOST_READ) {
        opening->position += result;
    }
    if (opening->position != event.position) {
        array_push(&log->events, event);
    }
    return result;
}

int64_t file_log_serve(FileLog *log, uint64_t number, HostRequest request) {
    switch (request.service) {
    case HOST_OPEN:
        return open_file(log, number, request);
    case HOST_MAKE_FOLDER:
        return make_folder(log, number, request);
    case HOST_SET_PERMISSIONS:
    case HOST_SET_MODIFIED:
        return change_status(log, number, request);
    case HOST_REMOVE:
    case HOST_REMOVE_FOLDER:
        return remove_file(log, number, request, find_file(log, request.path));
    case HOST_RENAME:
        return rename_file(log, number, request);
    default:
        return request.path ? file_log_ask(log, request) : use_handle(log, number, request);
    }
}

void file_log_free(FileLog *log) {
    for (size_t i = 0; i < log->openings.count; i++) {
        file_log_close(log, i);
    }
    for (size_t i = 0; i < log->files.count; i++) {
        array_free(&log->files.items[i].openings);
    }
    array_free(&log->files);
    array_free(&log->openings);
    array_free(&log->events);
    map_free(&log->names);
    arena_free(&log->paths);
    buffer_free(&log->saved);
}
