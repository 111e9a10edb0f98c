// Paths and folders. The host's working folder never changes: after `chdir("data")`, the program's
// "in.txt" goes to the host with the whole path of data before it.

#include "process/linux/linux.h"

#include <errno.h>
#include <stdio.h>

// A Linux program knows a full path by its slash, so it is shown Windows' C:/Users as /C:/Users.
static const char *without_false_root(const char *path) {
    return path[0] == '/' && path[1] && path[2] == ':' && path[3] == '/' ? path + 1 : path;
}

int64_t take_path(Process *process, uint32_t folder, uint32_t address, Path *path) {
    if (!copy_string_from_program(process, address, &process->scratch)) {
        return -EFAULT;
    }
    const char *given = buffer_text(&process->scratch);
    if (!*given) {
        return -ENOENT;
    }
    const char *start = "";
    if (*given != '/' && folder == WORKING_FOLDER) {
        start = buffer_text(&kernel_of(process)->working_folder);
    } else if (*given != '/') {
        Opening *opening = find_opening(process, folder);
        if (!opening || opening->kind != OPENING_FOLDER) {
            return opening ? -ENOTDIR : -EBADF;
        }
        start = buffer_text(&opening->path);
    }
    int length = snprintf(path->text, sizeof path->text, "%s%s%s", start,
                          *base_name(start) ? "/" : "", without_false_root(given));
    return (size_t)length < sizeof path->text ? 0 : -ENAMETOOLONG;
}

static int64_t ask_full_path(Process *process, const char *path, Path *full) {
    int64_t length = ask_host(process, (HostRequest){HOST_FULL_PATH, .path = *path ? path : ".",
                                                     .into = full->text, .size = LONGEST_PATH - 1});
    full->text[length < 0 ? 0 : length] = '\0';
    return length;
}

// Appends where `path` leads, as the program should see it.
static int64_t append_full_path(Process *process, const char *path, Buffer *out) {
    Path full;
    int64_t result = ask_full_path(process, path, &full);
    buffer_format(out, "%s%s", *full.text == '/' ? "" : "/", full.text);
    return result;
}

// ---- The working folder ----

int64_t linux_getcwd(Process *process) {
    Buffer *text = &process->scratch;
    text->length = 0;
    int64_t result =
        append_full_path(process, buffer_text(&kernel_of(process)->working_folder), text);
    if (result < 0 || text->length >= linux_argument(process, 1)) {
        return result < 0 ? result : -ERANGE;
    }
    uint32_t size = text->length + 1;
    return copy_to_program(process, linux_argument(process, 0), buffer_text(text), size)
               ? (int64_t)size
               : -EFAULT;
}

static int64_t enter_folder(Process *process, const char *path) {
    FileStatus status;
    Path full;
    int64_t result = path_status(process, path, 0, &status);
    if (result < 0 || status.type != FILE_IS_FOLDER) {
        return result < 0 ? result : -ENOTDIR;
    }
    result = ask_full_path(process, path, &full);
    if (result < 0) {
        return result;
    }
    // Folders that are open by a relative path started from the host's, and so are not affected.
    kernel_of(process)->working_folder.length = 0;
    buffer_append_text(&kernel_of(process)->working_folder, full.text);
    return 0;
}

int64_t linux_chdir(Process *process) {
    Path path;
    int64_t result = take_path(process, WORKING_FOLDER, linux_argument(process, 0), &path);
    return result < 0 ? result : enter_folder(process, path.text);
}

int64_t linux_fchdir(Process *process) {
    Opening *opening = find_opening(process, linux_argument(process, 0));
    if (!opening || opening->kind != OPENING_FOLDER) {
        return opening ? -ENOTDIR : -EBADF;
    }
    return enter_folder(process, buffer_text(&opening->path));
}

// ---- Making, removing and renaming ----

int64_t linux_umask(Process *process) {
    uint32_t old = kernel_of(process)->creation_mask;
    kernel_of(process)->creation_mask = linux_argument(process, 0) & 0777;
    return old;
}

// The path is argument `index`.
static int64_t ask_about_path(Process *process, uint32_t folder, unsigned index,
                              HostService service) {
    Path path;
    HostRequest request = {service, .path = path.text};
    if (service == HOST_MAKE_FOLDER) {
        request.number =
            linux_argument(process, index + 1) & 0777 & ~kernel_of(process)->creation_mask;
    }
    int64_t result = take_path(process, folder, linux_argument(process, index), &path);
    return result < 0 ? result : ask_host(process, request);
}

int64_t linux_mkdir(Process *process) {
    return ask_about_path(process, WORKING_FOLDER, 0, HOST_MAKE_FOLDER);
}

int64_t linux_mkdirat(Process *process) {
    return ask_about_path(process, linux_argument(process, 0), 1, HOST_MAKE_FOLDER);
}

int64_t linux_rmdir(Process *process) {
    return ask_about_path(process, WORKING_FOLDER, 0, HOST_REMOVE_FOLDER);
}

int64_t linux_unlink(Process *process) {
    return ask_about_path(process, WORKING_FOLDER, 0, HOST_REMOVE);
}

int64_t linux_unlinkat(Process *process) {
    enum { OF_FOLDER = 0x200 };
    return ask_about_path(process, linux_argument(process, 0), 1,
                          linux_argument(process, 2) & OF_FOLDER ? HOST_REMOVE_FOLDER
                                                                 : HOST_REMOVE);
}

