// An instruction's fields, both ways: from assembly, through the real assembler, and from a word.
//
// 0x012a4020 is 000000 01001 01010 01000 00000 100000. Its opcode is 0, so it has the R format: rs
// is 9, rt is 10, rd is 8 and funct is 32. That is `add $t0, $t1, $t2`.

#include "explain/topics.h"
#include "hilo/asm.h"
#include "hilo/isa.h"

enum {
    TEXT_ADDRESS = 0x00400000, // Where an instruction is taken to be, for the sake of its target.
    OPCODE_COPROCESSOR_1 = 0x11,
    OPCODE_COPROCESSOR_1_EXTENDED = 0x13,
    OPCODE_VECTOR = 0x1e,
    MAX_FIELDS = 6,
    MAX_WORDS = 64
};

typedef struct {
    const char *name;
    unsigned width;
} Field;

// The fields run from bit 31 down, and end early with a width of 0.
typedef struct {
    const char *name;
    Field fields[MAX_FIELDS];
} Format;

static const Format R_FORMAT = {
    "R", {{"op", 6}, {"rs", 5}, {"rt", 5}, {"rd", 5}, {"shamt", 5}, {"funct", 6}}};
static const Format I_FORMAT = {"I", {{"op", 6}, {"rs", 5}, {"rt", 5}, {"immediate", 16}}};
static const Format J_FORMAT = {"J", {{"op", 6}, {"address", 26}}};
static const Format FR_FORMAT = {
    "FR", {{"op", 6}, {"fmt", 5}, {"ft", 5}, {"fs", 5}, {"fd", 5}, {"funct", 6}}};
static const Format FI_FORMAT = {"FI", {{"op", 6}, {"fmt", 5}, {"ft", 5}, {"immediate", 16}}};
static const Format FX_FORMAT = {
    "FR", {{"op", 6}, {"fr", 5}, {"ft", 5}, {"fs", 5}, {"fd", 5}, {"funct", 6}}};
static const Format VECTOR_FORMAT = {
    "MSA", {{"op", 6}, {"form", 5}, {"wt", 5}, {"ws", 5}, {"wd", 5}, {"funct", 6}}};

typedef struct {
    uint32_t word, address;
    Operation operation;
    const char *symbol; // The linker is to fill the last field from this, if it is not NULL.
    RelocationType relocation;
} Encoded;

static const Format *format_of(Operation operation, unsigned opcode) {
    bool has_immediate = false;
    for (unsigned i = 0; i < operand_count(operation); i++) {
        has_immediate |= OPERAND_FORMS[INSTRUCTION_FORMS[operation].operands[i]].width == 16;
    }
    if (opcode == OPCODE_COPROCESSOR_1) {
        return has_immediate ? &FI_FORMAT : &FR_FORMAT;
    }
    return operation_has_operand(operation, OPERAND_JUMP) ? &J_FORMAT
           : opcode == OPCODE_COPROCESSOR_1_EXTENDED      ? &FX_FORMAT
           : opcode == OPCODE_VECTOR                      ? &VECTOR_FORMAT
           : has_immediate                                ? &I_FORMAT
                                                          : &R_FORMAT;
}

static Phrase meaning_of_operand(Operand operand, uint32_t word) {
    const OperandForm *form = &OPERAND_FORMS[operand];
    int32_t value = operand_value(operand, word);
    if (operand_register(operand, value) != REGISTER_NONE) {
        return phrase("%s", register_name(operand_register(operand, value)));
    }
    if (form->notation == NOTATION_TARGET) {
        return operand == OPERAND_JUMP ? phrase("x 4 = 0x%08" PRIx32, (uint32_t)value)
                                       : phrase("%+" PRId32 " words from the next", value / 4);
    }
    return phrase("%s %" PRId32, form->placeholder, value);
}

