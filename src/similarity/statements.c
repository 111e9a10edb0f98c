// Reads a submission's instructions, and forgets what is easy to change without changing what they
// do. These are all one statement, an `add` with two registers and the number 0:
//
//     move $t0, $a0        ADDU $8, $4, $0        addi $t0, $a0, NONE  # with .eqv NONE 0
//
// Only the lexer is used, so a submission that does not assemble is compared like the rest.

#include "hilo/cross_reference.h"
#include "hilo/isa.h"
#include "similarity/comparison.h"

#include <ctype.h>

typedef struct {
    Array(Lexemes) files;
    Map procedures, macros;
    Map constants; // For each name from .eqv or `=`, an index into `values`.
    Array(const Lexeme *) values;
    Statements statements;
    bool starts_run;
} Reader;

// An instruction, on its way to being a Statement.
typedef struct {
    char mnemonic[16];
    uint8_t registers[MOST_REGISTERS], count;
    uint32_t number;
    bool names_label;
} Written;

static uint32_t hash_text(Slice text) {
    uint32_t hash = 0;
    for (size_t i = 0; i < text.length; i++) {
        hash = mix_hash(hash, (uint8_t)text.start[i]);
    }
    return hash;
}

// The lexemes of each file end with a comment, so this stops there at the latest.
static bool is_operand(const Lexeme *word) {
    return !word->starts_statement && word->kind != LEXEME_LABEL && word->kind != LEXEME_COMMENT;
}

// ---- Names ----

static void define_constant(Reader *reader, Slice name, const Lexeme *value) {
    map_set(&reader->constants, name, reader->values.count);
    array_push(&reader->values, value);
}

static void collect_names(Reader *reader, const Lexemes *words) {
    for (size_t i = 0; i < words->count; i++) {
        const Lexeme *word = &words->items[i];
        if (!word->starts_statement || !is_operand(word + 1)) {
            continue;
        }
        if (slice_is(word[1].text, "=")) {
            define_constant(reader, word->text, word + 2);
        } else if (place_among(word->text, ".eqv|.equ") >= 0) {
            define_constant(reader, word[1].text, word + 2);
        } else if (place_among(word->text, ".macro") == 0) {
            map_set(&reader->macros, word[1].text, 0);
        } else if (place_among(word->text, "jal|.globl|.ent") >= 0) {
            map_set(&reader->procedures, word[1].text, 0);
        }
    }
}

// ---- Operands ----

static void add_register(Written *written, unsigned number) {
    if (written->count < MOST_REGISTERS) {
        written->registers[written->count++] = number;
    }
}

static uint32_t value_of(Slice text) {
    if (text.length == strlen("'a'") && text.start[0] == '\'') {
        return (uint8_t)text.start[1];
    }
    if (text.length == strlen("'\\n'") && slice_starts_with(text, "'\\")) {
        int place = place_among((Slice){text.start + 2, 1}, "0|n|t|r");
        return (uint8_t)(place >= 0 ? "\0\n\t\r"[place] : text.start[2]);
    }
    char digits[24] = {0};
    memcpy(digits, text.start, least(text.length, sizeof digits - 1));
    int64_t value = 0;
    return text_to_integer(digits, &value) ? (uint32_t)value : hash_text(text);
}

// All of an instruction's numbers are added up, which is right for -4($sp) and SIZE+4.
static void read_operand(Written *written, const Lexeme *word) {
    enum { PARAMETERS = REGISTER_NONE - REGISTER_COUNT };
    if (word->kind == LEXEME_REGISTER) {
        add_register(written, register_parse(word->text));
    } else if (word->kind == LEXEME_PARAMETER) { // A macro's, which may be renamed just as freely.
        add_register(written, REGISTER_COUNT + hash_text(word->text) % PARAMETERS);
    } else if (word->kind == LEXEME_NAME || word->kind == LEXEME_NUMBERED_LABEL) {
        written->names_label = true;
    } else if (word->text.start[0] == '\'' || isdigit((unsigned char)word->text.start[0])) {
        written->number +=
            slice_is(word[-1].text, "-") ? -value_of(word->text) : value_of(word->text);
    }
}

static void read_operands(const Reader *reader, Written *written, const Lexeme *word) {
    enum { LONGEST_CONSTANT = 8 };
    for (; is_operand(word); word++) {
        uint32_t index = 0;
        if (word->kind != LEXEME_NAME || !map_find(&reader->constants, word->text, &index)) {
            read_operand(written, word);
            continue;
        }
        const Lexeme *value = reader->values.items[index];
        for (size_t i = 0; i < LONGEST_CONSTANT && is_operand(&value[i]); i++) {
            read_operand(written, &value[i]);
        }
    }
}

// ---- One spelling for each operation ----

static const struct {
    const char *usual, *others;
} SYNONYMS[] = {
    {"add", "addu|addi|addiu|move|li|la"},
    {"sub", "subu|subi|subiu"},
    {"and", "andi"},
    {"or", "ori"},
    {"xor", "xori"},
    {"slt", "slti"},
    {"sltu", "sltiu"},
    {"j", "b"},
    {"beq", "beqz"},
    {"bne", "bnez"},
    {"blt", "bltz"},
    {"ble", "blez"},
    {"bgt", "bgtz"},
    {"bge", "bgez"},
    {"lwc1", "l.s"},
    {"swc1", "s.s"},
    {"ldc1", "l.d"},
    {"sdc1", "s.d"},
};

static bool is_one_of(const Written *written, const char *mnemonics) {
    return place_among(slice_of(written->mnemonic), mnemonics) >= 0;
}

