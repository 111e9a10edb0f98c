// Floating point, in SSE. Its results and flags are MIPS's for everything but NaNs.
//
// The host gathers the flags, to be read on leaving. The cause field shows the flags of the latest
// operation alone, so that one's operands stay in XMM1 to XMM3, and on leaving it is worked again.

#include "translate/compiler.h"

#define FR (instruction->rs)
#define FT (instruction->rt)
#define FS (instruction->rd)
#define FD (instruction->sa)

// A rule's detail is an opcode or a Condition, with SINGLE or DOUBLE, and perhaps a change of sign.
enum { NEGATED = 1 << 30, ABSOLUTE = 1 << 29, PRECISION = 0xff << 16, ACTION = 0xffff };

static bool is_double(unsigned detail) {
    return (detail & PRECISION) == DOUBLE;
}

// ---- Moves, which raise no flags ----

// Changes the sign in XMM0. `change` is X86_CLEAR_BIT or X86_FLIP_BIT.
static void change_sign(Compiler *compiler, unsigned detail, Opcode change) {
    x86_binary(CODE, WIDE | SSE_TO_BITS, XMM0, EAX);
    x86_with_byte(CODE, WIDE | change, EAX, is_double(detail) ? 63 : 31);
    x86_binary(CODE, WIDE | SSE_FROM_BITS, XMM0, EAX);
}

TRANSLATE(mov) {
    read_float(compiler, detail & PRECISION, XMM0, FS);
    if (detail & (NEGATED | ABSOLUTE)) {
        change_sign(compiler, detail, detail & NEGATED ? X86_FLIP_BIT : X86_CLEAR_BIT);
    }
    write_float(compiler, detail & PRECISION, FD);
}

static void move_if(Compiler *compiler, const Instruction *instruction, unsigned detail,
                    Place tested) {
    compare_values(compiler, tested, constant(0));
    uint32_t skip = x86_jump_later(CODE, opposite(detail & ACTION));
    translate_mov(compiler, instruction, detail);
    x86_aim(CODE, skip, x86_here(CODE));
}

// clang-format off
TRANSLATE(move_on_register)  { move_if(compiler, instruction, detail, RT); }
TRANSLATE(move_on_condition) { move_if(compiler, instruction, detail, register_home(TESTED_CONDITION)); }
// clang-format on

static void write_word(Compiler *compiler, unsigned number, Place value) {
    x86_binary(CODE, SSE_FROM_BITS, XMM0, in_register(held_in_register(compiler, value, RAX)));
    write_float(compiler, SINGLE, number);
}

// The detail of these two says which half of a pair.
TRANSLATE(move_to) {
    write_word(compiler, FS + detail, RT);
}

TRANSLATE(move_from) {
    read_float(compiler, SINGLE, XMM0, FS + detail);
    x86_binary(CODE, SSE_TO_BITS, XMM0, result_register(TO_RT));
    move_value(compiler, TO_RT, result_register(TO_RT));
}

TRANSLATE(cfc1) {
    x86_move(CODE, EAX, constant(instruction->rd));
    x86_jump(CODE, AS_A_CALL, compiler->gateway.call_out);
    move_value(compiler, TO_RT, EAX);
    compiler->known.float_operation = OP_INVALID;
}

// ---- Arithmetic ----

static void leave_if_unusual(Compiler *compiler) {
    compiler->has_floats = true;
    if (compiler->plan.leaves_floats) {
        leave_if(compiler, ALWAYS);
    }
}

static void note_operation(Compiler *compiler, const Instruction *instruction) {
    if (compiler->known.float_operation != instruction->operation) {
        compiler->known.float_operation = instruction->operation;
        x86_move(CODE, IN_FRAME(float_operation), constant(instruction->operation));
    }
}

// Puts fs in XMM1 and XMM0. If the operation then leaves, the interpreter sets the cause anew.
static void begin(Compiler *compiler, const Instruction *instruction, unsigned source_precision) {
    leave_if_unusual(compiler);
    note_operation(compiler, instruction);
    read_float(compiler, source_precision & PRECISION, XMM1, FS);
    x86_binary(CODE, SSE_COPY, XMM0, in_register(XMM1));
}

static void operate(Compiler *compiler, unsigned detail, HostRegister operand) {
    x86_binary(CODE, detail & (PRECISION | ACTION), XMM0, in_register(operand));
}

