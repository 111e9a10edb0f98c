// Decides which files a program may reach. Paths are compared only after every link and ".." in
// them has been followed.

#include "cli/cli.h"

#include <stdlib.h>

bool confinement_allow(Confinement *confinement, const char *folder) {
    char *resolved = real_path(folder);
    if (!resolved || !is_folder(resolved)) {
        free(resolved);
        return false;
    }
    array_push(&confinement->folders, resolved);
    return true;
}

// Only a real file has a folder to share: naming /dev/stdin must not open up /dev.
void confinement_allow_beside(Confinement *confinement, const char *file) {
    if (strncmp(file, "/dev/", strlen("/dev/")) != 0 && is_ordinary_file(file)) {
        Arena arena = {0};
        confinement_allow(confinement, parent_folder(&arena, file));
        arena_free(&arena);
    }
}

bool confinement_contains(const Confinement *confinement, const char *resolved_path) {
    char *working_directory = real_path(".");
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
