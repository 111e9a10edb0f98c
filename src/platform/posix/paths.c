// Paths. The shell has expanded any wildcards, and hilo's spelling is the system's own.

#include "platform/posix/posix.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>

const char *typed_path(const char *word) {
    return word;
}

void add_typed_paths(Names *paths, const char *word) {
    array_push(paths, word);
}

void format_shell_word(Buffer *out, const char *word) {
    const char *quote = is_plain_shell_word(word) ? "" : "'";
    buffer_append_text(out, quote);
    for (; *word; word++) {
        buffer_append_printable(out, *word == '\'' ? slice_of("'\\''") : (Slice){word, 1});
    }
    buffer_append_text(out, quote);
}

bool shell_can_quote(const char *word) {
    return !strchr(word, '\n');
}

char *real_path(const char *path) {
    return realpath(path, NULL);
}

char *resolve_folders(const char *path) {
    Arena arena = {0};
    char *resolved = NULL;
    const char *name = basename(arena_copy_text(&arena, path));
    char *folder = real_path(dirname(arena_copy_text(&arena, path)));
    if (folder && name && strcmp(name, "..") != 0) {
        resolved = strdup(join_path(&arena, folder, name));
    } else if (folder) {
        errno = name ? EISDIR : ENAMETOOLONG;
    }
    free(folder);
    arena_free(&arena);
    return resolved;
}

// Where case does not matter, as on macOS, realpath gives the case that is stored.
bool same_path(Slice first, Slice second) {
    return slices_equal(first, second);
}
