// The past, as the debugger finds it, is compared with a plain run of the same program.

#include "rig.h"

// Each round reads input and keys, asks the time, grows the heap, and writes a file and reads it
// back, while the timer interrupts it.
static const char BUSY[] = "        .data\n"
                           "name:   .asciiz \"scratch\"\n"
                           "once:   .word 0\n"
                           "buffer: .space 64\n"
                           "        .text\n"
                           "main:   li $s7, 77\n sw $s7, once\n"
                           "        li $t0, 5000\n mtc0 $t0, $11\n li $t0, 0x8001\n mtc0 $t0, $12\n"
                           "round:  li $v0, 5\n syscall\n move $s0, $v0\n"
                           "        li $v0, 30\n syscall\n xor $s1, $s1, $a0\n"
                           "        li $v0, 9\n li $a0, 9000\n syscall\n move $s2, $v0\n"
                           "        li $t1, 9000\n"
                           "fill:   andi $t2, $t1, 0x1ffc\n addu $t2, $t2, $s2\n"
                           "        addu $s1, $s1, $s0\n sw $s1, ($t2)\n addiu $t1, $t1, -1\n"
                           "        bgtz $t1, fill\n"
                           "        li $v0, 13\n la $a0, name\n li $a1, 1\n syscall\n"
                           "        move $a0, $v0\n li $v0, 15\n move $a1, $s2\n li $a2, 64\n"
                           "        syscall\n li $v0, 16\n syscall\n"
                           "        li $v0, 13\n la $a0, name\n li $a1, 0\n syscall\n"
                           "        move $a0, $v0\n li $v0, 14\n la $a1, buffer\n syscall\n"
                           "        li $v0, 16\n syscall\n"
                           "        lw $t3, 0xffff0004\n addu $s1, $s1, $t3\n"
                           "report: li $v0, 1\n move $a0, $s1\n syscall\n"
                           "        j round\n"
                           "        .ktext 0x80000180\n"
                           "        mfc0 $k0, $9\n addiu $k0, $k0, 3001\n mtc0 $k0, $11\n"
                           "        addiu $k1, $k1, 1\n eret\n";

enum { ROUNDS = 260, SAMPLES = 400, LENGTH = 12000000 };

static void load_busy(Rig *rig) {
    rig_load(rig, BUSY, "");
    for (int i = 0; i < ROUNDS; i++) {
        buffer_format(&rig->world.input, "%d\n", i);
    }
}

static uint64_t mix(uint64_t digest, const void *bytes, size_t length) {
    for (size_t i = 0; i < length; i += 4) {
        digest = (digest ^ read_number((const char *)bytes + i, 4, false)) * 0x100000001b3U;
    }
    return digest;
}

// Pages of zeros are left out, since it cannot matter whether they have been touched.
static uint64_t digest_state(const Rig *rig) {
    static const uint8_t ZEROS[PAGE_BYTES];
    const Memory *memory = rig->machine->memory;
    const SystemState *state = &rig->process.state;
    uint64_t digest = mix(state->heap_end + state->output_used + state->devices.key,
                          &rig->machine->processor, sizeof(Processor));
    const Regions *regions = memory_regions(memory);
    digest = mix(digest, regions->items, regions->count * sizeof(Region));
    for (size_t i = 0; i < MAX_OPEN_FILES; i++) {
        digest += state->descriptors[i].is_open * i;
    }
    const PageNumbers *touched = memory_touched_pages(memory);
    for (size_t i = 0; i < touched->count; i++) {
        uint32_t number = touched->items[i];
        if (memcmp(memory_peek_page(memory, number), ZEROS, PAGE_BYTES) != 0) {
            digest += mix(number, memory_peek_page(memory, number), PAGE_BYTES);
        }
    }
    return digest;
}

