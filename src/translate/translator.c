// The engine: decides what to translate and when, and passes control between translated code and
// the interpreter. docs/translator.md explains the whole.
//
// Translating costs time, so it waits until the program has shown what it runs often. For a loop
// that runs ten million instructions:
//
//     0            the interpreter runs alone; most programs end here
//     131,072      each block that is interpreted is a sample, and is noted as a miss
//     128 misses   those blocks are translated, and from now on they run as x86-64 code, except for
//                  a few samples now and then
//     2 million    a review: all is translated again, with the profile that the samples have given
//     later        further reviews, but only once the time that they might save is worth their cost

#include "hilo/translate.h"
#include "translate/compiler.h"

#if HOST_CAN_TRANSLATE

#include <stdlib.h>

// When to do what, in instructions run since the machine was reset.
typedef struct {
    uint64_t warm_up;      // Until then, only the interpreter runs.
    uint64_t first_review; // Of the Plan.
    uint64_t review_cost;  // For each instruction that must be translated again.
    uint64_t sample_gap;   // The least, between two bursts of samples.
    size_t batch;          // How many misses are worth making code writable for.
    uint64_t rest;         // How long the interpreter runs alone when translating does not pay.
} Schedule;

static const Schedule WHEN_HOT = {1 << 17, 1 << 20, 2048, 1 << 14, 128, 1 << 17};
static const Schedule EAGERLY = {0, 1 << 10, 0, 1 << 11, 1, 0};

enum {
    BURST = 16, // How many blocks in a row are sampled.
    LONGEST_BETWEEN_REVIEWS = 1 << 25,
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

    Addresses misses;          // Where the interpreter has run for want of an entry.
    uint64_t instructions_run; // As translated code.
    uint64_t next_burst, next_review;
    uint64_t rests_until;
    // How much time a review might have saved by now, as a number of translated instructions.
    uint64_t regret;
    unsigned samples_due;
    unsigned short_runs; // In a row, and since the latest new entry.
} Translator;

// ---- Planning ----

static void translate_misses(Translator *translator) {
    Compiler *compiler = &translator->compiler;
    size_t earlier = compiler->entries.count;
    if (!compile_batch(compiler, &translator->misses)) {
        forget_all_code(compiler);
        translator->is_refused = true;
    }
    if (compiler->entries.count > earlier) {
        translator->short_runs = 0;
    }
    translator->misses.count = 0;
}

static void choose_plans_pins(Compiler *compiler) {
    Weights weights = {0};
    weigh_profile(compiler, &weights);
    choose_pins(&compiler->plan, &weights);
}

// Translates everything again, as one batch.
static void adopt_plan(Translator *translator, Plan plan) {
    Compiler *compiler = &translator->compiler;
    for (size_t i = 0; i < compiler->entries.count; i++) {
        array_push(&translator->misses, compiler->entries.items[i]);
    }
    forget_all_code(compiler);
    compiler->plan = plan;
    choose_plans_pins(compiler);
    translate_misses(translator);
    age_profile(compiler);
    translator->regret = 0;
}

static bool backing_is_wanted(const Compiler *compiler) {
    return compiler->space.fault_count < MOST_FAULTS &&
           !compiler->machine->memory->guard.before_write;
}

static uint64_t review_cost(const Translator *translator) {
    enum { OVERHEAD = 512 }; // Of any batch, as a number of instructions to translate.
    return (translator->compiler.instruction_count + OVERHEAD) * translator->schedule->review_cost;
}

// This is the rule of renting skis until the rent has come to the price of a pair.
static void review(Translator *translator) {
    Compiler *compiler = &translator->compiler;
    Memory *memory = compiler->machine->memory;
    Plan plan = compiler->plan;
    if (!memory->backing.base && backing_is_wanted(compiler) && space_catch_faults()) {
        memory_use_backing(memory, compiler->space.backing);
    }
    plan.is_direct = memory->backing.base && backing_is_wanted(compiler);
    if (plan.is_direct != compiler->plan.is_direct ||
        translator->regret >= review_cost(translator)) {
        adopt_plan(translator, plan);
    }
    uint64_t now = compiler->machine->processor.instructions;
    translator->next_review = now + least(now / 2, LONGEST_BETWEEN_REVIEWS);
}

// The interpreter, or the layer above, may have done something that the code does not allow for.
static void update_plan(Translator *translator) {
    Compiler *compiler = &translator->compiler;
    const Machine *machine = compiler->machine;
    const FloatStatus *status = &machine->processor.float_status;
    uint32_t stack_pointer = machine->processor.registers[REGISTER_SP];
    bool loses_backing =
        compiler->plan.is_direct && !(machine->memory->backing.base && backing_is_wanted(compiler));
    bool loses_floats = !compiler->plan.leaves_floats && (status->enables || status->flush_to_zero);
    if (loses_backing || loses_floats || stack_pointer & compiler->plan.stack_bits) {
        Plan plan = compiler->plan;
        compiler->space.fault_count += loses_backing ? FAULTS_FOR_LEAVING_BACKING : 0;
        plan.is_direct &= !loses_backing;
        plan.leaves_floats |= loses_floats;
        plan.stack_bits &= low_zeros(stack_pointer);
        adopt_plan(translator, plan);
    }
    if (machine->processor.instructions >= translator->next_review + review_cost(translator)) {
        review(translator);
    }
}

