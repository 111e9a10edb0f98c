// Every file that hilo makes is written here, whole or not at all, and never over someone's work.
//
// The usual accident is a forgotten name: the shell turns `hilo run --report *.s` into
// `hilo run --report a.s b.s`. So a command claims each of its outputs before it does anything
// else, and an output is judged again whenever more is known about what the run reads.

#include "cli/cli.h"
#include "hilo/object.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// One file may have many names, so files are compared by what they are, not by what they are
// called.
typedef struct {
    dev_t device;
    ino_t inode;
} FileId;

typedef struct {
    const char *path, *option;
    const char *place; // Where `path` really leads.
} Claim;

// These belong to the whole run of hilo. The grader's threads all add to `inputs`.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Map inputs; // Its names are the bytes of FileIds.
static Array(Claim) claims;
static Arena arena;

// ---- What this run reads ----

static Slice identify(const struct stat *status, FileId *id) {
    memset(id, 0, sizeof *id);
    id->device = status->st_dev;
    id->inode = status->st_ino;
    return (Slice){(const char *)id, sizeof *id};
}

static bool is_input(const struct stat *status) {
    FileId id;
    uint32_t unused = 0;
    return map_find(&inputs, identify(status, &id), &unused);
}

static void add_input(const struct stat *status) {
    pthread_mutex_lock(&lock);
    if (S_ISREG(status->st_mode) && !is_input(status)) {
        map_set(&inputs, identify(status, arena_allocate(&arena, sizeof(FileId))), 0);
    }
    pthread_mutex_unlock(&lock);
}

void note_input(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0) {
        add_input(&status);
    }
}

// ---- Judging an output ----

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_open_as(int descriptor, const struct stat *status) {
    struct stat open;
    return fstat(descriptor, &open) == 0 && is_same_file(&open, status);
}

// /dev/stdout stands for a file that is open already, so it is added to and not replaced.
static bool names_descriptor(const char *path) {
    return strncmp(path, "/dev/std", strlen("/dev/std")) == 0 ||
           strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0;
}

static bool is_stream(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || names_descriptor(path));
}

// Returns NULL, or why `path` must be kept whatever would be written to it.
static const char *reason_to_keep(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return NULL;
    }
    if (is_input(&status) || is_open_as(STDIN_FILENO, &status)) {
        return "is one of the inputs";
    }
    if (!names_descriptor(path) &&
        (is_open_as(STDOUT_FILENO, &status) || is_open_as(STDERR_FILENO, &status))) {
        return "already takes what hilo prints";
    }
    return NULL;
}

// Returns NULL, or what `path` is if that shows it to be an operand in the wrong place.
static const char *describe_mistaken_name(const char *path, OutputKind kind) {
    enum { TYPE_OFFSET = 16, BYTE_ORDER_OFFSET = 5, BIG_ENDIAN_FILE = 2, RELOCATABLE = 1 };
    if (is_assembly_name(path) || has_ending(path, "c|h|cc|cpp")) {
        return "is a source file";
    }
    if (has_ending(path, "yaml|yml")) {
        return "is a suite";
    }
    char start[TYPE_OFFSET + 3] = {0};
    FILE *file = fopen(path, "rb");
    Source head = {.bytes = start, .length = file ? fread(start, 1, sizeof start - 1, file) : 0};
    if (file) {
        fclose(file);
    }
    if (file_kind(&head) == FILE_ARCHIVE) {
        return "is an archive";
    }
    if (file_kind(&head) != FILE_ELF || kind == OUTPUT_OBJECT) {
        return NULL;
    }
    bool big_endian = start[BYTE_ORDER_OFFSET] == BIG_ENDIAN_FILE;
    if (read_number(start + TYPE_OFFSET, 2, big_endian) == RELOCATABLE) {
        return "is an object file";
    }
    return kind == OUTPUT_EXECUTABLE ? NULL : "is an executable";
}

static bool refuse(const char *path, const char *reason) {
    complain("%s %s, so it will not be overwritten", path, reason);
    return false;
}

static bool cannot_write(const char *path) {
    complain("cannot write %s: %s", path, strerror(errno));
    return false;
}

static char *folder_of(const char *place) {
    return arena_format(&arena, "%.*s/", (int)(strrchr(place, '/') - place), place);
}

// Where the file will be, or NULL after saying why it could not be written there.
static const char *find_place(const char *path) {
    char *resolved = resolve_path(path);
    const char *place = resolved ? arena_copy_text(&arena, resolved) : NULL;
    free(resolved);
    if (!place || access(folder_of(place), W_OK) != 0 ||
        (access(place, W_OK) != 0 && errno != ENOENT)) {
        cannot_write(path);
        return NULL;
    }
    return place;
}