static void check_travel(size_t samples, uint64_t length, const TimingConfig *config) {
    Timing *timings[2] = {config ? timing_new(config) : NULL, config ? timing_new(config) : NULL};
    Rig plain, rig;
    load_busy(&plain);
    if (config) {
        timing_attach(timings[0], plain.machine);
    }
    uint64_t seed = 1, times[SAMPLES], digests[SAMPLES], cycles[SAMPLES];
    for (size_t i = 0; i < samples; i++) {
        // Half of them follow the one before closely, and the first are among the syscalls.
        process_run(&plain.process,
                    i < 30 || i % 2 ? random_below(&seed, 3) : 4 * length / samples - i % 64);
        times[i] = rig_now(&plain);
        digests[i] = digest_state(&plain);
        cycles[i] = config ? timing_figures(timings[0]).cycles : 0;
    }
    assert_int_equal(plain.process.state.status, PROCESS_RUNNING);
    assert_true(plain.machine->processor.registers[REGISTER_K1] > 100);

    load_busy(&rig);
    rig_attach(&rig, timings[1]);
    rig_move(&rig, (Motion){MOTION_STEP_INSTRUCTION, .count = rig_now(&plain)});
    uint64_t requests = rig.world.requests;
    for (size_t trip = 0; trip < samples; trip++) {
        size_t i = random_below(&seed, samples);
        rig_move(&rig, (Motion){MOTION_GOTO, .count = times[i]});
        assert_int_equal(digest_state(&rig), digests[i]);
        assert_int_equal(config ? timing_figures(timings[1]).cycles : 0, cycles[i]);
    }
    assert_int_equal(rig.world.requests, requests);
    assert_string_equal(buffer_text(&rig.world.output), buffer_text(&plain.world.output));
    rig_close(&plain);
    rig_close(&rig);
    timing_free(timings[0]);
    timing_free(timings[1]);
}

TEST(every_moment_is_as_it_first_was) {
    check_travel(SAMPLES, LENGTH / 2, NULL);
}

TEST(the_timing_model_travels_too) {
    check_travel(60, 400000, &DEFAULT_TIMING);
}

TEST(every_instruction_of_a_round_can_be_stepped_back_over) {
    enum { START = 54000, COUNT = 400 }; // The file's syscalls, and those of the next round.
    Rig rig;
    load_busy(&rig);
    rig_attach(&rig, NULL);
    rig_move(&rig, (Motion){MOTION_GOTO, .count = START});
    uint64_t digests[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        digests[i] = digest_state(&rig);
        rig_move(&rig, (Motion){.kind = MOTION_STEP_INSTRUCTION});
    }
    assert_true(rig.world.output.length > 0 && rig.world.file.length > 0);
    for (size_t i = COUNT; i-- > 0;) {
        rig_move(&rig, (Motion){.kind = MOTION_BACK_INSTRUCTION});
        assert_int_equal(digest_state(&rig), digests[i]);
    }
    rig_close(&rig);
}

// ---- Searches ----

// When each register was last written, and when the program was last at `address`.
typedef struct {
    Observer observer;
    const Process *process;
    uint64_t written[REGISTER_COUNT];
    uint32_t address;
    uint64_t reached;
} Diary;

static void write_diary(Observer *observer, Machine *machine, const Step *step) {
    Diary *diary = (Diary *)observer;
    uint64_t before = machine->processor.instructions - 1;
    for (const uint8_t *number = step->decoded->registers.writes; *number; number++) {
        diary->written[*number] = before;
    }
    for (size_t i = 0; step->outcome == OUTCOME_SYSCALL && i < diary->process->effects.count; i++) {
        if (diary->process->effects.items[i].kind == EFFECT_WRITES_REGISTER) {
            diary->written[diary->process->effects.items[i].place] = before;
        }
    }
    if (step->decoded->instruction.address == diary->address) {
        diary->reached = before;
    }
}

TEST(searches_find_what_an_observer_saw) {
    static const char *const REGISTERS[] = {"$s7", "$s0", "$v0", "$a1", "$t1", "$k1"};
    Rig plain, rig;
    load_busy(&plain);
    load_busy(&rig);
    rig_attach(&rig, NULL);
    Diary diary = {
        {.after_step = write_diary}, &plain.process, .address = rig_value(&rig, "report")};
    machine_add_observer(plain.machine, &diary.observer);
    assert_null(debugger_break(rig.debugger, "report", NULL));
    uint64_t seed = 2;
    while (rig_now(&plain) < LENGTH - 2000000) {
        process_run(&plain.process, 60000 + random_below(&seed, 1500000));
        rig_move(&rig, (Motion){MOTION_GOTO, .count = rig_now(&plain)});
        for (size_t i = 0; i < COUNT_OF(REGISTERS); i++) {
            Place place = rig_place(&rig, REGISTERS[i]);
            Writer writer = rig_move(&rig, (Motion){MOTION_WHO, .place = place}).writer;
            assert_int_equal(writer.kind, WRITER_INSTRUCTION);
            assert_int_equal(writer.time, diary.written[place.number]);
            assert_int_equal(writer.after.bits, plain.machine->processor.registers[place.number]);
        }
        StopEvent stop = rig_move(&rig, (Motion){MOTION_WHO, .place = rig_place(&rig, "*once")});
        assert_int_equal(stop.writer.time, 2);
        stop = rig_move(&rig, (Motion){MOTION_WHO, .place = rig_place(&rig, "$s6")});
        assert_int_equal(stop.writer.kind, WRITER_NOBODY);
        assert_int_equal(digest_state(&rig), digest_state(&plain));
        stop = rig_move(&rig, (Motion){.kind = MOTION_REVERSE_CONTINUE});
        assert_int_equal(stop.reason, REASON_BREAKPOINT);
        assert_int_equal(rig_now(&rig), diary.reached);
    }
    rig_close(&plain);
    rig_close(&rig);
}

