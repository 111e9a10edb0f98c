// The `endless-loop` finding. From one round of a loop, it proves that the loop's exit tests will
// go the same way in every round to come.
//
// A register or word *varies* if the round changed it, if it is input, or if it is worked out from
// one that varies. The rest have the same values next time, because the same instructions will
// compute them from the same operands:
//
//     again: addu $t1, $t1, $t0    $t1 was 5 and is now 10, so it varies
//            sll  $t2, $t1, 2      so $t2 varies too
//            bgtz $t0, again       $t0 does not, so this branch will always be taken
//
// What varies at the end of a round varies at the start of the next. So the round is gone through
// again, until that adds nothing. Where there is any doubt, nothing is reported.

#include "check/checker.h"

enum { MOST_WORDS = 128, MOST_PASSES = 8 };

typedef struct {
    uint32_t address;
    bool is_stored; // In this pass.
    bool varies, varies_at_start;
} Word;

typedef struct {
    bool varies[REGISTER_COUNT], varies_at_start[REGISTER_COUNT];
    Word words[MOST_WORDS];
    unsigned word_count;
    bool memory_varies; // All of it, after a store that could be anywhere.

    // A branch that varies, but cannot leave the loop, makes it unsure which instructions run.
    bool path_varies, has_stores;
    bool is_written[REGISTER_COUNT]; // Anywhere in the loop.
    bool has_grown;                  // This pass has found more that varies.
} Variation;

static void set_flag(Variation *variation, bool *flag) {
    variation->has_grown |= !*flag;
    *flag = true;
}

// ---- The ways that the round did not go ----

static uint32_t other_way(const Checker *checker, const LoopStep *step, const Decoded *branch) {
    return step->is_taken ? after_jump(checker, step->address) : branch->instruction.immediate;
}

static PathVerdict find_way_out(Checker *checker, const Decoded *decoded, void *context) {
    const LoopStep *branch = context;
    if (flags_at(&checker->outline, decoded->instruction.address) & IS_IN_LOOP) {
        return PATH_ENDS;
    }
    return is_exit(checker, decoded) || (is_return_jump(decoded) && !branch->is_in_callee)
               ? PATH_FOUND
               : PATH_GOES_ON;
}

static bool leads_just_past_loop(const Checker *checker, const LoopStep *step,
                                 const Decoded *branch) {
    return other_way(checker, step, branch) == after_jump(checker, checker->state.loop.bottom);
}

static bool is_exit_test(Checker *checker, const LoopStep *step, const Decoded *branch) {
    Search search = {.visit = find_way_out, .context = (void *)step};
    return leads_just_past_loop(checker, step, branch) ||
           search_paths(checker, other_way(checker, step, branch), search) == SEARCH_FOUND;
}

static void note_writes(Variation *variation, const Decoded *decoded) {
    for (const uint8_t *written = decoded->registers.writes; *written; written++) {
        set_flag(variation, &variation->is_written[*written]);
    }
    if (decoded->class == CLASS_STORE) {
        set_flag(variation, &variation->has_stores);
    }
}

// Finds whatever could leave the loop, or do more than its instruction shows.
static PathVerdict follow_detour(Checker *checker, const Decoded *decoded, void *context) {
    if (flags_at(&checker->outline, decoded->instruction.address) & IS_IN_LOOP) {
        return PATH_ENDS;
    }
    note_writes(context, decoded);
    return decoded->class == CLASS_SYSTEM || is_link(decoded) || is_return_jump(decoded)
               ? PATH_FOUND
               : PATH_GOES_ON;
}

static bool is_only_detour(Checker *checker, Variation *variation, const LoopStep *step,
                           const Decoded *branch) {
    set_flag(variation, &variation->path_varies);
    return branch->class == CLASS_BRANCH && !is_link(branch) && !checker->is_compiled &&
           flags_at(&checker->outline, step->address) & IS_HAND_WRITTEN &&
           !leads_just_past_loop(checker, step, branch) &&
           search_paths(checker, other_way(checker, step, branch),
                        (Search){.visit = follow_detour, .context = variation}) == SEARCH_NOTHING;
}

// ---- What varies ----

// NULL if the loop uses too many.
static Word *find_word(Variation *variation, uint32_t address) {
    for (unsigned i = 0; i < variation->word_count; i++) {
        if (variation->words[i].address == address) {
            return &variation->words[i];
        }
    }
    if (variation->word_count == MOST_WORDS) {
        return NULL;
    }
    variation->words[variation->word_count] = (Word){.address = address};
    return &variation->words[variation->word_count++];
}

