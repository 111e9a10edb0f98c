// Steps random programs through both datapaths, a cycle at a time as the workbench does, and holds
// the wires to what the machine really did. HILO_DATAPATH_PROGRAMS asks for more programs.

#include "hilo/timing/datapath.h"
#include "random_runs.h"

#include <stdlib.h>

// One instruction, as the machine ran it.
typedef struct {
    uint32_t address, word;
    uint32_t before[REGISTER_F0], after[REGISTER_F0];
    Access access;
    uint64_t in_memory; // The bytes that it reached, afterwards.
    Outcome outcome;
} Truth;

typedef struct {
    Observer observer;
    Truth truths[MAX_STEPS + 2]; // By number.
    uint64_t count;
    uint32_t registers[REGISTER_F0]; // The machine's, before the step that is running.

    // A register file that only the datapath's wires write. A register that an instruction with no
    // path has written is unknown, until the wires write it for a later one.
    uint32_t file[REGISTER_F0];
    uint64_t unknown_since[REGISTER_F0];
    Datapath previous;
    uint64_t *times_lit;
} Run;

static void record_truth(Observer *observer, Machine *machine, const Step *step) {
    Run *run = (Run *)observer;
    Truth *truth = &run->truths[++run->count];
    *truth = (Truth){.address = step->decoded->instruction.address,
                     .word = machine_word(machine, step->decoded->instruction.address),
                     .access = step_access(machine, step),
                     .outcome = step->outcome};
    memcpy(truth->before, run->registers, sizeof truth->before);
    memcpy(truth->after, machine->processor.registers, sizeof truth->after);
    if (truth->access.size == 1 || truth->access.size == 4) {
        machine_read(machine, truth->access.address, truth->access.size, &truth->in_memory);
    }
}

static const Truth *truth_in(const Run *run, const Datapath *now, Stage stage) {
    Occupant occupant = now->stages[stage];
    bool is_drawn = occupant.kind == OCCUPANT_WORKING || occupant.kind == OCCUPANT_STALLED;
    return is_drawn ? &run->truths[occupant.number] : NULL;
}

static uint32_t rs_of(const Truth *truth) {
    return truth->before[truth->word >> 21 & 31];
}

static uint32_t rt_of(const Truth *truth) {
    return truth->before[truth->word >> 16 & 31];
}

static void check_if_lit(const Datapath *now, WireName name, uint32_t expected) {
    if (now->wires[name].is_active && now->wires[name].has_value) {
        assert_int_equal(now->wires[name].value, expected);
    }
}

static void check_write_back(Run *run, const Datapath *now, const Truth *truth) {
    uint32_t after[REGISTER_F0];
    memcpy(after, truth->before, sizeof after);
    uint32_t number = now->wires[WIRE_WRITE_REGISTER].value;
    if (now->wires[WIRE_REG_WRITE].is_active && number != REGISTER_ZERO) {
        run->file[number] = after[number] = now->wires[WIRE_WRITE_DATA].value;
        if (run->unknown_since[number] < now->stages[STAGE_WB].number) {
            run->unknown_since[number] = 0;
        }
    }
    assert_memory_equal(after, truth->after, sizeof after);
}

static void check_memory(const Datapath *now, const Truth *truth) {
    InstructionClass class = INSTRUCTION_FORMS[operation_of(truth->word)].class;
    uint32_t mask = truth->access.size == 1 ? 0xff : UINT32_MAX;
    assert_int_equal(now->wires[WIRE_MEM_READ].value, class == CLASS_LOAD);
    assert_int_equal(now->wires[WIRE_MEM_WRITE].value, class == CLASS_STORE);
    if (class == CLASS_LOAD || class == CLASS_STORE) {
        Wire data = now->wires[class == CLASS_LOAD ? WIRE_LOADED : WIRE_STORED];
        assert_int_equal(now->wires[WIRE_ADDRESS].value, truth->access.address);
        assert_true(!data.has_value || (data.value & mask) == truth->in_memory);
    }
}

