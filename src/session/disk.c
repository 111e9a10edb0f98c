// The one in-memory disk. It has no folders of its own: a file's name is its whole path.
//
// Paths are compared in a plain form, so `data\in.txt`, `./data/in.txt` and `data/old/../in.txt`
// are all `data/in.txt`. Programs written for MARS often name a folder of their author's computer,
// as in `C:\Users\me\in.txt`. If there is no file with that whole path, they find the file
// `in.txt`, unless they are about to replace it.

#include "hilo/disk.h"

#include <errno.h>
#include <stdio.h>

enum { FIRST_HANDLE = HANDLE_ERRORS + 1, MOST_NAMES = 1024, LONGEST_PATH = 4096 };

// ---- Names ----

typedef struct {
    char text[LONGEST_PATH];
    size_t length;
} PlainPath;

static size_t start_of_last_part(const PlainPath *path) {
    size_t start = path->length;
    while (start > 0 && path->text[start - 1] != '/') {
        start--;
    }
    return start;
}

static Slice last_part(const PlainPath *path) {
    size_t start = start_of_last_part(path);
    return (Slice){path->text + start, path->length - start};
}

static void add_part(PlainPath *path, Slice part) {
    Slice last = last_part(path);
    if (slice_is(part, "..") && last.length > 0 && !slice_is(last, "..")) {
        path->length -= last.length;
        path->length -= path->length > 1; // Its slash too, unless that is the root.
    } else if (part.length > 0 && !slice_is(part, ".")) {
        if (last.length > 0) {
            path->text[path->length++] = '/';
        }
        memcpy(path->text + path->length, part.start, part.length);
        path->length += part.length;
    }
}

// The result is empty if the path is too long, or names no file.
static Slice make_plain(PlainPath *plain, const char *path) {
    plain->length = 0;
    if (strnlen(path, LONGEST_PATH) < LONGEST_PATH) {
        plain->text[0] = '/';
        plain->length = *path == '/' || *path == '\\';
        while (*path) {
            Slice part = {path, strcspn(path, "/\\")};
            add_part(plain, part);
            path += part.length + (path[part.length] != '\0');
        }
    }
    return (Slice){plain->text, last_part(plain).length ? plain->length : 0};
}

// The map keeps a name after its file has gone or has been renamed.
static DiskFile *file_named(const Disk *disk, Slice name) {
    uint32_t index = 0;
    DiskFile *file = map_find(&disk->by_name, name, &index) ? disk->files.items[index] : NULL;
    return file && file->name && slice_is(name, file->name) ? file : NULL;
}

DiskFile *disk_find(const Disk *disk, const char *path) {
    PlainPath plain;
    return file_named(disk, make_plain(&plain, path));
}

static DiskFile *find_in_any_folder(const Disk *disk, const char *path) {
    PlainPath plain;
    DiskFile *file = file_named(disk, make_plain(&plain, path));
    return file ? file : file_named(disk, last_part(&plain));
}

static void set_name(Disk *disk, size_t index, Slice name) {
    const char *kept = map_name(&disk->by_name, name);
    if (!kept) {
        kept = arena_copy(&disk->arena, name.start, name.length);
    }
    disk->files.items[index]->name = kept;
    map_set(&disk->by_name, slice_of(kept), index);
}

// Returns 0 if a program may give a file this name.
static int64_t claim_name(Disk *disk, const char *path, Slice name) {
    if (name.length == 0) {
        return strnlen(path, LONGEST_PATH) < LONGEST_PATH ? -ENOENT : -ENAMETOOLONG;
    }
    if (!map_name(&disk->by_name, name) && disk->names_made++ >= MOST_NAMES) {
        return -ENOSPC;
    }
    return 0;
}

// ---- Files ----

static bool is_gone(const DiskFile *file) {
    return !file->name && file->openings == 0;
}

static DiskFile *make_file(Disk *disk, Slice name) {
    size_t index = 0;
    while (index < disk->files.count && !is_gone(disk->files.items[index])) {
        index++;
    }
    if (index == disk->files.count) {
        array_push(&disk->files, arena_allocate(&disk->arena, sizeof(DiskFile)));
    }
    set_name(disk, index, name);
    return disk->files.items[index];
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
    return 0;
}

// As on Unix, a file that is removed while it is open lasts until it is closed.
static void release_if_gone(Disk *disk, DiskFile *file) {
    if (is_gone(file)) {
        resize(disk, file, 0);
    }
}

static void remove_file(Disk *disk, DiskFile *file) {
    file->name = NULL;
    disk->changes++;
    release_if_gone(disk, file);
}

DiskFile *disk_put(Disk *disk, const char *path, Slice contents) {
    PlainPath plain;
    Slice name = make_plain(&plain, path);
    DiskFile *file = file_named(disk, name);
    if (!file) {
        file = make_file(disk, name);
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

static int64_t open_file(Disk *disk, const char *path, unsigned flags) {
    bool replaces = flags & (OPEN_CREATE | OPEN_TRUNCATE) && !(flags & OPEN_APPEND);
    DiskFile *file = replaces ? disk_find(disk, path) : find_in_any_folder(disk, path);
    if (file && flags & OPEN_CREATE && flags & OPEN_EXCLUSIVE) {
        return -EEXIST;
    }
    if (!file) {
        PlainPath plain;
        Slice name = make_plain(&plain, path);
        int64_t refusal = flags & OPEN_CREATE ? claim_name(disk, path, name) : -ENOENT;
        if (refusal) {
            return refusal;
        }
        file = make_file(disk, name);
        flags |= OPEN_TRUNCATE;
    }
    if (flags & OPEN_TRUNCATE) {
        resize(disk, file, 0);
    }
    return add_handle(disk, file, flags & OPEN_APPEND);
}

static int64_t rename_file(Disk *disk, DiskFile *file, const char *path) {
    PlainPath plain;
    Slice name = make_plain(&plain, path);
    DiskFile *replaced = file_named(disk, name);
    int64_t refusal = claim_name(disk, path, name);
    uint32_t index = 0;
    if (refusal || replaced == file) {
        return refusal;
    }
    if (replaced) {
        remove_file(disk, replaced);
    }
    map_find(&disk->by_name, slice_of(file->name), &index);
    set_name(disk, index, name);
    file->changed_at = ++disk->changes;
    return 0;
}

static int64_t describe_file(const DiskFile *file, const HostRequest *request) {
    FileStatus status = {FILE_IS_ORDINARY, (int64_t)file->contents.length,
                         .modified = START_OF_TIME};
    memcpy(request->into, &status, sizeof status);
    return sizeof status;
}

static int64_t serve_path(Disk *disk, const HostRequest *request) {
    if (request->service == HOST_OPEN) {
        return open_file(disk, request->path, request->flags);
    }
    if (request->service == HOST_STATUS) {
        const DiskFile *file = find_in_any_folder(disk, request->path);
        return file ? describe_file(file, request) : -ENOENT;
    }
    DiskFile *file = disk_find(disk, request->path);
    if (!file) {
        return -ENOENT;
    }
    if (request->service == HOST_RENAME) {
        return rename_file(disk, file, request->new_path);
    }
    remove_file(disk, file);
    return 0;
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
