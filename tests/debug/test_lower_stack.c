// Under the debugger, a program that steps past the top of the stack gets a new history.

#include "rig.h"

static const char PROGRAM[] = "main: li $v0, 5\n syscall\n move $a0, $v0\n li $v0, 1\n syscall\n"
                              "      addi $sp, $sp, 4\n"
                              "      syscall\n";

typedef struct {
    Rig rig;
    Session session;
    Settings settings;
} Bench;

static void run_to_fault(Bench *bench, const char *program) {
    Rig *rig = &bench->rig;
    rig_load(rig, program, "42\n");
    bench->settings = default_settings();
    session_open(&bench->session, ENGINE_INTERPRETER);
    session_load(&bench->session, rig->image, &bench->settings, rig->process.host);
    rig->debugger = debugger_new();
    debugger_attach(rig->debugger, debug_target_of(&bench->session, &rig->sources));
    assert_int_equal(rig_move(rig, (Motion){.kind = MOTION_CONTINUE}).reason, REASON_ENDED);
    assert_int_equal(bench->session.process.state.status, PROCESS_FAULTED);
}

static bool lower(Bench *bench) {
    return debugger_lower_stack(bench->rig.debugger, &bench->session, &bench->settings);
}

static void close_bench(Bench *bench) {
    debugger_detach(bench->rig.debugger);
    session_close(&bench->session);
    rig_close(&bench->rig);
}

static void the_motion_goes_on_and_nothing_is_repeated(void **state) {
    (void)state;
    Bench bench;
    run_to_fault(&bench, PROGRAM);
    uint64_t requests = bench.rig.world.requests;
    assert_true(lower(&bench));
    assert_int_equal(debugger_advance(bench.rig.debugger, 100)->reason, REASON_ENDED);
    assert_int_equal(bench.session.process.state.status, PROCESS_EXITED);

    rig_move(&bench.rig, (Motion){MOTION_GOTO, .count = 0});
    assert_int_equal(rig_value(&bench.rig, "$sp") >> 12, 0x7fffe);
    rig_move(&bench.rig, (Motion){.kind = MOTION_CONTINUE});
    assert_string_equal(buffer_text(&bench.rig.world.output), "4242");
    assert_int_equal(bench.rig.world.requests, requests);
    close_bench(&bench);
}

static void the_fault_stands_if_the_output_would_differ(void **state) {
    (void)state;
    Bench bench;
    run_to_fault(&bench, "main: move $a0, $sp\n li $v0, 1\n syscall\n addi $sp, $sp, 4\n");
    assert_false(lower(&bench));
    assert_int_equal(rig_value(&bench.rig, "$sp"), 0x7ffffffc);
    close_bench(&bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_motion_goes_on_and_nothing_is_repeated),
        cmocka_unit_test(the_fault_stands_if_the_output_would_differ),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
