// Finding, opening and making files.

#include "platform/posix/posix.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const char *error_text(int error) {
    return strerror(error);
}

// ---- By name ----

static bool take_facts(const struct stat *status, FileFacts *facts) {
    *facts = (FileFacts){.kind = S_ISREG(status->st_mode)   ? ENTRY_FILE
                                 : S_ISDIR(status->st_mode) ? ENTRY_FOLDER
                                 : S_ISLNK(status->st_mode) ? ENTRY_LINK
                                                            : ENTRY_DEVICE,
                         .id = {status->st_dev, status->st_ino},
                         .size = status->st_size,
                         .modified = status->st_mtime,
                         .permissions = status->st_mode & 0777};
    return true;
}

bool examine_path(const char *path, FileFacts *facts) {
    struct stat status;
    return stat(path, &status) == 0 && take_facts(&status, facts);
}

bool examine_name(const char *path, FileFacts *facts) {
    struct stat status;
    return lstat(path, &status) == 0 && take_facts(&status, facts);
}

bool examine_descriptor(int descriptor, FileFacts *facts) {
    struct stat status;
    return fstat(descriptor, &status) == 0 && take_facts(&status, facts);
}

bool may_write(const char *resolved_path) {
    Arena arena = {0};
    bool may = access(parent_folder(&arena, resolved_path), W_OK) == 0 &&
               (access(resolved_path, W_OK) == 0 || errno == ENOENT);
    arena_free(&arena);
    return may;
}

void add_folder_entries(const char *folder, Names *names, Arena *arena) {
    DIR *listing = opendir(folder);
    if (listing) {
        for (const struct dirent *entry; (entry = readdir(listing));) {
            array_push(names, arena_copy_text(arena, entry->d_name));
        }
        closedir(listing);
    }
}

int change_folder(const char *folder) {
    return chdir(folder);
}

int make_folder(const char *path, unsigned permissions) {
    return mkdir(path, permissions);
}

int remove_folder(const char *path) {
    return rmdir(path);
}

int set_permissions(const char *path, unsigned permissions) {
    return chmod(path, permissions);
}

int set_modified(const char *path, int64_t seconds) {
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = seconds}};
    return utimensat(AT_FDCWD, path, times, 0);
}

int remove_file(const char *path) {
    return unlink(path);
}

int rename_file(const char *path, const char *new_path) {
    return rename(path, new_path);
}

// ---- Opening ----

int descriptor_open(const char *path, unsigned flags, unsigned permissions) {
    int access = !(flags & OPEN_WRITE) ? O_RDONLY : flags & OPEN_READ ? O_RDWR : O_WRONLY;
    int descriptor =
        open(path,
             access | O_CLOEXEC | O_NOCTTY | (flags & OPEN_CREATE ? O_CREAT : 0) |
                 (flags & OPEN_TRUNCATE ? O_TRUNC : 0) | (flags & OPEN_APPEND ? O_APPEND : 0) |
                 (flags & OPEN_EXCLUSIVE ? O_EXCL : 0) | (flags & OPEN_NO_LINK ? O_NOFOLLOW : 0),
             permissions);
    if (descriptor >= 0 && descriptor <= HANDLE_ERRORS) { // hilo was started with that one closed.
        int low = descriptor;
        descriptor = descriptor_copy(low);
        close(low);
    }
    return descriptor;
}

int descriptor_copy(int descriptor) {
    return fcntl(descriptor, F_DUPFD_CLOEXEC, HANDLE_ERRORS + 1);
}

int descriptor_close(int descriptor) {
    return close(descriptor);
}

int64_t descriptor_seek(int descriptor, int64_t offset, int whence) {
    return lseek(descriptor, offset, whence);
}

int descriptor_truncate(int descriptor, int64_t size) {
    return ftruncate(descriptor, size);
}

FILE *stream_open_nameless(void) {
    return tmpfile();
}

static mode_t permissions_for(const NewFile *wanted) {
    mode_t mask = umask(0);
    umask(mask);
    struct stat old;
    mode_t permissions = stat(wanted->model, &old) == 0 ? old.st_mode & 0666 : 0666 & ~mask;
    if (wanted->is_executable) {
        permissions |= (permissions & 0444) >> 2;
    }
    return permissions;
}

FILE *stream_create(const NewFile *wanted, Arena *arena, const char **path) {
    char *name = join_path(arena, wanted->folder,
                           arena_format(arena, "%sXXXXXX%s", wanted->prefix, wanted->suffix));
    int descriptor = mkstemps(name, (int)strlen(wanted->suffix));
    if (descriptor < 0) {
        return NULL;
    }
    if (wanted->model) {
        fchmod(descriptor, permissions_for(wanted));
    }
    *path = name;
    return fdopen(descriptor, "wb");
}
