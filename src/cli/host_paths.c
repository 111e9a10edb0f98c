// Serves the requests that name a path, within the program's confinement. A Linux program also sees
// its sysroot, which it may only read, and a /tmp of its own, which is in memory:
//
//     data/in.txt        the real file, since it is in one of the program's folders
//     /lib/libm.so.6     SYSROOT/lib/libm.so.6
//     /tmp/fileA1b2C3    in memory, unless the real /tmp is one of its folders
//     /etc/localtime     no such file, and no note: the C library only wonders whether it is there
//     /home/me/notes     refused

#include "cli/real_host.h"

#include <errno.h>
#include <stdlib.h>

static bool changes_name(const HostRequest *request) {
    HostService service = request->service;
    return service == HOST_REMOVE || service == HOST_RENAME || service == HOST_MAKE_FOLDER ||
           service == HOST_REMOVE_FOLDER;
}

static bool changes_disk(const HostRequest *request) {
    HostService service = request->service;
    return changes_name(request) || service == HOST_SET_PERMISSIONS ||
           service == HOST_SET_MODIFIED ||
           (service == HOST_OPEN && request->flags & (OPEN_WRITE | OPEN_CREATE | OPEN_TRUNCATE));
}

// Removing or renaming a link must not touch what it points to.
static char *resolve_for(const HostRequest *request, const char *path) {
    FileFacts facts;
    bool is_of_link = request->service == HOST_STATUS && request->flags & PATH_OF_LINK &&
                      examine_name(path, &facts) && facts.kind == ENTRY_LINK &&
                      *base_name(path) != '\0';
    return changes_name(request) || is_of_link ? resolve_folders(path) : resolve_path(path);
}

static void note_refusal(RealHost *host, const char *path) {
    if (!host->has_refused) {
        Buffer note = {0};
        buffer_append_text(&note, "hilo: note: the program may not use ");
        buffer_append_printable(&note, slice_of(path));
        buffer_append_text(&note, ", which is outside its folders; --allow-dir DIR lets it\n");
        show_message(&note);
    }
    host->has_refused = true;
}

// ---- Where a path leads ----

typedef struct {
    char *real; // On the real disk, or NULL.
    bool is_temporary;
    int error; // If it is neither.
} Place;

static bool is_within_any(const char *path, const char *const *folders) {
    for (; *folders; folders++) {
        if (is_within(path, *folders)) {
            return true;
        }
    }
    return false;
}

static char *find_in_sysroot(const RealHost *host, const HostRequest *request, const char *path) {
    static const char *const SYSTEM[] = {"/lib", "/usr", "/etc", NULL};
    if (!host->sysroot || changes_disk(request) || !is_within_any(path, SYSTEM)) {
        return NULL;
    }
    Buffer joined = {0};
    buffer_format(&joined, "%s%s", host->sysroot, path);
    char *resolved = real_path(buffer_text(&joined));
    buffer_free(&joined);
    if (resolved && !is_within(resolved, host->sysroot)) {
        free(resolved);
        return NULL;
    }
    return resolved;
}

// A sysroot that the user is working in, as with --sysroot ., is an ordinary folder.
static bool would_change_sysroot(const RealHost *host, const HostRequest *request,
                                 const char *resolved) {
    if (!host->sysroot || !changes_disk(request)) {
        return false;
    }
    char *working = real_path(".");
    bool is_worked_in = working && is_within(working, host->sysroot);
    free(working);
    return !is_worked_in &&
           (is_within(resolved, host->sysroot) ||
            (request->service == HOST_RENAME && is_within(host->sysroot, resolved)));
}

// A folder's own name is in the folder above it.
static bool is_allowed(const RealHost *host, const HostRequest *request, const char *resolved) {
    Arena arena = {0};
    bool is_of_top = changes_name(request) && request->service != HOST_MAKE_FOLDER &&
                     !confinement_contains(host->confinement, parent_folder(&arena, resolved));
    arena_free(&arena);
    return (!is_of_top && confinement_contains(host->confinement, resolved)) ||
           (host->sysroot && !changes_disk(request) && is_within(resolved, host->sysroot));
}