static int64_t rename_path(Process *process, bool has_folders, bool may_replace) {
    Path paths[2];
    for (unsigned i = 0; i < 2; i++) {
        uint32_t folder = has_folders ? linux_argument(process, 2 * i) : WORKING_FOLDER;
        uint32_t address = linux_argument(process, has_folders ? 2 * i + 1 : i);
        int64_t result = take_path(process, folder, address, &paths[i]);
        if (result < 0) {
            return result;
        }
    }
    if (!may_replace && path_status(process, paths[1].text, PATH_OF_LINK, &(FileStatus){0}) == 0) {
        return -EEXIST;
    }
    return ask_host(process,
                    (HostRequest){HOST_RENAME, .path = paths[0].text, .new_path = paths[1].text});
}

int64_t linux_rename(Process *process) {
    return rename_path(process, false, true);
}

int64_t linux_renameat(Process *process) {
    return rename_path(process, true, true);
}

int64_t linux_renameat2(Process *process) {
    enum { NO_REPLACING = 1 };
    uint32_t flags = linux_argument(process, 4);
    return flags > NO_REPLACING ? -EINVAL : rename_path(process, true, flags != NO_REPLACING);
}

// ---- Links ----

// The answer is where the link leads in the end, which must be somewhere that the program may go.
static int64_t read_link(Process *process, uint32_t folder, unsigned first) {
    Path path;
    FileStatus status;
    const char *link = path.text;
    int64_t result = take_path(process, folder, linux_argument(process, first), &path);
    if (result == 0 && strcmp(path.text, "/proc/self/exe") == 0) {
        link = buffer_text(&kernel_of(process)->program_path);
    } else if (result == 0) {
        result = path_status(process, link, PATH_OF_LINK, &status);
        if (result == 0 && status.type != FILE_IS_LINK) {
            return -EINVAL;
        }
    }
    Buffer *text = &process->scratch;
    text->length = 0;
    if (result == 0) {
        result = append_full_path(process, link, text);
    }
    if (result < 0) {
        return result;
    }
    uint32_t size = least(text->length, linux_argument(process, first + 2));
    return copy_to_program(process, linux_argument(process, first + 1), text->bytes, size)
               ? (int64_t)size
               : -EFAULT;
}

int64_t linux_readlink(Process *process) {
    return read_link(process, WORKING_FOLDER, 0);
}

int64_t linux_readlinkat(Process *process) {
    return read_link(process, linux_argument(process, 0), 1);
}

// ---- Listing a folder ----

// The whole list is taken at once, so that the program may remove files as it goes through it.
static int64_t take_list(Process *process, Opening *folder) {
    enum { CHUNK = 1 << 20 };
    static const char DOTS[] = {FILE_IS_FOLDER, '.', 0, FILE_IS_FOLDER, '.', '.', 0};
    Buffer *list = &folder->data;
    list->length = 0;
    buffer_append(list, DOTS, sizeof DOTS);
    int64_t count = CHUNK;
    while (count == CHUNK) {
        HostRequest request = {HOST_LIST, .path = buffer_text(&folder->path), .size = CHUNK,
                               .number = (int64_t)(list->length - sizeof DOTS)};
        request.into = buffer_extend(list, CHUNK);
        count = ask_host(process, request);
        list->length -= CHUNK - (count < 0 ? 0 : count);
    }
    return count;
}

// Appends a struct dirent64. `next` is the position of the entry after it.
static void append_entry(Buffer *out, bool big_endian, uint8_t type, const char *name,
                         uint64_t next) {
    enum { NEXT = 8, LENGTH = 16, TYPE = 18, NAME };
    static const uint8_t TYPES[] = {
        [FILE_IS_ORDINARY] = 8, [FILE_IS_FOLDER] = 4, [FILE_IS_LINK] = 10};
    size_t length = align_up(NAME + strlen(name) + 1, 8);
    char *entry = memset(buffer_extend(out, length), 0, length);
    write_number(entry, 8, big_endian, next); // For the inode's number, which must not be 0.
    write_number(entry + NEXT, 8, big_endian, next);
    write_number(entry + LENGTH, 2, big_endian, length);
    entry[TYPE] = (char)(type < COUNT_OF(TYPES) ? TYPES[type] : 0);
    memcpy(entry + NAME, name, strlen(name) + 1);
}

int64_t linux_getdents64(Process *process) {
    Opening *folder = find_opening(process, linux_argument(process, 0));
    if (!folder || folder->kind != OPENING_FOLDER) {
        return folder ? -ENOTDIR : -EBADF;
    }
    int64_t result = folder->position == 0 ? take_list(process, folder) : 0;
    if (result < 0) {
        return result;
    }
    Buffer *out = &process->scratch;
    uint32_t room = linux_argument(process, 2);
    uint32_t size = 0;
    out->length = 0;
    while ((size_t)folder->position < folder->data.length) {
        const char *entry = buffer_text(&folder->data) + folder->position;
        int64_t next = folder->position + (int64_t)strlen(entry + 1) + 2;
        append_entry(out, process->machine->big_endian, *entry, entry + 1, next);
        if (out->length > room) {
            break;
        }
        size = out->length;
        folder->position = next;
    }
    if (size == 0) {
        return out->length ? -EINVAL : 0;
    }
    return copy_to_program(process, linux_argument(process, 1), out->bytes, size) ? (int64_t)size
                                                                                  : -EFAULT;
}
