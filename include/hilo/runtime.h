// The code that hilo adds to programs, all in MIPS assembly: the startup routines and the library.

#ifndef HILO_RUNTIME_H
#define HILO_RUNTIME_H

#include "hilo/asm.h"

// The word after the user's text: a syscall with a code of its own, which ends the program without
// counting as one of its instructions or changing a register.
#define END_OF_TEXT_WORD 0x03ffffccU
#define END_OF_TEXT_LABEL "__end_of_text"

enum { STARTUP_BYTES = 9 * 4 };

// Where the startup routine goes in place of main, in a program with constructors or destructors.
// It reaches the user's code within that many instructions.
#define CALL_MAIN_LABEL "__call_main"
enum { CALL_MAIN_INSTRUCTIONS = 40 };

// The caller frees these. `indexes` may be NULL.
Object *assemble_built_in(const char *name, const char *text, AssemblyOptions options);
Object *make_startup(DialectName dialect, bool big_endian, MnemonicIndexes *indexes);
Object *make_main_wrapper(bool big_endian); // It defines CALL_MAIN_LABEL.
Object *make_end_of_text(bool big_endian);

// ---- The library ----

#define LIBRARY_FOLDER "<library>/"
// Goes before the name of a routine that is linked although the program did not ask for it.
#define LIBRARY_PREFIX "library."

typedef struct {
    const char *file, *text;
    // Each ends with NULL, or is NULL. Internal names are for other members alone.
    const char *const *names, *const *internal;
} LibraryMember;

const LibraryMember *find_library_file(const char *file);
const LibraryMember *find_library_member(const char *name, bool internal_too);
// A name that a compiler uses on its own, which no programmer writes.
bool is_compiler_support(const char *name);
Object *assemble_member(const LibraryMember *member, bool big_endian, MnemonicIndexes *indexes);

// The names that the built-in library offers, one for each index. NULL past the last.
const char *library_routine(size_t index);
// Adds the text of the library's members that an image holds, so that their lines can be quoted.
// program_build does this itself.
void add_library_sources(const Object *image, Sources *sources);

// The syscalls that only the built-in library may make.
enum { SYSCALL_UNREAD = 3000, SYSCALL_PARSE_REAL, SYSCALL_FAIL };

#endif
