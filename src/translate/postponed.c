// Some results are not worked out where their instruction stands, because a later instruction can
// often do the work for nothing, and then overwrites the register:
//
//                              postponed            code
//     lui  $t0, 0x1001         $t0 = 0x10010000
//     lw   $t0, 8($t0)                              mov ebx, gs:[0x10010008]
//     slt  $t0, $t0, $t1       $t0 = $t0 < $t1
//     bnez $t0, less           $t0 = 0              cmp ebx, edx
//                                                   jl  less          (where $t0 = 1)
//
// What can be postponed is a comparison, or a sum such as an address is made of (sums.c).
// A value is worked out after all if an ordinary instruction reads it, if one of its operands is
// about to change, or where paths join. If the code leaves first, exits.c works it out.

#include "translate/compiler.h"

const Postponed *postponed_value(const Compiler *compiler, Register number) {
    for (unsigned i = 0; i < compiler->postponed.count; i++) {
        if (compiler->postponed.items[i].number == number) {
            return &compiler->postponed.items[i];
        }
    }
    return NULL;
}

Place current_value(const Compiler *compiler, Register number) {
    const Postponed *value = postponed_value(compiler, number);
    return value ? constant(value->immediate) : guest_register(compiler, number);
}

static bool holds_constant(const Compiler *compiler, Register number) {
    Postponed value = sum_in(compiler, number);
    return is_constant(&value);
}

void forget_postponed(Compiler *compiler, Register number) {
    PostponedValues *values = &compiler->postponed;
    unsigned kept = 0;
    for (unsigned i = 0; i < values->count; i++) {
        if (values->items[i].number != number) {
            values->items[kept++] = values->items[i];
        }
    }
    values->count = kept;
}

// ---- Working values out ----

uint32_t evaluate_postponed(const Postponed *value, const uint32_t *registers) {
    uint32_t left = registers[value->left];
    uint32_t right = (registers[value->right] << value->scale) + value->immediate;
    switch (value->kind) {
    case POSTPONED_LESS:
        return (int32_t)left < (int32_t)right;
    case POSTPONED_BELOW:
        return left < right;
    default:
        return left + right;
    }
}

Condition test_register(Compiler *compiler, Register number) {
    const Postponed *value = postponed_value(compiler, number);
    if (!is_comparison(value)) {
        compare_values(compiler, current_value(compiler, number), constant(0));
        return IF_NOT_EQUAL;
    }
    compare_values(compiler, guest_register(compiler, value->left),
                   value->right ? guest_register(compiler, value->right)
                                : constant(value->immediate));
    return value->kind == POSTPONED_LESS ? IF_LESS : IF_BELOW;
}

// The result of a comparison can be built where it belongs, unless an operand is still there.
static void write_comparison(Compiler *compiler, Place to, const Postponed *value) {
    Place result = depends_on(value, value->number) ? EAX : result_register(to);
    x86_arithmetic(CODE, XOR, result, result);
    x86_unary(CODE, X86_SET_IF + test_register(compiler, value->number), result);
    x86_move(CODE, to, result);
}

void work_out(Compiler *compiler, Register number) {
    const Postponed *value = postponed_value(compiler, number);
    if (!value) {
        return;
    }
    if (is_comparison(value)) {
        write_comparison(compiler, guest_register(compiler, number), value);
    } else {
        write_sum(compiler, guest_register(compiler, number), *value);
    }
    note_write(compiler, number);
}

void work_out_all(Compiler *compiler) {
    while (compiler->postponed.count) {
        work_out(compiler, compiler->postponed.items[0].number);
    }
}

void work_out_dependants(Compiler *compiler, Register changing) {
    for (unsigned i = compiler->postponed.count; i-- > 0;) {
        const Postponed *value = &compiler->postponed.items[i];
        if (value->number != changing && depends_on(value, changing)) {
            work_out(compiler, value->number);
        }
    }
}

void prepare_operands(Compiler *compiler, const Decoded *decoded, Register spared) {
    for (const uint8_t *read = decoded->registers.reads; *read; read++) {
        if (*read != spared && !holds_constant(compiler, *read)) {
            work_out(compiler, *read);
        }
    }
    for (const uint8_t *written = decoded->registers.writes; *written; written++) {
        work_out_dependants(compiler, *written);
    }
}

// ---- Postponing ----

static void add_postponed(Compiler *compiler, Postponed value) {
    work_out_dependants(compiler, value.number);
    forget_postponed(compiler, value.number);
    if (compiler->postponed.count == MOST_POSTPONED) {
        work_out(compiler, compiler->postponed.items[0].number);
    }
    compiler->postponed.items[compiler->postponed.count++] = value;
}

void postpone_constant(Compiler *compiler, Register number, uint32_t value) {
    if (number != REGISTER_ZERO) {
        add_postponed(compiler, (Postponed){POSTPONED_SUM, .number = number, .immediate = value});
        compiler->known.zero_bits[number] = low_zeros(value);
    }
}

static void postpone_comparison(Compiler *compiler, const Decoded *decoded, PostponedKind kind,
                                bool has_immediate) {
    const Instruction *instruction = &decoded->instruction;
    Postponed value = {kind, .number = decoded->registers.writes[0], .left = instruction->rs,
                       .immediate = instruction->immediate};
    work_out(compiler, instruction->rs);
    if (!has_immediate && holds_constant(compiler, instruction->rt)) {
        value.immediate = RT.number;
    } else if (!has_immediate) {
        work_out(compiler, instruction->rt);
        value.right = instruction->rt;
        value.immediate = 0;
    }
    add_postponed(compiler, value);
}

static void postpone_sum(Compiler *compiler, const Decoded *decoded) {
    Postponed sum = sum_for(compiler, decoded);
    if (is_worth_postponing(compiler, &sum)) {
        add_postponed(compiler, sum);
    } else {
        work_out_dependants(compiler, sum.number);
        forget_postponed(compiler, sum.number);
        pin_result(compiler, &sum);
        write_sum(compiler, guest_register(compiler, sum.number), sum);
        note_write(compiler, sum.number);
    }
}

static bool is_set_on_less(Operation operation) {
    return operation == OP_SLT || operation == OP_SLTI || operation == OP_SLTU ||
           operation == OP_SLTIU;
}

bool can_postpone(const Compiler *compiler, const Decoded *decoded) {
    return decoded->registers.writes[0] != REGISTER_ZERO &&
           (is_set_on_less(decoded->instruction.operation) ||
            is_addition(compiler, &decoded->instruction));
}

void postpone(Compiler *compiler, const Decoded *decoded) {
    Operation operation = decoded->instruction.operation;
    if (is_set_on_less(operation)) {
        bool is_signed = operation == OP_SLT || operation == OP_SLTI;
        postpone_comparison(compiler, decoded, is_signed ? POSTPONED_LESS : POSTPONED_BELOW,
                            operation == OP_SLTI || operation == OP_SLTIU);
    } else {
        postpone_sum(compiler, decoded);
    }
}
