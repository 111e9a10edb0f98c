// An object: sections, symbols, relocations and source lines. The assembler makes one, and the
// linker makes another, the image, whose sections all have addresses. On disk both are ELF32.

#ifndef HILO_OBJECT_H
#define HILO_OBJECT_H

#include "hilo/base.h"

// ---- Objects in memory ----

// In the order that the linker lays them out.
typedef enum {
    SECTION_TEXT,
    SECTION_SMALL_DATA, // Reached through $gp: .extern, gcc's .sdata and .sbss, the GOT.
    SECTION_DATA,
    SECTION_READ_ONLY,
    SECTION_ZEROED, // .bss
    SECTION_KERNEL_TEXT,
    SECTION_KERNEL_DATA,
    SECTION_KIND_COUNT
} SectionKind;

// The numbers are those of the MIPS ELF ABI.
typedef enum {
    RELOCATION_HALF = 1,        // R_MIPS_16
    RELOCATION_WORD = 2,        // R_MIPS_32
    RELOCATION_JUMP = 4,        // R_MIPS_26
    RELOCATION_HIGH = 5,        // R_MIPS_HI16: %hi, which allows for the sign of %lo
    RELOCATION_LOW = 6,         // R_MIPS_LO16
    RELOCATION_GP_RELATIVE = 7, // R_MIPS_GPREL16
    RELOCATION_GOT = 9,         // R_MIPS_GOT16
    RELOCATION_BRANCH = 10,     // R_MIPS_PC16: (symbol + addend - place) / 4, so addend has the -4
    RELOCATION_CALL = 11,       // R_MIPS_CALL16
    RELOCATION_GP_WORD = 12,    // R_MIPS_GPREL32
    // The plain upper half, for `lui` before `ori`. ELF has no such relocation, so an object file
    // holds it as a %hi of 0x8000 less.
    RELOCATION_UPPER = 255
} RelocationType;

// The field to be patched holds zero: in memory the whole addend is here.
typedef struct {
    uint32_t offset;
    uint32_t symbol; // An index into the object's symbols.
    int32_t addend;
    RelocationType type;
} Relocation;

// The bytes from `offset` up to the next Line came from this line, or from none if `line` is 0.
// What a macro expands to belongs to the line that used it.
typedef struct {
    uint32_t offset;
    uint32_t file; // An index into the object's files.
    uint32_t line;
} Line;

typedef struct {
    const char *name;
    const char *group; // Or NULL. Of the files that have a group, the linker takes the first's.
    SectionKind kind;
    uint32_t size;
    Buffer bytes;    // The first bytes.length of `size` bytes. The rest are zero.
    bool is_in_file; // Its bytes are a part of the object's `file`, and cannot grow.
    uint32_t alignment;
    bool has_address; // Always in an image; in an object, after `.data 0x10000000` and the like.
    uint32_t address;
    bool is_built_in;              // In an image: hilo's own code, not the user's.
    Array(Relocation) relocations; // By offset.
    Array(Line) lines;             // By offset.
    // Where the code of each line of a macro, .rept or included file starts, once for each use.
    // Files do not keep these.
    Array(Line) expanded_lines;
    // While it is assembled: the latest labels that had data after them, as indexes of symbols.
    uint32_t data_labels[4], data_label_count;
} Section;

enum { SYMBOL_UNDEFINED = -1, SYMBOL_ABSOLUTE = -2, SYMBOL_COMMON = -3 };

typedef enum { BINDING_LOCAL, BINDING_GLOBAL, BINDING_WEAK } Binding;

typedef enum {
    SYMBOL_LABEL,
    SYMBOL_FUNCTION,
    SYMBOL_VARIABLE,
    SYMBOL_BUFFER,  // A label of .space; `size` is its length.
    SYMBOL_INTERNAL // A section's start, or a compiler's $L3: never shown as the name of a place.
} SymbolType;

