// Finds basic blocks, and translates the instructions in them. A block ends after a branch and its
// delay slot, or before an instruction that some branch leads to:
//
//           li    $t0, 10         block A
//     loop: addiu $t0, $t0, -1    block B
//           bnez  $t0, loop
//           li    $v0, 10         block C
//           syscall               in no block, since only the interpreter runs it
//
// Long straight code is also cut at round addresses, so blocks that start apart soon fall in step.

#include "translate/compiler.h"

static const Rule *rule_for(const Decoded *decoded) {
    static const Rule *const TABLES[] = {INTEGER_RULES, ACCESS_RULES, FLOAT_RULES};
    for (size_t i = 0; decoded && i < COUNT_OF(TABLES); i++) {
        if (TABLES[i][decoded->instruction.operation].translate) {
            return &TABLES[i][decoded->instruction.operation];
        }
    }
    return NULL;
}

// ---- Finding a block ----

static Decoded *instruction_at(const Compiler *compiler, uint32_t address) {
    if (compiler->decodes_ahead) {
        machine_decode(compiler->machine, address);
    }
    return decoded_at(compiler->machine, address);
}

static void add_branch(const Compiler *compiler, Block *block, Decoded *branch) {
    bool has_slot = compiler->machine->delay_slots;
    Decoded *slot = has_slot ? instruction_at(compiler, branch->instruction.address + 4) : NULL;
    if ((has_slot && !rule_for(slot)) || !can_translate_branch(branch, slot)) {
        return;
    }
    block->branch = block->instructions[block->length++] = branch;
    if (slot) {
        block->slot = block->instructions[block->length++] = slot;
    }
    if (is_conditional_branch(branch) || is_direct_jump(branch)) {
        Decoded *target = instruction_at(compiler, branch->instruction.immediate);
        if (target) {
            target->is_target = true;
        }
    }
}

bool find_block(const Compiler *compiler, uint32_t address, Block *block) {
    block->length = 0;
    block->branch = block->slot = NULL;
    Decoded *decoded = instruction_at(compiler, address);
    while (rule_for(decoded)) {
        block->instructions[block->length++] = decoded;
        address += 4;
        decoded = instruction_at(compiler, address);
        if (decoded && (decoded->is_target || address / 4 % LONGEST_BODY == 0)) {
            decoded = NULL; // Another block starts there.
        }
    }
    block->body_length = block->length;
    if (is_branch(decoded)) {
        add_branch(compiler, block, decoded);
    }
    return block->length > 0;
}

// The Processor's last_branch shows only in a delay slot, and when a fetch fails. Neither can
// happen if plain code leads from `address` to another branch, for as long as that code stays as it
// is.
bool hides_last_branch(const Compiler *compiler, uint32_t address) {
    Machine *machine = compiler->machine;
    machine_decode(machine, address - 4);
    if (machine->delay_slots && is_branch(decoded_at(machine, address - 4))) {
        return false;
    }
    uint32_t end = address;
    while (rule_for(decoded_at(machine, end)) && end - address < PAGE_BYTES / 4) {
        end += 4;
    }
    unsigned permissions =
        memory_permissions(machine->memory, address) | memory_permissions(machine->memory, end);
    const Decoded *last = decoded_at(machine, end);
    if (!is_branch(last) || !can_translate_branch(last, NULL) || permissions & MAY_WRITE) {
        return false;
    }
    for (uint32_t offset = 0; offset <= end - address; offset += 4) {
        decoded_at(machine, address + offset)->is_translated = true;
    }
    return true;
}

// ---- Translating an instruction ----

// Knowing that a register is aligned spares the check on each load and store through it.
static unsigned zero_bits_of_result(const Facts *known, const Instruction *instruction) {
    unsigned of_rs = known->zero_bits[instruction->rs];
    unsigned of_rt = known->zero_bits[instruction->rt];
    switch (instruction->operation) {
    case OP_LUI:
        return UINT8_MAX;
    case OP_ADDI:
    case OP_ADDIU:
    case OP_ORI:
        return of_rs & low_zeros(instruction->immediate);
    case OP_ADD:
    case OP_ADDU:
    case OP_SUB:
    case OP_SUBU:
    case OP_OR:
        return of_rs & of_rt;
    case OP_ANDI:
        return of_rs | low_zeros(instruction->immediate);
    case OP_AND:
        return of_rs | of_rt;
    case OP_SLL:
        return ~(~of_rt << instruction->sa);
    default:
        return 0;
    }
}

void translate_instruction(Compiler *compiler, const Decoded *decoded) {
    const Instruction *instruction = &decoded->instruction;
    bool is_postponed = can_postpone(compiler, decoded);
    if (is_postponed) {
        postpone(compiler, decoded);
    } else {
        const Rule *rule = rule_for(decoded);
        prepare_operands(compiler, decoded, fused_operand(compiler, instruction));
        rule->translate(compiler, instruction, rule->detail);
    }
    unsigned zero_bits = zero_bits_of_result(&compiler->known, instruction);
    for (const uint8_t *written = decoded->registers.writes; *written; written++) {
        if (!is_postponed) {
            note_write(compiler, *written);
        }
        if (*written < GENERAL_REGISTERS) {
            compiler->known.zero_bits[*written] = zero_bits;
        }
    }
}