static void rename_to(Written *written, const char *mnemonic) {
    memcpy(written->mnemonic, mnemonic, strlen(mnemonic) + 1);
}

static void simplify_arithmetic(Written *written) {
    if (is_one_of(written, "sub") && written->count < 3) {
        rename_to(written, "add");
        written->number = -written->number;
    }
    uint8_t kept = written->count > 0;
    for (size_t i = 1; i < written->count; i++) {
        if (written->registers[i] != REGISTER_ZERO || is_one_of(written, "sub")) {
            written->registers[kept++] = written->registers[i];
        }
    }
    if (kept < written->count) { // An `or` with $zero only copies.
        rename_to(written, "add");
    }
    written->count = kept;
}

// `bgtz $t0` is `blt $zero, $t0`.
static void simplify_branch(Written *written) {
    if (written->count == 1) {
        add_register(written, REGISTER_ZERO);
    }
    if (is_one_of(written, "bgt|ble")) {
        rename_to(written, is_one_of(written, "bgt") ? "blt" : "bge");
        uint8_t first = written->registers[0];
        written->registers[0] = written->registers[1];
        written->registers[1] = first;
    }
    if (is_one_of(written, "beq") && written->registers[0] == written->registers[1]) {
        *written = (Written){"j", .names_label = true};
    }
}

static void simplify(Written *written) {
    for (size_t i = 0; i < COUNT_OF(SYNONYMS); i++) {
        if (is_one_of(written, SYNONYMS[i].others)) {
            rename_to(written, SYNONYMS[i].usual);
            break;
        }
    }
    if (is_one_of(written, "add|sub|or")) {
        simplify_arithmetic(written);
    } else if (is_one_of(written, "beq|bne|blt|ble|bgt|bge")) {
        simplify_branch(written);
    }
    if (memchr(written->registers, REGISTER_SP, written->count)) {
        written->number = 0; // A frame may be laid out in any way.
    }
}

static bool does_nothing(const Written *written) {
    bool copies_to_itself = written->count == 2 && written->registers[0] == written->registers[1] &&
                            written->registers[0] != REGISTER_SP && written->number == 0 &&
                            !written->names_label && is_one_of(written, "add|or|sll");
    return copies_to_itself || is_one_of(written, "nop");
}

// ---- Statements ----

static void read_instruction(Reader *reader, const Lexeme *operation, size_t file) {
    Written written = {.mnemonic = "macro"};
    if (!map_name(&reader->macros, operation->text)) {
        written = (Written){0};
        for (size_t i = 0; i < least(operation->text.length, sizeof written.mnemonic - 1); i++) {
            written.mnemonic[i] = (char)tolower((unsigned char)operation->text.start[i]);
        }
    }
    read_operands(reader, &written, operation + 1);
    simplify(&written);
    if (does_nothing(&written)) {
        return;
    }
    uint32_t shape = mix_hash(hash_text(slice_of(written.mnemonic)), written.number);
    Statement statement = {
        mix_hash(shape, 2 * written.count + written.names_label),
        operation->line,
        file,
        .register_count = written.count,
        .starts_run = reader->starts_run,
        .commutes = written.count == 3 ? is_one_of(&written, "add|and|or|xor|nor|mul")
                                       : written.count == 2 && is_one_of(&written, "beq|bne|mult")};
    memcpy(statement.registers, written.registers, sizeof statement.registers);
    array_push(&reader->statements, statement);
    reader->starts_run = is_one_of(&written, "jr");
}

static void read_file(Reader *reader, size_t file) {
    const Lexemes *words = &reader->files.items[file];
    reader->starts_run = true;
    for (size_t i = 0; i < words->count && reader->statements.count < MOST_STATEMENTS; i++) {
        const Lexeme *word = &words->items[i];
        if (word->kind == LEXEME_LABEL) {
            reader->starts_run |=
                map_name(&reader->procedures, word->text) != NULL || slice_is(word->text, "main");
        } else if (word->kind == LEXEME_OPERATION && word->starts_statement) {
            if (word->text.start[0] != '.') {
                read_instruction(reader, word, file);
            } else if (place_among(word->text, ".macro|.end_macro|.endm") >= 0) {
                reader->starts_run = true;
            }
        }
    }
}

Statements read_statements(const SourceList *files) {
    enum { MOST_BYTES = 1 << 20 }; // Each word takes far more memory than its text does.
    Reader reader = {0};
    size_t bytes_left = MOST_BYTES;
    for (size_t i = 0; i < least(files->count, UINT16_MAX); i++) {
        Source *file = files->items[i];
        Lexemes words = {0};
        Slice text = {0};
        if (source_make_text(file)) {
            text = (Slice){file->bytes, least(file->length, bytes_left)};
        }
        while (text.length > 0 && text.length < file->length && text.start[text.length] != '\n') {
            text.length--;
        }
        if (text.length > 0) {
            scan_text(text, &words);
        }
        bytes_left -= text.length;
        array_push(&words, (Lexeme){slice_of("#"), .kind = LEXEME_COMMENT});
        array_push(&reader.files, words);
        collect_names(&reader, &words);
    }
    for (size_t i = 0; i < reader.files.count; i++) {
        read_file(&reader, i);
    }
    for (size_t i = 0; i < reader.files.count; i++) {
        array_free(&reader.files.items[i]);
    }
    array_free(&reader.files);
    array_free(&reader.values);
    map_free(&reader.procedures);
    map_free(&reader.macros);
    map_free(&reader.constants);
    return reader.statements;
}
