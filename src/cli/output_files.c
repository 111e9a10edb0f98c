// Every file that hilo makes is written here, whole or not at all, and never over someone's work.
//
// The usual accident is a forgotten name: the shell turns `hilo run --report *.s` into
// `hilo run --report a.s b.s`. So a command claims each of its outputs before it does anything
// else, and an output is judged again whenever more is known about what the run reads.

#include "cli/cli.h"
#include "hilo/object.h"

#include <errno.h>
#include <stdlib.h>

typedef struct {
    const char *path, *option;
    const char *place; // Where `path` really leads.
} Claim;

// These belong to the whole run of hilo. Files are compared by what they are, not by what they are
// called.
static Map inputs; // Its names are the bytes of FileIds.
static Array(Claim) claims;
static Arena arena;

// ---- What this run reads ----

static bool is_input(const FileFacts *facts) {
    uint32_t unused = 0;
    return map_find(&inputs, (Slice){(const char *)&facts->id, sizeof facts->id}, &unused);
}

void note_input(const char *path) {
    FileFacts facts;
    if (examine_path(path, &facts) && facts.kind == ENTRY_FILE && !is_input(&facts)) {
        const char *id = arena_copy(&arena, &facts.id, sizeof facts.id);
        map_set(&inputs, (Slice){id, sizeof facts.id}, 0);
    }
}

// ---- Judging an output ----

static bool is_same_file(const FileFacts *a, const FileFacts *b) {
    return a->id.device == b->id.device && a->id.inode == b->id.inode;
}

static bool is_open_as(int descriptor, const FileFacts *facts) {
    FileFacts open;
    return examine_descriptor(descriptor, &open) && is_same_file(&open, facts);
}

static const char *spell_out(const char *path) {
    return strcmp(path, "-") == 0 ? "/dev/stdout" : path;
}

// /dev/stdout stands for a file that is open already, so it is added to and not replaced.
static bool names_descriptor(const char *path) {
    return strncmp(path, "/dev/std", strlen("/dev/std")) == 0 ||
           strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0;
}

static bool is_stream(const char *path) {
    FileFacts facts;
    return examine_path(path, &facts) && (facts.kind != ENTRY_FILE || names_descriptor(path));
}

// Returns NULL, or why `path` must be kept whatever would be written to it.
static const char *reason_to_keep(const char *path) {
    FileFacts facts;
    if (!examine_path(path, &facts) || facts.kind != ENTRY_FILE) {
        return NULL;
    }
    if (is_input(&facts) || is_open_as(HANDLE_INPUT, &facts)) {
        return "is one of the inputs";
    }
    if (!names_descriptor(path) &&
        (is_open_as(HANDLE_OUTPUT, &facts) || is_open_as(HANDLE_ERRORS, &facts))) {
        return "already takes what hilo prints";
    }
    return NULL;
}

// Returns NULL, or what `path` is if that shows it to be an operand in the wrong place.
static const char *describe_mistaken_name(const char *path, OutputKind kind) {
    if (is_assembly_name(path) || has_ending(path, "c|h|cc|cpp")) {
        return "is a source file";
    }
    if (has_ending(path, "yaml|yml")) {
        return "is a suite";
    }
    char start[32] = {0};
    FILE *file = stream_open(path, OPEN_READ);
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
    if (elf_type(&head) == ELF_OBJECT) {
        return "is an object file";
    }
    return kind == OUTPUT_EXECUTABLE ? NULL : "is an executable";
}

static bool refuse(const char *path, const char *reason) {
    complain("%s %s, so it will not be overwritten", path, reason);
    return false;
}

static bool cannot_write(const char *path) {
    complain("cannot write %s: %s", path, error_text(errno));
    return false;
}

// Where the file will be, or NULL after saying why it could not be written there.
static const char *find_place(const char *path) {
    char *resolved = resolve_path(path);
    const char *place = resolved ? arena_copy_text(&arena, resolved) : NULL;
    free(resolved);
    if (!place || !may_write(place)) {
        cannot_write(path);
        return NULL;
    }
    return place;
}