// realpath and `mkdir -p` go through each folder above the program's own, which getcwd names
// anyway.
static bool is_on_the_way(const RealHost *host, const HostRequest *request, const char *resolved) {
    HostService service = request->service;
    return (service == HOST_STATUS || service == HOST_FULL_PATH || service == HOST_MAKE_FOLDER) &&
           confinement_is_below(host->confinement, resolved);
}

static bool is_only_a_probe(const char *path) {
    static const char *const PROBED[] = {"/etc/ld.so.cache",
                                         "/etc/ld.so.preload",
                                         "/etc/localtime",
                                         "/etc/nsswitch.conf",
                                         "/etc/suid-debug",
                                         "/lib",
                                         "/usr/lib",
                                         "/usr/share/locale",
                                         "/usr/share/zoneinfo",
                                         "/proc",
                                         "/sys",
                                         NULL};
    return is_within_any(path, PROBED);
}

// For a Linux program's path that is in none of its folders. `resolved` may be NULL.
static bool find_linux_place(RealHost *host, const HostRequest *request, const char *path,
                             char *resolved, Place *place) {
    static const char *const TEMPORARY[] = {"/tmp", "/var/tmp", NULL};
    bool is_temporary = is_within_any(path, TEMPORARY);
    bool is_top_of_temporary = strcmp(path, "/tmp") == 0 || strcmp(path, "/var/tmp") == 0;
    if (resolved && !is_top_of_temporary && is_on_the_way(host, request, resolved)) {
        *place = (Place){.real = resolved};
        return true;
    }
    if (!is_temporary && !is_only_a_probe(path)) {
        return false;
    }
    *place =
        (Place){.is_temporary = is_temporary, .error = changes_disk(request) ? EACCES : ENOENT};
    free(resolved);
    return true;
}

static Place find_place(RealHost *host, const HostRequest *request, const char *path) {
    Place place = {.real = find_in_sysroot(host, request, path)};
    if (place.real) {
        return place;
    }
    char *resolved = resolve_for(request, path);
    place.error = errno;
    if (resolved && would_change_sysroot(host, request, resolved)) {
        place.error = EROFS;
    } else if (resolved && is_allowed(host, request, resolved)) {
        return (Place){.real = resolved};
    } else if (host->is_linux && find_linux_place(host, request, path, resolved, &place)) {
        return place;
    } else if (resolved) {
        note_refusal(host, path);
        place.error = EACCES;
    }
    free(resolved);
    return place;
}

// ---- The real disk ----

static int open_file(const char *path, unsigned flags, unsigned permissions) {
    int descriptor = descriptor_open(path, flags | OPEN_NO_LINK, permissions);
    if (descriptor >= 0) {
        note_input(path); // What the program has made must not be overwritten either.
    }
    return descriptor;
}

FileStatus status_from(const FileFacts *facts) {
    static const FileType TYPES[] = {[ENTRY_FILE] = FILE_IS_ORDINARY,
                                     [ENTRY_FOLDER] = FILE_IS_FOLDER,
                                     [ENTRY_LINK] = FILE_IS_LINK,
                                     [ENTRY_DEVICE] = FILE_IS_PIPE};
    return (FileStatus){TYPES[facts->kind], facts->size, facts->modified,
                        facts->id.inode ^ facts->id.device << 32,
                        .permissions = facts->permissions};
}

// Only a link that was asked about is still at the end of a resolved path.
static int64_t describe_path(const char *path, FileStatus *status) {
    FileFacts facts;
    if (!examine_name(path, &facts)) {
        return -1;
    }
    *status = status_from(&facts);
    return sizeof *status;
}

static int64_t list_entries(const char *folder, const HostRequest *request) {
    Arena arena = {0};
    Buffer list = {0};
    Names names = list_folder(folder, &arena);
    for (size_t i = 0; i < names.count; i++) {
        FileStatus status;
        if (describe_path(join_path(&arena, folder, names.items[i]), &status) >= 0) {
            append_folder_entry(&list, status.type, slice_of(names.items[i]));
        }
    }
    int64_t count = answer_with(request, (Slice){buffer_text(&list), list.length});
    buffer_free(&list);
    arena_free(&arena);
    return count;
}

