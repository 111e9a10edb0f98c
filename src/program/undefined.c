// Finds the names that a program uses but does not define, and how it uses them.

#include "program/library.h"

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

static void note_uses(UndefinedSymbols *undefined, Map *by_name, const Object *object,
                      const Section *section, bool by_hand) {
    for (size_t i = 0; i < section->relocations.count; i++) {
        const Relocation *relocation = &section->relocations.items[i];
        const Symbol *symbol = &object->symbols.items[relocation->symbol];
        if (symbol->section != SYMBOL_UNDEFINED) {
            continue;
        }
        uint32_t index = 0;
        if (!map_find(by_name, slice_of(symbol->name), &index)) {
            Position position = section_position(object, section, relocation->offset);
            if (!position.file) {
                position.file = object->name;
            }
            index = array_push(undefined, (UndefinedSymbol){.name = symbol->name,
                                                            .position = position,
                                                            .float_abi = object->needs.float_abi});
            map_set(by_name, slice_of(symbol->name), index);
        }
        UndefinedSymbol *missing = &undefined->items[index];
        bool is_call = relocation_is_call(object, section, relocation);
        missing->is_required |= symbol->binding != BINDING_WEAK;
        missing->is_called |= is_call;
        missing->is_used_by_hand |= by_hand;
        missing->is_misused_by_hand |= by_hand && !is_call;
    }
}

static void drop_defined(UndefinedSymbols *undefined, const Map *by_name, const Objects *objects) {
    for (size_t i = 0; undefined->count && i < objects->count; i++) {
        for (size_t j = 0; j < objects->items[i]->symbols.count; j++) {
            const Symbol *symbol = &objects->items[i]->symbols.items[j];
            uint32_t index = 0;
            if (symbol_is_exported(symbol) && map_find(by_name, slice_of(symbol->name), &index)) {
                undefined->items[index].name = NULL;
            }
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < undefined->count; i++) {
        if (undefined->items[i].name) {
            undefined->items[kept++] = undefined->items[i];
        }
    }
    undefined->count = kept;
}

UndefinedSymbols find_undefined(const Objects *objects) {
    UndefinedSymbols undefined = {0};
    Map by_name = {0};
    array_reserve(&undefined, 1);
    for (size_t i = 0; i < objects->count; i++) {
        const Object *object = objects->items[i];
        bool by_hand = !is_compiled(object);
        for (size_t j = 0; j < object->sections.count; j++) {
            note_uses(&undefined, &by_name, object, &object->sections.items[j], by_hand);
        }
    }
    drop_defined(&undefined, &by_name, objects);
    map_free(&by_name);
    return undefined;
}
