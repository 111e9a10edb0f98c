// SPIM's views of memory: its listing of an instruction, and the files of -assemble and -dump.

#include "cli/drop_in.h"
#include "cli/spim/spim.h"
#include "hilo/platform.h"

#include <ctype.h>

enum { LINE_BYTES = 16, KERNEL_DATA_BYTES = 64 << 10 };

// ---- Instructions ----

uint32_t spim_word(Spim *spim, uint32_t address) {
    uint32_t word = machine_word(spim->run.session.machine, address);
    bool is_branch = operation_has_operand(operation_of(word), OPERAND_BRANCH);
    return is_branch && !spim->settings.delayed_branches ? (word & ~0xffffU) | (uint16_t)(word + 1)
                                                         : word;
}

static void format_number(Buffer *out, Operand operand, int32_t value, uint32_t address) {
    if (OPERAND_FORMS[operand].notation != NOTATION_TARGET) {
        buffer_append_decimal(out, OPERAND_FORMS[operand].width == 16 ? (int16_t)value : value);
    } else if (operand == OPERAND_BRANCH) {
        buffer_append_decimal(out, value);
    } else {
        buffer_format(out, "0x%08x", (address & 0xf0000000) | value);
    }
}

static void format_target(Buffer *out, Spim *spim, uint32_t address) {
    Instruction instruction =
        instruction_decode(machine_word(spim->run.session.machine, address), address);
    const Symbol *label = image_symbol_at(spim->run.program.image, instruction.immediate);
    if (!label || label->value != instruction.immediate) {
        return;
    }
    if (operation_has_operand(instruction.operation, OPERAND_BRANCH)) {
        buffer_format(out, " [%s-0x%08x]", label->name, address);
    } else if (instruction.operation == OP_J || instruction.operation == OP_JAL) {
        buffer_format(out, " [%s]", label->name);
    }
}

static Slice without_label(Slice line) {
    const char *start = line.start;
    const char *end = line.start + line.length;
    for (const char *next = start; next < end; next++) {
        if (*next == ':' || (next == start && isspace((unsigned char)*next))) {
            start = next + 1;
        } else if (!isalnum((unsigned char)*next) && !strchr("_.$", *next)) {
            break;
        }
    }
    return (Slice){start, end - start};
}

void spim_format_instruction(Buffer *out, Spim *spim, uint32_t address) {
    enum { SOURCE_COLUMN = 57 };
    Program *program = &spim->run.program;
    size_t line_start = out->length;
    uint32_t word = spim_word(spim, address);
    buffer_format(out, "[0x%08x]\t0x%08x  ", address, word);
    if (word == UNDEFINED_REFERENCE_WORD) {
        buffer_append_text(out, "(uses an undefined symbol)");
    } else {
        disassemble_in_style(out, &(DisassemblyStyle){", ", format_number}, word, address);
    }
    format_target(out, spim, address);
    if (begins_source_line(program->image, address)) {
        Position position = image_position(program->image, address);
        Slice source = without_label(sources_line(&program->sources, position.file, position.line));
        pad_to_column(out, line_start, SOURCE_COLUMN);
        buffer_format(out, "; %u: ", position.line);
        buffer_append_printable(out, source);
    }
    buffer_append_byte(out, '\n');
}

// ---- -assemble ----

// The end of the user's own code or data, or `start` if there is none.
static uint32_t segment_end(const Object *image, bool is_text, uint32_t start) {
    uint32_t end = start;
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        if (!section->is_built_in && section->kind < SECTION_KERNEL_TEXT &&
            section_is_code(section) == is_text && section->address + section->size > end) {
            end = section->address + section->size;
        }
    }
    return end;
}

static uint32_t text_start(const Object *image) {
    const Section *startup = image_section_at(image, DEFAULT_LAYOUT.text);
    return DEFAULT_LAYOUT.text + (startup && startup->is_built_in ? startup->size : 0);
}