// What a compiler says that a variable is, or is an array of.
typedef enum {
    ELEMENT_UNKNOWN,
    ELEMENT_INT,
    ELEMENT_UNSIGNED,
    ELEMENT_CHAR,
    ELEMENT_UNSIGNED_CHAR,
    ELEMENT_SHORT,
    ELEMENT_UNSIGNED_SHORT,
    ELEMENT_FLOAT,
    ELEMENT_DOUBLE,
    ELEMENT_POINTER, // One by itself. An array of pointers is ELEMENT_UNSIGNED.
    ELEMENT_OTHER    // A structure, a 64-bit integer, or an array of arrays.
} ElementType;

// The directives that stand between a data label and the next.
typedef enum {
    CONTENTS_UNKNOWN,
    CONTENTS_BYTES,
    CONTENTS_HALVES,
    CONTENTS_WORDS,
    CONTENTS_DOUBLEWORDS,
    CONTENTS_FLOATS,
    CONTENTS_DOUBLES,
    CONTENTS_TEXT,
    CONTENTS_SPACE,
    CONTENTS_MIXED
} Contents;

typedef struct {
    const char *name;
    int32_t section; // An index into the object's sections, or SYMBOL_UNDEFINED and so on.
    uint32_t value;  // An offset in an object, an address in an image; a common's alignment.
    uint32_t size;
    uint8_t binding;  // A Binding.
    uint8_t type;     // A SymbolType.
    uint8_t element;  // An ElementType.
    uint8_t contents; // A Contents, which fill `extent` bytes. Files keep neither.
    uint32_t extent;
    uint32_t file, line; // Where it is defined; line is 0 if that is not known.
} Symbol;

// An instruction or word of the user's that holds the address `target`, made from a data label.
typedef struct {
    uint32_t site, label, target;
} DataReference;

typedef Array(DataReference) DataReferences;

typedef enum { DELAY_SLOTS_EITHER, DELAY_SLOTS_OFF, DELAY_SLOTS_ON } DelaySlots;

// Which values go between procedures in the FPU: all, single precision alone (gcc's -msingle-float)
// or none (-msoft-float). The last two numbers are those that ELF files have.
typedef enum { FLOAT_ABI_HARD, FLOAT_ABI_SINGLE = 2, FLOAT_ABI_SOFT = 3 } FloatAbi;

// The option that makes gcc use an ABI other than the usual one.
static inline const char *float_abi_option(FloatAbi abi) {
    return abi == FLOAT_ABI_SOFT ? "-msoft-float" : "-msingle-float";
}

// What the code needs of the machine. Files keep it in their .note.hilo section.
typedef struct {
    DialectName dialect;
    DelaySlots delay_slots;
    bool big_endian;
    bool other_fpu; // One with 64-bit registers or IEEE 754-2008's NaNs, which hilo's is not.
    FloatAbi float_abi;
} Needs;

void needs_add_fp_abi(Needs *needs, int64_t number); // As in `.gnu_attribute 4, number`.

#define OTHER_ABI_MESSAGE                                                                          \
    "this file is not for the o32 ABI, so it passes arguments in other places than hilo does; "    \
    "compile it with -mabi=32"

// A stretch of a Linux executable, as its program headers ask for it to be loaded.
typedef struct {
    uint32_t address, size;
    Slice bytes; // The first of `size` bytes. The rest are zero.
    bool writable, executable;
    uint32_t load_distance; // From `address` to where a ROM holds it, for startup code to copy.
} Segment;

// A library that Linux's loader will ask for. Its labels and lines are in the image already, so it
// must then be mapped at `address`.
typedef struct {
    const char *path; // As the loader knows it, as in /lib/libc.so.6; or only its name.
    Slice file;
    uint32_t address, size;
} LinuxLibrary;

// What a dynamically linked Linux file needs, besides its `libraries`.
typedef struct {
    const char *loader;      // Such as /lib/ld.so.1. NULL for a library or a static executable.
    const char *search_path; // The folders of its -rpath, with colons between them; or NULL.
    uint32_t load_bias;      // What has been added to the addresses in the file.
    // The rest is set once the loader and the libraries have been found.
    const char *sysroot;
    uint32_t loader_address, loader_entry;
    LinuxLibrary *found;
    size_t found_count;
} DynamicLinking;

