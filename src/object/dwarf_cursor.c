// Reads the numbers, strings and references that DWARF's tables are made of.

#include "hilo/sort.h"
#include "object/dwarf_reader.h"

void open_debug_section(const ElfReader *elf, const char *name, DebugSection *section) {
    const FileSection *found = file_section_named(elf, name);
    if (!found || (found->header.sh_flags & SHF_COMPRESSED)) {
        return;
    }
    section->bytes = (Slice){section_contents(elf, found), found->header.sh_size};
    for (size_t i = 0; elf->object->kind == OBJECT_RELOCATABLE && i < elf->section_count; i++) {
        const FileSection *table = &elf->sections[i];
        if (is_relocation_table(table) &&
            table->header.sh_info == (size_t)(found - elf->sections)) {
            size_t count = relocation_count(table);
            for (size_t j = 0; j < count; j++) {
                array_push(&section->relocations, relocation_entry(elf, table, j));
            }
        }
    }
    array_sort_by(&section->relocations, Elf32_Rela, r_offset);
}

Cursor cursor_at(DwarfReader *reader, const DebugSection *section, uint64_t offset) {
    Cursor cursor = {reader, section, 0, section->bytes.length, .offset_size = 4};
    take_part(&cursor, offset);
    return cursor;
}

Cursor take_part(Cursor *cursor, uint64_t length) {
    if (length > cursor->end - cursor->offset) {
        cursor_fail(cursor);
        return *cursor;
    }
    Cursor part = *cursor;
    cursor->offset += length;
    part.end = cursor->offset;
    return part;
}

Cursor take_unit(Cursor *cursor) {
    uint64_t length = take_fixed(cursor, 4);
    cursor->offset_size = 4;
    if (length == UINT32_MAX) { // This marks 64-bit DWARF, and the true length follows.
        length = take_fixed(cursor, 8);
        cursor->offset_size = 8;
    }
    return take_part(cursor, length);
}

uint64_t take_fixed(Cursor *cursor, unsigned size) {
    Cursor part = take_part(cursor, size);
    if (part.failed) {
        return 0;
    }
    return read_number(part.section->bytes.start + part.offset, size,
                       cursor->reader->elf->object->needs.big_endian);
}

// LEB128 has seven bits in each byte, the lowest first. The eighth bit says that more follow.
static uint64_t take_leb128(Cursor *cursor, bool is_signed) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = take_byte(cursor);
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte & 0x80) {
            continue;
        }
        if (is_signed && (byte & 0x40)) {
            value |= UINT64_MAX << shift << 7;
        }
        return value;
    }
    cursor_fail(cursor);
    return 0;
}

uint64_t take_unsigned(Cursor *cursor) {
    return take_leb128(cursor, false);
}

int64_t take_signed(Cursor *cursor) {
    return (int64_t)take_leb128(cursor, true);
}

const char *take_string(Cursor *cursor) {
    if (has_more(cursor) && cursor->reader->allowance > 0) {
        const char *start = cursor->section->bytes.start + cursor->offset;
        size_t room = cursor->end - cursor->offset;
        size_t length = strnlen(start, room);
        cursor->reader->allowance -= (int64_t)length;
        if (length < room) {
            cursor->offset += length + 1;
            return start;
        }
    }
    cursor_fail(cursor);
    return "";
}

Reference take_reference(Cursor *cursor, unsigned size) {
    const ElfReader *elf = cursor->reader->elf;
    const Elf32_Rela *entry =
        array_find_by(&cursor->section->relocations, Elf32_Rela, r_offset, cursor->offset);
    Reference reference = {take_fixed(cursor, size), NOT_KEPT};
    if (entry && ELF32_R_SYM(entry->r_info) < elf->symbol_count) {
        const Elf32_Sym *symbol = &elf->symbols[ELF32_R_SYM(entry->r_info)];
        reference.value = (uint32_t)(reference.value + symbol->st_value + entry->r_addend);
        if (symbol->st_shndx < elf->section_count) {
            reference.section = elf->sections[symbol->st_shndx].index;
        }
    }
    return reference;
}

static const char *take_string_in(Cursor *cursor, const DebugSection *strings) {
    uint64_t offset = take_reference(cursor, cursor->offset_size).value;
    Cursor string = cursor_at(cursor->reader, strings, offset);
    const char *text = take_string(&string);
    return string.failed ? NULL : text;
}

// These are the forms that compilers use for a list of files, or for a unit's own attributes.
FormValue take_form(Cursor *cursor, uint64_t form) {
    switch (form) {
    case DW_FORM_string:
        return (FormValue){.text = take_string(cursor)};
    case DW_FORM_strp:
        return (FormValue){.text = take_string_in(cursor, &cursor->reader->strings)};
    case DW_FORM_line_strp:
        return (FormValue){.text = take_string_in(cursor, &cursor->reader->line_strings)};
    case DW_FORM_flag:
    case DW_FORM_data1:
        return (FormValue){.number = take_byte(cursor)};
    case DW_FORM_data2:
        return (FormValue){.number = take_fixed(cursor, 2)};
    case DW_FORM_addr:
    case DW_FORM_data4:
        return (FormValue){.number = take_reference(cursor, 4).value};
    case DW_FORM_data8:
        return (FormValue){.number = take_reference(cursor, 8).value};
    case DW_FORM_sec_offset:
        return (FormValue){.number = take_reference(cursor, cursor->offset_size).value};
    case DW_FORM_udata:
    case DW_FORM_sdata:
        return (FormValue){.number = take_leb128(cursor, form == DW_FORM_sdata)};
    case DW_FORM_data16:
        take_part(cursor, 16);
        break;
    case DW_FORM_block:
        take_part(cursor, take_unsigned(cursor));
        break;
    default:
        cursor_fail(cursor);
    }
    return (FormValue){0};
}

void skip_attribute_list(Cursor *cursor) {
    for (uint64_t attribute = 1; attribute != 0;) {
        attribute = take_unsigned(cursor);
        if (take_unsigned(cursor) == DW_FORM_implicit_const) {
            take_signed(cursor);
        }
    }
}

uint64_t take_unit_header(Cursor *unit) {
    enum { DW_UT_compile = 1, DW_UT_skeleton = 4, UNIT_ID_BYTES = 8 };
    uint64_t version = take_fixed(unit, 2);
    if (version >= 2 && version <= 4) {
        uint64_t table = take_reference(unit, unit->offset_size).value;
        take_byte(unit); // The size of an address.
        return table;
    }
    unsigned type = take_byte(unit);
    take_byte(unit); // The size of an address.
    uint64_t table = take_reference(unit, unit->offset_size).value;
    if (version == 5 && type == DW_UT_skeleton) { // From -gsplit-dwarf.
        take_part(unit, UNIT_ID_BYTES);
    } else if (version != 5 || type != DW_UT_compile) {
        cursor_fail(unit);
    }
    return table;
}
