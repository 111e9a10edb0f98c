// Frames are compared with a plain run, in which an observer notes every call and every save.

#include "rig.h"

// Its frame and its saves depend on its argument. All the saved values but $ra are 0, so what an
// earlier call left on the stack looks just like a save. $s7 sets how long each call idles.
static const char PATHS[] = "main:   subu $sp, $sp, 8\n sw $ra, 4($sp)\n"
                            "again:  move $a0, $s6\n jal walk\n addiu $s6, $s6, 1\n j again\n"
                            "walk:   andi $t0, $a0, 1\n beqz $t0, even\n"
                            "        subu $sp, $sp, 16\n sw $s0, 0($sp)\n sdc1 $f20, 4($sp)\n"
                            "        j both\n"
                            "even:   li $t1, -16\n addu $sp, $sp, $t1\n sw $s1, 4($sp)\n"
                            "both:   sw $ra, 12($sp)\n move $t2, $s7\n"
                            "idle:   addiu $t2, $t2, -1\n bgtz $t2, idle\n"
                            "        beqz $a0, leave\n addiu $a0, $a0, -1\n jal walk\n"
                            "leave:  lw $ra, 12($sp)\n addiu $sp, $sp, 16\n jr $ra\n";

typedef struct {
    uint32_t top, site;
    SavedRegister saved[4];
    size_t count;
} Expected;

typedef struct {
    Observer observer;
    Array(Expected) calls;
} Witness;

static void watch_step(Observer *observer, Machine *machine, const Step *step) {
    Witness *witness = (Witness *)observer;
    const Instruction *instruction = &step->decoded->instruction;
    Expected *call = array_last(&witness->calls);
    uint32_t address = step->rs + instruction->immediate;
    if (instruction->operation == OP_JAL) {
        array_push(&witness->calls, (Expected){.top = machine->processor.registers[REGISTER_SP],
                                               .site = instruction->address});
    } else if (instruction->operation == OP_JR) {
        witness->calls.count--;
    } else if (instruction->operation == OP_SW) {
        call->saved[call->count++] = (SavedRegister){instruction->rt, address};
    } else if (instruction->operation == OP_SDC1) {
        call->saved[call->count++] = (SavedRegister){REGISTER_F0 + 20, address};
        call->saved[call->count++] = (SavedRegister){REGISTER_F0 + 21, address + 4};
    }
}

static void check_frames(Rig *rig, const Witness *witness) {
    StackFrames frames = {0};
    Processor before = rig->machine->processor;
    debugger_frames(rig->debugger, &frames);
    assert_memory_equal(&before, &rig->machine->processor, sizeof before);
    size_t depth = witness->calls.count;
    for (size_t i = 0; i < frames.count; i++) {
        const StackFrame *frame = &frames.items[i];
        depth -= 1 + frame->frame.skipped;
        const Expected *call = &witness->calls.items[depth];
        assert_string_equal(frame->procedure->name, depth ? "walk" : "main");
        assert_int_equal(frame->top, call->top);
        assert_int_equal(frame->frame.address, i ? call[1].site : before.pc);
        size_t matched = 0;
        for (size_t j = 0; j < call->count; j++) {
            if (call->saved[j].address >= frame->bottom) {
                assert_true(matched < frame->saved_count);
                assert_int_equal(frame->saved[matched].number, call->saved[j].number);
                assert_int_equal(frame->saved[matched++].address, call->saved[j].address);
            }
        }
        assert_int_equal(frame->saved_count, matched);
    }
    assert_int_equal(depth, 0);
    array_free(&frames);
}

static void set_up(Rig *rig, uint32_t depth, uint32_t idling) {
    rig_load(rig, PATHS, "");
    rig->machine->processor.registers[REGISTER_S0 + 6] = depth;
    rig->machine->processor.registers[REGISTER_S0 + 7] = idling;
}

// The debugger comes to each moment from the future or from the past, by chance.
static void compare(uint32_t depth, uint32_t idling, uint32_t length, unsigned samples) {
    Rig plain, rig;
    set_up(&plain, depth, idling);
    set_up(&rig, depth, idling);
    rig_attach(&rig, NULL);
    Witness witness = {.observer.after_step = watch_step};
    array_push(&witness.calls, (Expected){.top = rig_value(&rig, "$sp")});
    machine_add_observer(plain.machine, &witness.observer);
    uint64_t seed = depth + idling;
    for (unsigned i = 0; i < samples; i++) {
        process_run(&plain.process, random_below(&seed, i % 2 ? 5 : 4 * length / samples));
        assert_false(process_has_ended(&plain.process));
        if (random_below(&seed, 3) == 0) {
            rig_move(&rig, (Motion){MOTION_GOTO, .count = rig_now(&plain) + length / 8});
            StackFrames frames = {0};
            debugger_frames(rig.debugger, &frames);
            array_free(&frames);
        }
        rig_move(&rig, (Motion){MOTION_GOTO, .count = rig_now(&plain)});
        check_frames(&rig, &witness);
    }
    array_free(&witness.calls);
    rig_close(&plain);
    rig_close(&rig);
}

TEST(frames_show_what_each_call_saved) {
    compare(0, 1, 1000, 400);
}

TEST(frames_are_right_when_calls_outlast_many_checkpoints) {
    compare(1, 1300000, 30000000, 8);
}

TEST(frames_are_right_on_the_way_in_and_out_of_a_deep_recursion) {
    compare(5000, 1, 200000, 60);
    compare(3000, 500, 7000000, 12);
}

TEST(a_deep_call_can_be_finished) {
    Rig rig;
    set_up(&rig, 2000, 1);
    rig_attach(&rig, NULL);
    assert_null(debugger_break(rig.debugger, "leave", NULL));
    rig_move(&rig, (Motion){.kind = MOTION_CONTINUE});
    debugger_delete(rig.debugger, 1);
    uint32_t bottom = rig_value(&rig, "$sp");
    for (uint32_t i = 1; i < 600; i++) {
        assert_int_equal(rig_move(&rig, (Motion){.kind = MOTION_FINISH}).reason, REASON_ARRIVED);
        assert_int_equal(rig_value(&rig, "$sp"), bottom + 16 * i);
    }
    rig_close(&rig);
}

TEST(looking_at_frames_disturbs_neither_a_motion_nor_a_wait) {
    Rig rig;
    rig_open(&rig, "main: jal f\nf: sw $ra, ($sp)\n li $v0, 5\n syscall\nstop: nop\n nop\n", "4");
    assert_null(debugger_break(rig.debugger, "stop", NULL));
    assert_int_equal(rig_move(&rig, (Motion){0}).reason, REASON_NEEDS_INPUT);
    buffer_append_text(&rig.world.input, "2\n");
    StackFrames frames = {0};
    debugger_frames(rig.debugger, &frames);
    assert_int_equal(frames.items[0].saved_count, 1);
    assert_int_equal(rig_now(&rig), 3);
    assert_int_equal(debugger_advance(rig.debugger, 1000)->reason, REASON_BREAKPOINT);
    assert_int_equal(rig_value(&rig, "$v0"), 42);
    array_free(&frames);
    rig_close(&rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_show_what_each_call_saved),
        cmocka_unit_test(frames_are_right_when_calls_outlast_many_checkpoints),
        cmocka_unit_test(frames_are_right_on_the_way_in_and_out_of_a_deep_recursion),
        cmocka_unit_test(a_deep_call_can_be_finished),
        cmocka_unit_test(looking_at_frames_disturbs_neither_a_motion_nor_a_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
