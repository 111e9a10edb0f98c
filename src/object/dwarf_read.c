// Reads the DWARF line table through libdw. Lines are a comfort, not a need, so a table that
// cannot be read is passed over.
//
// In an object every section starts at 0, and libdw does not relocate. So the sections are given
// addresses for the occasion, and libdw is shown copies of the debug sections that use them.

#include "object/elf_reader.h"
#include "object/sort.h"

#include <elfutils/libdw.h>

typedef struct {
    ElfReader *elf;
    Object view; // The sections, each with an address, for image_section_at.
    Map files;
    const char *latest_name; // Most rows are in the same file as the one before.
    uint32_t latest_file;
} LineReader;

static void assign_addresses(LineReader *reader) {
    const Object *object = reader->elf->object;
    reader->view.sections = object->sections;
    if (object->kind == OBJECT_EXECUTABLE) {
        return;
    }
    Section *sections =
        arena_allocate(&reader->elf->scratch, object->sections.count * sizeof(Section));
    uint32_t address = 4;
    for (size_t i = 0; i < object->sections.count; i++) {
        const Section *section = &object->sections.items[i];
        sections[i].address = address;
        sections[i].size = section_is_code(section) ? section->bytes.length : 0;
        address += sections[i].size + 4;
    }
    reader->view.sections.items = sections;
}

static uint32_t symbol_address(const LineReader *reader, const Elf32_Sym *symbol) {
    const ElfReader *elf = reader->elf;
    int32_t home =
        symbol->st_shndx < elf->section_count ? elf->sections[symbol->st_shndx].index : NOT_KEPT;
    return symbol->st_value + (home == NOT_KEPT ? 0 : reader->view.sections.items[home].address);
}

static void relocate_debug_section(LineReader *reader, const FileSection *table) {
    ElfReader *elf = reader->elf;
    Elf_Data *data = elf_getdata(elf_getscn(elf->elf, table->header.sh_info), NULL);
    if (!data || !data->d_buf) {
        return;
    }
    char *bytes = arena_copy(&elf->scratch, data->d_buf, data->d_size);
    data->d_buf = bytes;
    bool big_endian = elf->object->needs.big_endian;
    size_t count = 0;
    const Elf32_Rel *entries = read_file_table(elf, table, ELF_T_REL, &count);
    for (const Elf32_Rel *entry = entries; entry < entries + count; entry++) {
        uint32_t number = ELF32_R_SYM(entry->r_info);
        if (ELF32_R_TYPE(entry->r_info) == R_MIPS_32 && number < elf->symbol_count &&
            (uint64_t)entry->r_offset + 4 <= data->d_size) {
            uint32_t addend = read_number(bytes + entry->r_offset, 4, big_endian);
            write_number(bytes + entry->r_offset, 4, big_endian,
                         symbol_address(reader, &elf->symbols[number]) + addend);
        }
    }
}

static void relocate_debug_sections(LineReader *reader) {
    static const char *const NEEDED[] = {".debug_line", ".debug_info"};
    const ElfReader *elf = reader->elf;
    for (size_t i = 0; i < COUNT_OF(NEEDED); i++) {
        const FileSection *target = file_section_named(elf, NEEDED[i]);
        for (size_t j = 0; target && j < elf->section_count; j++) {
            const Elf32_Shdr *header = &elf->sections[j].header;
            if (header->sh_type == SHT_REL && header->sh_info == target - elf->sections) {
                relocate_debug_section(reader, &elf->sections[j]);
                break;
            }
        }
    }
}

static uint32_t file_index(LineReader *reader, const char *name) {
    Object *object = reader->elf->object;
    if (name != reader->latest_name &&
        !map_find(&reader->files, slice_of(name), &reader->latest_file)) {
        reader->latest_file = array_push(&object->files, arena_copy_text(&object->arena, name));
        map_set(&reader->files, slice_of(*array_last(&object->files)), reader->latest_file);
    }
    reader->latest_name = name;
    return reader->latest_file;
}

static void add_row(LineReader *reader, Dwarf_Line *row) {
    Dwarf_Addr address = 0;
    int number = 0;
    bool is_end = false;
    dwarf_lineaddr(row, &address);
    dwarf_lineno(row, &number);
    dwarf_lineendsequence(row, &is_end);
    const char *name = dwarf_linesrc(row, NULL, NULL);
    const Section *place = image_section_at(&reader->view, address);
    Section *section =
        place ? &reader->elf->object->sections.items[place - reader->view.sections.items] : NULL;
    if (!section || !section_is_code(section)) {
        return;
    }
    Line line = {.offset = address - place->address};
    if (!is_end && name && number > 0) {
        line.file = file_index(reader, name);
        line.line = number;
    }
    array_push(&section->lines, line);
}

static void read_rows(LineReader *reader, Dwarf *dwarf) {
    Dwarf_CU *unit = NULL;
    Dwarf_Lines *rows = NULL;
    size_t count = 0;
    for (Dwarf_Off offset = 0;
         dwarf_next_lines(dwarf, offset, &offset, &unit, NULL, NULL, &rows, &count) == 0;) {
        for (size_t i = 0; i < count; i++) {
            add_row(reader, dwarf_onesrcline(rows, i));
        }
    }
}

// Of the rows at one offset the last is kept, unless it only ends another sequence.
static void tidy_lines(Section *section) {
    array_sort_by(&section->lines, Line, offset);
    Line *lines = section->lines.items;
    size_t kept = 0;
    for (size_t i = 0; i < section->lines.count; i++) {
        if (kept == 0 || lines[kept - 1].offset != lines[i].offset) {
            lines[kept++] = lines[i];
        } else if (lines[i].line) {
            lines[kept - 1] = lines[i];
        }
    }
    section->lines.count = kept;
}

// libdw would unpack these into the caller's bytes, and to any size that they ask for.
static bool has_compressed_sections(const ElfReader *elf) {
    for (size_t i = 0; i < elf->section_count; i++) {
        if ((elf->sections[i].header.sh_flags & SHF_COMPRESSED) ||
            strncmp(elf->sections[i].name, ".zdebug", 7) == 0) {
            return true;
        }
    }
    return false;
}

bool read_file_lines(ElfReader *elf) {
    Object *object = elf->object;
    if (!file_section_named(elf, ".debug_line") || has_compressed_sections(elf)) {
        return true;
    }
    LineReader reader = {.elf = elf};
    for (size_t i = 0; i < object->files.count; i++) {
        map_set(&reader.files, slice_of(object->files.items[i]), i);
    }
    assign_addresses(&reader);
    if (object->kind == OBJECT_RELOCATABLE) {
        relocate_debug_sections(&reader);
    }
    Dwarf *dwarf = dwarf_begin_elf(elf->elf, DWARF_C_READ, NULL);
    if (dwarf) {
        read_rows(&reader, dwarf);
        dwarf_end(dwarf);
    }
    for (size_t i = 0; i < object->sections.count; i++) {
        if (section_is_code(&object->sections.items[i])) {
            tidy_lines(&object->sections.items[i]);
        }
    }
    map_free(&reader.files);
    return true;
}