// A failure is -1, with errno.
static int64_t use_real_disk(const HostRequest *request, const char *path, const char *new_path) {
    switch (request->service) {
    case HOST_OPEN:
        return open_file(path, request->flags, request->number);
    case HOST_STATUS:
        return describe_path(path, request->into);
    case HOST_REMOVE:
        return remove_file(path);
    case HOST_RENAME:
        return rename_file(path, new_path);
    case HOST_MAKE_FOLDER:
        return make_folder(path, request->number);
    case HOST_REMOVE_FOLDER:
        return remove_folder(path);
    case HOST_LIST:
        return list_entries(path, request);
    case HOST_FULL_PATH:
        return answer_with(request, slice_of(path));
    case HOST_SET_PERMISSIONS:
        return set_permissions(path, request->number);
    default:
        return set_modified(path, request->number);
    }
}

// ---- The program's own /tmp ----

// The file that it opens, or the folder where it would make one.
static bool is_on_real_disk(const HostRequest *request) {
    Arena arena = {0};
    bool is_there = path_exists(request->flags & OPEN_CREATE ? parent_folder(&arena, request->path)
                                                             : request->path);
    arena_free(&arena);
    return is_there;
}

int64_t serve_temporary(RealHost *host, HostRequest request) {
    if (!request.path) {
        request.handle -= FIRST_TEMPORARY_HANDLE;
    }
    host->temporary.now = calendar_time() / NANOSECONDS;
    int64_t result = disk_serve(&host->temporary, &request);
    if (request.service != HOST_OPEN && request.service != HOST_STATUS) {
        return result;
    }
    // The program is told nothing of the real /tmp, but its user may have meant that.
    if (result == -ENOENT && request.path && is_on_real_disk(&request)) {
        note_refusal(host, request.path);
    }
    return result < 0 || request.service != HOST_OPEN ? result : result + FIRST_TEMPORARY_HANDLE;
}

// What mkstemp and mkdtemp make is private, and nobody will look for it.
void note_temporary_files(const RealHost *host) {
    for (size_t i = 0; i < host->temporary.files.count; i++) {
        const DiskFile *file = host->temporary.files.items[i];
        Arena arena = {0};
        const char *folder = file->name ? parent_folder(&arena, file->name) : "";
        bool is_at_top = strcmp(folder, "/tmp/") == 0 || strcmp(folder, "/var/tmp/") == 0;
        arena_free(&arena);
        if (is_at_top && file->status.permissions & 077) {
            Buffer note = {0};
            buffer_append_text(&note, "hilo: note: ");
            buffer_append_printable(&note, slice_of(file->name));
            buffer_append_text(&note, " was only in the program's own /tmp, which is not kept; "
                                      "--allow-dir /tmp lets it use the real one\n");
            show_message(&note);
            return;
        }
    }
}

int64_t serve_path(RealHost *host, const HostRequest *request) {
    Place place = find_place(host, request, request->path);
    Place new_place = {0};
    int64_t result = -place.error;
    if (request->new_path && (place.real || place.is_temporary)) {
        new_place = find_place(host, request, request->new_path);
        result = new_place.real || new_place.is_temporary ? -EXDEV : -new_place.error;
    }
    if (place.is_temporary && (!request->new_path || new_place.is_temporary)) {
        result = serve_temporary(host, *request);
    } else if (place.real && (!request->new_path || new_place.real)) {
        result = use_real_disk(request, place.real, new_place.real);
        if (result < 0) {
            result = -errno;
        }
    }
    free(place.real);
    free(new_place.real);
    return result;
}

void real_host_prepare(RealHost *host, const Process *process) {
    real_host_free(host);
    host->is_linux = process->image->is_linux;
    host->sysroot = host->is_linux ? real_path(process->image->dynamic.sysroot) : NULL;
    host->temporary = (Disk){.room = process->limits.memory, .is_temporary = true};
}

void real_host_free(RealHost *host) {
    disk_free(&host->temporary);
    free(host->sysroot);
    host->sysroot = NULL;
}