static bool loaded_word_varies(Checker *checker, Variation *variation, uint32_t address,
                               uint32_t value) {
    Word *word = find_word(variation, address);
    return !word || word->varies || variation->memory_varies ||
           (variation->path_varies && variation->has_stores) ||
           (!word->is_stored && machine_peek_data(checker->machine, address) != value);
}

static void follow_store(Variation *variation, uint32_t address, unsigned size, bool varies) {
    for (unsigned offset = 0; offset < size; offset += 4) {
        Word *word = find_word(variation, address + offset);
        if (!word) {
            set_flag(variation, &variation->memory_varies);
        } else if (size >= 4) {
            word->is_stored = true;
            word->varies = varies;
        } else {
            word->varies |= varies;
        }
    }
}

// Returns whether the instruction's result varies.
static bool follow_step(Checker *checker, Variation *variation, const LoopStep *step,
                        const Decoded *decoded) {
    bool varies = step->takes_input;
    for (const uint8_t *read = decoded->registers.reads; *read; read++) {
        varies |= variation->varies[*read];
    }
    Operation operation = decoded->instruction.operation;
    if (decoded->class == CLASS_LOAD) {
        return varies || loaded_word_varies(checker, variation, step->word, step->value) ||
               (decoded->bytes > 4 &&
                loaded_word_varies(checker, variation, step->word + 4, step->next_value));
    }
    if (decoded->class == CLASS_STORE) {
        bool is_indexed = operation_has_operand(operation, OPERAND_INDEX);
        if (variation->varies[decoded->instruction.rs] || (is_indexed && varies)) {
            set_flag(variation, &variation->memory_varies);
        }
        bool is_part = operation == OP_SWL || operation == OP_SWR;
        follow_store(variation, step->word, is_part ? 1 : decoded->bytes, varies);
    }
    return varies;
}

// A syscall's results are among these registers, or anywhere in memory.
static void follow_input(Variation *variation) {
    static const Register RESULTS[] = {REGISTER_V0, REGISTER_V1, REGISTER_A0,    REGISTER_A1,
                                       REGISTER_A3, REGISTER_F0, REGISTER_F0 + 1};
    for (size_t i = 0; i < COUNT_OF(RESULTS); i++) {
        variation->varies[RESULTS[i]] = true;
        set_flag(variation, &variation->is_written[RESULTS[i]]);
    }
    set_flag(variation, &variation->memory_varies);
}

// Returns false if the loop may end.
static bool follow_round(Checker *checker, Variation *variation) {
    bool follows_jump = true;
    for (size_t i = 0; i < checker->round.count; i++) {
        const LoopStep *step = &checker->round.items[i];
        Decoded decoded = code_at(checker, step->address);
        if (variation->path_varies &&
            (follows_jump || flags_at(&checker->outline, step->address) & IS_TARGET)) {
            for (Register number = 0; number < REGISTER_COUNT; number++) {
                variation->varies[number] |= variation->is_written[number];
            }
        }
        follows_jump = operation_has_delay_slot(decoded.instruction.operation);
        bool varies = follow_step(checker, variation, step, &decoded);
        if (decoded.class == CLASS_SYSTEM
                ? variation->varies[REGISTER_V0]
                : follows_jump && varies && !is_only_detour(checker, variation, step, &decoded)) {
            return false;
        }
        if (decoded.class == CLASS_SYSTEM && step->takes_input) {
            follow_input(variation);
        }
        note_writes(variation, &decoded);
        for (const uint8_t *written = decoded.registers.writes; *written; written++) {
            variation->varies[*written] = varies;
        }
    }
    return true;
}

static void begin_next_round(Variation *variation) {
    for (Register number = 0; number < REGISTER_COUNT; number++) {
        if (variation->varies[number]) {
            set_flag(variation, &variation->varies_at_start[number]);
        }
        variation->varies[number] = variation->varies_at_start[number];
    }
    for (unsigned i = 0; i < variation->word_count; i++) {
        Word *word = &variation->words[i];
        if (word->varies) {
            set_flag(variation, &word->varies_at_start);
        }
        word->varies = word->varies_at_start;
        word->is_stored = false;
    }
}

