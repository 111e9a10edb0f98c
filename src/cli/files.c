// Reads the files that hilo is given, and writes the ones that it makes.

#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_INPUT = 256 << 20 };

static const char *read_whole(const char *path, Buffer *contents) {
    static const char TOO_LARGE[] = "it is larger than the limit of 256 MiB";
    enum { CHUNK = 1 << 16 };
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return strerror(errno);
    }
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

static bool is_assembly_name(const char *path) {
    static const char *const ENDINGS[] = {".s", ".asm", ".inc", ".mips"};
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(ENDINGS); i++) {
        if (strcasecmp(ending, ENDINGS[i]) == 0) {
            return true;
        }
    }
    return false;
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

Source *open_input(Sources *sources, const char *path, Diagnostics *diagnostics) {
    const char *problem = NULL;
    Source *source = sources_open(sources, path, false, &problem);
    if (!source) {
        report_error(diagnostics, (Position){0}, "cannot read %s: %s", path, problem);
    }
    return source;
}

static bool refuse_if_input(const char *path, const Sources *inputs) {
    struct stat output;
    if (!inputs || stat(path, &output) != 0 || !S_ISREG(output.st_mode)) {
        return false;
    }
    for (size_t i = 0; i < inputs->files.count; i++) {
        struct stat input;
        if (stat(inputs->files.items[i]->name, &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino) {
            complain("%s is one of the inputs, so it will not be overwritten", path);
            return true;
        }
    }
    return false;
}

static bool write_and_close(FILE *file, const Buffer *contents) {
    if (!file) {
        return false;
    }
    bool written = !contents->length || fwrite(contents->bytes, contents->length, 1, file) == 1;
    return fclose(file) == 0 && written;
}

// Writes beside the file and renames, so that a failure leaves the old one as it was.
static bool replace_file(const char *path, const Buffer *contents, bool executable) {
    Arena arena = {0};
    char *resolved = realpath(path, NULL);
    path = resolved ? resolved : path;
    char *temporary = arena_format(&arena, "%s.%d.tmp", path, getpid());
    int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL, executable ? 0777 : 0666);
    bool saved = descriptor >= 0 && write_and_close(fdopen(descriptor, "wb"), contents) &&
                 rename(temporary, path) == 0;
    int error = errno;
    if (!saved && descriptor >= 0) {
        unlink(temporary);
    }
    free(resolved);
    arena_free(&arena);
    errno = error;
    return saved;
}

// A device, a pipe or /dev/stdout cannot be replaced, only written to.
static bool is_stream(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 &&
           (!S_ISREG(status.st_mode) || strncmp(path, "/dev/std", strlen("/dev/std")) == 0);
}

bool save_file(const char *path, const Buffer *contents, bool executable, const Sources *inputs) {
    if (refuse_if_input(path, inputs)) {
        return false;
    }
    bool saved = is_stream(path) ? write_and_close(fopen(path, "ab"), contents)
                                 : replace_file(path, contents, executable);
    if (!saved) {
        complain("cannot write %s: %s", path, strerror(errno));
    }
    return saved;
}

FILE *open_output(const char *path, const Sources *inputs) {
    if (refuse_if_input(path, inputs)) {
        return NULL;
    }
    FILE *file = fopen(path, is_stream(path) ? "ab" : "wb");
    if (!file) {
        complain("cannot write %s: %s", path, strerror(errno));
    }
    return file;
}
