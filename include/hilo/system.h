// The system: builds a program from files, loads it into a machine, and serves its system calls.

#ifndef HILO_SYSTEM_H
#define HILO_SYSTEM_H

#include "hilo/asm.h"
#include "hilo/diagnose.h"
#include "hilo/link.h"

// ---- Building a program ----

typedef Array(Source *) SourceList;

typedef enum {
    PRODUCT_LOADED_PROGRAM, // Ready to run, with any shared libraries placed in it.
    PRODUCT_EXECUTABLE,     // For a file: it has only the names of its shared libraries.
    PRODUCT_SHARED_LIBRARY
} BuildProduct;

typedef struct {
    BuildProduct product;
    AssemblyOptions assembly;
    LinkOptions link; // Start from DEFAULT_LAYOUT. With an entry, there is no startup routine.
    bool starts_at_first_instruction; // Whatever labels there are, as on MARS.
    SourceList handlers;              // Exception handlers and startup code, in SPIM's form.
    bool may_be_empty;                // A program with no instructions is not an error.
    bool sections_may_overlap; // A later section with its own address overwrites an earlier one.
    bool has_no_library;       // The built-in library is never linked.
    // Set by the grader: of the built-in library, only the routines in `library` may be linked.
    bool limits_library;
    Names library;
} BuildOptions;

// The names that the built-in library offers, one for each index. NULL past the last.
const char *library_routine(size_t index);
// Adds the text of the library's members that an image holds, so that their lines can be quoted.
// program_build does this itself.
void add_library_sources(const Object *image, Sources *sources);

// Makes an image from sources, objects and libraries, or reads one from an executable. Returns NULL
// after reporting every error. The caller frees the image.
Object *program_build(const SourceList *files, Sources *sources, const BuildOptions *options,
                      Diagnostics *diagnostics);

// The two halves of that, for a caller that links the same objects more than once.
typedef struct {
    Objects handlers, objects;
    Objects members;   // Of archives.
    Objects libraries; // Shared ones.
} ProgramParts;

bool program_assemble(ProgramParts *parts, const SourceList *files, Sources *sources,
                      const BuildOptions *options, Diagnostics *diagnostics);
Object *program_link(const ProgramParts *parts, const BuildOptions *options,
                     Diagnostics *diagnostics);
void program_parts_free(ProgramParts *parts);

#endif
