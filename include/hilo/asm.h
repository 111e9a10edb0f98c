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

// Zeroed, these let the file's own text decide everything.
typedef struct {
    bool has_dialect; // Read the file as `dialect`, whatever it looks like.
    DialectName dialect;
    bool is_drop_in; // With has_dialect: copy that simulator's quirks too.
    SlotHandling slots;
    bool big_endian;
    bool bare;              // No pseudoinstructions.
    bool compact_addresses; // Every address fits in 15 bits, as under MARS's `mc Compact...`.
} AssemblyOptions;

// Returns NULL after reporting every error in the file. A drop-in may report errors and still
// return an object, where the simulator that it copies would run the program. Includes come from
// `sources`. The caller frees the object, which does not point into `sources`.
Object *assemble(Source *file, Sources *sources, const AssemblyOptions *options,
                 Diagnostics *diagnostics);

#endif
