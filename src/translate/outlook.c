// Looks ahead from a block, with the profile, to see what will probably run next:
//
//     block    its branch                     chance of getting here
//     loop     is taken 3 times in 10         1
//     small    goes back 99 times in 100      0.7     the usual way
//     large    goes back 99 times in 100      0.3     another way
//
// The chance of coming back to `loop` is 0.7 * 0.99 + 0.3 * 0.99 = 0.99. So it is a loop, which
// goes round about 1 / (1 - 0.99) = 100 times, and a register that `large` reads is read 30 times.

#include "translate/compiler.h"

enum {
    LONGEST_WAY = 192, // In instructions,
    MOST_SEEN = 512,   // and so is this, for all the ways together.
    MOST_WAYS = 16
};

static const float LIKELY_ENOUGH = 0.25F; // To prepare for.
static const float WORTH_A_LOOK = 0.08F;

// ---- The ways out of a block ----

typedef struct {
    uint32_t address;
    float chance;
} Way;

// Moves on by the usual way, and returns the other. Nothing is known after a call or the like.
static Way pass_block(Compiler *compiler, const Block *block, Way *way) {
    Way other = {0};
    if (!block->branch) {
        way->address += 4 * block->length;
    } else if (is_direct_jump(block->branch)) {
        way->address = block->branch->instruction.immediate;
    } else if (is_conditional_branch(block->branch)) {
        const Site *site = site_at(compiler, way->address);
        Edge edges[2];
        predict_branch(site, block->branch, address_after(compiler, block), edges);
        float share = ((float)edges[0].runs + 0.5F) / ((float)site->runs + 1);
        other = (Way){edges[1].address, way->chance * (1 - share)};
        *way = (Way){edges[0].address, way->chance * share};
    } else {
        way->chance = 0;
    }
    return other;
}

// ---- Which registers had better be aligned ----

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

// ---- Looking along all the likely ways ----

typedef struct {
    uint32_t start;
    Way ways[MOST_WAYS]; // The first is the usual one.
    unsigned way_count;
    unsigned seen; // How many instructions, on all of them.
    uint8_t sources[GENERAL_REGISTERS];
} Search;

// Returns the chance of coming back to the start by this way.
static float look_along(Compiler *compiler, Search *search, unsigned index, Outlook *outlook) {
    Way way = search->ways[index];
    unsigned limit = least(search->seen + LONGEST_WAY, MOST_SEEN);
    while (search->seen == 0 || way.address != search->start) {
        Block block;
        if (search->seen >= limit || way.chance < WORTH_A_LOOK ||
            !find_block(compiler, way.address, &block)) {
            return 0;
        }
        search->seen += block.length;
        weigh_block(&block, way.chance, &outlook->weights);
        if (index == 0 && way.chance > LIKELY_ENOUGH) {
            find_bases(compiler, &block, search->sources, outlook->wanted_bits);
        }
        Way other = pass_block(compiler, &block, &way);
        if (other.chance >= WORTH_A_LOOK / 2 && search->way_count < MOST_WAYS) {
            search->ways[search->way_count++] = other;
        }
    }
    return way.chance;
}

// A little is added, since no loop is known to be endless.
static float expected_laps(float chance_of_returning) {
    return 1 / (1.01F - chance_of_returning);
}

void look_ahead(Compiler *compiler, uint32_t start, Outlook *outlook) {
    Search search = {start, {{start, 1}}, .way_count = 1};
    for (Register number = 0; number < GENERAL_REGISTERS; number++) {
        search.sources[number] = number;
    }
    float returning = look_along(compiler, &search, 0, outlook);
    outlook->usual_length = search.seen;
    outlook->usual_laps = expected_laps(returning);
    for (unsigned i = 1; i < search.way_count; i++) {
        returning += look_along(compiler, &search, i, outlook);
    }
    outlook->is_loop = returning > LIKELY_ENOUGH;
    for (Register number = 0; outlook->is_loop && number < REGISTER_COUNT; number++) {
        outlook->weights.of[number] *= expected_laps(returning);
    }
    outlook->wanted_bits[REGISTER_ZERO] = 0;
}

// ---- Listing the instructions on the usual way ----

// `block` has yet to be listed, and `count` instructions come before it.
static void list_from(Compiler *compiler, Block block, unsigned count, bool is_hot) {
    Upcoming *upcoming = &compiler->upcoming;
    Way way = {block.length ? block.instructions[0]->instruction.address : 0, 1};
    for (bool goes_on = block.length > 0; goes_on;) {
        for (unsigned i = 0; i < block.length; i++) {
            upcoming->listed[count++] = block.instructions[i];
        }
        if (is_hot) {
            pass_block(compiler, &block, &way);
        }
        goes_on = is_hot && way.chance > 0.5F && find_block(compiler, way.address, &block) &&
                  count + block.length < MOST_UPCOMING;
    }
    upcoming->listed[count] = NULL;
    upcoming->next = upcoming->listed;
    upcoming->is_hot = is_hot;
}

void expect_block(Compiler *compiler, const Block *block, const Site *site) {
    list_from(compiler, *block, 0, site->runs >= HOT_RUNS);
}

void expect_side_path(Compiler *compiler, const SidePath *path) {
    bool is_hot = path->edge.runs >= HOT_RUNS;
    Block block;
    if (!is_hot || !find_block(compiler, path->edge.address, &block)) {
        block.length = 0;
    }
    compiler->upcoming.listed[0] = path->branch;
    compiler->upcoming.listed[1] = path->slot;
    list_from(compiler, block, path->slot ? 2 : 1, is_hot);
}
