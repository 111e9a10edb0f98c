// Turns the two tables in include/hilo/tables/ into arrays, and answers questions about their rows.

#include "hilo/isa.h"

const OperandForm OPERAND_FORMS[OPERAND_COUNT] = {
#define OPERAND(name, placeholder, notation, shift, width, scale, optional)                        \
    [OPERAND_##name] = {placeholder, NOTATION_##notation, shift, width, scale, optional},
#include "hilo/tables/operands.def"
#undef OPERAND
};

// The bits that each operand fills. All the others identify the instruction.
enum {
#define OPERAND(name, placeholder, notation, shift, width, ...)                                    \
    FIELD_##name = ((1 << (width)) - 1) << (shift),
#include "hilo/tables/operands.def"
#undef OPERAND
};

// A row's lists are padded to MAX_OPERANDS.
#define FIRST_OPERANDS(a, b, c, d, ...)                                                            \
    { OPERAND_##a, OPERAND_##b, OPERAND_##c, OPERAND_##d }
#define FIRST_FIELDS(a, b, c, d, ...) (FIELD_##a | FIELD_##b | FIELD_##c | FIELD_##d)
#define OPERAND_LIST(...) FIRST_OPERANDS(__VA_ARGS__, NONE, NONE, NONE, NONE)
#define FIXED_BITS(...) (~(uint32_t)FIRST_FIELDS(__VA_ARGS__, NONE, NONE, NONE, NONE))

const InstructionForm INSTRUCTION_FORMS[OPERATION_COUNT] = {
    [OP_INVALID] = {.mnemonic = ".word", .class = CLASS_SYSTEM, .summary = "Not an instruction"},
#define GROUP(title)
#define INSTRUCTION(name, mnemonic, bits, operands, writes, reads, class, bytes, behaviour,        \
                    summary)                                                                       \
    [OP_##name] = {mnemonic,                                                                       \
                   bits,                                                                           \
                   FIXED_BITS operands,                                                            \
                   OPERAND_LIST operands,                                                          \
                   OPERAND_LIST writes,                                                            \
                   OPERAND_LIST reads,                                                             \
                   CLASS_##class,                                                                  \
                   bytes,                                                                          \
                   summary},
#include "hilo/tables/instructions.def"
#undef INSTRUCTION
#undef GROUP
};

// The table's headings, with a NULL for each row between them.
static const char *const OUTLINE[] = {
#define GROUP(title) title,
#define INSTRUCTION(...) NULL,
#include "hilo/tables/instructions.def"
#undef INSTRUCTION
#undef GROUP
};

const char *operation_group(Operation operation) {
    const char *group = "";
    for (size_t i = 0, rows = 0; rows < operation; i++) {
        if (OUTLINE[i]) {
            group = OUTLINE[i];
        }
        rows += OUTLINE[i] == NULL;
    }
    return group;
}

Operation operation_named(Slice mnemonic) {
    for (Operation operation = OP_INVALID + 1; operation < OPERATION_COUNT; operation++) {
        if (slice_is(mnemonic, INSTRUCTION_FORMS[operation].mnemonic)) {
            return operation;
        }
    }
    return OP_INVALID;
}

unsigned operand_count(Operation operation) {
    unsigned count = 0;
    while (count < MAX_OPERANDS && INSTRUCTION_FORMS[operation].operands[count] != OPERAND_NONE) {
        count++;
    }
    return count;
}

bool operation_has_operand(Operation operation, Operand operand) {
    return memchr(INSTRUCTION_FORMS[operation].operands, (int)operand, MAX_OPERANDS) != NULL;
}
