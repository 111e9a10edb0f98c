// The profile says which blocks run often, and which way their branches go. Translated code counts
// nothing. Instead, every so often, the interpreter runs a few blocks, and each is a sample:
//
//     block      runs   taken
//     loop       120    6         so its branch is seldom taken
//     skip       120    119       so this one nearly always is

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

void weigh_block(const Block *block, float runs, Weights *weights) {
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
