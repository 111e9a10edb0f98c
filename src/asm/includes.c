// .include, which reads another file as if its text stood here, and .incbin, which stores its
// bytes. Both ask the same `Sources`, so both reach only the files that it allows.

#include "asm/directives.h"

// A path is relative to the folder of `includer`, and may have Windows's backslashes.
static const char *path_to_include(Assembler *assembler, const char *includer,
                                   const Token *string) {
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

// Whatever the file defines is missing, so later errors would only mislead.
static bool cannot_include(Assembler *assembler, const Token *string, const char *path,
                           const char *why) {
    assembler->is_stopped = true;
    return error_at(assembler, string->place, "cannot include %s: %s", path, why);
}

// Takes a file's name and opens it, or returns NULL.
static Source *open_included(Assembler *assembler) {
    const Token *string = assembler->token;
    if (!accept(assembler, TOKEN_STRING)) {
        expected(assembler, "a file's name in double quotes");
        return NULL;
    }
    const char *includer =
        assembler->object->files.items[assembler->has_line_markers ? 0 : assembler->input->file];
    const char *refusal = NULL;
    Source *file = sources_open(assembler->sources, path_to_include(assembler, includer, string),
                                true, &refusal);
    if (!file && assembler->syntax->has_named_sections) {
        // GNU as looks in the working directory.
        const char *ignored = NULL;
        file = sources_open(assembler->sources, path_to_include(assembler, "", string), true,
                            &ignored);
    }
    if (!file) {
        cannot_include(assembler, string, path_to_include(assembler, includer, string), refusal);
    }
    return file;
}

bool include_file(Assembler *assembler, const Directive *directive) {
    (void)directive;
    Source *file = open_included(assembler);
    if (!file) {
        return false;
    }
    if (!source_make_text(file)) {
        return cannot_include(assembler, assembler->token - 1, file->name, "it is not a text file");
    }
    size_t known_files = assembler->object->files.count;
    uint32_t index = object_add_file(assembler->object, file->name);
    bool is_new = index == known_files;
    record_expansion(assembler, index, 0);
    assembler->expansion_budget += is_new ? (int64_t)file->length : 0;
    return spend_expansion(assembler, file->length) && read_file(assembler, file);
}

// Stores as much of `bytes` as the rest of the statement asks for.
static bool store_part(Assembler *assembler, const char *name, Slice bytes) {
    const Token *first = assembler->token;
    int64_t skip = 0;
    if (!at_end(assembler) && !parse_size(assembler, &skip)) {
        return false;
    }
    int64_t count = (int64_t)bytes.length - skip;
    if (!at_end(assembler) && !parse_size(assembler, &count)) {
        return false;
    }
    if (count < 0 || count > (int64_t)bytes.length - skip) {
        return error_at(assembler, place_since(assembler, first),
                        "this goes past the end of %s, which has %zu bytes", name, bytes.length);
    }
    char *out = count > 0 ? emit_bytes(assembler, count) : NULL;
    if (out) {
        memcpy(out, bytes.start + skip, count);
    }
    return out || count == 0;
}

bool include_bytes(Assembler *assembler, const Directive *directive) {
    (void)directive;
    Source *file = open_included(assembler);
    if (!file) {
        return false;
    }
    // A file that has been read as text has had its line ends changed, so it is fetched again.
    Sources *sources = assembler->sources;
    Buffer fetched = {0};
    Slice bytes = {file->bytes, file->length};
    if (file->is_text && sources->read && spend_expansion(assembler, file->length) &&
        !sources->read(sources->context, file->name, true, &fetched)) {
        bytes = (Slice){fetched.bytes, fetched.length};
    }
    bool is_stored = store_part(assembler, file->name, bytes);
    buffer_free(&fetched);
    return is_stored;
}
