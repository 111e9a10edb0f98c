// Random programs and configurations, and the trace of a run for the tests' second models.

#ifndef HILO_TESTS_TIMING_RANDOM_RUNS_H
#define HILO_TESTS_TIMING_RANDOM_RUNS_H

#include "../support/unit.h"
#include "hilo/process.h"
#include "hilo/program.h"
#include "in_order.h"

#include <stdio.h>

// ---- Random programs ----

#define PICK(seed, choices) ((choices)[random_below(seed, COUNT_OF(choices))])

// R is a register, F and D floating-point ones, W a vector one, O an offset and U an unaligned one.
// S is one of two offsets. Few of each, so that hazards are common.
static const char *const PLAIN[] = {"addu R, R, R",
                                    "addu R, R, R",
                                    "addiu R, R, 1",
                                    "andi R, R, 3",
                                    "lui R, 7",
                                    "nop",
                                    "movn R, R, R",
                                    "lw R, O($s0)",
                                    "lw R, O($s0)",
                                    "lbu R, U($s0)",
                                    "lwl R, U($s0)",
                                    "sw R, O($s0)",
                                    "sb R, U($s0)",
                                    "sc R, O($s0)",
                                    "sw R, S($s0)",
                                    "lw R, S($s0)",
                                    "lbu R, S($s2)",
                                    "sw R, S($s2)",
                                    "movz $s2, $s0, R",
                                    "mul R, R, R",
                                    "mult R, R",
                                    "madd R, R",
                                    "divu $zero, R, R",
                                    "mflo R",
                                    "mthi R",
                                    "mtc1 R, F",
                                    "mfc1 R, F",
                                    "lwc1 F, O($s0)",
                                    "ldc1 D, O($s0)",
                                    "sdc1 D, O($s0)",
                                    "lwxc1 F, $s3($s0)",
                                    "swxc1 F, $s3($s0)",
                                    "andi $s3, R, 4",
                                    "add.s F, F, F",
                                    "add.d D, D, D",
                                    "mul.d D, D, D",
                                    "madd.d D, D, D, D",
                                    "div.d D, D, D",
                                    "sqrt.s F, F",
                                    "mov.d D, D",
                                    "c.lt.s F, F",
                                    "addv.h W, W, W",
                                    "mulv.w W, W, W",
                                    "ld.b W, U($s0)",
                                    "st.b W, U($s0)"};
static const char *const TRAPPING[] = {"teq R, R", "lw R, 1($s0)", "break"};
static const char *const BRANCHES[] = {"beq R, R,",  "bne R, R,", "bgtz R,", "beql R, R,",
                                       "bnel R, R,", "bc1t",      "j"};

static inline void add_line(Buffer *text, uint64_t *seed, const char *pattern) {
    static const char *const REGISTERS[] = {"$t0", "$t1", "$t2", "$t3", "$t0", "$t1", "$zero"};
    for (; *pattern; pattern++) {
        uint32_t number = random_below(seed, 384);
        switch (*pattern) {
        case 'R':
            buffer_append_text(text, PICK(seed, REGISTERS));
            break;
        case 'F':
        case 'D':
            buffer_format(text, "$f%u", number % 6 & (*pattern == 'D' ? 6 : 7));
            break;
        case 'W':
            buffer_format(text, "$w%u", number % 3);
            break;
        case 'S':
            buffer_format(text, "%u", number & 4);
            break;
        case 'O':
        case 'U':
            buffer_format(text, "%u", *pattern == 'O' ? number & ~7U : number);
            break;
        default:
            buffer_append_byte(text, *pattern);
        }
    }
    buffer_append_byte(text, ' ');
}

static inline void add_plain(Buffer *text, uint64_t *seed, unsigned count, size_t kinds) {
    while (count--) {
        add_line(text, seed, PLAIN[random_below(seed, kinds)]);
        buffer_append_byte(text, '\n');
    }
}

typedef struct {
    unsigned passes, timer_period;
    bool never_stops;           // The run loop, with a trap or a vector's load or store.
    const char *between_passes; // More lines for the end of the loop.
} ProgramShape;

static const ProgramShape SHORT_PROGRAM = {3, 300, false, ""};