TEST(an_interrupted_search_for_a_writer_leaves_the_program_where_it_was) {
    Rig rig;
    load_busy(&rig);
    rig_attach(&rig, NULL);
    rig_move(&rig, (Motion){MOTION_GOTO, .count = 500000});
    uint64_t digest = digest_state(&rig);
    debugger_start(rig.debugger, (Motion){MOTION_WHO, .place = rig_place(&rig, "$s7")});
    assert_int_equal(debugger_advance(rig.debugger, 1000)->reason, REASON_NONE);
    assert_int_equal(debugger_interrupt(rig.debugger)->reason, REASON_INTERRUPTED);
    assert_int_equal(digest_state(&rig), digest);
    rig_close(&rig);
}

// ---- New futures ----

TEST(input_is_waited_for_and_offered_again) {
    Rig rig;
    rig_open(&rig,
             "main: li $s0, 1\nread: li $v0, 5\n syscall\n addu $a0, $v0, $s0\n"
             "li $v0, 1\n syscall\n",
             "4");
    assert_int_equal(rig_move(&rig, (Motion){0}).reason, REASON_NEEDS_INPUT);
    buffer_append_text(&rig.world.input, "0\n");
    assert_int_equal(debugger_advance(rig.debugger, 1000)->reason, REASON_ENDED);
    rig_move(&rig, (Motion){MOTION_GOTO, .count = 1});
    assert_null(debugger_set(rig.debugger, rig_place(&rig, "$s0"), (TypedValue){TYPE_INT, 2}));
    assert_int_equal(debugger_timeline(rig.debugger).furthest, 1);
    assert_int_equal(rig_move(&rig, (Motion){0}).reason, REASON_ENDED);
    assert_string_equal(buffer_text(&rig.world.output), "4142");

    // The change is now part of the past.
    rig_move(&rig, (Motion){MOTION_GOTO, .count = 0});
    assert_int_equal(rig_value(&rig, "$s0"), 0);
    rig_move(&rig, (Motion){0});
    assert_int_equal(rig_value(&rig, "$a0"), 42);
    assert_string_equal(buffer_text(&rig.world.output), "4142");
    rig_close(&rig);
}

TEST(a_long_history_stays_small) {
    Rig rig;
    rig_open(&rig,
             "main: lui $t0, 0x1001\n li $t1, 1000\n"
             "page: sw $t2, ($t0)\n addiu $t0, $t0, 4096\n addiu $t1, $t1, -1\n"
             "addiu $t2, $t2, 1\n bgtz $t1, page\n j main\n",
             "");
    uint64_t seed = 3;
    rig_move(&rig, (Motion){MOTION_GOTO, .count = 8000000});
    for (int i = 0; i < 100; i++) { // Each long trip leaves a checkpoint of 4 MiB.
        rig_move(&rig, (Motion){MOTION_GOTO, .count = 6000 + random_below(&seed, 7000000)});
        assert_in_range(rig_value(&rig, "$t2 - *0x10010000"), 0, 1000);
    }
    assert_in_range(debugger_timeline(rig.debugger).bytes, 100 << 20, 129 << 20);
    rig_close(&rig);
}

TEST(waiting_does_not_fill_the_record) {
    Rig rig;
    rig_open(&rig, "main: li $v0, 32\n li $a0, 1\n syscall\n j main\n", "");
    size_t bytes = debugger_timeline(rig.debugger).bytes;
    rig_move(&rig, (Motion){MOTION_GOTO, .count = 40000});
    assert_int_equal(rig.world.requests, 10000);
    assert_int_equal(debugger_timeline(rig.debugger).bytes, bytes);
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_moment_is_as_it_first_was),
        cmocka_unit_test(the_timing_model_travels_too),
        cmocka_unit_test(every_instruction_of_a_round_can_be_stepped_back_over),
        cmocka_unit_test(searches_find_what_an_observer_saw),
        cmocka_unit_test(an_interrupted_search_for_a_writer_leaves_the_program_where_it_was),
        cmocka_unit_test(input_is_waited_for_and_offered_again),
        cmocka_unit_test(a_long_history_stays_small),
        cmocka_unit_test(waiting_does_not_fill_the_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