static void note_miss(Translator *translator, uint32_t address) {
    Compiler *compiler = &translator->compiler;
    array_push(&translator->misses, address);
    if (translator->misses.count >= translator->schedule->batch) {
        if (compiler->entries.count == 0) {
            choose_plans_pins(compiler);
        }
        translate_misses(translator);
    }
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
static uint32_t read_float_control(Frame *frame, unsigned number) {
    Machine *machine = frame->machine;
    memcpy(&machine->processor.registers[REGISTER_FCC0], &frame->registers[REGISTER_FCC0],
           (REGISTER_W0 - REGISTER_FCC0) * sizeof *frame->registers);
    gather_float_status(machine, frame);
    return machine_float_control(machine, number);
}

// It may go over its budget by MOST_UNPAID.
static void run_code(Translator *translator, uint64_t budget) {
    Compiler *compiler = &translator->compiler;
    Machine *machine = compiler->machine;
    Processor *processor = &machine->processor;
    Frame *frame = compiler->space.frame;
    fill_frame(compiler);
    frame->budget = (int64_t)budget;
    frame->read_float_control = read_float_control;
    uint32_t host_floats = compiler->has_floats ? host_floats_begin(&processor->float_status) : 0;
    recover_processor(compiler,
                      space_run(&compiler->space, compiler->gateway.enter, processor->pc));
    processor->instructions += budget - frame->budget;
    translator->instructions_run += budget - frame->budget;
    if (compiler->has_floats) {
        gather_float_status(machine, frame);
        host_floats_end(&processor->float_status, host_floats);
    }
}

static uint64_t sample_gap(const Translator *translator) {
    uint64_t now = translator->compiler.machine->processor.instructions;
    return least(translator->schedule->sample_gap + now / 64, LONGEST_RUN);
}

// Runs translated code from pc, if there is any.
static void try_code(Translator *translator, uint64_t budget) {
    const Compiler *compiler = &translator->compiler;
    const Processor *processor = &compiler->machine->processor;
    // Translated returns take it that the depth of calls has not wrapped round.
    if (processor->pc % 4 != 0 || processor->chain.depth > UINT32_MAX - LONGEST_RUN) {
        return;
    }
    update_plan(translator);
    if (compiler->decodes_ahead && !*entry_for(compiler, processor->pc)) {
        note_miss(translator, processor->pc);
    }
    if (*entry_for(compiler, processor->pc)) {
        uint64_t until_burst = translator->next_burst - processor->instructions;
        run_code(translator, least(until_burst, least(budget, LONGEST_RUN) - MOST_UNPAID));
    }
}

// How far the interpreter should run from an instruction that cannot be translated, or has not run.
static unsigned length_left_to_interpreter(const Machine *machine, uint32_t address) {
    return machine->delay_slots && is_branch(decoded_at(machine, address)) ? 2 : 1;
}

// Interprets one block, as a sample. `worth` is how much of the program's time the sample stands
// for.
static Stop interpret_block(Translator *translator, uint64_t budget, uint64_t worth) {
    Compiler *compiler = &translator->compiler;
    uint32_t address = compiler->machine->processor.pc;
    Block block;
    if (!find_block(compiler, address, &block)) {
        return machine_interpret(compiler->machine, least(budget, length_left_to_interpreter(
                                                                      compiler->machine, address)));
    }
    if (block.length > budget) {
        return machine_interpret(compiler->machine, budget);
    }
    Site *site = site_at(compiler, address);
    // Code that was made with no profile may be a quarter slower than it need be.
    translator->regret += worth / (site->is_reviewed ? 256 : 4);
    Stop stop = sample_block(compiler, &block, site);
    if (translator->samples_due == 0 && !compiler->decodes_ahead &&
        !*entry_for(compiler, address)) {
        note_miss(translator, address);
    }
    return stop;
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
    enum { COST_OF_INTERPRETING_A_BLOCK = 512 };
    const Processor *processor = &machine->processor;
    uint64_t start = processor->instructions;
    if (processor->next_pc != processor->pc + 4) {
        return machine_interpret(machine, 1);
    }
    if (budget <= MOST_UNPAID) {
        return machine_interpret(machine, budget);
    }
    if (start + MOST_UNPAID >= translator->next_burst) {
        translator->next_burst = start + sample_gap(translator);
        translator->samples_due = BURST;
    }
    if (translator->samples_due > 0) {
        Stop stop = interpret_block(translator, budget, sample_gap(translator) / BURST);
        translator->samples_due--;
        return stop;
    }
    try_code(translator, budget);
    note_run(translator, processor->instructions - start);
    budget -= processor->instructions - start;
    return budget <= MOST_UNPAID
               ? STOP_BUDGET
               : interpret_block(translator, budget, COST_OF_INTERPRETING_A_BLOCK);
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
    for (size_t i = 0; compiler->entries.count && i < count; i++) {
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
    forget_profile(&translator->compiler);
    translator->compiler.plan = (Plan){.stack_bits = 7};
    translator->compiler.space.fault_count = 0;
    translator->misses.count = 0;
    translator->instructions_run = translator->regret = translator->next_burst = 0;
    translator->next_review = translator->schedule->first_review;
    translator->rests_until = translator->schedule->warm_up;
    translator->samples_due = translator->short_runs = 0;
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
    internals(machine)->engine = (Engine){.run = run,
                                          .reset = reset,
                                          .free = release,
                                          .add_to_mix = add_to_mix,
                                          .context = translator};
    memory_set_code_watcher(machine->memory, (CodeWatcher){code_changed, translator});
    return true;
}

uint64_t translator_instructions_run(const Machine *machine) {
    const Translator *translator = internals(machine)->engine.context;
    return internals(machine)->engine.run == run ? translator->instructions_run : 0;
}

void translator_skip_warm_up(Machine *machine) {
    Translator *translator = internals(machine)->engine.context;
    if (internals(machine)->engine.run == run) {
        translator->rests_until = 0;
    }
}

#else

void translator_skip_warm_up(Machine *machine) {
    (void)machine;
}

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