// A loop of forward branches and calls. The handler skips a trapping instruction, and winds the
// timer up again after an interrupt.
static inline void write_program(Buffer *text, uint64_t *seed, ProgramShape shape) {
    enum { INTEGER_KINDS = 19, VECTOR_MEMORY_KINDS = 2, BLOCKS = 10, PROCEDURES = 3 };
    size_t all_kinds = COUNT_OF(PLAIN) - (shape.never_stops ? VECTOR_MEMORY_KINDS : 0);
    size_t kinds = random_below(seed, 4) ? all_kinds : INTEGER_KINDS;
    buffer_format(text,
                  ".data\n.align 4\nvalues: .word 1, 0, 2, 0, 3\n.space 512\n"
                  ".text\nmain: la $s0, values\nmove $s2, $s0\nli $s1, %u\n",
                  shape.passes);
    if (random_below(seed, 4) == 0) {
        buffer_append_text(text, "mfc0 $t0, $9\naddiu $t0, $t0, 40\nmtc0 $t0, $11\n"
                                 "li $t0, 0x8001\nmtc0 $t0, $12\n");
    }
    for (unsigned block = 0; block < BLOCKS; block++) {
        buffer_format(text, "b%u:\n", block);
        add_plain(text, seed, random_below(seed, 5), kinds);
        unsigned ending = random_below(seed, 10);
        if (ending < 6) {
            add_line(text, seed, PICK(seed, BRANCHES));
            buffer_format(text, "b%u\n", block + 1 + (block + 1 < BLOCKS && random_below(seed, 2)));
        } else if (ending < 9) {
            buffer_format(text, ending < 8 ? "jal p%u\n" : "la $t9, p%u\njalr $t9\n",
                          random_below(seed, PROCEDURES));
        } else if (!shape.never_stops) {
            add_line(text, seed, PICK(seed, TRAPPING));
            buffer_append_byte(text, '\n');
        }
        add_plain(text, seed, 1, kinds);
    }
    buffer_format(text, "b%u:\n%saddiu $s1, $s1, -1\nbgtz $s1, b0\nnop\nli $v0, 10\nsyscall\n",
                  BLOCKS, shape.between_passes);
    for (unsigned procedure = 0; procedure < PROCEDURES; procedure++) {
        buffer_format(text, "p%u: sw $ra, %u($s0)\n", procedure, 500 + 4 * procedure);
        add_plain(text, seed, random_below(seed, 3), kinds);
        if (procedure && random_below(seed, 2)) {
            buffer_format(text, "jal p%u\nnop\n", procedure - 1);
        }
        buffer_format(text, "lw $ra, %u($s0)\n", 500 + 4 * procedure);
        add_plain(text, seed, random_below(seed, 3), kinds);
        buffer_append_text(text, "jr $ra\n");
        add_plain(text, seed, 1, kinds);
    }
    buffer_format(text,
                  ".ktext 0x80000180\nmfc0 $k0, $13\nandi $k0, $k0, 0x7c\n"
                  "mfc0 $k1, $14\nbeq $k0, $zero, tick\nnop\n"
                  "addiu $k1, $k1, 4\nmtc0 $k1, $14\neret\n"
                  "tick: mfc0 $k0, $9\naddiu $k0, $k0, %u\nmtc0 $k0, $11\neret\n",
                  shape.timer_period);
}

// ---- Random configurations ----

static inline CacheConfig random_cache(uint64_t *seed, uint32_t smallest_block) {
    CacheConfig cache = {.block = smallest_block << random_below(seed, 3),
                         .ways = 1 + random_below(seed, 4)};
    cache.size = cache.block * cache.ways * (1 + random_below(seed, 8));
    cache.replacement = random_below(seed, 2) ? REPLACE_LRU : REPLACE_FIFO;
    cache.writes_through = random_below(seed, 2);
    cache.writes_around = random_below(seed, 2);
    cache.prefetches = random_below(seed, 4) == 0;
    return random_below(seed, 3) ? cache : (CacheConfig){0};
}

static inline CacheConfig random_tlb(uint64_t *seed) {
    CacheConfig tlb = {.block = 1, .ways = 1 + random_below(seed, 3)};
    tlb.size = tlb.ways * (1 + random_below(seed, 3));
    tlb.replacement = random_below(seed, 2) ? REPLACE_LRU : REPLACE_FIFO;
    return random_below(seed, 4) ? (CacheConfig){0} : tlb;
}

static inline TimingConfig random_config(uint64_t *seed) {
    TimingConfig config = DEFAULT_TIMING;
    config.forwarding = random_below(seed, 3);
    config.branch_stage = STAGE_ID + random_below(seed, 3);
    for (InstructionClass unit = CLASS_MULTIPLY; unit <= CLASS_FLOAT_DIVIDE; unit++) {
        config.latencies[unit] =
            random_below(seed, 3) ? 1 + random_below(seed, 8) : config.latencies[unit];
    }
    config.predictor = random_below(seed, PREDICT_TOURNAMENT + 1);
    config.local_history_bits = 1 + random_below(seed, 4);
    config.predictor_entries =
        config.predictor == PREDICT_GSHARE || config.predictor == PREDICT_TOURNAMENT
            ? 1U << random_below(seed, 5)
            : 1 + random_below(seed, 16);
    config.target_buffer_entries = random_below(seed, 3) ? 0 : 1 + random_below(seed, 16);
    config.return_stack_entries = random_below(seed, 3) ? 0 : 1 + random_below(seed, 3);
    config.caches[CACHE_INSTRUCTION] = random_cache(seed, 4);
    config.caches[CACHE_DATA] = random_cache(seed, 4);
    if (config.caches[CACHE_DATA].size) {
        config.caches[CACHE_SECOND_LEVEL] = random_cache(seed, 16);
    }
    config.memory_latency = random_below(seed, 8);
    config.second_level_latency = random_below(seed, 3);
    config.banks = random_below(seed, 4) ? 0 : 1U << random_below(seed, 4);
    config.banks_by_high_bits = random_below(seed, 2);
    config.classifies_misses = random_below(seed, 4) == 0;
    config.store_data_stage = STAGE_EX + random_below(seed, 2);
    config.tlbs[TLB_INSTRUCTION] = random_tlb(seed);
    config.tlbs[TLB_DATA] = random_tlb(seed);
    config.page_size = 16U << random_below(seed, 4);
    config.frames = random_below(seed, 12);
    config.tlb_latency = random_below(seed, 4);
    config.page_fault_latency = random_below(seed, 20);
    return config;
}

