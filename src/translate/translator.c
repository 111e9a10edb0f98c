// The engine: decides what to translate and when, and passes control between translated code and
// the interpreter. docs/translator.md explains the whole.
//
// Translating costs time, so it waits until the program has shown what it runs often. For a loop
// that runs ten million instructions:
//
//     0            the interpreter runs alone; most programs end here
//     131,072      each time that a block is interpreted, it is noted as a miss
//     256 misses   those blocks are translated, and from now on they run as x86-64 code
//     2 million    a review: the busiest registers are pinned, and the blocks are translated again
//     4, 8 million further reviews, which find nothing to change

#include "hilo/translate.h"
#include "translate/compiler.h"

#if HOST_CAN_TRANSLATE

#include <stdlib.h>

// When to do what, in instructions run since the machine was reset.
typedef struct {
    uint64_t warm_up;      // Until then, only the interpreter runs.
    uint64_t first_review; // Of the Plan.
    uint64_t review_delay; // Each translated instruction puts a review off this much longer.
    size_t batch;          // How many misses are worth making code writable for.
    uint64_t rest;         // How long the interpreter runs alone when translating does not pay.
} Schedule;

static const Schedule WHEN_HOT = {1 << 17, 1 << 21, 512, 256, 1 << 17};
static const Schedule EAGERLY = {0, 1 << 10, 0, 1, 0};

enum {
    // Translated code stops now and then to show what it is busy with, less often as time goes on.
    SHORTEST_TIME_SLICE = 1 << 13,
    LONGEST_TIME_SLICE = 1 << 20,
    LONGEST_BETWEEN_REVIEWS = 1 << 27,
    // Entering and leaving cost more than a short run saves, as in a loop round a syscall.
    SHORT_RUN = 32,
    MOST_SHORT_RUNS = 512,
    // A fault costs microseconds. After this many, the page table is the quicker way to memory.
    MOST_FAULTS = 64,
    FAULTS_FOR_LEAVING_BACKING = 24
};

typedef struct {
    Compiler compiler;
    const Schedule *schedule;
    bool is_refused; // By the host.

    Addresses misses;                 // Where the interpreter has run for want of a block.
    uint32_t weights[REGISTER_COUNT]; // How much each has lately been seen in use.
    uint64_t instructions_run;        // As translated code.
    uint64_t next_review;
    uint64_t rests_until;
    unsigned short_runs;      // In a row, and since the latest new block.
    bool has_unlinked_blocks; // Blocks that earlier ones reach only through the table of entries.
} Translator;

// How many instructions lie between `address` and the start of the next block: at least 1.
static unsigned rest_of_block(const Machine *machine, uint32_t address) {
    unsigned length = straight_length(machine, address);
    bool has_slot = machine->delay_slots && is_branch(decoded_at(machine, address + 4 * length));
    return length + 1 + has_slot;
}

// ---- Planning ----

// Each sample has the same weight, shared among the instructions of its block.
static void sample_registers(Translator *translator, uint32_t address) {
    const Machine *machine = translator->compiler.machine;
    unsigned length = rest_of_block(machine, address);
    for (unsigned i = 0; i < length; i++) {
        const Decoded *decoded = decoded_at(machine, address + 4 * i);
        RegisterUse use = decoded ? decoded->registers : (RegisterUse){0};
        for (const uint8_t *read = use.reads; *read; read++) {
            translator->weights[*read] += LONGEST_BLOCK / length;
        }
        for (const uint8_t *written = use.writes; *written; written++) {
            translator->weights[*written] += 2 * LONGEST_BLOCK / length;
        }
    }
}

static void translate_misses(Translator *translator) {
    Compiler *compiler = &translator->compiler;
    size_t earlier = compiler->blocks.count;
    if (!compile_batch(compiler, &translator->misses)) {
        forget_all_code(compiler);
        translator->is_refused = true;
    }
    if (compiler->blocks.count > earlier) {
        translator->has_unlinked_blocks |= earlier > 0;
        translator->short_runs = 0;
    }
    translator->misses.count = 0;
}

// Translates all the blocks again, as one batch.
static void adopt_plan(Translator *translator, Plan plan) {
    Compiler *compiler = &translator->compiler;
    for (size_t i = 0; i < compiler->blocks.count; i++) {
        array_push(&translator->misses, compiler->blocks.items[i]);
    }
    forget_all_code(compiler);
    compiler->plan = plan;
    translator->has_unlinked_blocks = false;
    translate_misses(translator);
}

