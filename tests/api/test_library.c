// The public interface, used as a testbench or a grading script would use it.

#include "../support/unit.h"
#include "hilo.h"

enum { T0 = 8, T1, SP = 29 };

static hilo_simulator *load_into(hilo_simulator *mips, const char *source) {
    const char *name = "a.s";
    hilo_put_file(mips, name, source, strlen(source));
    if (!hilo_build(mips, &name, 1) || !hilo_load(mips)) {
        fail_msg("%s", hilo_message(mips));
    }
    return mips;
}

TEST(mistakes_are_named_and_harm_nothing) {
    const char *name = "a.s";
    uint32_t word = 0;
    hilo_simulator *mips = hilo_new();
    assert_int_equal(hilo_step(mips), HILO_FAULTED);
    assert_contains(hilo_message(mips), "no program is loaded");
    assert_false(
        hilo_load(mips) || hilo_read_word(mips, 0, &word) || hilo_set_register(mips, T0, 1) ||
        hilo_find_label(mips, "main", &word) || hilo_build(mips, NULL, 0) ||
        hilo_set(mips, "colour", "red") || hilo_copy_file(mips, "/no/such/file") ||
        hilo_add_device(mips, 2, 4, NULL, NULL, NULL) || hilo_load_words(mips, 0, NULL, 0));
    assert_false(hilo_set(mips, "max-steps", "many"));
    assert_contains(hilo_message(mips), "whole number");
    hilo_put_file(mips, name, "adi $t0, $t0, 1", 15);
    assert_false(hilo_build(mips, &name, 1));
    assert_contains(hilo_message(mips), "a.s:1:");

    load_into(mips, "main: lw $t0, 1($sp)");
    assert_false(hilo_read_word(mips, 0, &word) || hilo_set_register(mips, 90, 1));
    assert_int_equal(hilo_run(mips, 10), HILO_FAULTED);
    assert_contains(hilo_message(mips),
                    "a.s:1: error: lw needs an address that is a multiple of 4");
    assert_int_equal(hilo_exit_status(mips), 125);
    assert_int_equal(hilo_register(mips, HILO_CP0 + 14), 0x00400024);
    hilo_free(mips);
}

TEST(a_program_has_a_console_arguments_and_files) {
    hilo_simulator *mips = hilo_new();
    hilo_add_argument(mips, "out.txt");
    load_into(mips, "main: lw $a0, 4($a1)\n li $a1, 1\n li $v0, 13\n syscall\n"
                    "move $a1, $a0\n move $a0, $v0\n li $a2, 3\n li $v0, 15\n syscall\n"
                    "next: li $v0, 5\n syscall\n move $a0, $v0\n li $v0, 1\n syscall\n"
                    "bnez $a0, next\n li $a0, 7\n li $v0, 17\n syscall");
    for (int run = 0; run < 2; run++) {
        hilo_add_input(mips, "4\n", 2);
        assert_int_equal(hilo_run(mips, 12), HILO_RUNNING);
        hilo_add_input(mips, "2\n", 2);
        assert_int_equal(hilo_run(mips, UINT64_MAX), HILO_EXITED);
        assert_string_equal(hilo_output(mips, NULL), "420");
        assert_int_equal(hilo_exit_status(mips), 7);
        assert_true(hilo_load(mips));
    }
    assert_string_equal(hilo_get_file(mips, "./out.txt", NULL), "out");
    assert_null(hilo_get_file(mips, "other.txt", NULL));
    hilo_free(mips);
}

TEST(state_that_is_set_from_outside_is_no_finding) {
    uint32_t address = 0;
    uint8_t first = 0;
    const char *file = NULL;
    hilo_simulator *mips = hilo_new();
    assert_true(hilo_set(mips, "check", "on") && hilo_set(mips, "big-endian", "on") &&
                hilo_set(mips, "forwarding", "off"));
    load_into(mips, ".data\nx: .space 4\n.text\nmain: lw $a0, x\n addu $a0, $a0, $t0\n"
                    "li $v0, 17\n syscall");
    assert_true(hilo_find_label(mips, "x", &address) &&
                hilo_write_word(mips, address, 0x01000020) &&
                hilo_set_register(mips, hilo_register_number("$8"), 10));
    assert_true(hilo_read_memory(mips, address, &first, 1));
    assert_int_equal(first, 1);
    assert_int_equal(hilo_find_line(mips, hilo_register(mips, HILO_PC), &file), 4);
    assert_string_equal(file, "a.s");
    assert_int_equal(hilo_run(mips, 100), HILO_EXITED);
    assert_string_equal(hilo_message(mips), "");
    assert_int_equal(hilo_exit_status(mips), 42);
    assert_int_equal(hilo_instructions(mips), 5);
    assert_true(hilo_cycles(mips) > 5 + 4);

    assert_true(hilo_load(mips));
    hilo_run(mips, 100);
    assert_contains(hilo_message(mips), "$t0");
    hilo_free(mips);
}

