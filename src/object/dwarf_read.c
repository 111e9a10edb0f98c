// Reads the DWARF line table, versions 2 to 5, which says what source line each address came from.
//
// The table is stored as a program for a small machine whose registers are an address, a file and a
// line. Some opcodes change a register, and some add the registers to the table as a row. Most are
// "special" opcodes, which advance both the address and the line, and add a row, in one byte. With
// opcode_base 13, line_base -5 and line_range 14:
//
//     set_address 0x400000
//     advance_line 9
//     copy                                                           row: 0x400000, line 10
//     special 132    132 - 13 = 8 * 14 + 7: 8 bytes, 7 - 5 lines     row: 0x400008, line 12
//     advance_pc 4
//     end_sequence                                                   row: 0x40000c, no line
//
// Section 6.2 of the DWARF standard has the rest. A program runs without its lines, so a table that
// cannot be read is passed over.

#include "hilo/sort.h"
#include "object/dwarf_reader.h"

typedef struct {
    uint32_t address, line;
    uint64_t file;
    int32_t section; // In an object, where each section starts at 0: the one that `address` is in.
} LineRegisters;

static const LineRegisters FIRST_REGISTERS = {.line = 1, .file = 1, .section = NOT_KEPT};

typedef struct {
    DwarfReader dwarf;
    Object *object;
    Map files; // The object's.
    Buffer path;

    // From the header of the table that is being read.
    uint8_t instruction_length, line_range, opcode_base;
    int8_t line_base;
    const uint8_t *operand_counts; // Of the standard opcodes, from 1.
    FileTable table;

    LineRegisters registers;
    Section *latest; // Where the latest row of this sequence went, or NULL.
} LineMachine;

// ---- Rows ----

// Returns the present file's index in the object, or FILE_NOT_ADDED if it has no name.
static int64_t present_file(LineMachine *machine) {
    if (machine->registers.file >= machine->table.files.count) {
        return FILE_NOT_ADDED;
    }
    TableFile *file = &machine->table.files.items[machine->registers.file];
    if (file->index == FILE_NOT_ADDED && file->name && machine->dwarf.allowance > 0) {
        Object *object = machine->object;
        format_file_path(&machine->path, &machine->table, file);
        machine->dwarf.allowance -= (int64_t)machine->path.length;
        const char *path = buffer_text(&machine->path);
        uint32_t index = 0;
        if (!map_find(&machine->files, slice_of(path), &index)) {
            index = array_push(&object->files, arena_copy_text(&object->arena, path));
            map_set(&machine->files, slice_of(*array_last(&object->files)), index);
        }
        file->index = index;
    }
    return file->index;
}

// The code that the address register points into, or NULL; and the offset there.
static Section *present_section(const LineMachine *machine, uint32_t *offset) {
    const Object *object = machine->object;
    Section *section = NULL;
    *offset = machine->registers.address;
    if (object->kind == OBJECT_EXECUTABLE) {
        section = machine->latest;
        if (!section || *offset - section->address >= section->size) {
            section = (Section *)image_section_at(object, *offset);
        }
        if (section) {
            *offset -= section->address;
        }
    } else if (machine->registers.section != NOT_KEPT) {
        section = &object->sections.items[machine->registers.section];
    }
    return section && section_is_code(section) && *offset < section->size ? section : NULL;
}

// A row replaces the one before it if that covers no bytes.
static void add_row(LineMachine *machine, uint32_t number) {
    Line line = {0};
    Section *section = present_section(machine, &line.offset);
    int64_t file = section && number ? present_file(machine) : FILE_NOT_ADDED;
    if (file != FILE_NOT_ADDED) {
        line.file = file;
        line.line = number;
    }
    if (section && section == machine->latest &&
        array_last(&section->lines)->offset == line.offset) {
        *array_last(&section->lines) = line;
    } else if (section) {
        array_push(&section->lines, line);
    }
    machine->latest = section;
}

// ---- The machine ----

static void start_sequence(LineMachine *machine) {
    machine->registers = FIRST_REGISTERS;
    machine->latest = NULL;
}

static void advance_address(LineMachine *machine, uint64_t instructions) {
    machine->registers.address += (uint32_t)instructions * machine->instruction_length;
}

static void run_special_opcode(LineMachine *machine, unsigned opcode) {
    unsigned steps = opcode - machine->opcode_base;
    advance_address(machine, steps / machine->line_range);
    machine->registers.line += machine->line_base + steps % machine->line_range;
    add_row(machine, machine->registers.line);
}

