// Finds what each of a compiled program's variables is made of, so that a debugger can index it.
//
// .debug_info is a list of entries that refer to each other by offset. For `short tab[4];`:
//
//     0x40  variable    location: address 0x4a0010, type: 0x58
//     0x58  array type  type: 0x70
//     0x68  subrange                       one of these follows for each dimension
//     0x70  base type   byte size: 2, encoding: signed
//
// So the symbol at 0x4a0010 has ELEMENT_SHORT.

#include "hilo/sort.h"
#include "object/dwarf_reader.h"

typedef struct {
    uint32_t code;
    uint64_t tag;
    Cursor attributes;
} Abbreviation;

typedef struct {
    uint32_t offset, type; // In the unit; `type` is 0 if it has none.
    uint64_t tag, size, encoding;
    unsigned dimensions;
    bool has_address;
    Reference address;
} Entry;

typedef struct {
    uint32_t value; // As in its symbol.
    int32_t section;
    ElementType element;
} Variable;

typedef struct {
    DwarfReader *dwarf;
    Array(Abbreviation) abbreviations; // By code.
    Array(Entry) entries;              // By offset.
    Array(Variable) variables;
} TypeReader;

// ---- Entries ----

static void read_abbreviations(TypeReader *reader, uint64_t table) {
    Cursor cursor = cursor_at(reader->dwarf, &reader->dwarf->abbreviations, table);
    reader->abbreviations.count = 0;
    for (uint64_t code = 0; (code = take_unsigned(&cursor)) != 0;) {
        uint64_t tag = take_unsigned(&cursor);
        take_byte(&cursor); // Whether it has children.
        array_push(&reader->abbreviations, (Abbreviation){code, tag, cursor});
        skip_attribute_list(&cursor);
    }
    reader->dwarf->allowance -= (int64_t)(cursor.offset - least(table, cursor.offset));
    array_sort_by(&reader->abbreviations, Abbreviation, code);
}

// A location is a little program. That of a variable which stays in one place is just its address.
static void read_location(Cursor program, Entry *entry) {
    if (program.end - program.offset == 5 && take_byte(&program) == DW_OP_addr) {
        entry->has_address = true;
        entry->address = take_reference(&program, 4);
    }
}

static void read_attribute(Cursor *unit, Cursor *attributes, uint64_t attribute, Entry *entry) {
    uint64_t form = take_unsigned(attributes), number = 0;
    if (form == DW_FORM_exprloc || form == DW_FORM_block1) {
        uint64_t length = form == DW_FORM_exprloc ? take_unsigned(unit) : take_byte(unit);
        Cursor block = take_part(unit, length);
        if (attribute == DW_AT_location) {
            read_location(block, entry);
        }
    } else if (form == DW_FORM_implicit_const) {
        number = take_signed(attributes);
    } else if (form == DW_FORM_ref4) {
        number = take_fixed(unit, 4);
    } else if (form != DW_FORM_flag_present) {
        number = take_form(unit, form).number;
    }
    // A definition may leave its type to the declaration that it specifies.
    if (attribute == DW_AT_type || (attribute == DW_AT_specification && !entry->type)) {
        entry->type = number;
    } else if (attribute == DW_AT_byte_size) {
        entry->size = number;
    } else if (attribute == DW_AT_encoding) {
        entry->encoding = number;
    }
}

static void read_entries(TypeReader *reader, Cursor *unit, size_t start) {
    reader->entries.count = 0;
    while (has_more(unit) && reader->dwarf->allowance > 0) {
        Entry entry = {.offset = unit->offset - start};
        uint64_t code = take_unsigned(unit);
        if (code == 0) {
            continue; // The end of a list of children.
        }
        const Abbreviation *form = array_find_by(&reader->abbreviations, Abbreviation, code, code);
        if (!form) {
            return;
        }
        entry.tag = form->tag;
        Cursor attributes = form->attributes;
        for (uint64_t attribute = 0; (attribute = take_unsigned(&attributes)) != 0;) {
            read_attribute(unit, &attributes, attribute, &entry);
            reader->dwarf->allowance--;
        }
        if (entry.tag == DW_TAG_subrange_type && reader->entries.count) {
            array_last(&reader->entries)->dimensions++;
        } else if (!unit->failed) {
            array_push(&reader->entries, entry);
        }
    }
}

