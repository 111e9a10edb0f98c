// The linker: objects to image.

#ifndef HILO_LINK_H
#define HILO_LINK_H

#include "hilo/object.h"

// Where each kind of section starts, unless it asks for an address of its own.
typedef struct {
    uint32_t text, small_data, data, kernel_text, kernel_data;
    uint32_t global_pointer;
} Layout;

// In place of an address: those sections follow on from the text, or from the data.
enum { AFTER_TEXT = 1, AFTER_DATA = 2 };

extern const Layout DEFAULT_LAYOUT;

typedef struct {
    const Object *object;
    // hilo's own code. Its text gets sections of its own, and its undefined names may also be
    // the user's local labels, as main often is.
    bool is_built_in;
    // A member of an archive: taken only if it defines a name that is still undefined.
    bool is_optional;
    // Sections with addresses of their own in later inputs may overwrite this one's, as a program's
    // `.ktext 0x80000180` replaces the default handler.
    bool is_replaceable;
    // An executable that shared libraries are being added to. Nothing is laid out after its
    // sections.
    bool is_placed;
} LinkInput;

// A note for the error that a name gets if it turns out to be undefined.
typedef struct {
    const char *name, *text;
    bool spares_calls; // Only its other uses are to blame.
} LinkHint;

typedef Array(LinkHint) LinkHints;

typedef struct {
    Layout layout;
    bool has_two_spaces; // Instructions and data are in separate memories, and may share addresses.
    // The symbol to start at, global or not. If NULL: the first instruction that is not built in.
    const char *entry;
    // For SPIM's drop-in. If set, a name that nothing defines is added here, not reported, and each
    // instruction that uses it becomes UNDEFINED_REFERENCE_WORD. The names belong to the image.
    Names *undefined;
    Buffer *map; // If set, gets an account of the layout.
    LinkHints hints;
} LinkOptions;

// A `break` with a code of its own.
#define UNDEFINED_REFERENCE_WORD 0x03ffff8dU

// Lays the inputs out in the order given, and leaves them as they were. Returns NULL after
// reporting every error. The caller frees the image, which does not point into the inputs.
Object *link_objects(const LinkInput *inputs, size_t count, const LinkOptions *options,
                     Diagnostics *diagnostics);
// Joins the inputs into a shared library, which keeps their relocations and undefined names.
Object *link_shared(const LinkInput *inputs, size_t count, Diagnostics *diagnostics);

// Whether it is .init_array or one of its kin, with a function to call before or after main.
bool section_lists_constructors(const Section *section);

// Appends the inputs that the link would take: all but the members that nothing needs.
void link_select(const LinkInput *inputs, size_t count, const LinkOptions *options, Objects *taken);

#endif
