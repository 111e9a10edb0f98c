// Finds basic blocks, lays them out and links them. A block runs up to its first branch:
//
//     loop: addiu $t0, $t0, -1    A: sub  r14, 2     take the block's length from the budget,
//                                    jb   exit_A     or leave if the budget is too small
//           bnez  $t0, loop          sub  ebx, 1
//                                    test ebx, ebx
//                                    jne  A          A has code already, so the jump is direct
//           j     done            B: sub  r14, 1     A runs on into B, with no jump
//                                    jb   exit_B
//                                    ...             and B into the block at `done`
//
// Blocks are translated in batches. A jump to a block that has no code yet is a Link, and its
// target is filled in when the batch ends, as a linker fills in a relocation. Code that has been
// made executable is never patched: a jump to a block of a later batch looks up its entry instead.
//
// An Exit, such as exit_A, gives back the budget of the instructions that did not run, and tells
// the interpreter where to go on. The exits lie after all the blocks, out of the common path.

#include "translate/compiler.h"

#include <stdlib.h>

enum {
    LARGEST_BATCH = CODE_CAPACITY / 8, // In bytes, before its exits are added.
    BLOCK_ALIGNMENT = 32
};

typedef struct {
    Decoded *instructions[LONGEST_BLOCK];
    unsigned length;
    unsigned body_length; // Without its branch and delay slot, if it has them.
} Block;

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

unsigned straight_length(const Machine *machine, uint32_t address) {
    unsigned length = 0;
    for (; length < LONGEST_BLOCK; length++) {
        const Decoded *decoded = decoded_at(machine, address + 4 * length);
        if (!decoded || is_branch(decoded) || decoded->instruction.operation == OP_SYSCALL) {
            break;
        }
    }
    return length;
}

static Decoded *instruction_at(const Compiler *compiler, uint32_t address) {
    if (compiler->decodes_ahead) {
        machine_decode(compiler->machine, address);
    }
    return decoded_at(compiler->machine, address);
}

bool may_start_block(const Compiler *compiler, uint32_t address) {
    const Decoded *decoded = instruction_at(compiler, address);
    return rule_for(decoded) || is_branch(decoded);
}

// Long straight code is cut at round addresses, so that blocks which start apart soon fall in step.
static bool is_long_enough(const Block *block, uint32_t address) {
    return block->length >= LONGEST_BLOCK / 4 && address / 4 % (LONGEST_BLOCK / 2) == 0;
}

static void add_branch(const Compiler *compiler, Block *block, Decoded *branch) {
    bool has_slot = compiler->machine->delay_slots;
    Decoded *slot = has_slot ? instruction_at(compiler, branch->instruction.address + 4) : NULL;
    if ((!has_slot || rule_for(slot)) && can_translate_branch(branch, slot)) {
        block->instructions[block->length++] = branch;
        if (slot) {
            block->instructions[block->length++] = slot;
        }
    }
}

// False if there is code for it already, or its first instruction cannot be translated.
static bool find_new_block(const Compiler *compiler, uint32_t address, Block *block) {
    if (*entry_for(compiler, address) || compiler->code.bytes.length > LARGEST_BATCH) {
        return false;
    }
    block->length = 0;
    Decoded *decoded = instruction_at(compiler, address);
    while (rule_for(decoded) && !is_long_enough(block, address)) {
        block->instructions[block->length++] = decoded;
        address += 4;
        decoded = instruction_at(compiler, address);
        if (decoded && decoded->is_target) {
            decoded = NULL; // Another block starts there.
        }
    }
    block->body_length = block->length;
    if (decoded) {
        add_branch(compiler, block, decoded);
    }
    return block->length > 0;
}

// ---- Ways out of a block ----

void leave_if(Compiler *compiler, Condition condition) {
    uint32_t site = x86_jump_later(CODE, condition);
    array_push(&compiler->exits, (Exit){site, false, compiler->resume_point});
}

void leave_on_fault(Compiler *compiler) {
    array_push(&compiler->exits, (Exit){x86_here(CODE), true, compiler->resume_point});
}

void jump_to_block(Compiler *compiler, Condition condition, uint32_t address) {
    uint32_t entry = *entry_for(compiler, address);
    if (entry) {
        x86_jump(CODE, condition, entry);
    } else {
        uint32_t site = x86_jump_later(CODE, condition);
        array_push(&compiler->links, (Link){site, address, condition == AS_A_CALL});
    }
}

static void write_links(Compiler *compiler) {
    for (size_t i = 0; i < compiler->links.count; i++) {
        Link link = compiler->links.items[i];
        uint32_t entry = *entry_for(compiler, link.address);
        x86_aim(CODE, link.site, entry ? entry : x86_here(CODE));
        if (!entry) {
            x86_move(CODE, EAX, constant(link.address));
            jump_through_entries(compiler, X86_JUMP);
        }
    }
    compiler->links.count = 0;
}