static bool repeats_for_ever(Checker *checker) {
    Variation variation = {0};
    for (Register number = 0; number < REGISTER_W0; number++) {
        variation.varies[number] = variation.varies_at_start[number] =
            register_value(checker, number) != checker->round_start.items[number];
    }
    for (int pass = 0; pass < MOST_PASSES && follow_round(checker, &variation); pass++) {
        begin_next_round(&variation);
        if (!variation.has_grown) {
            return true;
        }
        variation.has_grown = false;
    }
    return false;
}

// ---- The finding ----

// The registers behind a test, looking through an slt or the like that the loop has just before it.
// There are none in `li $t0, 1` and `bnez $t0, again`, which is a way to write "for ever".
static RegisterList tested_registers(const Checker *checker, uint32_t test) {
    RegisterList read = {0};
    RegisterList tested = {0};
    list_line_inputs(checker, test, false, &read);
    for (unsigned i = 0; i < read.count; i++) {
        uint32_t address = checker->state.writers[read.items[i]];
        Decoded writer = code_at(checker, address);
        bool is_in_loop = flags_at(&checker->outline, address) & IS_IN_LOOP;
        bool is_comparison = strncmp(INSTRUCTION_FORMS[writer.instruction.operation].mnemonic,
                                     "slt", strlen("slt")) == 0 ||
                             read.items[i] >= REGISTER_FCC0;
        if (is_in_loop && is_comparison && read.count < MAX_READS) {
            list_line_inputs(checker, address, false, &read);
            if (lists_register(writer.registers.reads, read.items[i])) {
                list_register(&tested, read.items[i]);
            }
        } else if (!is_in_loop || !is_constant(&writer)) {
            list_register(&tested, read.items[i]);
        }
    }
    return tested;
}

// The test that the loop is written around, or else its first exit test; or 0 if it has none.
static uint32_t find_exit_test(Checker *checker) {
    uint32_t found = 0;
    for (size_t i = 0; i < checker->round.count; i++) {
        const LoopStep *step = &checker->round.items[i];
        Decoded branch = code_at(checker, step->address);
        bool is_main_test = leads_just_past_loop(checker, step, &branch);
        if (branch.class != CLASS_BRANCH || always_jumps(&branch) || (found && !is_main_test) ||
            !is_exit_test(checker, step, &branch) ||
            tested_registers(checker, step->address).count == 0) {
            continue;
        }
        found = step->address;
        if (is_main_test) {
            break;
        }
    }
    return found;
}

static void report_endless_loop(Checker *checker, uint32_t test) {
    if (!begin_finding(checker, FINDING_ENDLESS_LOOP, test)) {
        return;
    }
    RegisterList tested = tested_registers(checker, test);
    const char *names = registers_text(checker, &tested);
    describe_finding(checker, "this loop can never end: %s tests %s, which %s the same every time",
                     subject_text(checker), names, tested.count == 1 ? "is" : "are");
    if (!on_same_line(checker, test, checker->state.loop.bottom)) {
        note_line(checker, checker->state.loop.bottom, "the loop goes round again here");
    }
    for (unsigned i = 0; i < tested.count && i < 2; i++) {
        note_line(checker, checker->state.writers[tested.items[i]], "%s was last set here",
                  register_name(tested.items[i]));
    }
    if (!(checker->options.hinted >> FINDING_ENDLESS_LOOP & 1)) {
        checker->state.endless_loops++;
        checker->machine->stop_requested = true;
    }
    finish_finding(checker,
                   arena_format(&checker->words,
                                "each time round, the loop must bring %s nearer to its end",
                                tested.count == 1 ? names : "one of them"));
}

static void flag_loop(Checker *checker, bool is_in_loop) {
    for (size_t i = 0; i < checker->round.count; i++) {
        CodeFacts *facts = facts_at(&checker->outline, checker->round.items[i].address);
        if (facts) {
            facts->flags = (facts->flags & ~IS_IN_LOOP) | (is_in_loop ? IS_IN_LOOP : 0);
        }
    }
}

bool judge_loop(Checker *checker) {
    const Machine *machine = checker->machine;
    if (machine->exception_vector &&
        machine->processor.cp0[CP0_STATUS] & STATUS_INTERRUPTS_ENABLED) {
        return false;
    }
    flag_loop(checker, true);
    bool repeats = repeats_for_ever(checker);
    uint32_t test = repeats ? find_exit_test(checker) : 0;
    if (test) {
        report_endless_loop(checker, test);
    }
    flag_loop(checker, false);
    return repeats;
}
