// Watchpoints and conditions let the machine run on wherever they can. Their stops are compared
// with those of a plain run that is looked at after every instruction.

#include "rig.h"

// It stores bytes and words all round `watched`, and now and then into it.
static const char SCATTER[] = "        .data\n"
                              "        .space 128\n"
                              "watched: .space 128\n"
                              "        .text\n"
                              "main:   li $s0, 12345\n"
                              "        li $s1, 1500\n"
                              "        la $s2, watched - 128\n"
                              "again:  sll $t0, $s0, 13\n"
                              "        xor $s0, $s0, $t0\n"
                              "        srl $t0, $s0, 17\n"
                              "        xor $s0, $s0, $t0\n"
                              "        sll $t0, $s0, 5\n"
                              "        xor $s0, $s0, $t0\n"
                              "middle: andi $t1, $s0, 255\n"
                              "        addu $t2, $s2, $t1\n"
                              "        sb $s1, ($t2)\n"
                              "        swl $s0, ($t2)\n"
                              "        srl $t3, $s0, 24\n"
                              "        movz $s3, $s0, $t3\n"
                              "        bgeu $t1, 3, rest\n"
                              "        move $s4, $t1\n"
                              "rest:   andi $t4, $s0, 15\n"
                              "idle:   addiu $t4, $t4, -1\n"
                              "        bgtz $t4, idle\n"
                              "        addiu $s1, $s1, -1\n"
                              "        bgtz $s1, again\n"
                              "        jr $ra\n";

typedef Array(uint64_t) Times;

typedef struct {
    const char *place, *condition;
    bool is_breakpoint;
} Watch;

static const Watch WATCHES[] = {
    {.place = "$s3"},
    {.place = "$s4"},
    {.place = "$s4", .condition = "$s4 == 2"},
    {.place = "$t1", .condition = "$t1 == 7 && *watched != 0"},
    {.place = "$t1", .condition = "$t1 < 2 && $pc == middle + 4"},
    {.place = "*watched"},
    {.place = "*(char *)(watched + 5)"},
    {.place = "*(watched - 4)", .condition = "$s0 & 256"},
    {.place = "middle", .condition = "($s0 & 127) == 5", .is_breakpoint = true}};

// The times at which it should stop a run that goes forwards.
static Times step_through(const Watch *watch) {
    Rig rig;
    rig_open(&rig, SCATTER, "");
    Times times = {0};
    Place place = {PLACE_PC, .type = TYPE_UNSIGNED};
    uint32_t address = watch->is_breakpoint ? rig_value(&rig, watch->place) : 0;
    assert_true(address || !debugger_find_place(rig.debugger, watch->place, &place));
    TypedValue before, after;
    place_read(rig.machine, place, &before);
    for (; process_run(&rig.process, 1) == PROCESS_RUNNING; before = after) {
        place_read(rig.machine, place, &after);
        if ((address ? after.bits == address : after.bits != before.bits) &&
            (!watch->condition || rig_value(&rig, watch->condition))) {
            array_push(&times, rig_now(&rig));
        }
    }
    rig_close(&rig);
    return times;
}

TEST(stops_come_just_where_single_steps_find_them_in_both_directions) {
    for (const Watch *watch = WATCHES; watch < WATCHES + COUNT_OF(WATCHES); watch++) {
        Times times = step_through(watch);
        assert_in_range(times.count, 2, 100);
        Rig rig;
        rig_open(&rig, SCATTER, "");
        assert_null((watch->is_breakpoint ? debugger_break : debugger_watch)(
            rig.debugger, watch->place, watch->condition));
        for (size_t i = 0; i < times.count; i++) {
            assert_int_equal(rig_move(&rig, (Motion){0}).breakpoint, 1);
            assert_int_equal(rig_now(&rig), times.items[i]);
        }
        assert_int_equal(rig_move(&rig, (Motion){0}).reason, REASON_ENDED);
        for (size_t i = times.count; i-- > 0;) {
            assert_int_equal(rig_move(&rig, (Motion){.kind = MOTION_REVERSE_CONTINUE}).breakpoint,
                             1);
            assert_int_equal(rig_now(&rig), times.items[i] - !watch->is_breakpoint);
        }
        rig_close(&rig);
        array_free(&times);
    }
}

TEST(who_finds_the_last_of_many_writes) {
    const Watch *watch = &WATCHES[0];
    Times times = step_through(watch);
    Rig rig;
    rig_open(&rig, SCATTER, "");
    Motion who = {.kind = MOTION_WHO};
    assert_null(debugger_find_place(rig.debugger, watch->place, &who.place));
    for (size_t i = 1; i < times.count; i++) {
        rig_move(&rig, (Motion){MOTION_GOTO, .count = times.items[i] - 1});
        assert_int_equal(rig_move(&rig, who).writer.time, times.items[i - 1] - 1);
    }
    rig_close(&rig);
    array_free(&times);
}

TEST(a_false_condition_does_not_hide_the_goal_of_a_motion) {
    Rig rig;
    rig_open(&rig, "main: jal leaf\nback: nop\ngoal: nop\nj main\nleaf: jr $ra\n", "");
    assert_null(debugger_break(rig.debugger, "back", "0"));
    assert_null(debugger_break(rig.debugger, "goal", "0"));
    rig_move(&rig, (Motion){MOTION_UNTIL, .location = "leaf"});
    rig_move(&rig, (Motion){.kind = MOTION_FINISH});
    assert_true(rig_value(&rig, "$pc == back"));
    rig_move(&rig, (Motion){MOTION_UNTIL, .location = "leaf"});
    rig_move(&rig, (Motion){MOTION_UNTIL, .location = "goal"});
    assert_true(rig_value(&rig, "$pc == goal"));
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stops_come_just_where_single_steps_find_them_in_both_directions),
        cmocka_unit_test(who_finds_the_last_of_many_writes),
        cmocka_unit_test(a_false_condition_does_not_hide_the_goal_of_a_motion)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
