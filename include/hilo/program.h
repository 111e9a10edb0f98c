// From files to an image: assembles them, chooses where the program starts, and links them with the
// startup routine and the members of the library that they need.

#ifndef HILO_PROGRAM_H
#define HILO_PROGRAM_H

#include "hilo/isa.h"
#include "hilo/link.h"
#include "hilo/runtime.h"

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
    // With an entry: it does not call the constructors. The caller uses session_run_constructors.
    bool defers_constructors;
    SourceList handlers;       // Exception handlers and startup code, in SPIM's form.
    bool may_be_empty;         // A program with no instructions is not an error.
    bool sections_may_overlap; // A later section with its own address overwrites an earlier one.
    bool has_no_library;       // The built-in library is never linked.
    // Set by the grader: of the built-in library, only the routines in `library` may be linked.
    bool limits_library;
    Names library;
    // Where a Linux executable's libraries are, and its LD_LIBRARY_PATH. Either may be NULL.
    const char *sysroot, *library_path;
} BuildOptions;

// Changes the options to suit a board, which they then borrow. Call it once.
void build_for_board(BuildOptions *options, const struct Board *board);

// Makes an image from sources, objects and libraries, or reads one from an executable. Returns NULL
// after reporting every error. The caller frees the image.
Object *program_build(const SourceList *files, Sources *sources, const BuildOptions *options,
                      Diagnostics *diagnostics);

// Takes out each file that another of them includes, which would otherwise define its labels twice.
void drop_included_files(SourceList *files, Sources *sources, const AssemblyOptions *options);
bool have_same_text(Source *first, Source *second); // Either may be NULL.
bool is_among_files(Source *file,
                    const SourceList *files); // By its text, since one file has many paths.

// The procedure that `symbol` is the stub of. It is empty if the symbol is not a stub's.
Slice imported_name(const Object *image, const Symbol *symbol);

// The two halves of program_build, for a caller that links the same objects more than once.
typedef struct {
    Objects handlers, objects;
    Objects members;   // Of archives.
    Objects libraries; // Shared ones.
} ProgramParts;

bool program_assemble(ProgramParts *parts, const SourceList *files, Sources *sources,
                      const BuildOptions *options, Diagnostics *diagnostics);
// The same for a user's whole program, into empty `parts`. Sources for mipsy make one object.
bool program_assemble_or_join(ProgramParts *parts, const SourceList *files, Sources *sources,
                              const BuildOptions *options, Diagnostics *diagnostics);
Object *program_link(const ProgramParts *parts, const BuildOptions *options,
                     Diagnostics *diagnostics);
void program_parts_free(ProgramParts *parts);

#endif
