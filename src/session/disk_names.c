// The names of the in-memory disk's files.
//
// Paths are compared in a plain form, so `data\in.txt`, `./data/in.txt` and `data/old/../in.txt`
// are all `data/in.txt`. Programs written for MARS often name a folder of their author's computer,
// as in `C:\Users\me\in.txt`. If there is no file with that whole path, they find the file
// `in.txt`, unless they are about to replace it.

#include "session/disk_parts.h"

#include <errno.h>

enum { MOST_NAMES = 1024, MOST_TEMPORARY_NAMES = 1 << 20, MOST_TEMPORARY_FILES = 8192 };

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

Slice folder_part(const PlainPath *path) {
    size_t start = start_of_last_part(path);
    return (Slice){path->text, start > 1 ? start - 1 : start};
}

static void drop_working_folder(PlainPath *path) {
    size_t length = strlen(DISK_WORKING_FOLDER);
    if (slice_starts_with((Slice){path->text, path->length}, DISK_WORKING_FOLDER) &&
        (path->length == length || path->text[length] == '/')) {
        length += path->length > length;
        path->length -= length;
        memmove(path->text, path->text + length, path->length);
    }
}

Slice make_plain(PlainPath *plain, const char *path) {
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
    drop_working_folder(plain);
    return (Slice){plain->text, last_part(plain).length ? plain->length : 0};
}

// The map keeps a name after its file has gone or has been renamed.
DiskFile *entry_named(const Disk *disk, Slice name) {
    uint32_t index = 0;
    DiskFile *file = map_find(&disk->by_name, name, &index) ? disk->files.items[index] : NULL;
    return file && file->name && slice_is(name, file->name) ? file : NULL;
}

DiskFile *disk_find(const Disk *disk, const char *path) {
    PlainPath plain;
    DiskFile *file = entry_named(disk, make_plain(&plain, path));
    return file && file->status.type == FILE_IS_ORDINARY ? file : NULL;
}

DiskFile *find_in_any_folder(const Disk *disk, const char *path) {
    PlainPath plain;
    DiskFile *file = entry_named(disk, make_plain(&plain, path));
    if (file || disk->is_temporary || entry_named(disk, folder_part(&plain))) {
        return file; // A program that has made the folder means that one.
    }
    file = entry_named(disk, last_part(&plain));
    return file && file->status.type == FILE_IS_ORDINARY ? file : NULL;
}

void set_name(Disk *disk, size_t index, Slice name) {
    const char *kept = map_name(&disk->by_name, name);
    if (!kept) {
        kept = arena_copy(&disk->arena, name.start, name.length);
    }
    disk->files.items[index]->name = kept;
    map_set(&disk->by_name, slice_of(kept), index);
}

// A program may use a great many temporary files, if it removes them as it goes.
static bool is_full_of_files(const Disk *disk) {
    size_t count = 0;
    for (size_t i = 0; disk->files.count >= MOST_TEMPORARY_FILES && i < disk->files.count; i++) {
        count += disk->files.items[i]->name != NULL;
    }
    return count >= MOST_TEMPORARY_FILES;
}

int64_t claim_name(Disk *disk, const char *path, Slice name) {
    if (name.length == 0) {
        return strnlen(path, LONGEST_PATH) < LONGEST_PATH ? -ENOENT : -ENAMETOOLONG;
    }
    size_t most = disk->is_temporary ? MOST_TEMPORARY_NAMES : MOST_NAMES;
    if (!map_name(&disk->by_name, name) && disk->names_made++ >= most) {
        return -ENOSPC;
    }
    return disk->is_temporary && is_full_of_files(disk) ? -ENOSPC : 0;
}
