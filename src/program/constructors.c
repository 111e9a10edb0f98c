// Adds startup/constructors.s to the programs that need it. All others keep the plain startup
// routine and exit, so their addresses and counts of instructions are those of the textbook.

#include "program/constructors.h"

static bool has_work_around_main(const Object *object) {
    for (size_t i = 0; i < object->sections.count; i++) {
        if (section_lists_constructors(&object->sections.items[i])) {
            return true;
        }
    }
    for (size_t i = 0; object->needs.dialect == DIALECT_GNU && i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.items[i];
        if (symbol->section == SYMBOL_UNDEFINED &&
            (strcmp(symbol->name, "atexit") == 0 || strcmp(symbol->name, "__cxa_atexit") == 0)) {
            return true;
        }
    }
    return false;
}

static bool any_has_work_around_main(const Objects *objects) {
    for (size_t i = 0; i < objects->count; i++) {
        if (has_work_around_main(objects->items[i])) {
            return true;
        }
    }
    return false;
}

Object *wrap_main(Object *startup, const ProgramParts *parts) {
    if (!any_has_work_around_main(&parts->objects) && !any_has_work_around_main(&parts->members)) {
        return NULL;
    }
    for (size_t i = 0; i < startup->symbols.count; i++) {
        if (strcmp(startup->symbols.items[i].name, "main") == 0) {
            startup->symbols.items[i].name = CALL_MAIN_LABEL;
        }
    }
    Object *wrapper = make_main_wrapper(startup->needs.big_endian);
    // The debugger must not take these labels for the user's.
    for (size_t i = 0; i < wrapper->symbols.count; i++) {
        Symbol *symbol = &wrapper->symbols.items[i];
        if (symbol_is_local_definition(symbol) && symbol->name[0] != '_') {
            symbol->name = arena_format(&wrapper->arena, LIBRARY_PREFIX "%s", symbol->name);
            symbol->type = SYMBOL_INTERNAL;
        }
    }
    return wrapper;
}