static const Claim *find_claim(const char *place) {
    FileFacts ours;
    FileFacts theirs;
    bool exists = examine_path(place, &ours);
    for (size_t i = 0; i < claims.count; i++) {
        const Claim *claim = &claims.items[i];
        if (same_path(slice_of(claim->place), slice_of(place)) ||
            (exists && examine_path(claim->place, &theirs) && is_same_file(&ours, &theirs))) {
            return claim;
        }
    }
    return NULL;
}

bool claim_output_file(const char *path, const char *option, OutputKind kind) {
    path = spell_out(path);
    FileFacts facts;
    bool exists = examine_path(path, &facts);
    if (exists && facts.kind == ENTRY_FOLDER) {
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
        complain("%s and %s would both write %s; give each a file of its own", earlier->option,
                 option, path);
        return false;
    }
    const char *mistake = exists ? describe_mistaken_name(path, kind) : NULL;
    if (exists && !mistake) {
        mistake = describe_mistaken_name(place, kind); // It may be a link.
    }
    if (mistake) {
        complain("%s %s, so it will not be overwritten; is the name after %s missing?", path,
                 mistake, option);
        return false;
    }
    array_push(&claims,
               (Claim){arena_copy_text(&arena, path), arena_copy_text(&arena, option), place});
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

// Opening /dev/stdout afresh would give a second position in the file, and the two would collide.
static FILE *open_stream(const char *path) {
    FileFacts facts;
    for (int console = HANDLE_OUTPUT; console <= HANDLE_ERRORS; console++) {
        if (examine_path(path, &facts) && is_open_as(console, &facts)) {
            fflush(stdout);
            return fdopen(descriptor_copy(console), "wb");
        }
    }
    return stream_open(path, OPEN_WRITE | OPEN_APPEND);
}

static FILE *open_beside(OutputFile *output, OutputKind kind) {
    NewFile wanted = {parent_folder(&arena, output->place), ".hilo-", "", .model = output->place,
                      .is_executable = kind == OUTPUT_EXECUTABLE};
    return stream_create(&wanted, &arena, &output->temporary);
}

bool output_file_open(OutputFile *output, const char *path, OutputKind kind) {
    path = spell_out(path);
    *output = (OutputFile){.path = path};
    if (reason_to_keep(path)) {
        return refuse(path, reason_to_keep(path));
    }
    if (is_stream(path)) {
        output->stream = open_stream(path);
    } else if (!(output->place = find_place(path))) {
        return false;
    } else if (kind == OUTPUT_GROWING &&
               !path_exists(path)) { // The program may yet open an old one.
        output->stream = stream_open(path, OPEN_WRITE | OPEN_CREATE | OPEN_TRUNCATE);
    } else {
        output->stream = open_beside(output, kind);
    }
    return output->stream || cannot_write(path);
}

// The program has opened this file since it was begun.
static bool give_way_to_program(OutputFile *output) {
    fclose(output->stream);
    if (output->temporary) {
        remove_file(output->temporary);
        return refuse(output->path, reason_to_keep(output->path));
    }
    complain("the program also opened %s, so the trace is mixed with its data; give the trace a "
             "file of its own",
             output->path);
    return false;
}

bool output_file_close(OutputFile *output, bool is_complete) {
    is_complete = is_complete && fflush(output->stream) == 0 && !ferror(output->stream);
    int error = errno;
    if (output->place && reason_to_keep(output->path)) {
        return give_way_to_program(output);
    }
    if (fclose(output->stream) != 0 ||
        (is_complete && output->temporary && rename_file(output->temporary, output->place) != 0)) {
        is_complete = false;
        error = errno;
    }
    if (!is_complete && output->temporary) {
        remove_file(output->temporary);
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
