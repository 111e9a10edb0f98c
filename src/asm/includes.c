// .include, which reads another file as if its text stood here.

#include "asm/directives.h"

// A path is relative to the file that names it, and may have Windows's backslashes.
static const char *path_to_include(Assembler *assembler, const Token *string) {
    const char *includer = assembler->object->files.items[assembler->input->file];
    const char *name = string->text.start + string->quote_length[0];
    const char *end = string->text.start + string->text.length - string->quote_length[1];
    const char *last_slash = strrchr(includer, '/');
    Buffer *path = &assembler->scratch;
    path->length = 0;
    if (last_slash && !is_absolute_path(name)) {
        buffer_append(path, includer, last_slash + 1 - includer);
    }
    for (name += strncmp(name, "./", 2) == 0 ? 2 : 0; name < end; name++) {
        name += name[0] == '\\' && name[1] == '\\';
        buffer_append_byte(path, *name == '\\' ? '/' : *name);
    }
    return buffer_text(path);
}

bool include_file(Assembler *assembler, const Directive *directive) {
    (void)directive;
    const Token *string = assembler->token;
    if (!accept(assembler, TOKEN_STRING)) {
        return expected(assembler, "a file's name in double quotes");
    }
    const char *path = path_to_include(assembler, string);
    const char *refusal = NULL;
    Source *file = sources_open(assembler->sources, path, true, &refusal);
    if (!file || !source_make_text(file)) {
        // Whatever it defines is missing, so later errors would only mislead.
        assembler->is_stopped = true;
        return error_at(assembler, string->place, "cannot include %s: %s", path,
                        file ? "it is not a text file" : refusal);
    }
    size_t known_files = assembler->object->files.count;
    uint32_t index = object_add_file(assembler->object, file->name);
    bool is_new = index == known_files;
    record_expansion(assembler, index, 0);
    assembler->expansion_budget += is_new ? (int64_t)file->length : 0;
    return spend_expansion(assembler, file->length) && read_file(assembler, file);
}
