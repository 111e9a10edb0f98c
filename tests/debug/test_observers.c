// The timing model and the checker, as a front end changes or limits them during a run.

#include "rig.h"

// It adds up the keys that it polls and the clock that it reads.
static const char GAME[] = "main: lw $t0, 0xffff0004\n addu $s0, $s0, $t0\n"
                           " mfc0 $t0, $9\n addu $s0, $s0, $t0\n j main\n";

static void retime(Rig *rig, Timing *timing) {
    debugger_retime(rig->debugger, timing, false);
    while (debugger_advance(rig->debugger, 1000)->reason == REASON_NONE) {
    }
}

TEST(timing_a_run_afterwards_does_not_change_it) {
    Rig rig;
    rig_open(&rig, GAME, "");
    rig_move(&rig, (Motion){MOTION_GOTO, .count = 3000});
    assert_null(debugger_set(rig.debugger, rig_place(&rig, "$s0"), (TypedValue){TYPE_INT, 7}));
    rig_move(&rig, (Motion){MOTION_GOTO, .count = 6000});
    uint32_t total = rig_value(&rig, "$s0");
    uint64_t requests = rig.world.requests;

    TimingConfig slower = DEFAULT_TIMING;
    slower.forwarding = false;
    Timing *timings[] = {timing_new(&DEFAULT_TIMING), timing_new(&slower)};
    for (size_t i = 0; i < COUNT_OF(timings); i++) {
        retime(&rig, timings[i]);
        assert_int_equal(rig_now(&rig), 6000);
        assert_int_equal(rig_value(&rig, "$s0"), total);
        assert_int_equal(rig.world.requests, requests);
        assert_true(timing_figures(timings[i]).instructions > 5990);
    }
    assert_true(timing_figures(timings[0]).cycles < timing_figures(timings[1]).cycles);
    rig_close(&rig);
    timing_free(timings[0]);
    timing_free(timings[1]);
}

TEST(a_checker_with_a_limit_watches_again_in_a_new_future) {
    Rig rig;
    rig_load(&rig,
             "main: beqz $t1, a\n a: li $s0, 1000\n"
             "wait: addiu $s0, $s0, -1\n bgtz $s0, wait\n"
             " beqz $t2, b\n b: li $v0, 10\n syscall\n",
             "");
    Diagnostics findings = {0};
    Checker *checker = checker_new(&rig.process, (CheckOptions){0}, &findings);
    rig.debugger = debugger_new();
    debugger_attach(rig.debugger, (DebugTarget){&rig.process, &rig.sources, .checker = checker,
                                                .findings = &findings, .passes_findings = true,
                                                .checked_until = 100});
    assert_int_equal(rig_move(&rig, (Motion){.kind = MOTION_CONTINUE}).reason, REASON_ENDED);
    assert_int_equal(findings.list.count, 1);

    rig_move(&rig, (Motion){MOTION_GOTO, .count = 20});
    assert_null(debugger_set(rig.debugger, rig_place(&rig, "$s0"), (TypedValue){TYPE_INT, 1}));
    assert_int_equal(rig_move(&rig, (Motion){.kind = MOTION_CONTINUE}).reason, REASON_ENDED);
    assert_int_equal(findings.list.count, 2);
    checker_free(checker);
    rig_close(&rig);
    diagnostics_free(&findings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timing_a_run_afterwards_does_not_change_it),
        cmocka_unit_test(a_checker_with_a_limit_watches_again_in_a_new_future),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