static bool backing_is_wanted(const Compiler *compiler) {
    return compiler->space.fault_count < MOST_FAULTS &&
           !compiler->machine->memory->guard.before_write;
}

// Reviews come at ever longer intervals, so their cost stays small beside the program's own.
static void review(Translator *translator) {
    Compiler *compiler = &translator->compiler;
    Memory *memory = compiler->machine->memory;
    Plan plan = compiler->plan;
    choose_pins(&plan, translator->weights);
    memset(translator->weights, 0, sizeof translator->weights);
    if (!memory->backing.base && backing_is_wanted(compiler) && space_catch_faults()) {
        memory_use_backing(memory, compiler->space.backing);
    }
    plan.is_direct = memory->backing.base && backing_is_wanted(compiler);
    if (translator->has_unlinked_blocks || memcmp(&plan, &compiler->plan, sizeof plan) != 0) {
        adopt_plan(translator, plan);
    }
    uint64_t now = compiler->machine->processor.instructions;
    translator->next_review = now + least(now, LONGEST_BETWEEN_REVIEWS);
}

// The interpreter, or the layer above, may have done something that the code does not allow for.
static void update_plan(Translator *translator) {
    Compiler *compiler = &translator->compiler;
    const Machine *machine = compiler->machine;
    const FloatStatus *status = &machine->processor.float_status;
    if (compiler->plan.is_direct &&
        !(machine->memory->backing.base && backing_is_wanted(compiler))) {
        compiler->space.fault_count += FAULTS_FOR_LEAVING_BACKING;
        Plan plan = compiler->plan;
        plan.is_direct = false;
        adopt_plan(translator, plan);
    }
    if ((status->enables || status->flush_to_zero) && !compiler->plan.leaves_floats) {
        Plan plan = compiler->plan;
        plan.leaves_floats = true;
        adopt_plan(translator, plan);
    }
    if (machine->processor.instructions >=
        translator->next_review +
            compiler->instruction_count * translator->schedule->review_delay) {
        review(translator);
    }
}

static void note_miss(Translator *translator, uint32_t address) {
    Compiler *compiler = &translator->compiler;
    if (!may_start_block(compiler, address)) {
        return;
    }
    array_push(&translator->misses, address);
    if (translator->misses.count < translator->schedule->batch) {
        return;
    }
    if (compiler->blocks.count == 0) {
        for (size_t i = 0; i < translator->misses.count; i++) {
            sample_registers(translator, translator->misses.items[i]);
        }
        choose_pins(&compiler->plan, translator->weights);
        memset(translator->weights, 0, sizeof translator->weights);
    }
    translate_misses(translator);
}

// ---- Running ----

// Brings the FPU's flags and cause up to date with what translated code has done.
static void gather_float_status(Machine *machine, Frame *frame) {
    if (frame->float_operation != OP_INVALID) {
        machine->processor.float_status.flags |= host_float_flags();
        machine->processor.float_status.cause = float_cause(machine, frame);
        frame->float_operation = OP_INVALID;
    }
}

// The C library asks this in each sin and each printf of a float, too often to leave for.
static uint32_t read_float_control(Machine *machine, Frame *frame, unsigned number) {
    gather_float_status(machine, frame);
    return machine_float_control(machine, number);
}

static void run_code(Translator *translator, uint64_t budget) {
    Compiler *compiler = &translator->compiler;
    Machine *machine = compiler->machine;
    Processor *processor = &machine->processor;
    Frame *frame = compiler->space.frame;
    frame->budget = budget;
    frame->read_float_control = read_float_control;
    uint32_t host_floats = compiler->has_floats ? host_floats_begin(&processor->float_status) : 0;
    processor->pc = space_run(&compiler->space, compiler->gateway.enter, machine);
    processor->next_pc = processor->pc + 4;
    processor->instructions += budget - frame->budget;
    translator->instructions_run += budget - frame->budget;
    if (compiler->has_floats) {
        gather_float_status(machine, frame);
        host_floats_end(&processor->float_status, host_floats);
    }
    if (frame->budget < LONGEST_BLOCK) {
        sample_registers(translator, processor->pc);
    }
}

