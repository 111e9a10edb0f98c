// What the linker's passes share. link.c runs them in order.

#ifndef HILO_LINK_LINKER_H
#define HILO_LINK_LINKER_H

#include "hilo/link.h"

typedef struct Module Module;

// One section of one input, and where it goes.
typedef struct {
    const Module *module;
    const Section *section;
    uint64_t address; // Wide, so that running off the end of memory can be seen.
} Piece;

// What a name stands for.
typedef struct {
    const Module *module;
    const Symbol *symbol; // NULL if nothing defines the name.
    const Piece *piece;   // NULL if `offset` is the whole value.
    uint32_t offset;
} Definition;

// What the linker knows about one symbol of one input.
typedef struct {
    Definition definition;
    bool is_used, is_used_through_gp;
} Reference;

struct Module {
    LinkInput input;
    bool is_taken;
    const char *wanted_name; // Why an optional input was taken,
    const Module *wanted_by; // and who wanted it: NULL for the entry.
    Piece *pieces;           // One for each section.
    Reference *references;   // One for each symbol.
    uint32_t *image_files;   // One for each file.
    uint32_t first_section;  // Where its sections start in a shared library.
};

// A name that every input can see.
typedef struct {
    Definition definition;
    uint32_t size, alignment; // Of a common symbol: the greatest that any input asks for.
    bool is_used_through_gp;
} Global;

// The bytes of a piece from `start` to `end`, which go into the image. It is the whole piece unless
// a later one replaced some of it.
typedef struct {
    const Piece *piece;
    uint32_t start, end;
    uint32_t image_section;
} Fragment;

// The sections that the linker adds to its inputs'.
typedef enum {
    OWN_SMALL_COMMON,
    OWN_OFFSET_TABLE,
    OWN_CALL_TABLES,
    OWN_COMMON,
    OWN_SECTION_COUNT
} OwnSection;

// The tables of functions to call before and after main, in their order in memory.
typedef enum { TABLE_PREINIT, TABLE_INIT, TABLE_FINI, TABLE_COUNT } CallTable;

typedef struct {
    const Piece *piece;
    const Relocation *entry; // That of the word which holds the function's address.
    uint32_t rank;           // By table, and then by priority.
} TableCall;

typedef struct {
    const LinkOptions *options;
    Diagnostics *diagnostics;

    Module *inputs;
    size_t input_count;
    Array(Module *) modules; // The inputs that are taken, in order, and then `own`.
    Array(Global) globals;
    Map global_names;
    Map groups; // From each group's name to the input whose copy is kept.

    Module own;
    Object own_object;
    Section own_sections[OWN_SECTION_COUNT];
    Map offset_table; // From the four bytes of an address to its offset in the table.
    Array(TableCall) calls;
    uint32_t table_offsets[TABLE_COUNT + 1]; // Where each table starts, and the last one ends.
    bool tables_are_used;

    Array(Fragment) fragments; // By address.
    Object *image;
    Arena arena;
} Linker;

static inline uint32_t definition_address(const Definition *definition) {
    return (definition->piece ? (uint32_t)definition->piece->address : 0) + definition->offset;
}

// Stands in for each section of a group that an earlier input has too.
extern const Section DISCARDED_SECTION;

static inline bool is_discarded(const Module *module, const Symbol *symbol) {
    return symbol->section >= 0 && module->pieces[symbol->section].section == &DISCARDED_SECTION;
}

// True of a symbol that people know by name, and whose definition no other has overruled.
static inline bool module_defines_label(const Module *module, size_t index) {
    const Symbol *symbol = &module->input.object->symbols.items[index];
    return module->references[index].definition.symbol == symbol &&
           symbol->section != SYMBOL_UNDEFINED && symbol->type != SYMBOL_INTERNAL &&
           !is_discarded(module, symbol);
}

static inline uint64_t fragment_address(const Fragment *fragment) {
    return fragment->piece->address + fragment->start;
}

static inline bool fragment_holds(const Fragment *fragment, const Relocation *relocation) {
    return relocation->offset >= fragment->start &&
           relocation->offset + RELOCATION_FORMS[relocation->type].size <= fragment->end;
}

// ---- The passes ----

void take_modules(Linker *linker);               // resolve.c
void allocate_commons(Linker *linker);           // resolve.c
void gather_constructors(Linker *linker);        // constructors.c
void refuse_shared_constructors(Linker *linker); // constructors.c
void bind_references(Linker *linker);            // resolve.c
void report_undefined(Linker *linker);           // undefined.c
void check_float_abis(Linker *linker);           // float_abi.c
void lay_out(Linker *linker);                    // layout.c
void fill_call_tables(Linker *linker);           // constructors.c
void settle_overlaps(Linker *linker);            // overlap.c
void merge_sections(Linker *linker);             // merge.c
void collect_symbols(Linker *linker);            // merge.c
void relocate(Linker *linker);                   // relocate.c
void combine_modules(Linker *linker); // combine.c, in place of the layout and all after it
void write_map(Linker *linker);       // map.c

// ---- What they ask of each other ----

// Made by the linker for position-independent code: the distance from an instruction to $gp.
extern const Symbol GP_DISPLACEMENT;

Global *find_global(const Linker *linker, const char *name);
void merge_file_names(Linker *linker); // Fills each module's image_files.
// A global name, or else a local label of the user's.
Definition find_label(const Linker *linker, const char *name);
// __init_array_start and its kin. Its symbol is NULL for any other name.
Definition find_table_bound(Linker *linker, const char *name);
// The line of a place, or the file alone if it has no lines.
Position piece_position(const Piece *piece, uint32_t offset);
Position definition_position(const Definition *definition);
// Adds notes to the latest error, on what a name that `user` cannot see may have been meant for.
void explain_missing_name(Linker *linker, const Module *user, const char *name);
// Gives the global offset table the addresses of the present layout. True if it had to grow.
bool fill_offset_table(Linker *linker);
uint32_t offset_table_entry(const Linker *linker, const Module *module,
                            const Relocation *relocation); // Its address.

#endif
