// The assembler: source to object. It takes the union of SPIM's, MARS's and gcc's syntax.

#ifndef HILO_ASM_H
#define HILO_ASM_H

#include "hilo/object.h"

typedef enum {
    SLOTS_AS_THE_FILE_NEEDS, // On for gcc's output, off otherwise.
    SLOTS_AS_WRITTEN,        // --delay-slots: on, and nothing is inserted.
    SLOTS_FILLED,            // On, with a nop after each branch that was written for none.
    SLOTS_EITHER             // hilo's own code, which is right both ways.
} SlotHandling;

// An instruction as the source wrote it, after macros and before pseudoinstructions are expanded.
typedef struct {
    Slice mnemonic; // In lower case.
    bool is_pseudo; // Also for a real mnemonic with operands that need an expansion.
    Position position;
} WrittenInstruction;

// How a file is read. These two copy a simulator's assembler, defects and all.
typedef struct Syntax Syntax;
extern const Syntax SPIM_SYNTAX, MARS_SYNTAX;

typedef struct CrossReference CrossReference; // In cross_reference.h.

// Indexing every mnemonic takes longer than assembling a short file, so files may share the work.
// It is ready to use when zeroed.
typedef struct {
    struct Mnemonics *without_gnu, *with_gnu; // Each is made for the first file that needs it.
} MnemonicIndexes;

void mnemonic_indexes_free(MnemonicIndexes *indexes);

// Zeroed, these let the file's own text decide everything.
typedef struct {
    bool has_dialect; // Read the file as `dialect`, whatever it looks like.
    DialectName dialect;
    const Syntax *syntax;      // Optional, with has_dialect: in place of that dialect's own.
    DialectName least_dialect; // Without has_dialect: for a file that shows no sign of a later one.
    // Optional: the program is for this board, and not for an operating system. The assembler does
    // not look at it, but all that builds a program passes these options on.
    const struct Board *board;
    SlotHandling slots;
    bool big_endian;
    bool is_one_of_several; // Another file may settle a doubt about the byte order.
    bool bare;              // No pseudoinstructions.
    // For an editor: a file with errors still gives an object, so that linking finds its undefined
    // labels too. Nothing that is built from it may be run.
    bool goes_on_after_errors;
    bool compact_addresses; // Every address fits in 15 bits, as under MARS's `mc Compact...`.
    uint64_t memory_limit;  // Refuse to store more bytes than this in a section, unless it is 0.
    // Leave every branch to the linker, so that any label can still be replaced by another file's.
    bool relocates_branches;
    // Optional: texts that are read after the file, into the same object. Each starts in .text.
    Source *const *further_files;
    size_t further_file_count;
    // Optional: told of each instruction once, in order.
    void (*on_instruction)(void *context, const WrittenInstruction *instruction);
    void *context;
    CrossReference *cross_reference; // Optional: filled for an editor, whatever errors there are.
    MnemonicIndexes *indexes;        // Optional: without these, the file has its own.
} AssemblyOptions;

// Returns NULL after reporting every error in the file. A drop-in may report errors and still
// return an object, where the simulator that it copies would run the program. Includes come from
// `sources`. The caller frees the object, which does not point into `sources`.
Object *assemble(Source *file, Sources *sources, const AssemblyOptions *options,
                 Diagnostics *diagnostics);

// Whether objects that `assemble` made show, between them, that a compiler wrote their text for a
// big-endian machine. `assemble` asks this of each file alone, and follows the answer. If there are
// signs of it, but too few, `diagnostics` gets a warning unless it is NULL.
bool were_compiled_big_endian(Object *const *objects, size_t count, Sources *sources,
                              Diagnostics *diagnostics);

// Shows each line of source beside the addresses, words and instructions that it became.
void listing_format(Buffer *out, const Object *object, Sources *sources);

// ---- The language, for help and completion ----

typedef struct {
    const char *mnemonic;
    const char *operands; // "rs, immediate, label"
    const char *summary;
    const char *expansion; // "li $at, immediate; blt rs, $at, label". It may use other ones.
} Pseudoinstruction;

// One entry for each way to write the operands, in the table's order. Where special values have a
// shorter expansion, the general one is given. The list belongs to `arena`.
const Pseudoinstruction *pseudoinstruction_list(DialectName dialect, Arena *arena, size_t *count);
const char *mnemonic_at(size_t index); // Real or not. NULL past the last.

typedef struct {
    const char *name; // With its dot.
    const char *operands;
    const char *summary; // NULL for one that is accepted and ignored.
} DirectiveHelp;

const DirectiveHelp *directive_help(size_t index); // NULL past the last.

#endif
