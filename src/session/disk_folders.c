// The in-memory disk's folders. A Linux program can make one, which is then an entry like a file.
// A folder is also there if any file's name begins with it, and /tmp is always there.

#include "session/disk_parts.h"

#include <errno.h>

// What follows `folder` in the file's name. It is empty if the file is not inside it.
static Slice name_inside(const DiskFile *file, Slice folder) {
    const char *name = file->name;
    if (!name || strncmp(name, folder.start, folder.length) != 0) {
        return slice_of("");
    }
    if (folder.length == 0) {
        return slice_of(*name == '/' || strncmp(name, "../", 3) == 0 ? "" : name);
    }
    if (slice_is(folder, "/")) {
        return slice_of(name + 1);
    }
    return slice_of(name[folder.length] == '/' ? name + folder.length + 1 : "");
}

bool folder_is_empty(const Disk *disk, Slice name) {
    for (size_t i = 0; i < disk->files.count; i++) {
        if (name_inside(disk->files.items[i], name).length) {
            return false;
        }
    }
    return true;
}

bool disk_has_folder(const Disk *disk, Slice name) {
    const DiskFile *file = entry_named(disk, name);
    if (file) {
        return file->status.type == FILE_IS_FOLDER;
    }
    return name.length == 0 || place_among(name, "/|/tmp|/var|/var/tmp") >= 0 ||
           (!disk->is_temporary && !folder_is_empty(disk, name));
}

int64_t rename_contents(Disk *disk, Slice folder, Slice new_folder) {
    Buffer name = {0};
    int64_t result = 0;
    // The first pass only claims the names, so that either all are renamed or none is.
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; result == 0 && i < disk->files.count; i++) {
            Slice inside = name_inside(disk->files.items[i], folder);
            name.length = 0;
            buffer_format(&name, "%.*s/%s", (int)new_folder.length, new_folder.start, inside.start);
            if (inside.length && pass == 0) {
                result = name.length < LONGEST_PATH
                             ? claim_name(disk, "", slice_of(buffer_text(&name)))
                             : -ENAMETOOLONG;
            } else if (inside.length) {
                set_name(disk, i, slice_of(buffer_text(&name)));
            }
        }
    }
    buffer_free(&name);
    return result;
}

// ---- Listing ----

void append_folder_entry(Buffer *list, FileType type, Slice name) {
    buffer_append_byte(list, type);
    buffer_append(list, name.start, name.length);
    buffer_append_byte(list, '\0');
}

int64_t answer_with(const HostRequest *request, Slice bytes) {
    size_t start = least(request->number, bytes.length);
    size_t count = least(bytes.length - start, request->size);
    memcpy(request->into, bytes.start + start, count);
    return (int64_t)count;
}

static int64_t list_entries(const Disk *disk, Slice folder, const HostRequest *request) {
    Buffer list = {0};
    Map listed = {0};
    for (size_t i = 0; i < disk->files.count; i++) {
        const DiskFile *file = disk->files.items[i];
        Slice inside = name_inside(file, folder);
        Slice name = {inside.start, strcspn(inside.start, "/")};
        if (name.length && !map_name(&listed, name)) {
            map_set(&listed, name, 0);
            append_folder_entry(
                &list, name.length < inside.length ? FILE_IS_FOLDER : file->status.type, name);
        }
    }
    int64_t count = answer_with(request, (Slice){buffer_text(&list), list.length});
    map_free(&listed);
    buffer_free(&list);
    return count;
}

// ---- Requests ----

static int64_t give_full_path(Slice name, const HostRequest *request) {
    Buffer path = {0};
    if (!slice_starts_with(name, "/")) {
        buffer_append_text(&path, name.length ? DISK_WORKING_FOLDER "/" : DISK_WORKING_FOLDER);
    }
    buffer_append(&path, name.start, name.length);
    int64_t length = answer_with(request, slice_of(buffer_text(&path)));
    buffer_free(&path);
    return length;
}

static int64_t make_folder(Disk *disk, const PlainPath *path, const HostRequest *request) {
    Slice name = {path->text, path->length};
    if (entry_named(disk, name) || disk_has_folder(disk, name)) {
        return -EEXIST;
    }
    int64_t refusal =
        disk_has_folder(disk, folder_part(path)) ? claim_name(disk, request->path, name) : -ENOENT;
    if (!refusal) {
        make_file(disk, name, FILE_IS_FOLDER, request->number);
    }
    return refusal;
}

int64_t serve_folder(Disk *disk, const HostRequest *request) {
    PlainPath path;
    make_plain(&path, request->path);
    Slice name = {path.text, path.length};
    DiskFile *file = entry_named(disk, name);
    if (request->service == HOST_MAKE_FOLDER) {
        return make_folder(disk, &path, request);
    }
    if (request->service == HOST_FULL_PATH) {
        return give_full_path(name, request);
    }
    if (!disk_has_folder(disk, name)) {
        return file ? -ENOTDIR : -ENOENT;
    }
    if (request->service == HOST_LIST) {
        return list_entries(disk, name, request);
    }
    if (!file || !folder_is_empty(disk, name)) {
        return folder_is_empty(disk, name) ? -EBUSY : -ENOTEMPTY;
    }
    remove_from_disk(disk, file);
    return 0;
}