// Runs translated code from pc, if there is or should be any.
static void try_code(Translator *translator, uint64_t budget) {
    const Compiler *compiler = &translator->compiler;
    const Processor *processor = &compiler->machine->processor;
    // Translated returns take it that the depth of calls has not wrapped round.
    if (processor->pc % 4 != 0 || processor->chain.depth > UINT32_MAX - LONGEST_TIME_SLICE) {
        return;
    }
    update_plan(translator);
    if (!*entry_for(compiler, processor->pc)) {
        note_miss(translator, processor->pc);
    }
    if (*entry_for(compiler, processor->pc)) {
        run_code(translator,
                 least(budget, least(SHORTEST_TIME_SLICE + processor->instructions / 256,
                                     LONGEST_TIME_SLICE)));
        if (!*entry_for(compiler, processor->pc) && !compiler->decodes_ahead) {
            note_miss(translator, processor->pc);
        }
    }
}

static void rest(Translator *translator) {
    uint64_t now = translator->compiler.machine->processor.instructions;
    translator->rests_until = now + translator->schedule->rest;
    translator->short_runs = 0;
}

static void note_run(Translator *translator, uint64_t length) {
    if (length >= SHORT_RUN) {
        translator->short_runs = 0;
    } else if (++translator->short_runs == MOST_SHORT_RUNS) {
        rest(translator);
    }
}

// Translated code stops at something that it cannot do, so the interpreter always has a turn next.
static Stop take_turns(Translator *translator, Machine *machine, uint64_t budget) {
    const Processor *processor = &machine->processor;
    uint64_t start = processor->instructions;
    if (processor->next_pc != processor->pc + 4) {
        return machine_interpret(machine, 1);
    }
    try_code(translator, budget);
    note_run(translator, processor->instructions - start);
    budget -= processor->instructions - start;
    return budget == 0
               ? STOP_BUDGET
               : machine_interpret(machine, least(budget, rest_of_block(machine, processor->pc)));
}

// It may stop short of its budget, since machine_run goes on.
static Stop run(void *context, Machine *machine, uint64_t budget) {
    Translator *translator = context;
    AddressSpace *space = &translator->compiler.space;
    uint64_t now = machine->processor.instructions;
    if (now < translator->rests_until) {
        return machine_interpret(machine, least(budget, translator->rests_until - now));
    }
    if (translator->is_refused) {
        return machine_interpret(machine, budget);
    }
    translator->is_refused = !space->frame && !space_reserve(space);
    return translator->is_refused ? STOP_YIELD : take_turns(translator, machine, budget);
}

// ---- Belonging to a machine ----

// Blocks are linked to one another, so if one must go they all do. The hot ones soon come back.
static void code_changed(void *context, const Decoded *first, size_t count) {
    Translator *translator = context;
    Compiler *compiler = &translator->compiler;
    uint32_t address = first->instruction.address;
    Decoded *code = page_at(compiler->machine, address)->code + address % PAGE_BYTES / 4;
    for (size_t i = 0; compiler->blocks.count && i < count; i++) {
        if (code[i].is_translated) {
            code[i].is_translated = false;
            forget_all_code(compiler);
            rest(translator); // In case it keeps changing.
        }
    }
}

static void reset(void *context) {
    Translator *translator = context;
    forget_all_code(&translator->compiler);
    translator->compiler.plan = (Plan){0};
    translator->compiler.space.fault_count = 0;
    translator->misses.count = 0;
    translator->instructions_run = 0;
    translator->next_review = translator->schedule->first_review;
    translator->rests_until = translator->schedule->warm_up;
    translator->short_runs = 0;
    translator->has_unlinked_blocks = false;
    memset(translator->weights, 0, sizeof translator->weights);
}

static void add_to_mix(void *context) {
    add_tallies_to_mix(&((Translator *)context)->compiler);
}

static void release(void *context) {
    Translator *translator = context;
    compiler_free(&translator->compiler);
    array_free(&translator->misses);
    free(translator);
}

bool translator_attach(Machine *machine, bool eagerly) {
    Translator *translator = allocate(sizeof *translator);
    translator->compiler.machine = machine;
    translator->compiler.decodes_ahead = eagerly;
    translator->schedule = eagerly ? &EAGERLY : &WHEN_HOT;
    reset(translator);
    internals(machine)->engine =
        (Engine){.run = run, .reset = reset, .free = release, .add_to_mix = add_to_mix, .context = translator};
    memory_set_code_watcher(machine->memory, (CodeWatcher){code_changed, translator});
    return true;
}

uint64_t translator_instructions_run(const Machine *machine) {
    const Translator *translator = internals(machine)->engine.context;
    return internals(machine)->engine.run == run ? translator->instructions_run : 0;
}

#else

uint64_t translator_instructions_run(const Machine *machine) {
    (void)machine;
    return 0;
}

bool translator_attach(Machine *machine, bool eagerly) {
    (void)machine;
    (void)eagerly;
    return false;
}

#endif