static void compare_unless_nan(Compiler *compiler, unsigned detail, HostRegister other) {
    x86_binary(CODE, is_double(detail) ? SSE_COMPARE_DOUBLES : SSE_COMPARE_SINGLES, XMM0,
               in_register(other));
    leave_if(compiler, IF_UNORDERED);
}

static void finish(Compiler *compiler, const Instruction *instruction, unsigned detail) {
    compare_unless_nan(compiler, detail, XMM0);
    if (detail & NEGATED) {
        change_sign(compiler, detail, X86_FLIP_BIT);
    }
    write_float(compiler, detail & PRECISION, FD);
}

TRANSLATE(arithmetic) {
    begin(compiler, instruction, detail);
    read_float(compiler, detail & PRECISION, XMM2, FT);
    operate(compiler, detail, XMM2);
    finish(compiler, instruction, detail);
}

TRANSLATE(square_root) {
    begin(compiler, instruction, detail);
    operate(compiler, detail, XMM1);
    finish(compiler, instruction, detail);
}

TRANSLATE(multiply_then) {
    begin(compiler, instruction, detail);
    read_float(compiler, detail & PRECISION, XMM2, FT);
    read_float(compiler, detail & PRECISION, XMM3, FR);
    operate(compiler, (detail & PRECISION) | SSE_MULTIPLY, XMM2);
    operate(compiler, detail, XMM3);
    finish(compiler, instruction, detail);
}

// ---- Conversions and comparisons ----

// The precision is the operand's.
TRANSLATE(convert) {
    begin(compiler, instruction, detail);
    operate(compiler, detail, XMM1);
    finish(compiler, instruction, is_double(detail) ? SINGLE : DOUBLE);
}

TRANSLATE(from_word) {
    begin(compiler, instruction, SINGLE);
    x86_binary(CODE, SSE_TO_BITS, XMM1, EAX);
    x86_binary(CODE, detail, XMM0, EAX);
    write_float(compiler, detail & PRECISION, FD);
}

static bool truncates(const Machine *machine, unsigned detail) {
    return (detail & ACTION) == SSE_TRUNCATE || machine->quirks.conversion_truncates;
}

TRANSLATE(to_word) {
    Opcode opcode = truncates(compiler->machine, detail) ? SSE_TRUNCATE : SSE_TO_INTEGER;
    begin(compiler, instruction, detail);
    x86_binary(CODE, (detail & PRECISION) | opcode, RAX, in_register(XMM1));
    x86_arithmetic(CODE, COMPARE, EAX, constant(INT32_MIN)); // The host's "out of range".
    leave_if(compiler, IF_EQUAL);
    write_word(compiler, FD, EAX);
}

// The word's low bits are the FloatOrders that make the condition true.
TRANSLATE(compare) {
    bool if_less = instruction->immediate & ORDER_LESS;
    bool if_equal = instruction->immediate & ORDER_EQUAL;
    leave_if_unusual(compiler);
    x86_arithmetic(CODE, XOR, EAX, EAX);
    read_float(compiler, detail & PRECISION, XMM0, FS);
    read_float(compiler, detail, XMM4, FT);
    compare_unless_nan(compiler, detail, XMM4);
    if (if_less || if_equal) {
        x86_unary(CODE,
                  X86_SET_IF + (!if_less   ? IF_EQUAL
                                : if_equal ? IF_NOT_ABOVE
                                           : IF_BELOW),
                  EAX);
    }
    x86_move(CODE, register_home(REGISTER_FCC0 + instruction->sa / 4), EAX);
    note_operation(compiler, instruction);
}