static bool format_words(Buffer *out, Spim *spim, bool is_text) {
    enum { LONGEST_SEGMENT = 64 << 20 };
    const Object *image = spim->run.program.image;
    uint32_t start = is_text ? text_start(image) : DEFAULT_LAYOUT.small_data;
    uint32_t end = segment_end(image, is_text, is_text ? start : DEFAULT_LAYOUT.data);
    if (end - start > LONGEST_SEGMENT) {
        complain("the segment runs from 0x%08x to 0x%08x, and the limit for -assemble is 64 MiB",
                 start, end);
        return false;
    }
    buffer_format(out, "%s # 0x%x .. 0x%x\n.word ", is_text ? ".text" : ".data", start, end);
    for (uint32_t address = start; address < end; address += 4) {
        buffer_format(out, address == start ? "0x%x" : ", 0x%x",
                      is_text ? spim_word(spim, address)
                              : machine_word(spim->run.session.machine, address));
    }
    buffer_append_byte(out, '\n');
    return true;
}

static bool save_and_free(const char *path, Buffer *text) {
    bool saved = save_file(path, text, OUTPUT_RESULTS);
    buffer_free(text);
    return saved;
}

bool spim_save_assembled(Spim *spim, const char *program) {
    Buffer text = {0};
    if (!format_words(&text, spim, true) || !format_words(&text, spim, false)) {
        buffer_free(&text);
        return false;
    }
    return save_and_free(arena_format(&spim->run.program.sources.arena, "%s.out", program), &text);
}

// ---- -dump ----

static void format_text(Buffer *out, Spim *spim, SectionKind kind) {
    const Object *image = spim->run.program.image;
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        for (uint32_t offset = 0; section->kind == kind && offset < section->size; offset += 4) {
            if (section_position(image, section, offset).line) {
                spim_format_instruction(out, spim, section->address + offset);
            }
        }
    }
}

// Four words to a line, with any longer stretch of zeros on a line of its own.
static void format_data(Buffer *out, Machine *machine, uint32_t address, uint32_t end) {
    while (address < end) {
        uint32_t zeros_end = address;
        while (address % LINE_BYTES == 0 && zeros_end < end && !machine_word(machine, zeros_end)) {
            zeros_end += 4;
        }
        if (zeros_end - address >= LINE_BYTES) {
            buffer_format(out, "[0x%08x]...[0x%08x]\t0x00000000\n", address, zeros_end);
            address = zeros_end;
            continue;
        }
        buffer_format(out, "[0x%08x]\t\t      ", address);
        do {
            buffer_format(out, "  0x%08x", machine_word(machine, address));
            address += 4;
        } while (address % LINE_BYTES != 0);
        buffer_append_byte(out, '\n');
    }
}

// -dump's names are fixed, and a student may well have a data.asm. Each line of a dump is blank, or
// is a heading in capitals, or starts with an address in brackets.
static bool may_replace(const char *path) {
    Buffer old = {0};
    bool is_dump = true;
    read_whole_file(path, &old);
    for (const char *line = buffer_text(&old); is_dump && *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        is_dump =
            strncmp(line, "[0x", 3) == 0 || strspn(line, "\t ABCDEFGHIJKLMNOPQRSTUVWXYZ") == length;
        line += length;
    }
    if (!is_dump) {
        complain("%s is not an earlier dump, so it will not be overwritten", path);
    }
    buffer_free(&old);
    return is_dump;
}

bool spim_save_segments(Spim *spim, bool with_kernel) {
    if (!may_replace("data.asm") || !may_replace("text.asm")) {
        return false;
    }
    Machine *machine = spim->run.session.machine;
    Buffer data = {0};
    Buffer text = {0};
    buffer_append_text(&data, "\tDATA\n");
    buffer_append_text(&text, with_kernel ? "" : "\n\tUSER TEXT SEGMENT\n");
    format_data(&data, machine, DEFAULT_LAYOUT.small_data,
                spim->run.session.process.state.heap_start);
    format_text(&text, spim, SECTION_TEXT);
    if (with_kernel) {
        buffer_append_text(&data, "\n\tSTACK\n");
        format_data(&data, machine, machine->processor.registers[REGISTER_SP], STACK_END);
        buffer_append_text(&data, "\n\tKERNEL DATA\n");
        format_data(&data, machine, DEFAULT_LAYOUT.kernel_data,
                    DEFAULT_LAYOUT.kernel_data + KERNEL_DATA_BYTES);
        buffer_append_text(&text, "\n\tKERNEL\n");
        format_text(&text, spim, SECTION_KERNEL_TEXT);
    }
    bool saved = save_and_free("data.asm", &data);
    return save_and_free("text.asm", &text) && saved;
}
