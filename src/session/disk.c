// The one in-memory disk. It is a list of files, and a file's name is its whole path.

#include "session/disk_parts.h"

#include <errno.h>
#include <stdio.h>

enum { FIRST_HANDLE = HANDLE_ERRORS + 1 };

// ---- Files ----

static bool is_gone(const DiskFile *file) {
    return !file->name && file->openings == 0;
}

static int64_t present_time(const Disk *disk) {
    return disk->now ? disk->now : START_OF_TIME;
}

DiskFile *make_file(Disk *disk, Slice name, FileType type, unsigned permissions) {
    size_t index = 0;
    while (index < disk->files.count && !is_gone(disk->files.items[index])) {
        index++;
    }
    if (index == disk->files.count) {
        array_push(&disk->files, arena_allocate(&disk->arena, sizeof(DiskFile)));
    }
    set_name(disk, index, name);
    DiskFile *file = disk->files.items[index];
    file->changed_at = 0;
    file->status = (FileStatus){type, .modified = present_time(disk), .identity = index + 1,
                                .permissions = permissions};
    return file;
}

static int64_t resize(Disk *disk, DiskFile *file, uint64_t length) {
    Buffer *contents = &file->contents;
    if (length > contents->length + disk->room) {
        return -ENOSPC;
    }
    disk->room += contents->length - length;
    if (length > contents->length) {
        buffer_append_repeated(contents, 0, length - contents->length);
    } else if (length < contents->length / 2) { // So that the room that is given back is real.
        Buffer kept = {0};
        buffer_append(&kept, contents->bytes, length);
        buffer_free(contents);
        *contents = kept;
    }
    contents->length = length;
    file->changed_at = ++disk->changes;
    file->status.modified = present_time(disk);
    return 0;
}

// As on Unix, a file that is removed while it is open lasts until it is closed.
static void release_if_gone(Disk *disk, DiskFile *file) {
    if (is_gone(file)) {
        resize(disk, file, 0);
    }
}

void remove_from_disk(Disk *disk, DiskFile *file) {
    file->name = NULL;
    disk->changes++;
    release_if_gone(disk, file);
}

DiskFile *disk_put(Disk *disk, const char *path, Slice contents) {
    PlainPath plain;
    Slice name = make_plain(&plain, path);
    DiskFile *file = entry_named(disk, name);
    if (!file) {
        file = make_file(disk, name, FILE_IS_ORDINARY, 0644);
    }
    file->contents.length = file->changed_at = 0;
    buffer_append(&file->contents, contents.start, contents.length);
    return file;
}

static const char *read_source(void *disk, const char *path, bool is_include, Buffer *contents) {
    (void)is_include;
    const DiskFile *file = find_in_any_folder(disk, path);
    if (!file) {
        return "the program has no file of that name";
    }
    buffer_append(contents, file->contents.bytes, file->contents.length);
    return NULL;
}

Sources disk_sources(Disk *disk) {
    return (Sources){.read = read_source, .context = disk};
}

void disk_free(Disk *disk) {
    for (size_t i = 0; i < disk->files.count; i++) {
        buffer_free(&disk->files.items[i]->contents);
    }
    array_free(&disk->files);
    array_free(&disk->handles);
    map_free(&disk->by_name);
    arena_free(&disk->arena);
    *disk = (Disk){0};
}

// ---- Requests that name a path ----

static int64_t add_handle(Disk *disk, DiskFile *file, bool appends) {
    size_t index = 0;
    while (index < disk->handles.count && disk->handles.items[index].file) {
        index++;
    }
    if (index == disk->handles.count) {
        array_push(&disk->handles, (DiskHandle){0});
    }
    disk->handles.items[index] = (DiskHandle){file, 0, appends};
    file->openings++;
    return FIRST_HANDLE + (int64_t)index;
}

