// Adds startup/constructors.s to the programs that need it. All others keep the plain startup
// routine and exit, so their addresses and counts of instructions are those of the textbook.

#include "program/constructors.h"

static bool uses_any_of(const Object *object, const char *names) {
    for (size_t i = 0; i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.items[i];
        if (symbol->section == SYMBOL_UNDEFINED &&
            place_among(slice_of(symbol->name), names) >= 0) {
            return true;
        }
    }
    return false;
}

static bool has_work_around_main(const Object *object) {
    for (size_t i = 0; i < object->sections.count; i++) {
        if (section_lists_constructors(&object->sections.items[i])) {
            return true;
        }
    }
    return object->needs.dialect == DIALECT_GNU && uses_any_of(object, "atexit|__cxa_atexit");
}

static bool calls_constructors(const Object *object) {
    return uses_any_of(object, "__preinit_array_start|__init_array_start|__init_array_end");
}

// Returns the first of the program's objects and members that passes the test, or NULL.
static const Object *find_part(const ProgramParts *parts, bool (*test)(const Object *)) {
    const Objects *lists[] = {&parts->objects, &parts->members};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t j = 0; j < lists[i]->count; j++) {
            if (test(lists[i]->items[j])) {
                return lists[i]->items[j];
            }
        }
    }
    return NULL;
}

static void replace_main(Object *caller, const char *label) {
    for (size_t i = 0; i < caller->symbols.count; i++) {
        if (strcmp(caller->symbols.items[i].name, "main") == 0) {
            caller->symbols.items[i].name = label;
        }
    }
}

static Object *make_wrapper(bool big_endian) {
    Object *wrapper = make_main_wrapper(big_endian);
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

Object *wrap_main(Object *startup, const ProgramParts *parts) {
    if (!find_part(parts, has_work_around_main)) {
        return NULL;
    }
    replace_main(startup, CALL_MAIN_LABEL);
    return make_wrapper(startup->needs.big_endian);
}

Object *wrap_entry(const char **entry, const ProgramParts *parts, const BuildOptions *options) {
    const Object *part = find_part(parts, has_work_around_main);
    // Startup code of the user's own makes these calls itself, as under gcc -nostartfiles.
    bool is_startup_code = place_among(slice_of(*entry), "__start|_start") >= 0 ||
                           find_part(parts, calls_constructors);
    if (!part || is_startup_code) {
        return NULL;
    }
    Object *wrapper = make_wrapper(part->needs.big_endian);
    if (options->defers_constructors) {
        replace_main(wrapper, END_OF_TEXT_LABEL);
    } else {
        replace_main(wrapper, *entry);
        *entry = CALL_MAIN_LABEL;
    }
    return wrapper;
}