typedef struct {
    hilo_simulator *mips;
    Buffer lines;
} Log;

static void log_step(void *context, const hilo_event *event) {
    Log *log = context;
    uint32_t address = 0;
    uint32_t size = 0;
    buffer_format(&log->lines, "%x:", hilo_event_address(event));
    for (int number, i = 0; (number = hilo_event_register(event, i)) >= 0; i++) {
        buffer_format(&log->lines, "%s=%u,", hilo_register_name(number),
                      hilo_register(log->mips, number));
    }
    if (hilo_event_store(event, &address, &size)) {
        buffer_format(&log->lines, "[%x+%u]", address, size);
        hilo_pause(log->mips);
    }
}

TEST(an_observer_sees_each_write_and_can_pause) {
    static const uint32_t WORDS[] = {0x24080005, 0x01080018, 0xa5080003, 0x24090001};
    Log log = {hilo_new(), {0}}; // addiu $t0, $0, 5; mult $t0, $t0; sh $t0, 3($t0); addiu
    assert_true(hilo_load_words(log.mips, 0x3000, WORDS, 4) &&
                hilo_map_memory(log.mips, 0, 0x4000));
    assert_int_equal(hilo_register(log.mips, SP), 0);
    hilo_observe(log.mips, log_step, &log);
    assert_int_equal(hilo_run(log.mips, 100), HILO_PAUSED);
    assert_string_equal(buffer_text(&log.lines), "3000:$t0=5,3004:$hi=0,$lo=25,3008:[8+2]");
    assert_int_equal(hilo_register(log.mips, HILO_PC), 0x300c);
    hilo_observe(log.mips, NULL, NULL);
    assert_int_equal(hilo_run(log.mips, 100), HILO_EXITED);
    assert_int_equal(hilo_register(log.mips, T1), 1);
    buffer_free(&log.lines);
    hilo_free(log.mips);
}

typedef struct {
    hilo_simulator *mips;
    uint32_t total;
} Adder;

static uint32_t read_total(void *context, uint32_t offset, unsigned size) {
    return offset == 4 && size == 4 ? ((Adder *)context)->total : 0;
}

static void add_to_total(void *context, uint32_t offset, unsigned size, uint32_t value) {
    Adder *adder = context;
    adder->total += offset == 0 && size == 1 ? value : 0;
    if (offset == 4) {
        hilo_pause(adder->mips);
    }
}

TEST(a_device_serves_a_hot_loop_beside_the_display) {
    Adder adder = {hilo_new(), 0};
    assert_true(hilo_add_device(adder.mips, 0xffff0010, 8, read_total, add_to_total, &adder));
    assert_false(hilo_add_device(adder.mips, 0xffff0014, 4, NULL, NULL, NULL));
    load_into(adder.mips,
              "main: li $t0, 0xffff0000\n li $t1, 102400\n"
              "next: sb $t1, 16($t0)\n addiu $t1, $t1, -1\n bnez $t1, next\n"
              "lw $t1, 20($t0)\n li $t2, '!'\n sw $t2, 12($t0)\n sw $0, 20($t0)\n li $t1, 0");
    assert_int_equal(hilo_run(adder.mips, UINT64_MAX), HILO_PAUSED);
    assert_int_equal(hilo_register(adder.mips, T1), 400 * (255 * 256 / 2));
    assert_string_equal(hilo_output(adder.mips, NULL), "!");

    assert_true(hilo_add_device(adder.mips, 0x00400800, 4, NULL, NULL, NULL));
    assert_false(hilo_load(adder.mips));
    assert_contains(hilo_message(adder.mips), "shares a page");
    hilo_free(adder.mips);
}

TEST(constructors_have_run_before_the_entry_gets_its_arguments) {
    enum { V0 = 2, A0 = 4 };
    hilo_simulator *mips = hilo_new();
    assert_true(hilo_set(mips, "entry", "add_base"));
    load_into(mips,
              ".section .init_array, \"aw\"\n .word set_base\n .data\n base: .word 0\n .text\n"
              "set_base: li $a0, 40\n sw $a0, base\n jr $ra\n"
              "add_base: lw $v0, base\n addu $v0, $v0, $a0\n jr $ra");
    assert_true(hilo_set_register(mips, A0, 2));
    assert_int_equal(hilo_run(mips, 10), HILO_EXITED);
    assert_int_equal(hilo_register(mips, V0), 42);
    hilo_free(mips);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_named_and_harm_nothing),
        cmocka_unit_test(a_program_has_a_console_arguments_and_files),
        cmocka_unit_test(constructors_have_run_before_the_entry_gets_its_arguments),
        cmocka_unit_test(state_that_is_set_from_outside_is_no_finding),
        cmocka_unit_test(an_observer_sees_each_write_and_can_pause),
        cmocka_unit_test(a_device_serves_a_hot_loop_beside_the_display),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