static Phrase meaning_of_field(const Encoded *encoded, unsigned shift, unsigned width) {
    const InstructionForm *row = &INSTRUCTION_FORMS[encoded->operation];
    if (shift == 0 && encoded->symbol) {
        return phrase("left for the linker");
    }
    for (unsigned i = 0; i < operand_count(encoded->operation); i++) {
        const OperandForm *form = &OPERAND_FORMS[row->operands[i]];
        // clz and clo name rd in rt too, though their operand starts at rd.
        if (form->shift < shift + width && shift < form->shift + form->width) {
            return meaning_of_operand(row->operands[i], encoded->word);
        }
    }
    // The last field that is six bits wide, funct or else op, settles which instruction it is.
    bool has_funct = format_of(encoded->operation, encoded->word >> 26)->fields[5].width;
    if (width == 6 && (shift == 0 || !has_funct)) {
        return phrase("%s", encoded->operation == OP_INVALID ? "?" : row->mnemonic);
    }
    static const char *const NUMBER_FORMATS[32] = {
        [16] = "single", [17] = "double", [20] = "word", [21] = "long"};
    uint64_t value = encoded->word >> shift & all_ones(width);
    if (encoded->word >> 26 == OPCODE_COPROCESSOR_1 && shift == 21 && NUMBER_FORMATS[value]) {
        return phrase("%s", NUMBER_FORMATS[value]);
    }
    return phrase("%s", width == 6 ? "see funct" : value ? "fixed" : "-");
}

static void draw_fields(Buffer *out, const Encoded *encoded) {
    const Format *format = format_of(encoded->operation, encoded->word >> 26);
    Buffer rows[5] = {0};
    unsigned shift = 32;
    for (const Field *field = format->fields; shift; field++) {
        shift -= field->width;
        uint64_t value = encoded->word >> shift & all_ones(field->width);
        buffer_format(&rows[0], "\t%s", field->name);
        buffer_format(&rows[1], "\t%u-%u", shift + field->width - 1, shift);
        buffer_format(&rows[2], "\t%s", binary(value, field->width).text);
        buffer_format(&rows[3], "\t%" PRIu64, value);
        buffer_format(&rows[4], "\t%s", meaning_of_field(encoded, shift, field->width).text);
    }
    Phrase heading = phrase("%s format", format->name);
    const char *labels[] = {heading.text, "bits", "binary", "decimal", "meaning"};
    Table table = {.alignment = "lllllll"};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        table_row(&table, "%s%s", labels[i], buffer_text(&rows[i]));
        buffer_free(&rows[i]);
    }
    draw_table(&table, out);
}

static void write_assembly(Buffer *out, const Encoded *encoded) {
    disassemble(out, encoded->word, encoded->address, encoded->symbol);
}

static void draw_instruction(Buffer *out, const Encoded *encoded) {
    write_assembly(out, encoded);
    buffer_format(out, "\n  %s.\n", INSTRUCTION_FORMS[encoded->operation].summary);
    if (encoded->symbol) {
        RelocationType type = encoded->relocation;
        const char *part = type == RELOCATION_BRANCH ? "the distance to"
                           : type == RELOCATION_LOW  ? "the lower half of the address of"
                           : type == RELOCATION_HIGH || type == RELOCATION_UPPER
                               ? "the upper half of the address of"
                               : "the address of";
        buffer_format(out, "  A relocation has the linker fill the last field from %s %s.\n", part,
                      encoded->symbol);
    } else if (operation_has_operand(encoded->operation, OPERAND_BRANCH)) {
        buffer_format(out, "  The target shown is for a branch at 0x%08" PRIx32 ".\n",
                      encoded->address);
    }
    buffer_append_byte(out, '\n');
    draw_fields(out, encoded);
}

// ---- From a word ----