// ---- Types ----

static ElementType number_type(const Entry *type) {
    bool is_signed = type->encoding == DW_ATE_signed || type->encoding == DW_ATE_signed_char;
    if (type->encoding == DW_ATE_float) {
        return type->size == 4 ? ELEMENT_FLOAT : type->size == 8 ? ELEMENT_DOUBLE : ELEMENT_OTHER;
    }
    switch (type->size) {
    case 1:
        return is_signed ? ELEMENT_CHAR : ELEMENT_UNSIGNED_CHAR;
    case 2:
        return is_signed ? ELEMENT_SHORT : ELEMENT_UNSIGNED_SHORT;
    case 4:
        return is_signed ? ELEMENT_INT : ELEMENT_UNSIGNED;
    default:
        return ELEMENT_OTHER;
    }
}

static ElementType element_of(const TypeReader *reader, const Entry *entry) {
    enum { LONGEST_CHAIN = 32 }; // Of typedefs and qualifiers, which a damaged file could loop.
    unsigned dimensions = 0;
    for (int i = 0; i < LONGEST_CHAIN; i++) {
        entry = array_find_by(&reader->entries, Entry, offset, entry->type);
        if (!entry) {
            break;
        }
        dimensions += entry->dimensions;
        if (dimensions > 1 ||
            (!entry->type && entry->tag != DW_TAG_base_type && entry->tag != DW_TAG_pointer_type)) {
            return entry->tag == DW_TAG_enumeration_type ? ELEMENT_INT : ELEMENT_OTHER;
        }
        if (entry->tag == DW_TAG_base_type) {
            return number_type(entry);
        }
        if (entry->tag == DW_TAG_pointer_type) {
            return dimensions ? ELEMENT_UNSIGNED : ELEMENT_POINTER;
        }
    }
    return ELEMENT_UNKNOWN;
}

// ---- Units ----

static void read_unit(TypeReader *reader, Cursor *unit, size_t start) {
    uint64_t table = take_unit_header(unit);
    if (unit->failed) {
        return;
    }
    read_abbreviations(reader, table);
    read_entries(reader, unit, start);
    for (size_t i = 0; i < reader->entries.count; i++) {
        const Entry *entry = &reader->entries.items[i];
        if (entry->tag == DW_TAG_variable && entry->has_address) {
            array_push(&reader->variables, (Variable){entry->address.value, entry->address.section,
                                                      element_of(reader, entry)});
        }
    }
}

// In an object, variables of different sections may have the same offset.
static void describe_symbol(const TypeReader *reader, Symbol *symbol) {
    const Variable *first = reader->variables.items, *end = first + reader->variables.count;
    const Variable *each = array_find_by(&reader->variables, Variable, value, symbol->value);
    while (each && each > first && each[-1].value == symbol->value &&
           --reader->dwarf->allowance > 0) {
        each--;
    }
    for (; each && each < end && each->value == symbol->value && --reader->dwarf->allowance > 0;
         each++) {
        if (each->section == symbol->section ||
            reader->dwarf->elf->object->kind == OBJECT_EXECUTABLE) {
            symbol->element = each->element;
        }
    }
}

void read_variable_types(DwarfReader *dwarf) {
    TypeReader reader = {.dwarf = dwarf};
    Cursor info = cursor_at(dwarf, &dwarf->info, 0);
    while (has_more(&info) && dwarf->allowance > 0) {
        size_t start = info.offset;
        Cursor unit = take_unit(&info);
        read_unit(&reader, &unit, start);
    }
    array_sort_by(&reader.variables, Variable, value);
    Object *object = dwarf->elf->object;
    for (size_t i = 0; reader.variables.count && i < object->symbols.count; i++) {
        if (object->symbols.items[i].type == SYMBOL_VARIABLE) {
            describe_symbol(&reader, &object->symbols.items[i]);
        }
    }
    array_free(&reader.abbreviations);
    array_free(&reader.entries);
    array_free(&reader.variables);
}