#define BOTH(name, translate, detail)                                                              \
    [OP_##name##_S] = {translate, SINGLE | (detail)},                                              \
    [OP_##name##_D] = {translate, DOUBLE | (detail)}

const Rule FLOAT_RULES[OPERATION_COUNT] = {
    [OP_MFC1] = {translate_move_from, 0},
    [OP_MFHC1] = {translate_move_from, 1},
    [OP_MTC1] = {translate_move_to, 0},
    [OP_MTHC1] = {translate_move_to, 1},
    [OP_CFC1] = {translate_cfc1, 0},
    BOTH(MOV, translate_mov, 0),
    BOTH(ABS, translate_mov, ABSOLUTE),
    BOTH(NEG, translate_mov, NEGATED),
    BOTH(MOVZ, translate_move_on_register, IF_EQUAL),
    BOTH(MOVN, translate_move_on_register, IF_NOT_EQUAL),
    BOTH(MOVF, translate_move_on_condition, IF_EQUAL),
    BOTH(MOVT, translate_move_on_condition, IF_NOT_EQUAL),

    BOTH(ADD, translate_arithmetic, SSE_ADD),
    BOTH(SUB, translate_arithmetic, SSE_SUBTRACT),
    BOTH(MUL, translate_arithmetic, SSE_MULTIPLY),
    BOTH(DIV, translate_arithmetic, SSE_DIVIDE),
    BOTH(SQRT, translate_square_root, SSE_SQUARE_ROOT),
    BOTH(MADD, translate_multiply_then, SSE_ADD),
    BOTH(MSUB, translate_multiply_then, SSE_SUBTRACT),
    BOTH(NMADD, translate_multiply_then, SSE_ADD | NEGATED),
    BOTH(NMSUB, translate_multiply_then, SSE_SUBTRACT | NEGATED),

    [OP_CVT_D_S] = {translate_convert, SINGLE | SSE_CONVERT},
    [OP_CVT_S_D] = {translate_convert, DOUBLE | SSE_CONVERT},
    [OP_CVT_S_W] = {translate_from_word, SINGLE | SSE_FROM_INTEGER},
    [OP_CVT_D_W] = {translate_from_word, DOUBLE | SSE_FROM_INTEGER},
    BOTH(CVT_W, translate_to_word, SSE_TO_INTEGER),
    BOTH(TRUNC_W, translate_to_word, SSE_TRUNCATE),

    BOTH(C_UN, translate_compare, 0),
    BOTH(C_EQ, translate_compare, 0),
    BOTH(C_UEQ, translate_compare, 0),
    BOTH(C_OLT, translate_compare, 0),
    BOTH(C_ULT, translate_compare, 0),
    BOTH(C_OLE, translate_compare, 0),
    BOTH(C_ULE, translate_compare, 0),
    BOTH(C_SEQ, translate_compare, 0),
    BOTH(C_LT, translate_compare, 0),
    BOTH(C_NGE, translate_compare, 0),
    BOTH(C_LE, translate_compare, 0),
    BOTH(C_NGT, translate_compare, 0),
};

// ---- The cause ----

unsigned float_cause(const Machine *machine, const Frame *frame) {
    const Rule *rule = &FLOAT_RULES[frame->float_operation];
    FloatFormat format = is_double(rule->detail) ? FORMAT_DOUBLE : FORMAT_SINGLE;
    FloatContext context = {.rounding = machine->processor.float_status.rounding};
    uint64_t bits = format == FORMAT_DOUBLE ? UINT64_MAX : UINT32_MAX;
    uint64_t a = frame->float_operands[0] & bits;
    uint64_t b = frame->float_operands[1] & bits;
    if (rule->translate == translate_multiply_then) {
        a = soft_multiply(&context, format, a, b);
        b = frame->float_operands[2] & bits;
    }
    switch (rule->detail & ACTION) {
    case SSE_ADD:
        soft_add(&context, format, a, b);
        break;
    case SSE_SUBTRACT:
        soft_subtract(&context, format, a, b);
        break;
    case SSE_MULTIPLY:
        soft_multiply(&context, format, a, b);
        break;
    case SSE_DIVIDE:
        soft_divide(&context, format, a, b);
        break;
    case SSE_SQUARE_ROOT:
        soft_square_root(&context, format, a);
        break;
    case SSE_CONVERT:
        soft_convert(&context, format == FORMAT_DOUBLE ? FORMAT_SINGLE : FORMAT_DOUBLE, format, a);
        break;
    case SSE_FROM_INTEGER:
        soft_from_integer(&context, format, (int32_t)a);
        break;
    case SSE_TO_INTEGER:
    case SSE_TRUNCATE:
        if (truncates(machine, rule->detail)) {
            context.rounding = ROUND_TOWARD_ZERO;
        }
        soft_to_integer(&context, format, a, 32);
        break;
    default: // Comparing two numbers raises nothing.
        break;
    }
    return context.flags;
}
