// What is done with paths in the same way on every system.

#include "platform/common.h"

#include <ctype.h>
#include <errno.h>

char *resolve_path(const char *path) {
    char *resolved = real_path(path);
    FileFacts facts;
    if (resolved || errno != ENOENT || !*path) {
        return resolved;
    }
    if (examine_name(path, &facts)) {
        errno = ENOENT; // A link to nothing: creating the file would follow it anywhere.
        return NULL;
    }
    return resolve_folders(path);
}

bool is_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    length -= folder[length - 1] == '/'; // Only a root ends so.
    return strlen(path) >= length && (path[length] == '/' || path[length] == '\0') &&
           same_path((Slice){path, length}, (Slice){folder, length});
}

char *parent_folder(Arena *arena, const char *path) {
    size_t length = base_name(path) - path;
    return length ? arena_copy(arena, path, length) : arena_copy_text(arena, "./");
}

char *join_path(Arena *arena, const char *folder, const char *name) {
    return arena_format(arena, *base_name(folder) ? "%s/%s" : "%s%s", folder, name);
}

bool is_plain_shell_word(const char *word) {
    bool is_plain = *word;
    for (; *word; word++) {
        is_plain &= isalnum((unsigned char)*word) || strchr("_-+./,:@", *word);
    }
    return is_plain;
}
