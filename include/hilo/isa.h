// The instruction set: one table, and the encoder, decoder and disassembler that read it.

#ifndef HILO_ISA_H
#define HILO_ISA_H

#include "hilo/base.h"

// ---- Registers ----

// One numbering for every register that an instruction can depend on.
typedef enum {
    REGISTER_ZERO = 0,
    REGISTER_AT = 1,
    REGISTER_V0 = 2,
    REGISTER_V1 = 3,
    REGISTER_A0 = 4,
    REGISTER_A1 = 5,
    REGISTER_A2 = 6,
    REGISTER_A3 = 7,
    REGISTER_T0 = 8,
    REGISTER_S0 = 16,
    REGISTER_T8 = 24,
    REGISTER_T9 = 25,
    REGISTER_K0 = 26,
    REGISTER_K1 = 27,
    REGISTER_GP = 28,
    REGISTER_SP = 29,
    REGISTER_FP = 30,
    REGISTER_RA = 31,
    REGISTER_F0 = 32, // To $f31.
    REGISTER_F12 = 44,
    REGISTER_HI = 64,
    REGISTER_LO = 65,
    REGISTER_FCC0 = 66, // To $fcc7, the floating-point condition codes.
    REGISTER_W0 = 74,   // To $w31, the vector registers. All before them hold 32 bits.
    REGISTER_COUNT = 106,
    REGISTER_NONE = 255
} Register;

enum { VECTOR_BYTES = 16 };

const char *register_name(Register number); // With its dollar sign.
// Takes "$t0", "$8", "$s8", "$f2", "$fcc1", "$hi" and so on; gives REGISTER_NONE for anything else.
Register register_parse(Slice name);

// ---- Operands ----

typedef enum {
    NOTATION_NONE,
    NOTATION_REGISTER,    // $t0
    NOTATION_BASE,        // ($t0), joined to the operand before it
    NOTATION_SINGLE,      // $f1
    NOTATION_DOUBLE,      // $f2, an even register and the one after it
    NOTATION_CONDITION,   // $fcc1
    NOTATION_COPROCESSOR, // $12
    NOTATION_VECTOR,      // $w3
    NOTATION_LANE,        // [2], joined to the operand before it
    NOTATION_SIGNED,
    NOTATION_UNSIGNED,
    NOTATION_SIZE,  // Of a bit field: 1 to 32
    NOTATION_TARGET // A label
} Notation;

typedef enum {
#define OPERAND(name, ...) OPERAND_##name,
#include "hilo/tables/operands.def"
#undef OPERAND
    OPERAND_COUNT
} Operand;

typedef struct {
    const char *placeholder; // Its name in the manual.
    Notation notation;
    uint8_t shift, width, scale;
    bool optional;
} OperandForm;

extern const OperandForm OPERAND_FORMS[OPERAND_COUNT];

// An operand's value is the number that assembly shows: 2 for $f2, the size of a bit field. A
// branch's is its distance in bytes from the next instruction, and a jump's its address within the
// 256 MiB region.
typedef struct {
    int32_t lowest, highest, step;
} OperandRange;

OperandRange operand_range(Operand operand);
bool operand_fits(Operand operand, int64_t value);
int32_t operand_default(Operand operand); // When an optional one is left out.
int32_t operand_value(Operand operand, uint32_t word);

// The Register that an operand's value names, or REGISTER_NONE if it is no register.
Register operand_register(Operand operand, int32_t value);

// ---- The table ----

typedef enum {
    OP_INVALID, // A word that is no instruction.
#define GROUP(title)
#define INSTRUCTION(name, ...) OP_##name,
#include "hilo/tables/instructions.def"
#undef INSTRUCTION
#undef GROUP
    OPERATION_COUNT
} Operation;

typedef enum {
    CLASS_ALU,
    CLASS_LOAD,
    CLASS_STORE,
    CLASS_BRANCH, // Conditional.
    CLASS_JUMP,
    CLASS_MULTIPLY,
    CLASS_DIVIDE,
    CLASS_FLOAT_ADD,
    CLASS_FLOAT_MULTIPLY,
    CLASS_FLOAT_DIVIDE,
    CLASS_SYSTEM,
    CLASS_COUNT
} InstructionClass;

enum { MAX_OPERANDS = 4 };

// A row of the table. Its lists of Operands end early with OPERAND_NONE.
typedef struct {
    const char *mnemonic;
    uint32_t bits, mask; // A word is this instruction if (word & mask) == bits.
    uint8_t operands[MAX_OPERANDS], writes[MAX_OPERANDS], reads[MAX_OPERANDS];
    uint8_t class; // An InstructionClass.
    uint8_t bytes; // Loaded or stored.
    const char *summary;
} InstructionForm;

extern const InstructionForm INSTRUCTION_FORMS[OPERATION_COUNT];

Operation operation_named(Slice mnemonic); // OP_INVALID if there is none. Not for inner loops.
// Marks each one of "addu, lw beq". Returns false after appending what is wrong to `problem`.
bool operations_parse(Slice text, bool chosen[OPERATION_COUNT], Buffer *problem);
const char *operation_group(Operation operation); // Its heading in the table.
unsigned operand_count(Operation operation);
bool operation_has_operand(Operation operation, Operand operand);
void operation_format_syntax(Buffer *out, Operation operation); // "lw rt, offset(base)"

static inline bool operation_has_delay_slot(Operation operation) {
    InstructionClass class = INSTRUCTION_FORMS[operation].class;
    return class == CLASS_BRANCH || class == CLASS_JUMP;
}

// ---- Encoding and decoding ----

// `values` has one value, which must fit, for each of the row's operands.
uint32_t instruction_encode(Operation operation, const int32_t values[MAX_OPERANDS]);
Operation operation_of(uint32_t word);

// A word cut into the fields that execution needs. A load or store's base is always in rs.
typedef struct {
    uint16_t operation;     // An Operation.
    uint8_t rs, rt, rd, sa; // Floating-point instructions call these fr, ft, fs and fd.
    uint32_t immediate;     // Its last number, extended as it is used; a branch or jump's target.
    uint32_t address;
} Instruction;

Instruction instruction_decode(uint32_t word, uint32_t address);

// The Registers that an instruction reads and writes, in the order of its row. $zero carries no
// dependence, so it is left out and ends each list.
enum { MAX_READS = 6, MAX_WRITES = 3 };

typedef struct {
    uint8_t reads[MAX_READS + 1];
    uint8_t writes[MAX_WRITES + 1];
} RegisterUse;

RegisterUse instruction_registers(Operation operation, uint32_t word);
// False if a double is named by an odd register, which has no meaning.
bool instruction_has_even_pairs(Operation operation, uint32_t word);

// The vector instructions that the table leaves out are known by name, so that messages can give
// it.
bool is_unsupported_mnemonic(Slice mnemonic);
bool format_unsupported_mnemonic(Buffer *out, uint32_t word); // False if the word is not one.

// ---- Disassembly ----

// Writes "addiu $sp, $sp, -8". A branch or jump shows `target_name`, or its address if that is
// NULL. A word that is no instruction is written as a .word directive.
void disassemble(Buffer *out, uint32_t word, uint32_t address, const char *target_name);

#endif
