// mipsy reads all of a program's files as one, so they share their constants and labels:
//
//     easy.s:   SIZE = 3              game.s:   board: .space SIZE * 4
//
// A file's dialect is known only once it has been read. So the files are first assembled apart, as
// for any other tool, and are joined if that fails or shows that they are for mipsy.

#include "hilo/program.h"

static bool may_be_joined(const SourceList *files, const BuildOptions *options) {
    const AssemblyOptions *assembly = &options->assembly;
    if (files->count < 2 || options->handlers.count || assembly->board ||
        (assembly->has_dialect && assembly->dialect != DIALECT_MIPSY)) {
        return false;
    }
    for (size_t i = 0; i < files->count; i++) {
        if (file_kind(files->items[i]) != FILE_SOURCE || !source_make_text(files->items[i])) {
            return false;
        }
    }
    return true;
}

static bool any_is_for_mipsy(const Objects *objects) {
    for (size_t i = 0; i < objects->count; i++) {
        if (objects->items[i]->needs.dialect == DIALECT_MIPSY) {
            return true;
        }
    }
    return false;
}

// A program with a mistake is joined too if that leaves fewer errors, so that only real ones show.
static bool is_better_joined(Source *first, Sources *sources, AssemblyOptions options,
                             size_t errors_apart) {
    options.goes_on_after_errors = true;
    options.on_instruction = NULL;
    Diagnostics joined = {0};
    Object *object = assemble(first, sources, &options, &joined);
    bool is_better = object && object->needs.dialect == DIALECT_MIPSY &&
                     (joined.error_count == 0 || joined.error_count < errors_apart);
    object_free(object);
    diagnostics_free(&joined);
    return is_better;
}

bool program_assemble_or_join(ProgramParts *parts, const SourceList *files, Sources *sources,
                              const BuildOptions *options, Diagnostics *diagnostics) {
    if (!may_be_joined(files, options)) {
        return program_assemble(parts, files, sources, options, diagnostics);
    }
    BuildOptions joined = *options;
    joined.assembly.further_files = files->items + 1;
    joined.assembly.further_file_count = files->count - 1;
    Diagnostics apart = {0};
    bool is_built = program_assemble(parts, files, sources, options, &apart);
    if ((apart.error_count || any_is_for_mipsy(&parts->objects)) &&
        is_better_joined(files->items[0], sources, joined.assembly, apart.error_count)) {
        program_parts_free(parts);
        SourceList first = {.items = files->items, .count = 1};
        is_built = program_assemble(parts, &first, sources, &joined, diagnostics);
    } else {
        diagnostics_append(diagnostics, &apart);
    }
    diagnostics_free(&apart);
    return is_built;
}
