// Writes the source line of each instruction as DWARF 3, for gdb and objdump.
//
// The line table is a program for a small machine whose registers are an address, a file and a
// line; each "special" opcode advances two of them and adds a row. gdb reads only a table that
// belongs to a compilation unit, so there is one, with nothing in it but a name and its addresses.
// An executable also gets a table of frames, from which gdb finds each procedure's caller.

#include "object/dwarf.h"
#include "object/elf_writer.h"
#include "object/unwind.h"

#include <stdlib.h>

enum { DWARF_VERSION = 3, LINE_BASE = -5, LINE_RANGE = 14, OPCODE_BASE = 10, UNIT_FORM = 1 };

typedef struct {
    ElfWriter *elf;
    Array(Elf32_Rel) relocations; // Of the section being written.
} DwarfWriter;

static bool has_code_lines(const Section *section) {
    for (size_t i = 0; section_is_code(section) && i < section->lines.count; i++) {
        if (section->lines.items[i].line && section->lines.items[i].offset < section->size) {
            return true;
        }
    }
    return false;
}

bool has_line_table(const Object *object) {
    for (size_t i = 0; i < object->sections.count; i++) {
        if (has_code_lines(&object->sections.items[i])) {
            return true;
        }
    }
    return false;
}

// ---- Numbers, text and addresses ----

static void put_byte(DwarfWriter *writer, int byte) {
    buffer_append_byte(&writer->elf->file, byte);
}

// LEB128: seven bits at a time, the eighth saying that more follow. A number that is not negative
// may be read as either the signed or the unsigned form.
static void put_leb128(DwarfWriter *writer, int64_t value) {
    for (; value < -64 || value > 63; value >>= 7) {
        put_byte(writer, (int)(value & 0x7f) | 0x80);
    }
    put_byte(writer, (int)(value & 0x7f));
}

static void put_text(DwarfWriter *writer, const char *text) {
    buffer_append(&writer->elf->file, text, strlen(text) + 1);
}

// A place in the file's section `index` + 1, which in an object only the linker can complete.
static void put_reference(DwarfWriter *writer, uint32_t index, uint32_t offset) {
    ElfWriter *elf = writer->elf;
    if (elf->object->kind == OBJECT_RELOCATABLE) {
        uint32_t place = elf->file.length - array_last(&elf->sections)->sh_offset;
        array_push(&writer->relocations, (Elf32_Rel){place, ELF32_R_INFO(index + 1, R_MIPS_32)});
    }
    put_word(elf, elf->sections.items[index + 1].sh_addr + offset);
}

// Leaves room for the length of what follows, which end_length fills in.
static size_t begin_length(DwarfWriter *writer) {
    put_word(writer->elf, 0);
    return writer->elf->file.length;
}

static void end_length(DwarfWriter *writer, size_t start) {
    patch_word(writer->elf, start - 4, writer->elf->file.length - start);
}

// ---- The line table ----

typedef struct {
    uint32_t offset, file, line; // The line is 0 between sequences.
} LineMachine;

static void put_extended_opcode(DwarfWriter *writer, int opcode, int operand_size) {
    put_byte(writer, 0);
    put_byte(writer, 1 + operand_size);
    put_byte(writer, opcode);
}

static void end_sequence(DwarfWriter *writer, LineMachine *machine, uint32_t offset) {
    if (machine->line) {
        put_byte(writer, DW_LNS_advance_pc);
        put_leb128(writer, offset - machine->offset);
        put_extended_opcode(writer, DW_LNE_end_sequence, 0);
        machine->line = 0;
    }
}

static void put_row(DwarfWriter *writer, LineMachine *machine, uint32_t section, Line row) {
    if (!machine->line) {
        put_extended_opcode(writer, DW_LNE_set_address, 4);
        put_reference(writer, section, row.offset);
        *machine = (LineMachine){.offset = row.offset, .line = 1};
    }
    if (row.file != machine->file) {
        put_byte(writer, DW_LNS_set_file);
        put_leb128(writer, row.file + 1);
    }
    int64_t lines = (int64_t)row.line - machine->line;
    uint32_t bytes = row.offset - machine->offset;
    if (lines < LINE_BASE || lines >= LINE_BASE + LINE_RANGE) {
        put_byte(writer, DW_LNS_advance_line);
        put_leb128(writer, lines);
        lines = 0;
    }
    if (bytes >= (256 - OPCODE_BASE) / LINE_RANGE) {
        put_byte(writer, DW_LNS_advance_pc);
        put_leb128(writer, bytes);
        bytes = 0;
    }
    put_byte(writer, (int)(OPCODE_BASE + bytes * LINE_RANGE + lines - LINE_BASE));
    *machine = (LineMachine){row.offset, row.file, row.line};
}

