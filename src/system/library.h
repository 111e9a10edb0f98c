// What a program gets from outside its own files: the built-in library, and shared libraries.

#ifndef HILO_SYSTEM_LIBRARY_H
#define HILO_SYSTEM_LIBRARY_H

#include "hilo/system.h"

// ---- What is missing (wants.c) ----

// A name that some objects use and none of them defines.
typedef struct {
    const char *name;
    Position position; // Of its first use.
    bool is_required;  // Some use of it is not weak.
    bool is_called;
    bool is_used_by_hand, is_misused_by_hand; // In hand-written code; there, not by a call.
} Want;

typedef Array(Want) Wants;

Wants find_wants(const Objects *objects); // The caller frees the array.
bool is_compiled(const Object *object);

// ---- The built-in library ----

#define LIBRARY_FOLDER "<library>/"
// Goes before the name of a routine that is linked although the program did not ask for it.
#define LIBRARY_PREFIX "library."

typedef struct {
    const char *file, *text;
    // Each ends with NULL, or is NULL. Internal names are for other members alone.
    const char *const *names, *const *internal;
} LibraryMember;

extern const LibraryMember LIBRARY_MEMBERS[];
extern const size_t LIBRARY_MEMBER_COUNT;

const LibraryMember *find_library_member(const char *name, bool internal_too);
// A name that a compiler uses on its own, which no programmer writes.
bool is_compiler_support(const char *name);
Object *assemble_member(const LibraryMember *member, bool big_endian);
// Adds the text of the members that an image holds, so that their lines can be quoted.
void add_library_sources(const Object *image, Sources *sources);

// The members that a program needs, and why any name that it wants was withheld.
typedef struct {
    Objects members;
    LinkHints hints;
    Arena arena;
} Supply;

void supply_library(Supply *supply, const Objects *program, const BuildOptions *options);
void supply_free(Supply *supply);

#endif