// Returns 0 if a program may give a file or a folder this path.
static int64_t claim_path(Disk *disk, const char *path, PlainPath *plain) {
    Slice name = make_plain(plain, path);
    if (disk->is_temporary && name.length && !disk_has_folder(disk, folder_part(plain))) {
        return entry_named(disk, folder_part(plain)) ? -ENOTDIR : -ENOENT;
    }
    return claim_name(disk, path, name);
}

static bool is_folder(const DiskFile *file) {
    return file->status.type == FILE_IS_FOLDER;
}

static int64_t open_file(Disk *disk, const HostRequest *request) {
    PlainPath plain;
    unsigned flags = request->flags;
    Slice name = make_plain(&plain, request->path);
    bool replaces = flags & (OPEN_CREATE | OPEN_TRUNCATE) && !(flags & OPEN_APPEND);
    DiskFile *file = replaces ? entry_named(disk, name) : find_in_any_folder(disk, request->path);
    if (file && flags & OPEN_CREATE && flags & OPEN_EXCLUSIVE) {
        return -EEXIST;
    }
    if (file ? is_folder(file) : disk->is_temporary && disk_has_folder(disk, name)) {
        return -EISDIR;
    }
    if (!file) {
        int64_t refusal = flags & OPEN_CREATE ? claim_path(disk, request->path, &plain) : -ENOENT;
        if (refusal) {
            return refusal;
        }
        file = make_file(disk, name, FILE_IS_ORDINARY, request->number);
        flags |= OPEN_TRUNCATE;
    }
    if (flags & OPEN_TRUNCATE) {
        resize(disk, file, 0);
    }
    return add_handle(disk, file, flags & OPEN_APPEND);
}

static int64_t check_renaming(const Disk *disk, const DiskFile *file, Slice name) {
    const DiskFile *replaced = entry_named(disk, name);
    size_t length = strlen(file->name);
    if (!is_folder(file)) {
        return replaced && is_folder(replaced) ? -EISDIR : 0;
    }
    if (name.length > length && slice_starts_with(name, file->name) && name.start[length] == '/') {
        return -EINVAL; // It cannot go inside itself.
    }
    if (replaced && !is_folder(replaced)) {
        return -ENOTDIR;
    }
    return folder_is_empty(disk, name) ? 0 : -ENOTEMPTY;
}

static int64_t rename_file(Disk *disk, DiskFile *file, const char *path) {
    PlainPath plain;
    int64_t refusal = claim_path(disk, path, &plain);
    Slice name = {plain.text, plain.length};
    DiskFile *replaced = entry_named(disk, name);
    if (refusal || replaced == file) {
        return refusal;
    }
    refusal = check_renaming(disk, file, name);
    if (!refusal && is_folder(file)) {
        refusal = rename_contents(disk, slice_of(file->name), name);
    }
    if (refusal) {
        return refusal;
    }
    if (replaced) {
        remove_from_disk(disk, replaced);
    }
    uint32_t index = 0;
    map_find(&disk->by_name, slice_of(file->name), &index);
    set_name(disk, index, name);
    file->changed_at = is_folder(file) ? 0 : ++disk->changes;
    return 0;
}

static int64_t describe_file(const DiskFile *file, const HostRequest *request) {
    FileStatus status = file->status;
    status.size = (int64_t)file->contents.length;
    memcpy(request->into, &status, sizeof status);
    return sizeof status;
}

// A folder that nobody made has no entry, so its identity comes from its name.
static int64_t describe_path(const Disk *disk, const HostRequest *request) {
    PlainPath plain;
    make_plain(&plain, request->path);
    Slice name = {plain.text, plain.length};
    const DiskFile *file = find_in_any_folder(disk, request->path);
    if (file || !disk_has_folder(disk, name)) {
        return file ? describe_file(file, request) : -ENOENT;
    }
    uint32_t hash = 0;
    for (size_t i = 0; i < name.length; i++) {
        hash = hash * 31 + (uint8_t)name.start[i];
    }
    DiskFile folder = {.status = {FILE_IS_FOLDER, .modified = present_time(disk),
                                  .identity = hash | 1U << 31, .permissions = 0755}};
    return describe_file(&folder, request);
}

