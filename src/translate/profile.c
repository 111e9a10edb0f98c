// The profile says which blocks run often, and which way their branches go. Translated code counts
// nothing. Instead, every so often, the interpreter runs a few blocks, and each is a sample:
//
//     block      runs   taken
//     loop       120    6         so its branch is seldom taken
//     skip       120    119       so this one nearly always is
//
// Looking ahead from `loop` by the usual way, there is a chance of 114/120 * 119/120 = 0.94 of
// coming back to it. So it is a loop, which goes round about 1 / (1 - 0.94) = 17 times.

#include "translate/compiler.h"

static Slice key_for(const uint32_t *address) {
    return (Slice){(const char *)address, sizeof *address};
}

Site *site_at(Compiler *compiler, uint32_t address) {
    Sites *sites = &compiler->sites;
    uint32_t index = 0;
    if (!map_find(&sites->by_address, key_for(&address), &index)) {
        Site *site = arena_allocate(&sites->arena, sizeof *site);
        site->address = address;
        index = array_push(&sites->all, site);
        map_set(&sites->by_address, key_for(&site->address), index);
    }
    return sites->all.items[index];
}

void forget_profile(Compiler *compiler) {
    arena_free(&compiler->sites.arena);
    array_free(&compiler->sites.all);
    map_free(&compiler->sites.by_address);
}

// ---- Sampling ----

// Boyer and Moore's vote finds the target that has a majority, if one has, with a single counter.
static void vote_for_target(Site *site, uint32_t target) {
    if (site->target_lead == 0) {
        site->target = target;
    }
    site->target_lead += site->target == target ? 1 : -1;
}

Stop sample_block(Compiler *compiler, const Block *block, Site *site) {
    const Processor *processor = &compiler->machine->processor;
    uint8_t new_bits = 0;
    for (Register number = 0; number < GENERAL_REGISTERS; number++) {
        site->low_bits[number] |= processor->registers[number];
        new_bits |= processor->registers[number] & site->join.zero_bits[number];
    }
    if (new_bits && site->join.position) {
        site->is_reviewed = false; // The code counts on something that is not so.
    }
    site->runs++;
    // Running the block may overwrite it.
    bool has_target = block->branch && is_conditional_branch(block->branch);
    uint32_t target = has_target ? block->branch->instruction.immediate : 0;
    Stop stop = machine_interpret(compiler->machine, block->length);
    if (has_target && processor->pc == target) {
        site->taken++;
        if (target <= site->address) {
            site_at(compiler, target)->is_loop_head = true;
        }
    }
    vote_for_target(site, processor->pc);
    return stop;
}

// Older samples count for less, so that the code can follow a program from one phase to the next.
void age_profile(Compiler *compiler) {
    for (size_t i = 0; i < compiler->sites.all.count; i++) {
        Site *site = compiler->sites.all.items[i];
        site->is_reviewed = site->runs > 0;
        if (site->runs > 4 * HOT_RUNS) {
            site->runs /= 2;
            site->taken /= 2;
            site->target_lead /= 2;
        }
    }
}

// ---- Predicting ----

// With no samples, a backward branch is taken to be a loop's.
void predict_branch(const Site *site, const Decoded *branch, uint32_t after, Edge edges[2]) {
    const Instruction *instruction = &branch->instruction;
    bool goes_back = instruction->immediate <= instruction->address;
    Edge taken = {instruction->immediate, site->taken, goes_back};
    Edge not_taken = {after, site->runs - site->taken, false};
    bool is_taken = taken.runs == not_taken.runs ? goes_back : taken.runs > not_taken.runs;
    edges[0] = is_taken ? taken : not_taken;
    edges[1] = is_taken ? not_taken : taken;
}

bool has_usual_target(const Site *site) {
    return site->target_lead > site->runs - site->runs / 4 - 1 && site->runs > 0 &&
           site->target % 4 == 0;
}

// ---- Weighing registers ----

static void weigh_block(const Block *block, float runs, Weights *weights) {
    for (unsigned i = 0; i < block->length; i++) {
        const RegisterUse *use = &block->instructions[i]->registers;
        for (const uint8_t *read = use->reads; *read; read++) {
            weights->of[*read] += runs;
        }
        for (const uint8_t *written = use->writes; *written; written++) {
            weights->of[*written] += 2 * runs;
        }
    }
}

