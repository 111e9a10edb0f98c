// Finds the names that a program uses but does not define, and how it uses them.

#include "system/library.h"

// `--dialect gnu` can be given for any file, but only a compiler says where each function is.
bool is_compiled(const Object *object) {
    for (size_t i = 0; object->needs.dialect == DIALECT_GNU && i < object->symbols.count; i++) {
        uint8_t type = object->symbols.items[i].type;
        if (type == SYMBOL_FUNCTION || type == SYMBOL_VARIABLE) {
            return true;
        }
    }
    return false;
}

static void note_uses(Wants *wants, Map *by_name, const Object *object, const Section *section,
                      bool by_hand) {
    for (size_t i = 0; i < section->relocations.count; i++) {
        const Relocation *relocation = &section->relocations.items[i];
        const Symbol *symbol = &object->symbols.items[relocation->symbol];
        if (symbol->section != SYMBOL_UNDEFINED) {
            continue;
        }
        uint32_t index = 0;
        if (!map_find(by_name, slice_of(symbol->name), &index)) {
            Position position = section_position(object, section, relocation->offset);
            position.file = position.file ? position.file : object->name;
            index = array_push(wants, (Want){.name = symbol->name, .position = position});
            map_set(by_name, slice_of(symbol->name), index);
        }
        Want *want = &wants->items[index];
        bool is_call = relocation_is_call(object, section, relocation);
        want->is_required |= symbol->binding != BINDING_WEAK;
        want->is_called |= is_call;
        want->is_used_by_hand |= by_hand;
        want->is_misused_by_hand |= by_hand && !is_call;
    }
}

static void drop_defined(Wants *wants, const Map *by_name, const Objects *objects) {
    for (size_t i = 0; wants->count && i < objects->count; i++) {
        for (size_t j = 0; j < objects->items[i]->symbols.count; j++) {
            const Symbol *symbol = &objects->items[i]->symbols.items[j];
            uint32_t index = 0;
            if (symbol_is_exported(symbol) && map_find(by_name, slice_of(symbol->name), &index)) {
                wants->items[index].name = NULL;
            }
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < wants->count; i++) {
        if (wants->items[i].name) {
            wants->items[kept++] = wants->items[i];
        }
    }
    wants->count = kept;
}

Wants find_wants(const Objects *objects) {
    Wants wants = {0};
    Map by_name = {0};
    array_reserve(&wants, 1);
    for (size_t i = 0; i < objects->count; i++) {
        const Object *object = objects->items[i];
        bool by_hand = !is_compiled(object);
        for (size_t j = 0; j < object->sections.count; j++) {
            note_uses(&wants, &by_name, object, &object->sections.items[j], by_hand);
        }
    }
    drop_defined(&wants, &by_name, objects);
    map_free(&by_name);
    return wants;
}
