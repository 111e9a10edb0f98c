// Files in memory, all in one folder.

#include "web/bridge/disk.h"

#include <errno.h>
#include <stdio.h>

enum { FIRST_HANDLE = HANDLE_ERRORS + 1, MOST_FILES = 1024, MOST_GROWTH = 64 << 20 };

// Programs written for a real disk name folders, which are ignored.
static const char *name_in(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !strchr("/\\", name[-1])) {
        name--;
    }
    return name;
}

static File *find_file(const Disk *disk, const char *path) {
    for (size_t i = 0; i < disk->files.count; i++) {
        File *file = disk->files.items[i];
        if (file->name && strcmp(name_in(file->name), name_in(path)) == 0) {
            return file;
        }
    }
    return NULL;
}

File *disk_add(Disk *disk, const char *name, Slice contents) {
    File *file = arena_allocate(&disk->arena, sizeof *file);
    file->name = arena_copy_text(&disk->arena, name);
    buffer_append(&file->contents, contents.start, contents.length);
    array_push(&disk->files, file);
    return file;
}

static const char *read_source(void *context, const char *path, bool is_include, Buffer *contents) {
    File *file = find_file(context, path);
    if (!file) {
        return "this program has no file of that name; add it with the + button";
    }
    file->is_included |= is_include;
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
    arena_free(&disk->arena);
}

// ---- Requests ----

static int64_t resize(Disk *disk, File *file, uint64_t length) {
    Buffer *contents = &file->contents;
    if (length > contents->length) {
        if (disk->growth + (length - contents->length) > MOST_GROWTH) {
            return -ENOSPC;
        }
        disk->growth += length - contents->length;
        buffer_append_repeated(contents, 0, length - contents->length);
    } else {
        size_t freed = contents->length - length;
        disk->growth -= freed < disk->growth ? freed : disk->growth;
        contents->length = length;
    }
    file->was_written = true;
    return 0;
}

static int64_t open_file(Disk *disk, File *file, const HostRequest *request) {
    if (file && request->flags & OPEN_EXCLUSIVE) {
        return -EEXIST;
    }
    if (!file && !(request->flags & OPEN_CREATE && *name_in(request->path))) {
        return -ENOENT;
    }
    if (!file && disk->files.count >= MOST_FILES) {
        return -ENOSPC;
    }
    if (!file || request->flags & OPEN_TRUNCATE) {
        file = file ? file : disk_add(disk, name_in(request->path), slice_of(""));
        resize(disk, file, 0);
    }
    size_t index = 0;
    while (index < disk->handles.count && disk->handles.items[index].file) {
        index++;
    }
    if (index == disk->handles.count) {
        array_push(&disk->handles, (Handle){0});
    }
    disk->handles.items[index] = (Handle){file, 0, request->flags & OPEN_APPEND};
    return FIRST_HANDLE + index;
}

static int64_t describe_file(const File *file, const HostRequest *request) {
    *(FileStatus *)request->into = (FileStatus){FILE_IS_ORDINARY, .size = file->contents.length};
    return sizeof(FileStatus);
}

static int64_t serve_path(Disk *disk, const HostRequest *request) {
    File *file = find_file(disk, request->path);
    if (request->service == HOST_OPEN) {
        return open_file(disk, file, request);
    }
    if (!file) {
        return -ENOENT;
    }
    if (request->service == HOST_STATUS) {
        return describe_file(file, request);
    }
    file->name = NULL;
    if (request->service == HOST_RENAME) {
        File *replaced = find_file(disk, request->new_path);
        if (replaced) {
            replaced->name = NULL;
        }
        file->name = arena_copy_text(&disk->arena, name_in(request->new_path));
        file->was_written = true;
    }
    return 0;
}

static int64_t read_file(Handle *handle, const HostRequest *request) {
    const Buffer *contents = &handle->file->contents;
    if (handle->position >= contents->length) {
        return 0;
    }
    size_t left = contents->length - handle->position;
    size_t count = left < request->size ? left : request->size;
    memcpy(request->into, contents->bytes + handle->position, count);
    handle->position += count;
    return count;
}

static int64_t write_file(Disk *disk, Handle *handle, const HostRequest *request) {
    Buffer *contents = &handle->file->contents;
    size_t start = handle->appends ? contents->length : handle->position;
    uint64_t end = (uint64_t)start + request->size;
    int64_t failure = resize(disk, handle->file, end > contents->length ? end : contents->length);
    if (failure) {
        return failure;
    }
    memcpy(contents->bytes + start, request->from, request->size);
    handle->position = end;
    return request->size;
}

static int64_t seek(Handle *handle, const HostRequest *request) {
    int64_t position =
        request->number + (request->flags == SEEK_CUR   ? handle->position
                           : request->flags == SEEK_END ? handle->file->contents.length
                                                        : 0);
    if (position < 0 || position > INT32_MAX) {
        return -EINVAL;
    }
    handle->position = position;
    return position;
}

int64_t disk_serve(Disk *disk, const HostRequest *request) {
    if (request->path) {
        return serve_path(disk, request);
    }
    size_t index = request->handle - FIRST_HANDLE;
    if (index >= disk->handles.count || !disk->handles.items[index].file) {
        return -EBADF;
    }
    Handle *handle = &disk->handles.items[index];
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
    default:
        handle->file = NULL;
        return 0;
    }
}