typedef enum { OBJECT_RELOCATABLE, OBJECT_EXECUTABLE } ObjectKind;

// Owns all that it points to.
typedef struct Object {
    const char *name; // Of the file that it came from.
    ObjectKind kind;
    Needs needs;
    Array(Section) sections;
    Array(Symbol) symbols;
    Names files;
    Map file_indexes; // Of those that object_add_file has added.
    // Why it cannot be linked, or NULL. An archive may hold such members if none is needed.
    const char *obstacle;
    // A shared library is a relocatable object that is placed by the loader, not the linker.
    bool is_shared;
    Names libraries; // The shared libraries that it needs, by the names of their files.

    // Executables only.
    uint32_t entry;
    uint32_t global_pointer;
    DataReferences references; // Files do not keep these.
    // An executable that hilo did not write is loaded by its segments, and makes Linux's syscalls.
    bool is_linux;
    Array(Segment) segments;
    Slice file; // As far as the segments go, or all of a library. They and the sections share it.
    uint32_t program_headers, program_header_count; // Their address once loaded.
    DynamicLinking dynamic;
    const struct Board *board; // That it runs on, or NULL.
    // Where instructions and data have memories of their own, the two may share addresses. The
    // sections of code then come first, and an address means one of those. In `data_view`, which is
    // otherwise the same image, it means one of the rest.
    const struct Object *data_view;
    size_t first_addressed, addressed_count;

    Arena arena;
} Object;

typedef Array(Object *) Objects;

Object *object_new(const char *name, ObjectKind kind);
void object_free(Object *object); // Takes NULL.
void objects_free(Objects *objects);
// These copy the name, and return the new index. A file that is already listed keeps its index.
uint32_t object_add_section(Object *object, Slice name, SectionKind kind);
uint32_t object_add_symbol(Object *object, Slice name); // Local and undefined.
uint32_t object_add_file(Object *object, const char *name);

static inline bool section_is_code(const Section *section) {
    return section->kind == SECTION_TEXT || section->kind == SECTION_KERNEL_TEXT;
}

static inline bool symbol_is_local_definition(const Symbol *symbol) {
    return symbol->binding == BINDING_LOCAL && symbol->section != SYMBOL_UNDEFINED &&
           symbol->section != SYMBOL_COMMON;
}

static inline bool symbol_is_exported(const Symbol *symbol) {
    return symbol->section != SYMBOL_UNDEFINED && !symbol_is_local_definition(symbol);
}

// Before ELF had groups, a section was one of its own if its name said so. NULL for any other name.
static inline const char *group_from_name(const char *name) {
    return strncmp(name, ".gnu.linkonce.", strlen(".gnu.linkonce.")) == 0 ? name : NULL;
}

const char *section_kind_name(SectionKind kind); // ".text" and so on.
uint32_t section_word(const Object *object, const Section *section, uint32_t offset);
Position section_position(const Object *object, const Section *section, uint32_t offset);
Position symbol_position(const Object *object, const Symbol *symbol);
// The defined symbol of that name, a global one before a local one; or NULL. Not for inner loops.
const Symbol *object_find_symbol(const Object *object, Slice name);

// Whether it is that of a jal, or of its position-independent form.
bool relocation_is_call(const Object *object, const Section *section, const Relocation *relocation);
// Writes the symbol and addend of a relocation, as in "values+4".
void relocation_format_target(Buffer *out, const Object *object, const Relocation *relocation);

// ---- The fields that relocations patch ----

// A value goes into its field as (value + rounding) >> shift, cut to `width` bits.
typedef struct {
    const char *name;
    uint8_t size; // Of the word or halfword whose low bits are the field. 0 for an unknown type.
    uint8_t width, shift;
    uint16_t rounding;
} RelocationForm;

extern const RelocationForm RELOCATION_FORMS[RELOCATION_UPPER + 1];

