// Builds objects in memory, and finds things in them.

#include "hilo/object.h"

#include <stdlib.h>

Object *object_new(const char *name, ObjectKind kind) {
    Object *object = allocate(sizeof *object);
    object->name = arena_copy_text(&object->arena, name);
    object->kind = kind;
    return object;
}

void object_free(Object *object) {
    if (!object) {
        return;
    }
    for (size_t i = 0; i < object->sections.count; i++) {
        Section *section = &object->sections.items[i];
        if (!section->is_in_file) {
            buffer_free(&section->bytes);
        }
        array_free(&section->relocations);
        array_free(&section->lines);
        array_free(&section->expanded_lines);
    }
    array_free(&object->sections);
    array_free(&object->symbols);
    array_free(&object->files);
    map_free(&object->file_indexes);
    array_free(&object->libraries);
    array_free(&object->segments);
    array_free(&object->references);
    arena_free(&object->arena);
    free(object);
}

void objects_free(Objects *objects) {
    for (size_t i = 0; i < objects->count; i++) {
        object_free(objects->items[i]);
    }
    array_free(objects);
}

uint32_t object_add_section(Object *object, Slice name, SectionKind kind) {
    const char *copy = arena_copy(&object->arena, name.start, name.length);
    return array_push(&object->sections, (Section){.name = copy, .kind = kind, .alignment = 4});
}

uint32_t object_add_symbol(Object *object, Slice name) {
    const char *copy = arena_copy(&object->arena, name.start, name.length);
    return array_push(&object->symbols, (Symbol){.name = copy, .section = SYMBOL_UNDEFINED});
}

uint32_t object_add_file(Object *object, const char *name) {
    uint32_t index = 0;
    if (!map_find(&object->file_indexes, slice_of(name), &index)) {
        index = array_push(&object->files, arena_copy_text(&object->arena, name));
        map_set(&object->file_indexes, slice_of(object->files.items[index]), index);
    }
    return index;
}

const char *section_kind_name(SectionKind kind) {
    static const char *const NAMES[SECTION_KIND_COUNT] = {
        [SECTION_TEXT] = ".text",         [SECTION_SMALL_DATA] = ".sdata",
        [SECTION_DATA] = ".data",         [SECTION_READ_ONLY] = ".rodata",
        [SECTION_ZEROED] = ".bss",        [SECTION_KERNEL_TEXT] = ".ktext",
        [SECTION_KERNEL_DATA] = ".kdata",
    };
    return NAMES[kind];
}

uint32_t section_word(const Object *object, const Section *section, uint32_t offset) {
    char bytes[4] = {0};
    if (offset < section->bytes.length) {
        size_t stored = section->bytes.length - offset;
        memcpy(bytes, section->bytes.bytes + offset, stored < sizeof bytes ? stored : sizeof bytes);
    }
    return read_number(bytes, sizeof bytes, object->needs.big_endian);
}

static Position position_of(const Object *object, uint32_t file, uint32_t line) {
    return line ? (Position){.file = object->files.items[file], .line = line} : (Position){0};
}

Position section_position(const Object *object, const Section *section, uint32_t offset) {
    size_t after = 0; // The first Line that starts past `offset`.
    for (size_t end = section->lines.count; after < end;) {
        size_t middle = (after + end) / 2;
        if (section->lines.items[middle].offset <= offset) {
            after = middle + 1;
        } else {
            end = middle;
        }
    }
    if (after == 0) {
        return (Position){0};
    }
    const Line *line = &section->lines.items[after - 1];
    return position_of(object, line->file, line->line);
}

Position symbol_position(const Object *object, const Symbol *symbol) {
    return position_of(object, symbol->file, symbol->line);
}

const Symbol *object_find_symbol(const Object *object, Slice name) {
    const Symbol *local = NULL;
    for (size_t i = 0; i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.items[i];
        if (symbol->section == SYMBOL_UNDEFINED || !slice_is(name, symbol->name)) {
            continue;
        }
        if (symbol->binding != BINDING_LOCAL) {
            return symbol;
        }
        if (!local) {
            local = symbol;
        }
    }
    return local;
}
