// Reads the files that hilo is given.

#include "cli/cli.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { LARGEST_INPUT = 256 << 20 };

static const char *read_whole(const char *path, Buffer *contents) {
    static const char TOO_LARGE[] = "it is larger than the limit of 256 MiB";
    enum { CHUNK = 1 << 16 };
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return strerror(errno);
    }
    note_input(path);
    // The size is only a hint, since a pipe has none.
    struct stat status = {0};
    fstat(fileno(file), &status);
    const char *problem = status.st_size > LARGEST_INPUT ? TOO_LARGE : NULL;
    for (size_t wanted = status.st_size + 1; !problem && !feof(file); wanted = CHUNK) {
        size_t count = fread(buffer_extend(contents, wanted), 1, wanted, file);
        contents->length -= wanted - count;
        problem = ferror(file)                       ? strerror(errno)
                  : contents->length > LARGEST_INPUT ? TOO_LARGE
                                                     : NULL;
    }
    fclose(file);
    return problem;
}

bool has_ending(const char *path, const char *endings) {
    const char *dot = strrchr(path, '.');
    return dot && place_among(slice_of(dot + 1), endings) >= 0;
}

bool is_assembly_name(const char *path) {
    return has_ending(path, "s|asm|inc|mips");
}

// `.include "../macros.asm"` is common, so assembly may come from anywhere.
static const char *check_include(const Confinement *confinement, const char *path) {
    char *resolved = resolve_path(path);
    struct stat status;
    const char *problem = NULL;
    if (!resolved) {
        return strerror(errno);
    }
    if (!is_assembly_name(resolved) && !confinement_contains(confinement, resolved)) {
        problem = "it is outside the program's folders and is not a .s, .asm, .inc or .mips file; "
                  "--allow-dir DIR lets it in";
    } else if (stat(resolved, &status) == 0 && !S_ISREG(status.st_mode)) {
        problem = "it is not an ordinary file";
    }
    free(resolved);
    return problem;
}

static const char *read_from_disk(void *confinement, const char *path, bool is_include,
                                  Buffer *contents) {
    const char *problem = is_include ? check_include(confinement, path) : NULL;
    return problem ? problem : read_whole(path, contents);
}

Sources sources_on_disk(Confinement *confinement) {
    return (Sources){.read = read_from_disk, .context = confinement};
}
