// Decides which files a program may reach. Paths are compared only after every link and ".." in
// them has been followed.

#include "cli/cli.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>

bool confinement_allow(Confinement *confinement, const char *folder) {
    char *resolved = realpath(folder, NULL);
    struct stat status;
    if (!resolved || stat(resolved, &status) != 0 || !S_ISDIR(status.st_mode)) {
        free(resolved);
        return false;
    }
    array_push(&confinement->folders, resolved);
    return true;
}

// Only a real file has a folder to share: naming /dev/stdin must not open up /dev.
void confinement_allow_beside(Confinement *confinement, const char *file) {
    struct stat status;
    if (strncmp(file, "/dev/", strlen("/dev/")) != 0 && stat(file, &status) == 0 &&
        S_ISREG(status.st_mode)) {
        Arena arena = {0};
        confinement_allow(confinement, dirname(arena_copy_text(&arena, file)));
        arena_free(&arena);
    }
}

char *resolve_folders(const char *path) {
    Arena arena = {0};
    Buffer joined = {0};
    const char *name = basename(arena_copy_text(&arena, path));
    char *folder = realpath(dirname(arena_copy_text(&arena, path)), NULL);
    if (folder && strcmp(name, "..") != 0) {
        buffer_format(&joined, "%s/%s", folder, name);
        buffer_text(&joined);
    } else if (folder) {
        errno = EISDIR;
    }
    free(folder);
    arena_free(&arena);
    return joined.bytes;
}

char *resolve_path(const char *path) {
    char *resolved = realpath(path, NULL);
    struct stat status;
    if (resolved || errno != ENOENT || !*path) {
        return resolved;
    }
    if (lstat(path, &status) == 0) {
        errno = ENOENT; // A link to nothing: creating the file would follow it anywhere.
        return NULL;
    }
    return resolve_folders(path);
}

static bool is_within(const char *path, const char *folder) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

bool confinement_contains(const Confinement *confinement, const char *resolved_path) {
    char *working_directory = realpath(".", NULL);
    bool contains = working_directory && is_within(resolved_path, working_directory);
    free(working_directory);
    for (size_t i = 0; i < confinement->folders.count; i++) {
        contains |= is_within(resolved_path, confinement->folders.items[i]);
    }
    return contains;
}

void confinement_free(Confinement *confinement) {
    for (size_t i = 0; i < confinement->folders.count; i++) {
        free(confinement->folders.items[i]);
    }
    array_free(&confinement->folders);
}