static int64_t change_file(Disk *disk, const HostRequest *request) {
    PlainPath plain;
    DiskFile *file = entry_named(disk, make_plain(&plain, request->path));
    if (!file) {
        return disk_has_folder(disk, (Slice){plain.text, plain.length}) ? -EISDIR : -ENOENT;
    }
    switch (request->service) {
    case HOST_RENAME:
        return rename_file(disk, file, request->new_path);
    case HOST_SET_PERMISSIONS:
        file->status.permissions = request->number;
        return 0;
    case HOST_SET_MODIFIED:
        file->status.modified = request->number;
        return 0;
    default:
        if (is_folder(file)) {
            return -EISDIR;
        }
        remove_from_disk(disk, file);
        return 0;
    }
}

static int64_t serve_path(Disk *disk, const HostRequest *request) {
    if (strnlen(request->path, LONGEST_PATH) == LONGEST_PATH || !*request->path) {
        return *request->path ? -ENAMETOOLONG : -ENOENT;
    }
    switch (request->service) {
    case HOST_OPEN:
        return open_file(disk, request);
    case HOST_STATUS:
        return describe_path(disk, request);
    case HOST_MAKE_FOLDER:
    case HOST_REMOVE_FOLDER:
    case HOST_LIST:
    case HOST_FULL_PATH:
        return serve_folder(disk, request);
    default:
        return change_file(disk, request);
    }
}

// ---- Requests that name a handle ----

static int64_t read_file(DiskHandle *handle, const HostRequest *request) {
    const Buffer *contents = &handle->file->contents;
    if (handle->position >= contents->length) {
        return 0;
    }
    size_t count = least(contents->length - handle->position, request->size);
    memcpy(request->into, contents->bytes + handle->position, count);
    handle->position += count;
    return (int64_t)count;
}

static int64_t write_file(Disk *disk, DiskHandle *handle, const HostRequest *request) {
    Buffer *contents = &handle->file->contents;
    uint64_t start = handle->appends ? contents->length : handle->position;
    uint64_t end = start + request->size;
    if (request->size == 0) {
        return 0;
    }
    if (resize(disk, handle->file, end > contents->length ? end : contents->length) < 0) {
        return -ENOSPC;
    }
    memcpy(contents->bytes + start, request->from, request->size);
    handle->position = end;
    return (int64_t)request->size;
}

static int64_t seek(DiskHandle *handle, const HostRequest *request) {
    uint64_t origin = request->flags == SEEK_END ? handle->file->contents.length : handle->position;
    int64_t position = (int64_t)((request->flags == SEEK_SET ? 0 : origin) + request->number);
    if (position < 0) {
        return -EINVAL;
    }
    handle->position = position;
    return position;
}

static int64_t close_file(Disk *disk, DiskHandle *handle) {
    handle->file->openings--;
    release_if_gone(disk, handle->file);
    handle->file = NULL;
    return 0;
}

bool is_disk_request(const HostRequest *request) {
    return request->path || request->handle >= FIRST_HANDLE;
}

int64_t disk_serve(Disk *disk, const HostRequest *request) {
    if (request->path) {
        return serve_path(disk, request);
    }
    size_t index = request->handle - FIRST_HANDLE;
    if (index >= disk->handles.count || !disk->handles.items[index].file) {
        return -EBADF;
    }
    DiskHandle *handle = &disk->handles.items[index];
    switch (request->service) {
    case HOST_READ:
        return read_file(handle, request);
    case HOST_WRITE:
        return write_file(disk, handle, request);
    case HOST_SEEK:
        return seek(handle, request);
    case HOST_TRUNCATE:
        return resize(disk, handle->file, request->number);
    case HOST_STATUS:
        return describe_file(handle->file, request);
    case HOST_CLOSE:
        return close_file(disk, handle);
    default:
        return -EINVAL;
    }
}
