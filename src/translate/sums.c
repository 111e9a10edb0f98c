// An x86 address is base + (index << scale) + displacement. MIPS builds such a sum in steps, so the
// steps are postponed and merged, and the load or store that needs the sum does all the work:
//
//                              postponed                       code
//     addiu $t0, $t0, 1        $t0 = $t0 + 1
//     sll   $t0, $t0, 2        $t0 = ($t0 << 2) + 4
//     addu  $t0, $s0, $t0      $t0 = $s0 + ($t0 << 2) + 4
//     lw    $t0, 8($t0)                                        mov ebx, gs:[esi + 4*ebx + 12]
//
// A constant is a sum too, with no registers in it.

#include "translate/compiler.h"

enum { LARGEST_SCALE = 3 };

static bool is_sum(const Postponed *value) {
    return value && value->kind == POSTPONED_SUM;
}

static Postponed plain_register(Register number) {
    return (Postponed){POSTPONED_SUM, .left = number};
}

Postponed sum_in(const Compiler *compiler, Register number) {
    const Postponed *value = postponed_value(compiler, number);
    return is_sum(value) ? *value : plain_register(number);
}

// ---- Merging. These return false if the result would not be one x86 address ----

static bool add_term(Postponed *sum, Register number, unsigned scale) {
    if (number == REGISTER_ZERO) {
        return true;
    }
    if (scale == 0 && sum->left == REGISTER_ZERO) {
        sum->left = number;
        return true;
    }
    if (scale > LARGEST_SCALE || sum->right != REGISTER_ZERO) {
        return false;
    }
    sum->right = number;
    sum->scale = scale;
    return true;
}

// Adds an operand, shifted. Only a register's own value may depend on its old one.
static bool add_operand(const Compiler *compiler, Postponed *sum, Register number, unsigned shift) {
    Postponed operand = sum_in(compiler, number);
    if (postponed_value(compiler, number) && number != sum->number &&
        depends_on(&operand, number)) {
        return false;
    }
    sum->immediate += operand.immediate << shift;
    return add_term(sum, operand.right, operand.scale + shift) &&
           add_term(sum, operand.left, shift);
}

// `or` adds, if one operand is zero or the two are constants with no bit in common.
static bool or_adds(const Compiler *compiler, Register number, Postponed other) {
    Postponed first = sum_in(compiler, number);
    return number == REGISTER_ZERO ||
           (is_constant(&other) && (other.immediate == 0 ||
                                    (is_constant(&first) && !(first.immediate & other.immediate))));
}

bool is_addition(const Compiler *compiler, const Instruction *instruction) {
    switch (instruction->operation) {
    case OP_LUI:
    case OP_ADDIU:
    case OP_ADDU:
        return true;
    case OP_ADDI: // Which cannot then overflow.
        return instruction->rs == REGISTER_ZERO;
    case OP_SLL:
        return instruction->sa <= LARGEST_SCALE;
    case OP_ORI:
        return or_adds(compiler, instruction->rs, (Postponed){.immediate = instruction->immediate});
    case OP_OR:
        return or_adds(compiler, instruction->rs, sum_in(compiler, instruction->rt));
    default:
        return false;
    }
}

static bool merge(const Compiler *compiler, const Decoded *decoded, Postponed *sum) {
    const Instruction *instruction = &decoded->instruction;
    *sum = (Postponed){POSTPONED_SUM, .number = decoded->registers.writes[0]};
    switch (instruction->operation) {
    case OP_LUI:
        sum->immediate = instruction->immediate << 16;
        return true;
    case OP_SLL:
        return add_operand(compiler, sum, instruction->rt, instruction->sa);
    case OP_ADDU:
    case OP_OR:
        return add_operand(compiler, sum, instruction->rs, 0) &&
               add_operand(compiler, sum, instruction->rt, 0);
    default:
        sum->immediate = instruction->immediate;
        return add_operand(compiler, sum, instruction->rs, 0);
    }
}

Postponed sum_for(Compiler *compiler, const Decoded *decoded) {
    for (const uint8_t *read = decoded->registers.reads; *read; read++) {
        if (is_comparison(postponed_value(compiler, *read))) {
            work_out(compiler, *read);
        }
    }
    Postponed sum;
    for (const uint8_t *read = decoded->registers.reads; !merge(compiler, decoded, &sum); read++) {
        work_out(compiler, *read);
    }
    return sum;
}

// ---- Deciding to postpone ----

static bool can_take_sum(const Decoded *decoded, Register number) {
    Operation operation = decoded->instruction.operation;
    return base_register(&decoded->instruction) == number || operation == OP_ADDU ||
           operation == OP_ADDIU ||
           (operation == OP_SLL && decoded->instruction.sa <= LARGEST_SCALE);
}

// It is if the sum will be used only in other sums, until it is overwritten or an operand changes.
bool is_worth_postponing(const Compiler *compiler, const Postponed *sum) {
    if (is_constant(sum)) {
        return true;
    }
    bool is_used = false;
    for (const Decoded *const *next = compiler->upcoming.next + 1; *next; next++) {
        const RegisterUse *use = &(*next)->registers;
        if (lists(use->reads, sum->number)) {
            if (!can_take_sum(*next, sum->number)) {
                return false;
            }
            is_used = true;
        }
        if (use->writes[0] == sum->number) {
            return true;
        }
        if (use->writes[0] != REGISTER_ZERO && depends_on(sum, use->writes[0])) {
            break;
        }
    }
    return is_used;
}

// ---- Writing code ----

Place sum_as_address(Compiler *compiler, Postponed sum) {
    Place address = at(NO_BASE, (int32_t)sum.immediate);
    if (sum.left != REGISTER_ZERO) {
        address.base = held_in_register(compiler, guest_register(compiler, sum.left), RCX);
    }
    if (sum.right != REGISTER_ZERO) {
        address.index = held_in_register(compiler, guest_register(compiler, sum.right),
                                         address.base == RCX ? RAX : RCX);
        address.scale = sum.scale;
    }
    return address;
}

static void load_address(Compiler *compiler, Place to, Place address) {
    x86_binary(CODE, X86_LOAD_ADDRESS, result_register(to).base, address);
    x86_move(CODE, to, result_register(to));
}

// `lea` can do them all, but the simple cases have shorter or quicker instructions.
void write_sum(Compiler *compiler, Place to, Postponed sum) {
    Place left = guest_register(compiler, sum.left);
    Place right = guest_register(compiler, sum.right);
    if (is_constant(&sum)) {
        x86_move(CODE, to, constant(sum.immediate));
    } else if (sum.right == REGISTER_ZERO) {
        combine(compiler, ADD, to, left, constant(sum.immediate));
    } else if (sum.scale == 0 && sum.immediate == 0) {
        combine(compiler, ADD, to, left, right);
    } else if (sum.left == REGISTER_ZERO && sum.immediate == 0 && same_place(to, right)) {
        x86_shift(CODE, SHIFT_LEFT, to, constant(sum.scale));
    } else if (sum.left == REGISTER_ZERO && sum.scale == 1) {
        HostRegister value = held_in_register(compiler, right, RAX);
        load_address(compiler, to, at_indexed(value, value, (int32_t)sum.immediate));
    } else {
        load_address(compiler, to, sum_as_address(compiler, sum));
    }
}