// ---- Running ----

typedef struct {
    Observer observer;
    Trace *trace;
    Timing *quick;
} Recorder;

static inline void record_step(Observer *observer, Machine *machine, const Step *step) {
    Executed executed = {.decoded = *step->decoded,
                         .outcome = step->outcome,
                         .access = step_access(machine, step),
                         .target = step->outcome == OUTCOME_INDIRECT
                                       ? step->rs
                                       : step->decoded->instruction.immediate};
    array_push(((Recorder *)observer)->trace, executed);
    // The interpreter uses a model's quickest handlers only if it is the one observer.
    Observer *quick = (Observer *)((Recorder *)observer)->quick;
    bool has_quicker = quick->after_class && step->outcome != OUTCOME_EXCEPTION;
    (has_quicker ? quick->after_class[step->decoded->class] : quick->after_step)(quick, machine,
                                                                                 step);
}

static inline Object *build_shaped_program(uint64_t *seed, ProgramShape shape) {
    Buffer text = {0};
    Sources sources = {0};
    SourceList files = {0};
    Diagnostics diagnostics = {0};
    BuildOptions options = {.link.layout = DEFAULT_LAYOUT};
    options.assembly.slots = random_below(seed, 2) ? SLOTS_AS_WRITTEN : SLOTS_AS_THE_FILE_NEEDS;
    write_program(&text, seed, shape);
    array_push(&files, sources_add(&sources, "random.s", text.bytes, text.length));
    Object *image = program_build(&files, &sources, &options, &diagnostics);
    if (!image) {
        diagnostics_format(&text, &diagnostics, &sources, false);
        fputs(buffer_text(&text), stderr);
    }
    assert_non_null(image);
    buffer_free(&text);
    array_free(&files);
    sources_free(&sources);
    diagnostics_free(&diagnostics);
    return image;
}

static inline Object *build_random_program(uint64_t *seed) {
    return build_shaped_program(seed, SHORT_PROGRAM);
}

enum { MAX_STEPS = 1000 };

static inline void load(Process *process, Machine *machine, const Object *image) {
    LoadOptions options = {.limits = DEFAULT_LIMITS, .name = "random"};
    options.limits.steps = MAX_STEPS;
    process_load(process, machine, image, &options);
}

// Runs the program under two models of the configuration: the quick one, and one that keeps
// records.
static inline PlainRun *run_traced(Process *process, Timing *quick, Timing *detailed) {
    Machine *machine = process->machine;
    PlainRun *run = allocate(sizeof *run);
    run->config = *timing_config(quick);
    run->delay_slots = machine->delay_slots;
    run->mul_writes_hi_lo = machine->quirks.mul_writes_hi_lo;
    Recorder recorder = {{.after_step = record_step}, &run->trace, quick};
    timing_attach(quick, machine);
    machine_remove_observer(machine, (Observer *)quick);
    timing_attach(detailed, machine);
    machine_add_observer(machine, &recorder.observer);
    assert_int_not_equal(process_run(process, NO_LIMIT), PROCESS_FAULTED);
    machine_remove_observer(machine, &recorder.observer);
    predict_and_visit(run);
    return run;
}

static inline void compare_figures(const Timing *timing, const PlainRun *run) {
    TimingFigures figures = timing_figures(timing);
    assert_int_equal(figures.instructions, run->trace.count);
    for (unsigned kind = 0; kind < STALL_KIND_COUNT; kind++) {
        assert_int_equal(figures.stalls[kind], run->stalls[kind]);
    }
    assert_memory_equal(&figures.branches, &run->branches, sizeof figures.branches);
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        assert_int_equal(figures.caches[name].accesses, run->caches[name].accesses);
        assert_int_equal(figures.caches[name].misses, run->caches[name].misses);
        assert_int_equal(figures.caches[name].prefetches, run->caches[name].prefetches);
        assert_int_equal(figures.caches[name].useful_prefetches,
                         run->caches[name].useful_prefetches);
    }
    assert_int_equal(figures.caches[CACHE_DATA].write_backs, run->caches[CACHE_DATA].write_backs);
    for (TlbName name = 0; name < TLB_COUNT; name++) {
        assert_int_equal(figures.tlbs[name].accesses, run->tlbs[name].accesses);
        assert_int_equal(figures.tlbs[name].misses, run->tlbs[name].misses);
    }
    assert_int_equal(figures.pages.faults, run->frames.misses);
    assert_int_equal(figures.pages.write_backs, run->frames.write_backs);
}

#endif
