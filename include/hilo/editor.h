// What an editor asks of a source: its problems, what a word means, where a name is defined and
// used, and how to lay it out. The answers come from the real assembler and linker, and need no
// file to assemble. There is no I/O here.
//
// A Position names a file by its path, with '/' between the parts, and counts bytes. Text in an
// answer lasts until the workspace is next changed or refreshed. The caller frees each array.

#ifndef HILO_EDITOR_H
#define HILO_EDITOR_H

#include "hilo/cross_reference.h"
#include "hilo/program.h"

// ---- The workspace: the files that are open, and those that they lead to ----

// How to reach the files that are not open. Either function may be NULL.
typedef struct {
    // As for Sources. Every file is read as warily as an include.
    const char *(*read)(void *context, const char *path, bool is_include, Buffer *contents);
    // Appends the paths of the assembly files in a folder, in order.
    void (*list)(void *context, const char *folder, Names *paths, Arena *arena);
    void *context;
} FileAccess;

typedef struct Workspace Workspace;

Workspace *workspace_new(FileAccess access, const BuildOptions *options);
void workspace_free(Workspace *workspace); // Takes NULL.
// Opens a file, or changes one that is open. Its text is used in place of what is on the disk.
void workspace_set_text(Workspace *workspace, const char *path, Slice text);
void workspace_close(Workspace *workspace, const char *path);
void workspace_refresh(Workspace *workspace); // The disk may have changed.
size_t workspace_file_count(const Workspace *workspace);
// For a front end that knows the program's files: each call adds one, and none is guessed.
void workspace_add_to_program(Workspace *workspace, const char *path);
const char *workspace_path(Workspace *workspace, const char *path); // With no "." or ".." in it.
Slice workspace_line(Workspace *workspace, const char *path, uint32_t line);

// LSP and JavaScript count a column in UTF-16 units, from 0.
uint32_t column_to_utf16(Slice line, uint32_t column);
uint32_t column_from_utf16(Slice line, uint32_t units);

// ---- Programs and their problems ----

// The files to name to `hilo run`, to run the program that `path` is part of. The one where it
// starts comes first, and included files are left out.
Names editor_program(Workspace *workspace, const char *path);

typedef struct {
    Position position; // The bytes to replace, which may be none.
    const char *text;
} Edit;

typedef Array(Edit) Edits;

typedef struct {
    const char *title;
    Edit edit;
} Fix;

typedef struct {
    const Diagnostic *diagnostic;
    Position position; // The words to mark. It always has a file, a line and a column.
    size_t first_note; // The notes before it only list places that have marks of their own.
    Array(Fix) fixes;
} Problem;

typedef Array(Problem) Problems;

// Those of the whole program that `path` is part of. They belong to the workspace.
const Problems *editor_problems(Workspace *workspace, const char *path);

// ---- Questions about the word at a place ----

typedef Array(Position) Positions;

// Appends plain text, and returns the word's place. That has no file if there is nothing to say.
Position editor_hover(Workspace *workspace, Position place, Buffer *out);
Position editor_definition(Workspace *workspace, Position place); // With no file if there is none.
Positions editor_references(Workspace *workspace, Position place, bool with_definition);
// Both return false after appending the reason to `problem`.
bool editor_may_rename(Workspace *workspace, Position place, Position *word, Buffer *problem);
bool editor_rename(Workspace *workspace, Position place, const char *name, Edits *edits,
                   Buffer *problem);

// The first few are the DefinitionKinds.
typedef enum { TERM_INSTRUCTION = DEFINES_MACRO + 1, TERM_DIRECTIVE, TERM_REGISTER } TermKind;

typedef struct {
    int kind; // A DefinitionKind or a TermKind.
    const char *name, *operands, *summary;
} Term;

typedef Array(Term) Terms;

// Every instruction, directive and register, once.
Terms language_terms(Arena *arena);
// What may be written at a place. `typed` is set to the part of a word that is already there.
Terms editor_complete(Workspace *workspace, Position place, Position *typed);

// ---- Questions about a whole file ----

typedef struct {
    DefinitionKind kind;
    const char *name;
    Position position;
    uint32_t last_line;
} OutlineEntry;

typedef Array(OutlineEntry) Outline;

Outline editor_outline(Workspace *workspace, const char *path);
Edits editor_format(Workspace *workspace, const char *path); // One for each line that changes.

#endif
