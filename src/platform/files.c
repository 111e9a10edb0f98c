// What is done with files in the same way on every system.

#include "platform/common.h"

#include <errno.h>
#include <stdlib.h>

enum { LARGEST_INPUT = 256 << 20 };

bool path_exists(const char *path) {
    FileFacts facts;
    return examine_path(path, &facts);
}

bool is_folder(const char *path) {
    FileFacts facts;
    return examine_path(path, &facts) && facts.kind == ENTRY_FOLDER;
}

bool is_ordinary_file(const char *path) {
    FileFacts facts;
    return examine_path(path, &facts) && facts.kind == ENTRY_FILE;
}

static int compare_names(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

Names list_folder(const char *folder, Arena *arena) {
    Names found = {0};
    add_folder_entries(*folder ? folder : ".", &found, arena);
    Names names = {.items = (const char **)arena_allocate(arena, found.count * sizeof(char *))};
    for (size_t i = 0; i < found.count; i++) {
        if (strcmp(found.items[i], ".") != 0 && strcmp(found.items[i], "..") != 0) {
            names.items[names.count++] = found.items[i];
        }
    }
    array_free(&found);
    qsort((void *)names.items, names.count, sizeof *names.items, compare_names);
    return names;
}

FILE *stream_open(const char *path, unsigned flags) {
    int descriptor = descriptor_open(path, flags, 0666);
    return descriptor < 0 ? NULL : fdopen(descriptor, flags & OPEN_WRITE ? "wb" : "rb");
}

bool names_own_output(const char *path) {
    static const char NAMES[] =
        "/dev/stdout|/dev/stderr|/dev/fd/1|/dev/fd/2|/proc/self/fd/1|/proc/self/fd/2";
    return place_among(slice_of(path), NAMES) >= 0;
}

const char *read_whole_file(const char *path, Buffer *contents) {
    static const char TOO_LARGE[] = "it is larger than the limit of 256 MiB";
    enum { CHUNK = 1 << 16 };
    if (names_own_output(path)) {
        return "it takes what hilo prints";
    }
    FILE *file = stream_open(path, OPEN_READ);
    if (!file) {
        return error_text(errno);
    }
    // The size is only a hint, since a pipe has none.
    FileFacts facts = {0};
    examine_descriptor(fileno(file), &facts);
    const char *problem = facts.size > LARGEST_INPUT ? TOO_LARGE : NULL;
    if (facts.kind == ENTRY_FOLDER) {
        problem = error_text(EISDIR);
    }
    for (size_t wanted = facts.size + 1; !problem && !feof(file); wanted = CHUNK) {
        size_t count = fread(buffer_extend(contents, wanted), 1, wanted, file);
        contents->length -= wanted - count;
        if (ferror(file)) {
            problem = error_text(errno);
        } else if (contents->length > LARGEST_INPUT) {
            problem = TOO_LARGE;
        }
    }
    fclose(file);
    return problem;
}
