// What the ELF reader and writer must agree on.

#ifndef HILO_OBJECT_ELF_FORMAT_H
#define HILO_OBJECT_ELF_FORMAT_H

#include "hilo/object.h"
#include "object/elf32.h"

// The note holds what ELF has no place for. It is all 32-bit words:
//
//     version, kind (an ObjectKind), dialect, delay slots, $gp
//     from version 2: a count of shared libraries; for each, its name, as for a file
//     a count of files; for each, the length of its name, and the name padded to a whole word
//     a count of sections; for each, kind, NOTE_ flags, address, size, size in the file, and a
//         count of lines, each an offset, a file and a line
//     a count of symbols, without those of sections; for each, type, file and line
//
// The lines of code are in the DWARF line table instead. A file gets the oldest version that can
// describe it, and every version stays readable.
#define NOTE_SECTION ".note.hilo"
#define NOTE_OWNER "hilo"
enum { NOTE_TYPE = 0x6f6c6968, NOTE_FIRST_VERSION = 1, NOTE_VERSION = 2 };
enum { NOTE_KIND_SHARED = 2 }; // Beside the ObjectKinds.
enum { NOTE_HAS_ADDRESS = 1, NOTE_IS_BUILT_IN = 2 };

static inline uint32_t note_kind(const Object *object) {
    return object->is_shared ? NOTE_KIND_SHARED : object->kind;
}

// Such a relocation's field holds only the top half of its addend. The bottom half is in the field
// of the next R_MIPS_LO16 of the same symbol.
static inline bool relocation_needs_partner(const Object *object, const Relocation *relocation) {
    return relocation->type == RELOCATION_HIGH ||
           (relocation->type == RELOCATION_GOT &&
            symbol_is_local_definition(&object->symbols.items[relocation->symbol]));
}

#endif