static void put_rows(DwarfWriter *writer, uint32_t index) {
    const Section *section = &writer->elf->object->sections.items[index];
    LineMachine machine = {0};
    for (size_t i = 0; i < section->lines.count; i++) {
        Line row = section->lines.items[i];
        uint32_t end =
            i + 1 < section->lines.count ? section->lines.items[i + 1].offset : section->size;
        if (row.offset >= end || row.offset >= section->size) {
            continue;
        }
        if (row.line) {
            put_row(writer, &machine, index, row);
        } else {
            end_sequence(writer, &machine, row.offset);
        }
    }
    end_sequence(writer, &machine, section->size);
}

static void put_lines(DwarfWriter *writer) {
    // The unit of addresses, that rows begin statements, the special opcodes' parameters, and the
    // number of operands of each standard opcode.
    static const int8_t PARAMETERS[] = {1, 1, LINE_BASE, LINE_RANGE, OPCODE_BASE, 0, 1,
                                        1, 1, 1,         0,          0,           0, 1};
    const Object *object = writer->elf->object;
    size_t table = begin_length(writer);
    put_number(writer->elf, 2, DWARF_VERSION);
    size_t header = begin_length(writer);
    buffer_append(&writer->elf->file, PARAMETERS, sizeof PARAMETERS);
    put_byte(writer, 0); // No folders: names are as the user gave them.
    for (size_t i = 0; i < object->files.count; i++) {
        put_text(writer, *object->files.items[i] ? object->files.items[i] : "?");
        buffer_append_repeated(&writer->elf->file, 0, 3); // Folder, time and size.
    }
    put_byte(writer, 0);
    end_length(writer, header);
    for (size_t i = 0; i < object->sections.count; i++) {
        if (section_is_code(&object->sections.items[i])) {
            put_rows(writer, i);
        }
    }
    end_length(writer, table);
}

// ---- The compilation unit ----

static void put_abbreviations(DwarfWriter *writer) {
    static const uint8_t ATTRIBUTES[][2] = {
        {DW_AT_name, DW_FORM_string},
        {DW_AT_producer, DW_FORM_string},
        {DW_AT_language, DW_FORM_data2},
        {DW_AT_low_pc, DW_FORM_addr},
        {DW_AT_stmt_list, DW_FORM_data4},
        {DW_AT_ranges, DW_FORM_data4},
        {0, 0},
    };
    put_byte(writer, UNIT_FORM);
    put_byte(writer, DW_TAG_compile_unit);
    put_byte(writer, DW_CHILDREN_no);
    buffer_append(&writer->elf->file, ATTRIBUTES, sizeof ATTRIBUTES);
    put_byte(writer, 0);
}

static void put_ranges(DwarfWriter *writer) {
    const Object *object = writer->elf->object;
    for (size_t i = 0; i < object->sections.count; i++) {
        if (has_code_lines(&object->sections.items[i])) {
            put_reference(writer, i, 0);
            put_reference(writer, i, object->sections.items[i].size);
        }
    }
    put_word(writer->elf, 0);
    put_word(writer->elf, 0);
}

static const char *unit_name(const Object *object) {
    for (size_t i = 0; i < object->sections.count; i++) {
        const Section *section = &object->sections.items[i];
        const char *file = section_position(object, section, 0).file;
        if (file && section_is_code(section) && !section->is_built_in) {
            return file;
        }
    }
    return object->files.items[0];
}

static void put_unit(DwarfWriter *writer) {
    uint32_t first_debug_section = writer->elf->object->sections.count;
    size_t unit = begin_length(writer);
    put_number(writer->elf, 2, DWARF_VERSION);
    put_reference(writer, first_debug_section + DEBUG_ABBREVIATIONS, 0);
    put_byte(writer, 4); // The size of an address.
    put_byte(writer, UNIT_FORM);
    put_text(writer, unit_name(writer->elf->object));
    put_text(writer, "hilo");
    put_number(writer->elf, 2, DW_LANG_Mips_Assembler);
    put_word(writer->elf, 0); // What the ranges count from.
    put_reference(writer, first_debug_section + DEBUG_LINES, 0);
    put_reference(writer, first_debug_section + DEBUG_RANGES, 0);
    end_length(writer, unit);
}

// ---- Frames ----

static void put_rule(DwarfWriter *writer, Register number, UnwindRule rule) {
    static const uint8_t OPCODES[] = {[KEPT_NOWHERE] = DW_CFA_undefined,
                                      [KEPT_IN_REGISTER] = DW_CFA_register,
                                      [KEPT_IN_FRAME] = DW_CFA_offset_extended_sf};
    // Told that the return address is lost, gdb could not tell this frame from its callee's. It
    // sees for itself that a frame has not saved it.
    if (number == REGISTER_RA && rule.kind == KEPT_NOWHERE) {
        rule = (UnwindRule){KEPT_IN_REGISTER, REGISTER_RA};
    }
    put_byte(writer, OPCODES[rule.kind]);
    put_leb128(writer, number);
    if (rule.kind != KEPT_NOWHERE) {
        put_leb128(writer, rule.where);
    }
}

