// What the parts of the editor share.
//
//   workspace.c   keeps each File's text, and assembles it into a Unit when it has changed
//   programs.c    decides which units form a program, and linking.c links them
//   joined.c      decides which files of a program for mipsy form one unit
//   problems.c    finds the words that each diagnostic is about, and how to mend them
//   names.c       says what a word refers to, for references.c, hover.c and completion.c
//   format.c      lays a file out

#ifndef HILO_EDITOR_WORKSPACE_H
#define HILO_EDITOR_WORKSPACE_H

#include "hilo/editor.h"

typedef struct File File;
typedef Array(File *) Files;

// A name that a unit expects some other file to define.
typedef struct {
    const char *name;
    bool is_called;
} Import;

// What the assembler made of one file, with all that it includes.
typedef struct {
    uint64_t made_at; // By the workspace's clock; 0 if it has not been assembled.
    Files files;      // Its own, then each that it includes or tries to.
    Object *object;   // NULL if the assembler could not read it to its end.
    Diagnostics diagnostics;
    CrossReference record;
    Array(Import) imports;
    bool has_entry, exports_entry; // It defines main or the like.
    // The record's definitions by name, made by the first first_definition.
    bool is_indexed;
    Map first_of_name;
    uint32_t *next_of_name;
    Array(uint32_t) macros;
} Unit;

// Some units, and what the linker made of them.
typedef struct {
    Files members;
    uint64_t made_at;
    Diagnostics diagnostics;
    Object *image; // Or NULL.
    bool has_tried_again, has_problems;
    Problems problems;
    Arena arena;
} Build;

struct File {
    const char *path;
    bool is_open;
    uint64_t changed_at, read_at, listed_at;
    const char *problem; // Why it cannot be read, or NULL.
    Source source;       // Empty if there is a problem.
    bool is_scanned;
    Lexemes lexemes;
    Unit unit;
    Files joined;  // Read after it, into its unit, as mipsy would.
    Build build;   // Of the program that the file was last found to be part of.
    Files entries; // If it is a folder.
};

struct Workspace {
    FileAccess access;
    BuildOptions options;
    uint64_t clock, refreshed_at; // The clock ticks whenever anything is changed or made.
    Files files, open, fixed_program;
    Map by_path;
    Arena arena;
    Arena answers; // Emptied by each change.
};

// ---- workspace.c ----

File *file_named(Workspace *workspace, const char *path); // It is not read yet.
Source *text_of(Workspace *workspace, File *file);        // NULL if it has none.
const Lexemes *lexemes_of(Workspace *workspace, File *file);
Unit *unit_of(Workspace *workspace, File *file);
// Sources that come from the workspace. Each file that is asked for is added to `asked`.
typedef struct {
    Workspace *workspace;
    Files *asked;
} Reader;

Sources sources_from(Reader *reader);
const Files *files_beside(Workspace *workspace, const File *file); // Itself too.
// Those beside it, those in the folder above, and those that are open. The caller frees it.
Files files_near(Workspace *workspace, const File *file);
bool has_file(const Files *files, const File *file);
void add_file_once(Files *files, File *file);

// ---- joined.c ----

// The file whose unit holds `root` in a program for mipsy, or else `root` itself.
File *joined_root(Workspace *workspace, File *root);

// ---- programs.c and linking.c ----

// Where a file's names are looked up.
typedef struct {
    Workspace *workspace;
    File *file;
    File *root;    // The file itself, or the outermost one that includes it.
    Files members; // Of its program.
} Scope;

Scope scope_of(Workspace *workspace, File *file);
Scope scope_within(Workspace *workspace, File *file, File *root);
void scope_free(Scope *scope);
bool is_entry_name(Slice name);
Build *build_of(const Scope *scope);
const Object *image_of(const Scope *scope); // In spite of undefined labels. NULL if there is none.
void build_free(Build *build);

// ---- names.c ----

// What a word refers to.
typedef struct {
    const NameDefinition *definition; // NULL for a parameter, or a label that only its place names.
    File *file;                       // NULL if it is not defined.
    uint32_t line;
    File *root; // Whose unit has the definition.
} Target;

Position lexeme_position(const File *file, const Lexeme *lexeme);
// The words of one line. They belong to the file.
const Lexeme *lexemes_on_line(Workspace *workspace, File *file, uint32_t line, size_t *count);
const Lexeme *lexeme_at(Workspace *workspace, File *file, Position place); // Or NULL.
const Lexeme *lexeme_named(Workspace *workspace, File *file, uint32_t line, Slice name);
bool can_be_name(const Lexeme *lexeme);
const NameDefinition *first_definition(Workspace *workspace, Unit *unit, Slice name);
const NameDefinition *next_definition(const Unit *unit, const NameDefinition *definition);
void index_unit(Workspace *workspace, Unit *unit);
const NameDefinition *macro_around(const Scope *scope, uint32_t line); // Or NULL.
// Every use of a name has the same target. Of several definitions, nearest_target picks the one
// that holds at the word.
Target target_of(const Scope *scope, const Lexeme *lexeme);
Target nearest_target(const Scope *scope, const Lexeme *lexeme);

// ---- services.c and terms.c ----

void describe_syscall(Buffer *out, const Object *image, uint32_t address);
const char *register_summary(Register number);
bool is_reserved_word(Slice word);     // An instruction or a directive, in any case.
bool is_free_for_programs(Slice word); // It is neither, or only mipsy or Saturn has it.
const DirectiveHelp *help_for_directive(Slice word); // Or NULL.
const char *in_lower_case(Arena *arena, Slice word);

#endif
