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

static bool is_above(const char *path, const char *folder) {
    return is_within(folder, path);
}

// Whether it stands in that relation to the working folder, or to any other that is allowed.
static bool holds_for_any(const Confinement *confinement, const char *resolved_path,
                          bool (*relation)(const char *path, const char *folder)) {
    char *working_directory = real_path(".");
    bool holds = working_directory && relation(resolved_path, working_directory);
    free(working_directory);
    for (size_t i = 0; i < confinement->folders.count; i++) {
        holds |= relation(resolved_path, confinement->folders.items[i]);
    }
    return holds;
}

bool confinement_contains(const Confinement *confinement, const char *resolved_path) {
    return holds_for_any(confinement, resolved_path, is_within);
}

bool confinement_is_below(const Confinement *confinement, const char *resolved_folder) {
    return holds_for_any(confinement, resolved_folder, is_above);
}

void confinement_free(Confinement *confinement) {
    for (size_t i = 0; i < confinement->folders.count; i++) {
        free(confinement->folders.items[i]);
    }
    array_free(&confinement->folders);
}
