// Writes the instruction reference from the two tables, so that it cannot disagree with them.

#include "hilo/reference.h"
#include "asm/pseudo.h"

// The operand whose field holds that bit of the word, or NULL.
static const OperandForm *operand_at(Operation operation, int bit) {
    for (unsigned i = 0; i < operand_count(operation); i++) {
        const OperandForm *form = &OPERAND_FORMS[INSTRUCTION_FORMS[operation].operands[i]];
        if (bit >= form->shift && bit < form->shift + form->width) {
            return form;
        }
    }
    return NULL;
}

// "100011 base:5 rt:5 offset:16"
static void format_encoding(Buffer *out, Operation operation) {
    const OperandForm *previous = NULL;
    for (int bit = 31; bit >= 0; bit--) {
        const OperandForm *form = operand_at(operation, bit);
        bool starts_usual_field = bit % 5 == 0 && bit >= 5 && bit <= 25;
        if (bit < 31 && (form || previous || starts_usual_field)) {
            buffer_append_byte(out, ' ');
        }
        if (form == &OPERAND_FORMS[OPERAND_RD_TWICE]) {
            buffer_append_text(out, "rd:5 rd:5");
        } else if (form) {
            buffer_format(out, "%s:%d", form->placeholder, form->width);
        } else {
            buffer_append_byte(out, INSTRUCTION_FORMS[operation].bits >> bit & 1 ? '1' : '0');
        }
        if (form) {
            bit = form->shift;
        }
        previous = form;
    }
}

// ---- One entry ----

static void format_registers(Buffer *out, const char *label, const uint8_t *operands) {
    for (unsigned i = 0; i < MAX_OPERANDS && operands[i] != OPERAND_NONE; i++) {
        buffer_format(out, "%s%s", i ? ", " : label, OPERAND_FORMS[operands[i]].placeholder);
    }
    buffer_append_text(out, operands[0] == OPERAND_NONE ? "" : "\n");
}

static void format_ranges(Buffer *out, Operation operation) {
    for (unsigned i = 0; i < operand_count(operation); i++) {
        Operand operand = INSTRUCTION_FORMS[operation].operands[i];
        Notation notation = OPERAND_FORMS[operand].notation;
        if (notation == NOTATION_SIGNED || notation == NOTATION_UNSIGNED ||
            notation == NOTATION_SIZE || notation == NOTATION_LANE) {
            buffer_format(out, "  %-11s%d to %d\n", OPERAND_FORMS[operand].placeholder,
                          operand_range(operand).lowest, operand_range(operand).highest);
        }
    }
}

static void format_real_entry(Buffer *out, Operation operation) {
    const InstructionForm *row = &INSTRUCTION_FORMS[operation];
    operation_format_syntax(out, operation);
    buffer_format(out, "\n  %s.\n\n  encoding   ", row->summary);
    format_encoding(out, operation);
    buffer_format(out, "\n  fixed bits 0x%08x\n", (unsigned)row->bits);
    format_registers(out, "  reads      ", row->reads);
    format_registers(out, "  writes     ", row->writes);
    format_ranges(out, operation);
}

bool reference_has_entry(Slice mnemonic) {
    Mnemonics *mnemonics = mnemonics_without_gnu();
    bool has_entry = mnemonic_named(mnemonics, mnemonic) != NULL;
    mnemonics_free(mnemonics);
    return has_entry;
}

bool reference_is_extension(Slice mnemonic) {
    Mnemonics *mnemonics = mnemonics_without_gnu();
    const Mnemonic *found = mnemonic_named(mnemonics, mnemonic);
    bool is_extension = found && found->is_extension;
    mnemonics_free(mnemonics);
    return is_extension;
}

