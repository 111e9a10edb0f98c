// Paths that students chose: what kind of file they name, and how they are made harmless.

#include "class/names.h"

#include <ctype.h>

// ---- Kinds of file ----

bool ends_in(const char *path, const char *endings) {
    const char *dot = strrchr(path, '.');
    return dot && place_among(slice_of(dot + 1), endings) >= 0;
}

bool is_source_name(const char *path) {
    return ends_in(path, "s|asm|mips");
}

bool may_be_source(const char *path) {
    if (!ends_in(path, "txt")) {
        return is_source_name(path);
    }
    Buffer stem = {0};
    buffer_append(&stem, path, strlen(path) - strlen(".txt"));
    bool is_source = is_source_name(buffer_text(&stem));
    buffer_free(&stem);
    return is_source;
}

bool is_archive_name(const char *path) {
    return ends_in(path, "zip|rar|7z|tar|gz|tgz|bz2|xz");
}

// ---- Paths in a download ----

size_t part_length(const char *path) {
    return strcspn(path, "/");
}

// A student who has only one name may be ". Sukarno" to the site, and is not a hidden file.
static bool was_made_by_tool(Slice part) {
    bool is_hidden = part.start[0] == '.' && part.start[1] != ' ';
    return is_hidden || place_among(part, "__macosx|thumbs.db|desktop.ini") >= 0;
}

char *tidy_path(Arena *arena, const char *stored) {
    enum { MOST_PARTS = 64 };
    char *tidy = arena_allocate(arena, strlen(stored) + 1);
    char *end = tidy;
    for (int parts = 0; *stored && parts < MOST_PARTS; parts++) {
        Slice part = {stored, strcspn(stored, "/\\")};
        bool is_folder = stored[part.length] != '\0';
        stored += part.length + is_folder;
        if (part.length == 0 || slice_is(part, ".") || slice_is(part, "..")) {
            continue;
        }
        if (was_made_by_tool(part)) {
            break;
        }
        for (size_t i = 0; i < part.length; i++) {
            *end++ = (char)(iscntrl((unsigned char)part.start[i]) ? '?' : part.start[i]);
        }
        if (is_folder) {
            *end++ = '/';
        }
    }
    return tidy;
}

char *lower_case_copy(Arena *arena, const char *text) {
    char *copy = arena_copy_text(arena, text);
    for (char *next = copy; *next; next++) {
        *next = (char)tolower((unsigned char)*next);
    }
    return copy;
}

// ---- Names for files that hilo writes ----

// On Windows, con.s.txt and "COM1 .txt" are devices, in every folder.
static bool names_device(const char *name) {
    Slice stem = {name, strcspn(name, ". ")};
    bool is_port = stem.length > 3 && !isalpha((unsigned char)name[3]) &&
                   stem.length <= strlen("COM\xc2\xb9") &&
                   place_among((Slice){name, 3}, "com|lpt") >= 0;
    return is_port || place_among(stem, "con|prn|aux|nul|conin$|conout$") >= 0;
}

static char *portable_stem(Arena *arena, const char *name) {
    enum { LONGEST_STEM = 120 }; // Systems allow 255 bytes, and Windows little more for the path.
    size_t length = least(strlen(name), LONGEST_STEM);
    while (length > 0 && (name[length] & 0xc0) == 0x80) { // Do not cut a character in two.
        length--;
    }
    char *stem = arena_format(arena, "%s%.*s", names_device(name) ? "_" : "", (int)length, name);
    for (char *next = stem; *next; next++) {
        // A name that starts with a dot is hidden, and one with a dash is taken for an option.
        if (iscntrl((unsigned char)*next) || strchr("/\\:*?\"<>|", *next) ||
            (next == stem && strchr(".- ", *next))) {
            *next = '_';
        }
    }
    return stem;
}

const char *portable_file_name(const char *name, const char *suffix, Map *taken, Arena *arena) {
    const char *stem = portable_stem(arena, name);
    const char *file = arena_format(arena, "%s%s", stem, suffix);
    const char *key = lower_case_copy(arena, file);
    for (size_t number = taken->count + 1; map_name(taken, slice_of(key)); number++) {
        file = arena_format(arena, "%s-%zu%s", stem, number, suffix);
        key = lower_case_copy(arena, file);
    }
    map_set(taken, slice_of(key), 0);
    return file;
}
