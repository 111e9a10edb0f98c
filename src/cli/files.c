// Reads the files that hilo is given.

#include "cli/cli.h"
#include "hilo/object.h"

#include <errno.h>
#include <stdlib.h>

bool has_ending(const char *path, const char *endings) {
    const char *dot = strrchr(path, '.');
    return dot && place_among(slice_of(dot + 1), endings) >= 0;
}

bool is_assembly_name(const char *path) {
    return has_ending(path, "s|asm|inc|mips");
}

ElfType elf_type(const Source *file) {
    enum { TYPE_OFFSET = 16, BYTE_ORDER_OFFSET = 5, BIG_ENDIAN_FILE = 2 };
    if (file_kind(file) != FILE_ELF || file->length < TYPE_OFFSET + 2) {
        return ELF_NONE;
    }
    bool big_endian = file->bytes[BYTE_ORDER_OFFSET] == BIG_ENDIAN_FILE;
    return (ElfType)read_number(file->bytes + TYPE_OFFSET, 2, big_endian);
}

// `.include "../macros.asm"` is common, so assembly may come from anywhere.
static const char *check_include(const Confinement *confinement, const char *path) {
    char *resolved = resolve_path(path);
    FileFacts facts;
    const char *problem = NULL;
    if (!resolved) {
        return error_text(errno);
    }
    if (!is_assembly_name(resolved) && !confinement_contains(confinement, resolved)) {
        problem = "it is outside the program's folders and is not a .s, .asm, .inc or .mips file; "
                  "--allow-dir DIR lets it in";
    } else if (examine_path(resolved, &facts) && facts.kind != ENTRY_FILE) {
        problem = "it is not an ordinary file";
    }
    free(resolved);
    return problem;
}

static const char *read_from_disk(void *confinement, const char *path, bool is_include,
                                  Buffer *contents) {
    const char *problem = is_include ? check_include(confinement, path) : NULL;
    if (problem) {
        return problem;
    }
    note_input(path);
    return read_whole_file(path, contents);
}

Sources sources_on_disk(Confinement *confinement) {
    return (Sources){.read = read_from_disk, .context = confinement};
}