// TopicOptions a number, or what listings show: eight hex digits, or 32 bits in groups.
static bool read_word(const char *text, uint32_t *word) {
    Buffer digits = {0};
    buffer_append_text(&digits, "0x");
    size_t groups = 1;
    for (const char *next = text; *next; next++) {
        groups += *next == ' ';
        buffer_append_repeated(&digits, *next, *next != ' ');
    }
    size_t count = digits.length - 2;
    const char *rest = buffer_text(&digits);
    bool is_bare = !starts_with_radix(rest + 2) && (count == 8 || count == 32);
    bool may_be_grouped = is_bare || starts_with_radix(rest + 2);
    digits.bytes[1] = count == 8 ? 'x' : 'b';
    if (!is_bare) {
        rest += 2;
    }
    uint64_t value = 0;
    bool is_valid = scan_whole_number(&rest, &value) && !*rest && value <= UINT32_MAX;
    buffer_free(&digits);
    *word = (uint32_t)value;
    return is_valid && (groups == 1 || may_be_grouped);
}

bool explain_word(Lesson *lesson, const char *text) {
    Encoded encoded = {.address = TEXT_ADDRESS};
    if (!read_word(text, &encoded.word)) {
        return refuse(lesson, "'%s' is not a 32-bit word such as 0x012a4020", text);
    }
    encoded.operation = operation_of(encoded.word);
    draw_instruction(lesson->out, &encoded);
    buffer_format(lesson->out, "0x%08" PRIx32 " ", encoded.word);
    if (encoded.operation == OP_INVALID) {
        buffer_append_text(lesson->out, "is not an instruction of MIPS32\n");
    } else {
        buffer_append_text(lesson->out, "= ");
        write_assembly(lesson->out, &encoded);
        buffer_append_byte(lesson->out, '\n');
    }
    return true;
}

// ---- From assembly ----

static Encoded encoded_at(const Object *object, const Section *text, uint32_t offset) {
    Encoded encoded = {.word = section_word(object, text, offset),
                       .address = TEXT_ADDRESS + offset};
    encoded.operation = operation_of(encoded.word);
    for (size_t i = 0; i < text->relocations.count; i++) {
        if (text->relocations.items[i].offset == offset) {
            const Symbol *symbol = &object->symbols.items[text->relocations.items[i].symbol];
            encoded.symbol = symbol->type == SYMBOL_INTERNAL ? "its label" : symbol->name;
            encoded.relocation = text->relocations.items[i].type;
        }
    }
    return encoded;
}

static void draw_code(Buffer *out, const char *source, const Object *object, const Section *text) {
    uint32_t count = text->size / 4;
    const char *first = INSTRUCTION_FORMS[encoded_at(object, text, 0).operation].mnemonic;
    const char *colon = strchr(source, ':');
    const char *written = colon ? colon + strspn(colon, ": ") : source;
    if (count > 1 || !slice_is((Slice){written, strcspn(written, " ")}, first)) {
        buffer_format(out, "The assembler turns %s into %" PRIu32 " real instruction%s.\n\n",
                      source, count, plural(count));
    }
    for (uint32_t i = 0; i < count; i++) {
        Encoded encoded = encoded_at(object, text, 4 * i);
        draw_instruction(out, &encoded);
    }
    buffer_format(out, "%s =", source);
    for (uint32_t i = 0; i < count; i++) {
        buffer_format(out, " 0x%08" PRIx32, section_word(object, text, 4 * i));
    }
    buffer_append_text(out, text->relocations.count ? ", before linking\n" : "\n");
}

bool explain_instruction(Lesson *lesson, const char *text, Sources *sources) {
    Source *file = sources_add(sources, "instruction", text, strlen(text));
    Object *object = assemble(file, sources, &(AssemblyOptions){0}, lesson->diagnostics);
    if (!object) {
        return false;
    }
    const Section *code = NULL;
    for (size_t i = 0; i < object->sections.count; i++) {
        const Section *section = &object->sections.items[i];
        if (section_is_code(section) && section->size >= 4) {
            code = section;
        }
    }
    bool is_valid = code && code->size <= 4 * MAX_WORDS;
    if (is_valid) {
        draw_code(lesson->out, text, object, code);
    } else {
        refuse(lesson, "'%s' must make 1 to %d instructions; 'hilo as --listing' shows a program",
               text, MAX_WORDS);
    }
    object_free(object);
    return is_valid;
}
