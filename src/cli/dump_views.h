// The parts of an object that `hilo dump` shows.

#ifndef HILO_CLI_DUMP_VIEWS_H
#define HILO_CLI_DUMP_VIEWS_H

#include "hilo/object.h"

#include <stdio.h>

typedef enum {
    VIEW_HEADER,
    VIEW_TEXT,
    VIEW_DATA,
    VIEW_RELOCATIONS,
    VIEW_SYMBOLS,
    VIEW_LINES,
    VIEW_COUNT
} View;

// Source lines are quoted from `sources`, where they can be read. If `stream` is not NULL, `out` is
// emptied into it whenever it grows long.
void dump_object(Buffer *out, FILE *stream, const Object *object, const bool views[VIEW_COUNT],
                 Sources *sources);

// ---- For the views themselves ----

typedef struct {
    Buffer *out;
    FILE *stream;
    const Object *object;
    Sources *sources;
    bool *is_unreadable;          // For each of the object's files.
    Array(const Symbol *) labels; // By section, then by value.
} Dump;

// An object's sections have no addresses yet, so places in them are shown as offsets.
static inline uint32_t shown_address(const Dump *dump, const Section *section, uint32_t offset) {
    return (dump->object->kind == OBJECT_EXECUTABLE ? section->address : 0) + offset;
}

void dump_address(const Dump *dump, uint32_t address); // Begins a row.
void dump_source(const Dump *dump, Line line);         // Its place and its text.
void dump_text(Dump *dump, const Section *section);    // dump_contents.c
void dump_data(Dump *dump, const Section *section);    // dump_contents.c
void sort_labels(Dump *dump);                          // dump_contents.c

#endif