static void check_decode(const Run *run, const Datapath *now, const Truth *truth) {
    static const WireName READS[] = {WIRE_READ_1, WIRE_READ_2}, NUMBERS[] = {WIRE_RS, WIRE_RT};
    for (unsigned i = 0; now->is_pipelined && i < COUNT_OF(READS); i++) {
        uint32_t number = now->wires[NUMBERS[i]].value;
        if (now->wires[READS[i]].has_value && !run->unknown_since[number]) {
            assert_int_equal(now->wires[READS[i]].value, run->file[number]);
        }
    }
    check_if_lit(now, WIRE_READ_1, rs_of(truth));
    check_if_lit(now, WIRE_READ_2, rt_of(truth));
    check_if_lit(now, WIRE_COMPARED_1, rs_of(truth));
    check_if_lit(now, WIRE_COMPARED_2, rt_of(truth));
}

// A forwarding path must carry what is at its other end.
static void check_forwarding(const Run *run, const Datapath *now) {
    static const WireName FROM_MEM[] = {WIRE_MEM_TO_A, WIRE_MEM_TO_B, WIRE_MEM_TO_COMPARED_1,
                                        WIRE_MEM_TO_COMPARED_2};
    static const WireName FROM_WB[] = {WIRE_WB_TO_A, WIRE_WB_TO_B, WIRE_WB_TO_STORED};
    for (size_t i = 0; truth_in(run, now, STAGE_MEM) && i < COUNT_OF(FROM_MEM); i++) {
        check_if_lit(now, FROM_MEM[i], now->wires[WIRE_MEM_RESULT].value);
    }
    for (size_t i = 0; truth_in(run, now, STAGE_WB) && i < COUNT_OF(FROM_WB); i++) {
        check_if_lit(now, FROM_WB[i], now->wires[WIRE_WRITE_DATA].value);
    }
}

// What one cycle puts into the PC and ID/EX, the next takes out. But no cycle can know that an
// interrupt comes next, and the single-cycle drawing has no delay slot.
static void check_latches(const Run *run, const Datapath *now, const Machine *machine) {
    const Datapath *before = &run->previous;
    bool is_interrupted = now->cycle == now->first_new &&
                          run->truths[run->count].address == machine->exception_vector;
    if (before->wires[WIRE_NEXT_PC].has_value && now->wires[WIRE_PC].has_value && !is_interrupted &&
        (now->is_pipelined || !machine->delay_slots)) {
        assert_int_equal(now->wires[WIRE_PC].value, before->wires[WIRE_NEXT_PC].value);
    }
    if (now->is_pipelined && now->wires[WIRE_EX_READ_1].has_value) {
        assert_int_equal(before->wires[WIRE_BUBBLE].value, 0);
        assert_int_equal(now->wires[WIRE_EX_READ_1].value, before->wires[WIRE_READ_1].value);
        assert_int_equal(now->wires[WIRE_EX_READ_2].value, before->wires[WIRE_READ_2].value);
    }
}

static bool has_note(const Datapath *now, const char *words) {
    for (size_t i = 0; i < now->notes.count; i++) {
        if (strstr(now->notes.items[i], words)) {
            return true;
        }
    }
    return false;
}

static void check_cycle(Run *run, const Datapath *now) {
    const Truth *truths[STAGE_COUNT];
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        truths[stage] = truth_in(run, now, stage);
        assert_true(now->stages[stage].kind != OCCUPANT_UNDRAWN || has_note(now, "no path"));
    }
    if (truths[STAGE_WB]) {
        check_write_back(run, now, truths[STAGE_WB]);
    }
    if (truths[STAGE_MEM]) {
        check_memory(now, truths[STAGE_MEM]);
    }
    if (truths[STAGE_EX]) {
        check_if_lit(now, WIRE_ALU_A, rs_of(truths[STAGE_EX]));
        check_if_lit(now, WIRE_REGISTER_B, rt_of(truths[STAGE_EX]));
    }
    if (truths[STAGE_ID]) {
        check_decode(run, now, truths[STAGE_ID]);
    }
    if (truths[STAGE_IF]) {
        assert_int_equal(now->wires[WIRE_PC].value, truths[STAGE_IF]->address);
        assert_int_equal(now->wires[WIRE_INSTRUCTION].value, truths[STAGE_IF]->word);
    }
    if (!now->is_pipelined && now->wires[WIRE_BRANCH].is_active) {
        assert_int_equal(now->wires[WIRE_PC_SRC].value, truths[0]->outcome == OUTCOME_TAKEN);
    }
    for (WireName name = 0; name < WIRE_COUNT; name++) {
        run->times_lit[name] += now->wires[name].is_active;
    }
}

