// The checker's interface, and its idea of what is unset against what really depends on junk.

#include "bench.h"

static void run_to_end(Bench *bench) {
    assert_int_equal(process_run(&bench->process, 100000), PROCESS_EXITED);
}

// "3 uninitialized, 7 stack, "
static void assert_findings(const Bench *bench, const char *expected) {
    Buffer text = {0};
    for (size_t i = 0; i < bench->findings.list.count; i++) {
        const Diagnostic *finding = &bench->findings.list.items[i];
        buffer_format(&text, "%u %s, ", finding->position.line, finding->kind);
    }
    assert_string_equal(buffer_text(&text), expected);
    buffer_free(&text);
}

// ---- Unset values ----

static void fill_with_junk(Bench *bench, uint64_t *seed) {
    uint32_t *registers = bench->machine->processor.registers;
    for (unsigned i = 0; i < USED_REGISTERS; i++) {
        registers[REGISTER_T0 + i] = random_bits(seed);
    }
    for (unsigned i = 1; i <= FRAME_BYTES; i++) {
        machine_write(bench->machine, registers[REGISTER_SP] - i, 1, random_bits(seed));
    }
}

static bool has_finding_at(const Bench *bench, uint32_t line) {
    for (size_t i = 0; i < bench->findings.list.count; i++) {
        if (bench->findings.list.items[i].position.line == line) {
            return true;
        }
    }
    return false;
}

TEST(whatever_depends_on_junk_is_found) {
    enum { PROGRAMS = 400, LENGTH = 40, FIRST_BRANCH = LENGTH + 2 };
    uint64_t seed = 1;
    unsigned varied = 0;
    unsigned found = 0;
    for (int program = 0; program < PROGRAMS; program++) {
        Buffer text = {0};
        buffer_format(&text, "main: addiu $sp, $sp, -%d\n", FRAME_BYTES);
        for (int i = 0; i < LENGTH; i++) {
            add_random_instruction(&text, &seed);
        }
        for (unsigned i = 0; i < USED_REGISTERS; i++) {
            buffer_format(&text, "bgtz $t%u, next%u\nnext%u: ", i, i, i);
        }
        Bench bench;
        bench_open(&bench, buffer_text(&text), program % 2);
        fill_with_junk(&bench, &seed);
        run_to_end(&bench);
        uint32_t first[USED_REGISTERS];
        memcpy(first, bench.machine->processor.registers + REGISTER_T0, sizeof first);

        bench_unload(&bench);
        bench_load(&bench);
        fill_with_junk(&bench, &seed);
        run_to_end(&bench);
        for (unsigned i = 0; i < USED_REGISTERS; i++) {
            bool varies = first[i] != bench.machine->processor.registers[REGISTER_T0 + i];
            if (varies && !has_finding_at(&bench, FIRST_BRANCH + i)) {
                fail_msg("$t%u depends on junk in:\n%s", i, buffer_text(&text));
            }
            varied += varies;
            found += has_finding_at(&bench, FIRST_BRANCH + i);
        }
        bench_close(&bench);
        buffer_free(&text);
    }
    // Two runs can agree by chance, but most of what is found really varies.
    assert_true(varied > PROGRAMS && found < varied * 5 / 4);
}

// ---- Changes from outside ----

TEST(what_is_given_from_outside_is_set) {
    Bench bench;
    bench_open(&bench,
               "main: addiu $sp, $sp, -4\n lw $t1, 0($sp)\n bltz $t0, main\n bltz $t1, main",
               false);
    checker_set_register(bench.checker, REGISTER_T0);
    checker_set_memory(bench.checker, bench.machine->processor.registers[REGISTER_SP] - 4, 4);
    run_to_end(&bench);
    assert_findings(&bench, "");
    bench_close(&bench);
}

TEST(a_direct_call_is_checked_as_a_call) {
    Bench bench;
    bench_open(&bench, "main: nop\n one: bltz $a0, one\n bltz $a1, one\n li $s0, 1\n jr $ra",
               false);
    uint32_t *registers = bench.machine->processor.registers;
    registers[REGISTER_A0] = 1;
    registers[REGISTER_A1] = 0;
    checker_set_register(bench.checker, REGISTER_A0);
    machine_jump(bench.machine, object_find_symbol(bench.image, slice_of("one"))->value);
    checker_begin_call(bench.checker);
    run_to_end(&bench);
    assert_findings(&bench, "3 uninitialized, 5 callee-saved, ");
    bench_close(&bench);
}

// ---- Travelling in time ----

static void stop_machine(void *machine, const Diagnostic *finding) {
    (void)finding;
    ((Machine *)machine)->stop_requested = true;
}

// Nothing that it decides depends on memory, so only the processor and the system need saving.
static const char WANDERER[] = "main: li $a0, 8\n li $v0, 9\n syscall\n move $s0, $v0\n"
                               "lw $t1, 0($s0)\n"
                               "bltz $t1, main\n"
                               "sw $zero, 0($s0)\n li $t0, 1\n jal spoil\n"
                               "sw $t0, 8($s0)\n"
                               "lw $t1, 0($s0)\n bltz $t1, main\n li $v0, 10\n syscall\n"
                               "spoil: li $t0, 2\n li $s1, 3\n"
                               "jr $ra\n";

typedef struct {
    Processor processor;
    SystemState system;
    CheckerSnapshot *snapshot;
    size_t finding_count;
} Moment;

TEST(every_moment_can_be_returned_to) {
    enum { MOMENTS = 16 };
    static Moment moments[MOMENTS];
    Bench bench;
    bench_open(&bench, WANDERER, false);
    for (int i = 0; i < MOMENTS; i++) {
        moments[i].processor = bench.machine->processor;
        system_state_copy(&moments[i].system, &bench.process.state);
        moments[i].snapshot = checker_save(bench.checker);
        moments[i].finding_count = bench.findings.list.count;
        process_run(&bench.process, 1);
    }
    assert_true(checker_snapshot_size(moments[MOMENTS - 1].snapshot) < PAGE_BYTES);
    for (int i = 0; i < 2 * MOMENTS; i++) {
        int moment = i * 7 % MOMENTS;
        bench.machine->processor = moments[moment].processor;
        system_state_copy(&bench.process.state, &moments[moment].system);
        checker_restore(bench.checker, moments[moment].snapshot);
        assert_int_equal(bench.findings.list.count, moments[moment].finding_count);
        run_to_end(&bench);
        assert_findings(&bench, "6 uninitialized, 17 callee-saved, 10 clobbered, 10 bounds, ");
    }
    bench_close(&bench);
    for (int i = 0; i < MOMENTS; i++) {
        checker_snapshot_free(moments[i].snapshot);
        system_state_free(&moments[i].system);
    }
}

TEST(a_listener_can_stop_at_a_finding) {
    Bench bench;
    bench_open(&bench, WANDERER, false);
    checker_listen(bench.checker, (FindingListener){stop_machine, bench.machine});
    assert_int_equal(process_run(&bench.process, 1000), PROCESS_PAUSED);
    assert_findings(&bench, "6 uninitialized, ");
    assert_int_equal(image_position(bench.image, bench.machine->processor.pc).line, 7);
    bench_close(&bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(whatever_depends_on_junk_is_found),
                                       cmocka_unit_test(what_is_given_from_outside_is_set),
                                       cmocka_unit_test(a_direct_call_is_checked_as_a_call),
                                       cmocka_unit_test(every_moment_can_be_returned_to),
                                       cmocka_unit_test(a_listener_can_stop_at_a_finding)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