static void write_exits(Compiler *compiler) {
    uint32_t start = 0;
    for (size_t i = 0; i < compiler->exits.count; i++) {
        const Exit *exit = &compiler->exits.items[i];
        if (i == 0 ||
            memcmp(&exit->resume_point, &exit[-1].resume_point, sizeof(ResumePoint)) != 0) {
            start = x86_here(CODE);
            tally_refund(compiler, exit->resume_point.block_end, exit->resume_point.refund);
            x86_move(CODE, EAX, constant(exit->resume_point.address));
            x86_arithmetic(CODE, WIDE | ADD, in_register(BUDGET),
                           constant(exit->resume_point.refund));
            x86_jump(CODE, ALWAYS, compiler->gateway.leave);
        }
        if (exit->is_fault) {
            array_push(&compiler->space.fault_sites, (FaultSite){exit->site, start});
        } else {
            x86_aim(CODE, exit->site, start);
        }
    }
    compiler->exits.count = 0;
}

// ---- Translating ----

// Knowing that a register is aligned spares the check on each load and store through it.
static unsigned zero_bits_of_result(const BlockFacts *known, const Instruction *instruction) {
    uint32_t immediate = instruction->immediate;
    switch (instruction->operation) {
    case OP_LUI:
        return UINT8_MAX;
    case OP_ADDI:
    case OP_ADDIU:
    case OP_ORI:
        return known->zero_bits[instruction->rs] & (immediate - 1) & ~immediate;
    case OP_ADD:
    case OP_ADDU:
    case OP_OR:
        return known->zero_bits[instruction->rs] & known->zero_bits[instruction->rt];
    case OP_SLL:
        return (1U << instruction->sa) - 1;
    default:
        return 0;
    }
}

void translate_instruction(Compiler *compiler, const Decoded *decoded) {
    const Rule *rule = rule_for(decoded);
    rule->translate(compiler, &decoded->instruction, rule->detail);
    unsigned zero_bits = zero_bits_of_result(&compiler->known, &decoded->instruction);
    for (const uint8_t *written = decoded->registers.writes; *written; written++) {
        compiler->known.zero_bits[*written] = zero_bits;
    }
}

// Returns whether the code runs on, and if so moves `address` to where.
static bool translate_block(Compiler *compiler, const Block *block, uint32_t *address) {
    *entry_for(compiler, *address) = x86_here(CODE);
    array_push(&compiler->blocks, *address);
    compiler->instruction_count += block->length;
    for (unsigned i = 0; i < block->length; i++) {
        block->instructions[i]->is_translated = true;
    }
    compiler->known = (BlockFacts){.zero_bits[REGISTER_ZERO] = UINT8_MAX};
    compiler->resume_point = (ResumePoint){.address = *address, .refund = block->length};
    tally_block(compiler, block->instructions, block->length);
    x86_arithmetic(CODE, WIDE | SUBTRACT, in_register(BUDGET), constant(block->length));
    leave_if(compiler, IF_BELOW);

    Decoded *const *next = block->instructions;
    for (; next < block->instructions + block->body_length; next++) {
        translate_instruction(compiler, *next);
        compiler->resume_point.address += 4;
        compiler->resume_point.refund--;
    }
    *address = compiler->resume_point.address;
    unsigned left = block->length - block->body_length;
    return left == 0 || translate_branch(compiler, next[0], left == 2 ? next[1] : NULL, address);
}

// Translates a block and those that it runs on into.
static void translate_chain(Compiler *compiler, uint32_t address) {
    Block block;
    if (!find_new_block(compiler, address, &block)) {
        return;
    }
    if (x86_here(CODE) == 0) {
        write_gateway(compiler);
    }
    x86_align(CODE, BLOCK_ALIGNMENT);
    while (translate_block(compiler, &block, &address)) {
        if (!find_new_block(compiler, address, &block)) {
            jump_to_block(compiler, ALWAYS, address);
            return;
        }
    }
}

static int compare_addresses(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a;
    uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

bool compile_batch(Compiler *compiler, Addresses *roots) {
    if (compiler->code.origin > CODE_CAPACITY / 2) {
        forget_all_code(compiler);
    }
    if (roots->count > 1) {
        qsort(roots->items, roots->count, sizeof *roots->items, compare_addresses);
    }
    for (size_t i = 0; i < roots->count; i++) {
        translate_chain(compiler, roots->items[i]);
    }
    for (size_t i = 0; i < compiler->links.count; i++) {
        // Decoding ahead into every callee would take in most of the C library.
        Link link = compiler->links.items[i];
        if (!link.is_call || decoded_at(compiler->machine, link.address)) {
            translate_chain(compiler, link.address);
        }
    }
    write_links(compiler);
    write_exits(compiler);

    Emitter *code = CODE;
    bool written =
        !code->bytes.length || space_write_code(&compiler->space, code->origin, &code->bytes);
    code->origin = x86_here(code);
    code->bytes.length = 0;
    return written;
}

void forget_all_code(Compiler *compiler) {
    for (size_t i = 0; i < compiler->blocks.count; i++) {
        *entry_for(compiler, compiler->blocks.items[i]) = 0;
    }
    add_tallies_to_mix(compiler);
    compiler->tallies.count = compiler->tallied.count = 0;
    compiler->blocks.count = 0;
    compiler->space.fault_sites.count = 0;
    compiler->instruction_count = 0;
    compiler->has_floats = false;
    compiler->code.origin = 0;
}

void compiler_free(Compiler *compiler) {
    space_free(&compiler->space);
    array_free(&compiler->blocks);
    array_free(&compiler->exits);
    array_free(&compiler->links);
    array_free(&compiler->tallies);
    array_free(&compiler->tallied);
    buffer_free(&compiler->code.bytes);
}