bool reference_format_entry(Buffer *out, Slice mnemonic) {
    Operation operation = operation_named(mnemonic);
    if (operation != OP_INVALID) {
        format_real_entry(out, operation);
    }
    Arena arena = {0};
    size_t count = 0;
    const Pseudoinstruction *list = pseudoinstruction_list(DIALECT_SPIM, &arena, &count);
    bool is_pseudo = false;
    for (const Pseudoinstruction *form = list; form < list + count; form++) {
        if (!slice_is(mnemonic, form->mnemonic)) {
            continue;
        }
        if (!is_pseudo && operation == OP_INVALID) {
            buffer_format(out, "%s is a pseudoinstruction.\n  %s.\n", form->mnemonic,
                          form->summary);
        } else if (!is_pseudo) {
            buffer_append_text(out, "\nThe assembler also takes these, as pseudoinstructions:\n");
        }
        buffer_format(out, "\n%s %s\n  becomes    %s\n", form->mnemonic, form->operands,
                      form->expansion);
        is_pseudo = true;
    }
    arena_free(&arena);
    return is_pseudo || operation != OP_INVALID;
}

void reference_offer_mnemonics(Suggestion *suggestion) {
    suggest_mnemonics(NULL, NULL, suggestion);
}

// ---- The whole reference ----

static const char INTRODUCTION[] =
    "# Instruction reference\n\n"
    "This page is the output of `hilo explain instructions`, which writes it from the assembler's\n"
    "own tables. `hilo explain MNEMONIC` shows one entry.\n\n"
    "`rs`, `rt`, `rd`, `base` and `index` are general registers; `fr`, `fs`, `ft` and `fd` are\n"
    "floating-point ones, even-numbered for a double; `cc` is a condition code, `$fcc0` by "
    "default.\nAn operand in brackets may be left out. An encoding runs from bit 31 down, and "
    "`rt:5` is a\nfield of 5 bits. [Pseudoinstructions](#pseudoinstructions) come last.\n";

static void format_real_tables(Buffer *out) {
    const char *group = "";
    for (Operation operation = OP_INVALID + 1; operation < OPERATION_COUNT; operation++) {
        if (strcmp(group, operation_group(operation)) != 0) {
            group = operation_group(operation);
            buffer_format(out,
                          "\n## %s\n\n| Instruction | Meaning | Encoding |\n| --- | --- | --- |\n",
                          group);
        }
        buffer_append_text(out, "| `");
        operation_format_syntax(out, operation);
        buffer_format(out, "` | %s | `", INSTRUCTION_FORMS[operation].summary);
        format_encoding(out, operation);
        buffer_append_text(out, "` |\n");
    }
}

static void format_pseudo_tables(Buffer *out) {
    Arena arena = {0};
    size_t count = 0;
    const Pseudoinstruction *list = pseudoinstruction_list(DIALECT_SPIM, &arena, &count);
    buffer_append_text(
        out, "\n## Pseudoinstructions\n\n"
             "The assembler expands these, using `$at` where it needs a spare register. Each is "
             "given in its\ngeneral form in the `spim` dialect: small operands often take fewer "
             "words, and the other\ndialects follow their own assemblers. `.+8` is a place within "
             "the expansion, and `rt+1` the\nregister after `rt`. `hilo as --listing` shows what a "
             "program's lines became.\n\n"
             "| Pseudoinstruction | Meaning | Expansion |\n| --- | --- | --- |\n");
    for (const Pseudoinstruction *form = list; form < list + count; form++) {
        if (operation_named(slice_of(form->mnemonic)) == OP_INVALID) {
            buffer_format(out, "| `%s %s` | %s | `%s` |\n", form->mnemonic, form->operands,
                          form->summary, form->expansion);
        }
    }
    buffer_append_text(out, "\n## Real instructions with other operands\n\n"
                            "These are expanded too, where the real instruction cannot hold the "
                            "operands.\n\n| Written | Expansion |\n| --- | --- |\n");
    for (const Pseudoinstruction *form = list; form < list + count; form++) {
        if (operation_named(slice_of(form->mnemonic)) != OP_INVALID) {
            buffer_format(out, "| `%s %s` | `%s` |\n", form->mnemonic, form->operands,
                          form->expansion);
        }
    }
    arena_free(&arena);
}

void reference_format_all(Buffer *out) {
    buffer_append_text(out, INTRODUCTION);
    format_real_tables(out);
    format_pseudo_tables(out);
}
