// What a program gets from outside its own files: the built-in library, and shared libraries.

#ifndef HILO_PROGRAM_LIBRARY_H
#define HILO_PROGRAM_LIBRARY_H

#include "hilo/program.h"

// ---- What is missing (undefined.c) ----

// A name that some objects use and none of them defines.
typedef struct {
    const char *name;
    Position position;  // Of its first use.
    FloatAbi float_abi; // Of the file that has that use.
    bool is_required;   // Some use of it is not weak.
    bool is_called;
    bool is_used_by_hand, is_misused_by_hand; // In hand-written code; there, not by a call.
} UndefinedSymbol;

typedef Array(UndefinedSymbol) UndefinedSymbols;

UndefinedSymbols find_undefined(const Objects *objects); // The caller frees the array.
bool is_compiled(const Object *object);

// ---- The built-in library ----

// The members that a program needs, and why any name that it wants was withheld.
typedef struct {
    Objects members;
    LinkHints hints;
    Arena arena;
    MnemonicIndexes *indexes; // For assembling them; or NULL.
} ChosenMembers;

enum { MOST_GUESSES = 25 }; // At what a missing name was meant to be.

void chosen_members_free(ChosenMembers *chosen);

typedef Array(LinkInput) LinkInputs;

void add_link_inputs(LinkInputs *inputs, const Objects *objects, LinkInput like);
// Links the inputs, and whatever they need of the built-in library.
Object *link_with_library(LinkInputs *inputs, LinkOptions link, const BuildOptions *options,
                          Diagnostics *diagnostics);

// ---- Linking against shared libraries (dynamic_link.c) ----

#define STUB_SUFFIX ".stub"
enum { MOST_SHARED_LIBRARIES = 256 };

typedef struct {
    const Object *library;
    const Symbol *symbol;
    bool is_procedure;
} Export;

typedef struct {
    Array(Export) list; // Of two with one name, the first.
    Map by_name;
} Exports;

void index_exports(Exports *exports, const Objects *libraries);
const Export *find_export(const Exports *exports, Slice name);
void exports_free(Exports *exports);

const char *shared_library_name(const char *path); // What is recorded: the path less its folder.
// Makes a stub for each procedure that the program imports, and the resolver. `map` may be NULL.
bool supply_stubs(ChosenMembers *chosen, const Objects *program, const Objects *libraries,
                  Buffer *map, Diagnostics *diagnostics);

// ---- Loading them (dynamic_load.c) ----

// Adds the libraries that `executable`, which may be NULL, needs, and those that any library needs.
bool open_shared_libraries(const Object *executable, Objects *libraries, Sources *sources,
                           Diagnostics *diagnostics);
// A new image that has the libraries in it, or NULL after reporting why there cannot be one.
Object *load_shared_libraries(const Object *executable, const Objects *libraries,
                              const BuildOptions *options, Diagnostics *diagnostics);

#endif