static const Claim *find_claim(const char *place) {
    struct stat ours;
    struct stat theirs;
    bool exists = stat(place, &ours) == 0;
    for (size_t i = 0; i < claims.count; i++) {
        const Claim *claim = &claims.items[i];
        if (strcmp(claim->place, place) == 0 ||
            (exists && stat(claim->place, &theirs) == 0 && is_same_file(&ours, &theirs))) {
            return claim;
        }
    }
    return NULL;
}

bool claim_output_file(const char *path, const char *option, OutputKind kind) {
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return cannot_write(path);
    }
    if (reason_to_keep(path)) {
        return refuse(path, reason_to_keep(path));
    }
    if (is_stream(path)) {
        return true;
    }
    const char *place = find_place(path);
    if (!place) {
        return false;
    }
    const Claim *earlier = find_claim(place);
    if (earlier) {
        complain("%s and %s would both write %s; give each a file of its own",
                 earlier->option ? earlier->option : "hilo", option ? option : "hilo", path);
        return false;
    }
    const char *mistake = exists && option ? describe_mistaken_name(path, kind) : NULL;
    if (exists && option && !mistake) {
        mistake = describe_mistaken_name(place, kind); // It may be a link.
    }
    if (mistake) {
        complain("%s %s, so it will not be overwritten; is the name after %s missing?", path,
                 mistake, option);
        return false;
    }
    array_push(&claims, (Claim){arena_copy_text(&arena, path),
                                option ? arena_copy_text(&arena, option) : NULL, place});
    return true;
}

bool claims_still_hold(void) {
    for (size_t i = 0; i < claims.count; i++) {
        if (reason_to_keep(claims.items[i].path)) {
            return refuse(claims.items[i].path, reason_to_keep(claims.items[i].path));
        }
    }
    return true;
}

// ---- Writing ----

// A new file is as private as the one that it replaces.
static mode_t permissions_for(const char *place, OutputKind kind) {
    mode_t mask = umask(0);
    umask(mask);
    struct stat old;
    mode_t permissions = stat(place, &old) == 0 ? old.st_mode & 0666 : 0666 & ~mask;
    if (kind == OUTPUT_EXECUTABLE) {
        permissions |= (permissions & 0444) >> 2;
    }
    return permissions;
}

// Opening /dev/stdout afresh would give a second position in the file, and the two would collide.
static FILE *open_stream(const char *path) {
    struct stat status;
    for (int console = STDOUT_FILENO; console <= STDERR_FILENO; console++) {
        if (stat(path, &status) == 0 && is_open_as(console, &status)) {
            fflush(stdout);
            return fdopen(dup(console), "wb");
        }
    }
    return fopen(path, "ab");
}

static FILE *open_beside(OutputFile *output, OutputKind kind) {
    output->temporary = arena_format(&arena, "%s.hilo-XXXXXX", folder_of(output->place));
    int descriptor = mkstemp(output->temporary);
    if (descriptor < 0) {
        return NULL;
    }
    fchmod(descriptor, permissions_for(output->place, kind));
    return fdopen(descriptor, "wb");
}

bool output_file_open(OutputFile *output, const char *path, OutputKind kind) {
    *output = (OutputFile){.path = path};
    if (reason_to_keep(path)) {
        return refuse(path, reason_to_keep(path));
    }
    if (is_stream(path)) {
        output->stream = open_stream(path);
    } else if (!(output->place = find_place(path))) {
        return false;
    } else if (kind == OUTPUT_GROWING) {
        output->stream = fopen(path, "wb");
    } else {
        output->stream = open_beside(output, kind);
    }
    return output->stream || cannot_write(path);
}

bool output_file_close(OutputFile *output, bool is_complete) {
    is_complete = is_complete && !ferror(output->stream);
    int error = errno;
    if (fclose(output->stream) != 0 ||
        (is_complete && output->temporary && rename(output->temporary, output->place) != 0)) {
        is_complete = false;
        error = errno;
    }
    if (!is_complete && output->temporary) {
        unlink(output->temporary);
    }
    errno = error;
    return is_complete || cannot_write(output->path);
}

bool save_file(const char *path, const Buffer *contents, OutputKind kind) {
    OutputFile output;
    if (!output_file_open(&output, path, kind)) {
        return false;
    }
    return output_file_close(&output,
                             contents->length == 0 ||
                                 fwrite(contents->bytes, contents->length, 1, output.stream) == 1);
}