static void run_extended_opcode(LineMachine *machine, Cursor *program) {
    Cursor operands = take_part(program, take_unsigned(program));
    unsigned opcode = take_byte(&operands);
    if (opcode == DW_LNE_end_sequence) {
        add_row(machine, 0);
        start_sequence(machine);
    } else if (opcode == DW_LNE_set_address) {
        Reference address = take_reference(&operands, operands.end - operands.offset == 8 ? 8 : 4);
        machine->registers.address = address.value;
        machine->registers.section = address.section;
    } else if (opcode == DW_LNE_define_file) {
        take_file_entry(&operands, &machine->table);
    }
}

static void run_standard_opcode(LineMachine *machine, unsigned opcode, Cursor *program) {
    switch (opcode) {
    case DW_LNS_copy:
        add_row(machine, machine->registers.line);
        break;
    case DW_LNS_advance_pc:
        advance_address(machine, take_unsigned(program));
        break;
    case DW_LNS_advance_line:
        machine->registers.line += (uint32_t)take_signed(program);
        break;
    case DW_LNS_set_file:
        machine->registers.file = take_unsigned(program);
        break;
    case DW_LNS_const_add_pc: // As far as special opcode 255 would.
        advance_address(machine, (255 - machine->opcode_base) / machine->line_range);
        break;
    case DW_LNS_fixed_advance_pc:
        machine->registers.address += take_fixed(program, 2);
        break;
    default: // The others set registers that hilo has no use for, such as the column.
        for (unsigned i = 0; i < machine->operand_counts[opcode - 1] && has_more(program); i++) {
            take_unsigned(program);
        }
    }
}

static void run_program(LineMachine *machine, Cursor *program) {
    start_sequence(machine);
    while (has_more(program)) {
        unsigned opcode = take_byte(program);
        if (opcode >= machine->opcode_base) {
            run_special_opcode(machine, opcode);
        } else if (opcode == DW_LNS_extended_op) {
            run_extended_opcode(machine, program);
        } else {
            run_standard_opcode(machine, opcode, program);
        }
    }
}

// Leaves `unit` at the start of its program.
static bool take_header(LineMachine *machine, Cursor *unit, size_t line_table) {
    unsigned version = take_fixed(unit, 2);
    if (version >= 5) {
        take_part(unit, 2); // The sizes of an address and of a segment selector.
    }
    Cursor header = take_part(unit, take_fixed(unit, unit->offset_size));
    machine->instruction_length = take_byte(&header);
    if (version >= 4) {
        take_byte(&header); // The operations in an instruction, which for MIPS is 1.
    }
    take_byte(&header); // Whether rows begin statements.
    machine->line_base = (int8_t)take_byte(&header);
    machine->line_range = take_byte(&header);
    machine->opcode_base = take_byte(&header);
    if (version < 2 || version > 5 || machine->line_range == 0 || machine->opcode_base == 0) {
        return false;
    }
    machine->operand_counts = (const uint8_t *)header.section->bytes.start + header.offset;
    take_part(&header, machine->opcode_base - 1);
    take_file_table(&header, version, line_table, &machine->table);
    return !header.failed;
}

// ---- The whole file ----

// Sequences come in any order. Where one ends and another begins, the beginning is kept.
static void sort_lines(Section *section) {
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

static void read_tables(LineMachine *machine) {
    Object *object = machine->object;
    for (size_t i = 0; i < object->files.count; i++) {
        map_set(&machine->files, slice_of(object->files.items[i]), i);
    }
    read_compilation_units(&machine->dwarf);
    Cursor tables = cursor_at(&machine->dwarf, &machine->dwarf.lines, 0);
    while (has_more(&tables)) {
        size_t start = tables.offset;
        Cursor unit = take_unit(&tables);
        if (take_header(machine, &unit, start)) {
            run_program(machine, &unit);
        }
    }
    for (size_t i = 0; i < object->sections.count; i++) {
        if (section_is_code(&object->sections.items[i])) {
            sort_lines(&object->sections.items[i]);
        }
    }
}

bool read_file_lines(ElfReader *elf) {
    enum { ALLOWANCE_PER_BYTE = 16 };
    LineMachine machine = {.object = elf->object};
    DwarfReader *dwarf = &machine.dwarf;
    *dwarf = (DwarfReader){elf, .allowance = (int64_t)elf->file.length * ALLOWANCE_PER_BYTE};
    const struct {
        const char *name;
        DebugSection *section;
    } sections[] = {{".debug_line", &dwarf->lines},
                    {".debug_line_str", &dwarf->line_strings},
                    {".debug_str", &dwarf->strings},
                    {".debug_info", &dwarf->info},
                    {".debug_abbrev", &dwarf->abbreviations}};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        open_debug_section(elf, sections[i].name, sections[i].section);
    }
    read_tables(&machine);
    read_variable_types(dwarf);
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        array_free(&sections[i].section->relocations);
    }
    array_free(&dwarf->units);
    array_free(&machine.table.directories);
    array_free(&machine.table.files);
    buffer_free(&machine.path);
    map_free(&machine.files);
    return true;
}