void relocation_store(char *place, RelocationType type, bool big_endian, uint32_t value);
// The value that a field holds, with its sign.
int32_t relocation_load(const char *place, RelocationType type, bool big_endian);
// How many of a section's bytes must be stored, for all of its relocations to have a place.
uint32_t section_stored_size(const Section *section);

// ---- Places in an image ----

// The image to ask about the address of a load or store.
static inline const Object *image_data(const Object *image) {
    return image->data_view ? image->data_view : image;
}

// Makes `data_view`. If the image grows afterwards, it must be made again.
void image_separate_spaces(Object *image);

const Section *image_section_at(const Object *image, uint32_t address); // Or NULL.
Position image_position(const Object *image, uint32_t address);         // Zeroed if not known.
bool image_is_built_in(const Object *image, uint32_t address);          // In hilo's own code.
// The nearest label at or before `address` in the same section, or NULL. An image's symbols are
// sorted by address, so this is quick.
const Symbol *image_symbol_at(const Object *image, uint32_t address);
// Writes "values+4", or nothing and returns false if no label is near.
bool image_format_address(Buffer *out, const Object *image, uint32_t address);
void image_sort_symbols(Object *image); // Those of one address keep their order.

// ---- Tables for people to read ----

const char *binding_name(Binding binding);
// Each fills out a column of `width`, with at least two spaces. A width of 0 adds none.
void column_end(Buffer *out, size_t start, size_t width); // The column began at byte `start`.
void column_text(Buffer *out, const char *text, size_t width);
void column_position(Buffer *out, Position position, size_t width);

// ---- Files ----

typedef enum { FILE_SOURCE, FILE_ELF, FILE_ARCHIVE } FileKind;

FileKind file_kind(const Source *file); // Told by its content.
// Both return NULL or false after reporting what is wrong with the file.
Object *object_read(const Source *file, Diagnostics *diagnostics);
// A shared library for Linux, as an image whose addresses start at 0.
Object *linux_library_read(const Source *file, Diagnostics *diagnostics);
void image_move(Object *image, uint32_t distance); // For a position-independent Linux file.
bool archive_read(const Source *file, Objects *members, Diagnostics *diagnostics);
bool object_write(const Object *object, Buffer *out, Diagnostics *diagnostics);

// ---- Memory images, for hardware labs ----

typedef enum {
    EXPORT_BINARY,
    EXPORT_HEX,
    EXPORT_READMEMH,
    EXPORT_INTEL_HEX,
    EXPORT_LOGISIM,
    EXPORT_COE, // Xilinx's.
    EXPORT_MIF  // Intel's, once Altera's.
} ExportFormat;

// A stretch of memory, in whole words.
typedef struct {
    uint32_t address;
    Buffer bytes; // The caller frees it.
    bool big_endian;
} Excerpt;

typedef struct {
    bool data, kernel; // With neither, the user's text.
    bool with_built_in;
    // If `size` is not 0, it is all that one of a board's memories holds, and starts by `start`.
    bool with_other_kind; // That memory holds both instructions and data.
    uint32_t address, start;
    uint64_t size;
} SegmentChoice;

// Copies a segment from its first section to its last, with zeros in the gaps. Returns false after
// reporting that it is too long.
bool image_excerpt(const Object *image, SegmentChoice choice, Excerpt *excerpt,
                   Diagnostics *diagnostics);
void export_excerpt(Buffer *out, const Excerpt *excerpt, ExportFormat format);

// Any of those forms can be read back, as an object with one section of `kind`.
bool is_memory_image(Source *file);
Object *memory_image_read(Source *file, SectionKind kind, bool big_endian,
                          Diagnostics *diagnostics); // NULL after reporting what is wrong.

typedef enum { INTEL_DATA = 0, INTEL_END = 1, INTEL_UPPER_ADDRESS = 4 } IntelRecord;

// One line of Intel HEX, for those who cut memory into records in another way.
void export_intel_record(Buffer *out, IntelRecord type, uint16_t address, Slice bytes);

#endif
