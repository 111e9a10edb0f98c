// Finds the files of a program that are already in it, because another of its files includes them.
// People name them all the same: `hilo run *.s`, a folder that is handed in, the tabs of a page.

#include "hilo/program.h"

#include <strings.h>

bool have_same_text(Source *first, Source *second) {
    return first && second && source_make_text(first) && source_make_text(second) &&
           slices_equal((Slice){first->bytes, first->length},
                        (Slice){second->bytes, second->length});
}

typedef struct {
    Sources *sources;
    const Source *includer;
    SourceList included;
} IncludeSearch;

static const char *read_and_list(void *context, const char *path, bool is_include,
                                 Buffer *contents) {
    IncludeSearch *search = context;
    const char *problem = NULL;
    Source *file = sources_open(search->sources, path, is_include, &problem);
    if (file) {
        buffer_append(contents, file->bytes, file->length);
    }
    if (file && file != search->includer) { // A program may hold its own text, by .incbin.
        array_push(&search->included, file);
    }
    return problem;
}

static bool mentions_include(Source *file) {
    if (file_kind(file) != FILE_SOURCE || !source_make_text(file)) {
        return false;
    }
    const char *dot = strchr(file->bytes, '.');
    while (dot && strncasecmp(dot, ".include", strlen(".include")) != 0 &&
           strncasecmp(dot, ".incbin", strlen(".incbin")) != 0) {
        dot = strchr(dot + 1, '.');
    }
    return dot != NULL;
}

// Only the assembler can tell what a file includes, because of macros, comments and .if.
static SourceList find_included(const SourceList *files, Sources *sources,
                                const AssemblyOptions *options) {
    IncludeSearch search = {.sources = sources};
    Sources listing = {.read = read_and_list, .context = &search};
    for (size_t i = 0; i < files->count; i++) {
        if (mentions_include(files->items[i])) {
            Diagnostics ignored = {0};
            search.includer = files->items[i];
            object_free(assemble(files->items[i], &listing, options, &ignored));
            diagnostics_free(&ignored);
        }
    }
    sources_free(&listing);
    return search.included;
}

bool is_among_files(Source *file, const SourceList *files) {
    for (size_t i = 0; i < files->count; i++) {
        if (file == files->items[i] || have_same_text(file, files->items[i])) {
            return true;
        }
    }
    return false;
}

void drop_included_files(SourceList *files, Sources *sources, const AssemblyOptions *options) {
    if (files->count < 2) {
        return;
    }
    SourceList included = find_included(files, sources, options);
    size_t kept = 0;
    for (size_t i = 0; i < files->count; i++) {
        if (!is_among_files(files->items[i], &included)) {
            files->items[kept++] = files->items[i];
        }
    }
    if (kept > 0) { // Or else they include one another, which the assembler will report.
        files->count = kept;
    }
    array_free(&included);
}
