// Some results are not worked out where their instruction stands, because a later instruction can
// often do the work for nothing, and then overwrites the register:
//
//                              postponed            code
//     lui  $t0, 0x1001         $t0 = 0x10010000
//     lw   $t0, 8($t0)                              mov ebx, [r15+0x10010008]
//     sll  $t1, $t0, 2         $t1 = $t0 << 2
//     addu $t1, $s0, $t1                            lea edx, [rsi+4*rbx]
//     slt  $t0, $t0, $t1       $t0 = $t0 < $t1
//     bnez $t0, less           $t0 = 0              cmp ebx, edx
//                                                   jl  less          (where $t0 = 1)
//
// A value is worked out after all if an ordinary instruction reads it, if one of its operands is
// about to change, or where paths join. If the code leaves first, exits.c works it out.

#include "translate/compiler.h"

const Postponed *postponed_value(const Compiler *compiler, Register number) {
    for (unsigned i = 0; i < compiler->now.postponed_count; i++) {
        if (compiler->now.postponed[i].number == number) {
            return &compiler->now.postponed[i];
        }
    }
    return NULL;
}

Place current_value(const Compiler *compiler, Register number) {
    const Postponed *value = postponed_value(compiler, number);
    return value ? constant(value->immediate) : guest_register(compiler, number);
}

static bool is_constant(const Compiler *compiler, Register number) {
    const Postponed *value = postponed_value(compiler, number);
    return number == REGISTER_ZERO || (value && value->kind == POSTPONED_CONSTANT);
}

void forget_postponed(Snapshot *snapshot, Register number) {
    unsigned kept = 0;
    for (unsigned i = 0; i < snapshot->postponed_count; i++) {
        if (snapshot->postponed[i].number != number) {
            snapshot->postponed[kept++] = snapshot->postponed[i];
        }
    }
    snapshot->postponed_count = kept;
}

// ---- Working values out ----

uint32_t evaluate_postponed(const Postponed *value, const uint32_t *registers) {
    uint32_t left = registers[value->left];
    uint32_t right = registers[value->right] + value->immediate;
    switch (value->kind) {
    case POSTPONED_LESS:
        return (int32_t)left < (int32_t)right;
    case POSTPONED_BELOW:
        return left < right;
    case POSTPONED_SHIFT:
        return left << right;
    default:
        return right;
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

void work_out(Compiler *compiler, Register number) {
    const Postponed *value = postponed_value(compiler, number);
    if (!value) {
        return;
    }
    Place to = guest_register(compiler, number);
    Place result = result_register(to);
    if (value->kind == POSTPONED_CONSTANT) {
        result = constant(value->immediate);
    } else if (value->kind == POSTPONED_SHIFT) {
        x86_move(CODE, result, guest_register(compiler, value->left));
        x86_shift(CODE, SHIFT_LEFT, result, constant(value->immediate));
    } else {
        if (value->left == number || value->right == number) {
            result = EAX;
        }
        x86_arithmetic(CODE, XOR, result, result);
        x86_unary(CODE, X86_SET_IF + test_register(compiler, number), result);
    }
    x86_move(CODE, to, result);
    note_write(compiler, number);
}

void work_out_all(Compiler *compiler) {
    while (compiler->now.postponed_count) {
        work_out(compiler, compiler->now.postponed[0].number);
    }
}

void work_out_dependants(Compiler *compiler, Register changing) {
    for (unsigned i = compiler->now.postponed_count; i-- > 0;) {
        const Postponed *value = &compiler->now.postponed[i];
        if (value->number != changing && (value->left == changing || value->right == changing)) {
            work_out(compiler, value->number);
        }
    }
}

void prepare_operands(Compiler *compiler, const Decoded *decoded, Register spared) {
    for (const uint8_t *read = decoded->registers.reads; *read; read++) {
        if (*read != spared && !is_constant(compiler, *read)) {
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
    forget_postponed(&compiler->now, value.number);
    if (compiler->now.postponed_count == MOST_POSTPONED) {
        work_out(compiler, compiler->now.postponed[0].number);
    }
    compiler->now.postponed[compiler->now.postponed_count++] = value;
}

void postpone_constant(Compiler *compiler, Register number, uint32_t value) {
    if (number != REGISTER_ZERO) {
        add_postponed(compiler, (Postponed){POSTPONED_CONSTANT, number, .immediate = value});
        compiler->known.zero_bits[number] = low_zeros(value);
    }
}

// These are the instructions that li, la and move are made of.
static bool fold_constant(const Compiler *compiler, const Decoded *decoded, uint32_t *result) {
    const Instruction *instruction = &decoded->instruction;
    for (const uint8_t *read = decoded->registers.reads; *read; read++) {
        if (!is_constant(compiler, *read)) {
            return false;
        }
    }
    switch (instruction->operation) {
    case OP_LUI:
        *result = instruction->immediate << 16;
        return true;
    case OP_ORI:
        *result = RS.number | instruction->immediate;
        return true;
    case OP_ADDI:
    case OP_ADDIU:
        *result = RS.number + instruction->immediate;
        return instruction->operation == OP_ADDIU || instruction->rs == REGISTER_ZERO;
    case OP_OR:
        *result = RS.number | RT.number;
        return true;
    case OP_ADDU:
        *result = (uint32_t)RS.number + RT.number;
        return true;
    default:
        return false;
    }
}

static void postpone_comparison(Compiler *compiler, const Decoded *decoded, PostponedKind kind,
                                bool has_immediate) {
    const Instruction *instruction = &decoded->instruction;
    Postponed value = {kind, decoded->registers.writes[0], instruction->rs,
                       .immediate = instruction->immediate};
    work_out(compiler, instruction->rs);
    if (!has_immediate && is_constant(compiler, instruction->rt)) {
        value.immediate = RT.number;
    } else if (!has_immediate) {
        work_out(compiler, instruction->rt);
        value.right = instruction->rt;
        value.immediate = 0;
    }
    add_postponed(compiler, value);
}

bool can_postpone(const Compiler *compiler, const Decoded *decoded) {
    enum { LARGEST_SCALE = 3 }; // Of an index in an x86 address.
    uint32_t value = 0;
    if (decoded->registers.writes[0] == REGISTER_ZERO) {
        return false;
    }
    switch (decoded->instruction.operation) {
    case OP_SLT:
    case OP_SLTI:
    case OP_SLTU:
    case OP_SLTIU:
        return true;
    case OP_SLL:
        return decoded->instruction.sa <= LARGEST_SCALE;
    default:
        return fold_constant(compiler, decoded, &value);
    }
}

void postpone(Compiler *compiler, const Decoded *decoded) {
    const Instruction *instruction = &decoded->instruction;
    Operation operation = instruction->operation;
    Register written = decoded->registers.writes[0];
    uint32_t value = 0;
    if (fold_constant(compiler, decoded, &value)) {
        postpone_constant(compiler, written, value);
    } else if (operation == OP_SLL) {
        work_out(compiler, instruction->rt);
        add_postponed(compiler, (Postponed){POSTPONED_SHIFT, written, instruction->rt,
                                            .immediate = instruction->sa});
    } else {
        bool is_signed = operation == OP_SLT || operation == OP_SLTI;
        postpone_comparison(compiler, decoded, is_signed ? POSTPONED_LESS : POSTPONED_BELOW,
                            operation == OP_SLTI || operation == OP_SLTIU);
    }
}