void weigh_profile(Compiler *compiler, Weights *weights) {
    for (size_t i = 0; i < compiler->sites.all.count; i++) {
        const Site *site = compiler->sites.all.items[i];
        Block block;
        if (site->runs && find_block(compiler, site->address, &block)) {
            weigh_block(&block, (float)site->runs, weights);
        }
    }
}

// ---- Looking ahead ----

enum { NO_SOURCE = REGISTER_ZERO, ALIGNED_ANYWAY = UINT8_MAX };

// The register whose alignment, where the look ahead began, decides that of the instruction's
// result. `sources` gives the same for each operand.
static uint8_t source_of_result(const Instruction *instruction, const uint8_t *sources) {
    uint8_t of_rs = instruction->rs == REGISTER_ZERO ? ALIGNED_ANYWAY : sources[instruction->rs];
    uint8_t of_rt = instruction->rt == REGISTER_ZERO ? ALIGNED_ANYWAY : sources[instruction->rt];
    switch (instruction->operation) {
    case OP_SLL:
        return instruction->sa >= 2 ? ALIGNED_ANYWAY : NO_SOURCE;
    case OP_ADDI:
    case OP_ADDIU:
        return instruction->immediate % 4 == 0 ? of_rs : NO_SOURCE;
    case OP_ADD:
    case OP_ADDU:
    case OP_OR:
        return of_rt == ALIGNED_ANYWAY ? of_rs : of_rs == ALIGNED_ANYWAY ? of_rt : NO_SOURCE;
    default:
        return NO_SOURCE;
    }
}

static void find_bases(const Compiler *compiler, const Block *block, uint8_t *sources,
                       uint8_t *wanted_bits) {
    for (unsigned i = 0; i < block->length; i++) {
        const Decoded *decoded = block->instructions[i];
        const Instruction *instruction = &decoded->instruction;
        uint8_t base = sources[instruction->rs];
        if (decoded->bytes > 1 && base != ALIGNED_ANYWAY &&
            operation_has_operand(instruction->operation, OPERAND_OFFSET)) {
            unsigned bits = alignment_bits(compiler, instruction);
            wanted_bits[base] |= instruction->immediate & bits ? 0 : bits;
        }
        Register written = decoded->registers.writes[0];
        if (written != REGISTER_ZERO && written < GENERAL_REGISTERS) {
            sources[written] = source_of_result(instruction, sources);
        }
    }
}

// Moves `address` on by the usual way, and returns the chance of that; or 0 at a call or the like.
static float usual_way(Compiler *compiler, const Block *block, uint32_t *address) {
    if (!block->branch) {
        *address += 4 * block->length;
        return 1;
    }
    if (is_direct_jump(block->branch)) {
        *address = block->branch->instruction.immediate;
        return 1;
    }
    if (!is_conditional_branch(block->branch)) {
        return 0;
    }
    const Site *site = site_at(compiler, *address);
    Edge edges[2];
    predict_branch(site, block->branch, address_after(compiler, block), edges);
    *address = edges[0].address;
    return ((float)edges[0].runs + 0.5F) / ((float)site->runs + 1);
}

void look_ahead(Compiler *compiler, uint32_t start, Outlook *outlook) {
    enum { LONGEST_LOOP = 192 }; // In instructions.
    uint8_t sources[GENERAL_REGISTERS];
    for (Register number = 0; number < GENERAL_REGISTERS; number++) {
        sources[number] = number;
    }
    float chance = 1;
    uint32_t address = start;
    Block block;
    for (unsigned length = 0; length < LONGEST_LOOP && chance > 0.25F && !outlook->is_loop &&
                              find_block(compiler, address, &block);
         length += block.length) {
        weigh_block(&block, chance, &outlook->weights);
        find_bases(compiler, &block, sources, outlook->wanted_bits);
        chance *= usual_way(compiler, &block, &address);
        outlook->is_loop = address == start && chance > 0.25F;
    }
    for (Register number = 0; outlook->is_loop && number < REGISTER_COUNT; number++) {
        outlook->weights.of[number] /= 1.01F - chance;
    }
    outlook->wanted_bits[REGISTER_ZERO] = 0;
}

void list_upcoming(Compiler *compiler, uint32_t address, const Decoded *upcoming[MOST_UPCOMING]) {
    unsigned count = 0;
    Block block;
    for (float chance = 1; chance > 0.5F && find_block(compiler, address, &block) &&
                           count + block.length < MOST_UPCOMING;
         chance *= usual_way(compiler, &block, &address)) {
        for (unsigned i = 0; i < block.length; i++) {
            upcoming[count++] = block.instructions[i];
        }
    }
    upcoming[count] = NULL;
}