// Writes how `row` differs from `before`, which is NULL for the first.
static void put_frame_row(DwarfWriter *writer, const UnwindRow *row, const UnwindRow *before) {
    if (!before || row->base != before->base || row->offset != before->offset) {
        put_byte(writer, DW_CFA_def_cfa_sf);
        put_leb128(writer, row->base);
        put_leb128(writer, row->offset);
    }
    for (size_t i = 0; before && i < PRESERVED_COUNT; i++) {
        if (memcmp(&row->rules[i], &before->rules[i], sizeof(UnwindRule)) != 0) {
            put_rule(writer, PRESERVED_REGISTERS[i], row->rules[i]);
        }
    }
}

static void end_frame_entry(DwarfWriter *writer, size_t start) {
    buffer_append_repeated(&writer->elf->file, DW_CFA_nop, (start - writer->elf->file.length) % 4);
    end_length(writer, start);
}

static void put_procedure(DwarfWriter *writer, const Section *section, const Symbol *procedure) {
    size_t entry = begin_length(writer);
    put_word(writer->elf, 0); // The common entry.
    put_word(writer->elf, procedure->value);
    put_word(writer->elf, procedure->size);
    uint32_t count = procedure->size / 4;
    UnwindRow *rows = find_unwind_rows(writer->elf->object, section, procedure->value, count);
    put_frame_row(writer, &rows[0], NULL);
    for (uint32_t i = 1, latest = 0, offset = 0; i < count; i++) {
        if (rows[i].is_reached && !unwind_rows_agree(&rows[i], &rows[latest])) {
            put_byte(writer, DW_CFA_advance_loc4);
            // gdb looks a waiting caller up by the byte before its return address.
            uint32_t start = 4 * i - rows[i].follows_call;
            put_word(writer->elf, start - offset);
            offset = start;
            put_frame_row(writer, &rows[i], &rows[latest]);
            latest = i;
        }
    }
    free(rows);
    end_frame_entry(writer, entry);
}

static void put_frames(DwarfWriter *writer) {
    // Its version, no augmentation, the units of code and of data, and the return address.
    static const uint8_t COMMON[] = {1, 0, 1, 1, REGISTER_RA};
    const Object *image = writer->elf->object;
    size_t entry = begin_length(writer);
    put_word(writer->elf, UINT32_MAX); // This marks the entry that the others share.
    buffer_append(&writer->elf->file, COMMON, sizeof COMMON);
    end_frame_entry(writer, entry);
    uint64_t done = 0;
    for (size_t i = 0; i < image->symbols.count; i++) {
        const Symbol *symbol = &image->symbols.items[i];
        const Section *section = symbol->size >= 4 ? image_section_at(image, symbol->value) : NULL;
        uint64_t end = (uint64_t)symbol->value + symbol->size;
        if (section && section_is_code(section) && symbol->value >= done &&
            end <= section->address + section->bytes.length) {
            put_procedure(writer, section, symbol);
            done = end;
        }
    }
}

// ---- The sections ----

void write_line_table(ElfWriter *elf) {
    static const struct {
        const char *name;
        void (*put)(DwarfWriter *writer);
    } SECTIONS[] = {
        [DEBUG_ABBREVIATIONS] = {".debug_abbrev", put_abbreviations},
        [DEBUG_LINES] = {".debug_line", put_lines},
        [DEBUG_RANGES] = {".debug_ranges", put_ranges},
        {".debug_info", put_unit},
    };
    DwarfWriter writers[COUNT_OF(SECTIONS)];
    uint32_t first = elf->sections.count;
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        writers[i] = (DwarfWriter){.elf = elf};
        begin_file_section(elf, SECTIONS[i].name,
                           (Elf32_Shdr){.sh_type = SHT_MIPS_DWARF, .sh_addralign = 1});
        SECTIONS[i].put(&writers[i]);
        end_file_section(elf);
    }
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++) {
        if (writers[i].relocations.count == 0) {
            continue;
        }
        begin_relocations(elf, SHT_REL, first + i);
        for (size_t j = 0; j < writers[i].relocations.count; j++) {
            put_word(elf, writers[i].relocations.items[j].r_offset);
            put_word(elf, writers[i].relocations.items[j].r_info);
        }
        end_file_section(elf);
        array_free(&writers[i].relocations);
    }
    if (elf->object->kind == OBJECT_EXECUTABLE) {
        begin_file_section(elf, ".debug_frame",
                           (Elf32_Shdr){.sh_type = SHT_MIPS_DWARF, .sh_addralign = 4});
        put_frames(&(DwarfWriter){.elf = elf});
        end_file_section(elf);
    }
}