static void follow_step(Run *run, const Process *process, const Timing *timing,
                        const Object *image) {
    Datapath *before = &run->previous;
    const TimingConfig *config = timing_config(timing);
    for (bool is_done = false; !is_done;) {
        uint64_t cycle = before->cycle + before->length;
        Datapath now =
            datapath_make(timing, process->machine, image, cycle, process_has_ended(process));
        assert_int_equal(now.cycle, cycle);
        assert_in_range(cycle, now.first_new, now.last_new);
        if (now.stages[STAGE_IF].kind == OCCUPANT_UNDRAWN) {
            const Truth *truth = &run->truths[now.stages[STAGE_IF].number];
            for (unsigned i = 0; i < REGISTER_F0; i++) {
                if (truth->before[i] != truth->after[i] || run->unknown_since[i]) {
                    run->unknown_since[i] = now.stages[STAGE_IF].number;
                }
            }
        }
        if (!has_note(&now, "waits for memory")) {
            check_cycle(run, &now);
            check_latches(run, &now, process->machine);
        }
        // A slower product would come from the multiplier's own path, which is not drawn.
        if (config->latencies[CLASS_MULTIPLY] == 1) {
            check_forwarding(run, &now);
        }
        is_done = now.cycle + now.length > now.last_new;
        datapath_free(before);
        *before = now;
    }
}

static void follow_run(Machine *machine, const Object *image, const TimingConfig *config,
                       uint64_t *times_lit) {
    enum { KEPT = 8 };
    Process process;
    load(&process, machine, image);
    Timing *timing = timing_new(config);
    timing_keep_history(timing, KEPT, UINT64_MAX);
    timing_attach(timing, machine);
    Run *run = allocate(sizeof *run);
    run->observer.after_step = record_truth;
    run->times_lit = times_lit;
    run->previous.length = 1;
    memcpy(run->file, machine->processor.registers, sizeof run->file);
    machine_add_observer(machine, &run->observer);
    while (!process_has_ended(&process)) {
        uint64_t count = run->count;
        memcpy(run->registers, machine->processor.registers, sizeof run->registers);
        process_run(&process, 1);
        if (run->count > count) {
            follow_step(run, &process, timing, image);
        }
    }
    if (run->truths[run->count].outcome == OUTCOME_SYSCALL) {
        assert_int_equal(run->previous.last_new, timing_figures(timing).cycles);
    }
    datapath_free(&run->previous);
    free(run);
    timing_free(timing);
    process_free(&process);
}

TEST(the_wires_agree_with_the_machine) {
    const char *asked = getenv("HILO_DATAPATH_PROGRAMS");
    uint64_t programs = asked ? strtoull(asked, NULL, 10) : 100;
    uint64_t times_lit[WIRE_COUNT] = {0};
    Machine *machine = machine_new();
    for (uint64_t program = 0; program < programs; program++) {
        uint64_t seed = program << 32;
        Object *image = build_random_program(&seed);
        TimingConfig config = random_below(&seed, 4) ? random_config(&seed) : DEFAULT_TIMING;
        if (random_below(&seed, 2)) {
            config.latencies[CLASS_MULTIPLY] = 1;
        }
        follow_run(machine, image, &config, times_lit);
        config.model = MODEL_SINGLE_CYCLE;
        follow_run(machine, image, &config, times_lit);
        object_free(image);
    }
    for (WireName name = 0; name < WIRE_COUNT; name++) {
        if (!times_lit[name]) {
            fail_msg("no program lit %s", WIRE_FORMS[name].name);
        }
    }
    machine_free(machine);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_wires_agree_with_the_machine)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
