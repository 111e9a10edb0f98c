#include "../support/random_float.h"
#include "../support/unit.h"
#include "machine/fpu.h"

enum { TEXT = 0x00400000, DATA = 0x10000000 };

static void put(Machine *machine, uint32_t address, Operation operation, int32_t a, int32_t b,
                int32_t c) {
    uint32_t word = instruction_encode(operation, (int32_t[MAX_OPERANDS]){a, b, c});
    memory_poke(machine->memory, address, &word, 4);
}

// Counts in $t0 and $t1 for ever, with the branch as the last word of a page.
static Machine *counting_machine(bool delay_slots) {
    const uint32_t branch = TEXT + PAGE_BYTES - 4;
    Machine *machine = machine_new();
    machine->delay_slots = delay_slots;
    memory_map(machine->memory, TEXT, 2 * PAGE_BYTES, MAY_READ | MAY_EXECUTE);
    put(machine, branch - 4, OP_ADDIU, REGISTER_T0, REGISTER_T0, 1);
    put(machine, branch, OP_BEQ, 0, 0, -8);
    put(machine, branch + 4, OP_ADDIU, REGISTER_T0 + 1, REGISTER_T0 + 1, 1);
    machine_jump(machine, branch - 4);
    return machine;
}

TEST(a_run_is_the_same_however_it_is_cut_into_budgets) {
    uint64_t seed = 3;
    for (int delay_slots = 0; delay_slots <= 1; delay_slots++) {
        Machine *whole = counting_machine(delay_slots);
        Machine *cut = counting_machine(delay_slots);
        while (cut->processor.instructions < 3000) {
            assert_int_equal(machine_run(cut, random_below(&seed, 5)), STOP_BUDGET);
        }
        assert_int_equal(machine_run(whole, cut->processor.instructions), STOP_BUDGET);
        assert_memory_equal(&whole->processor, &cut->processor, sizeof(Processor));
        assert_in_range(whole->processor.registers[REGISTER_T0 + 1], delay_slots ? 1000 : 0,
                        delay_slots ? 1001 : 0);
        machine_free(whole);
        machine_free(cut);
    }
}

TEST(a_breakpoint_stops_before_its_instruction) {
    Machine *machine = counting_machine(true);
    machine_run(machine, 30);
    machine_add_breakpoint(machine, TEXT + PAGE_BYTES);
    assert_int_equal(machine_run(machine, 30), STOP_BREAKPOINT);
    assert_int_equal(machine->processor.instructions, 32);
    assert_true(machine_in_delay_slot(machine));
    machine_remove_breakpoint(machine, TEXT + PAGE_BYTES);
    assert_int_equal(machine_run(machine, 1), STOP_BUDGET);
    assert_int_equal(machine->processor.pc, TEXT + PAGE_BYTES - 8);
    machine_free(machine);
}

TEST(peeking_touches_no_page) {
    Machine *machine = machine_new();
    memory_map(machine->memory, DATA, 2 * PAGE_BYTES, MAY_WRITE);
    assert_true(machine_write(machine, DATA, 4, 1234));
    assert_int_equal(machine_peek_word(machine, DATA), 1234);
    assert_int_equal(machine_peek_word(machine, DATA + PAGE_BYTES), 0);
    assert_null(memory_peek_page(machine->memory, (DATA >> PAGE_BITS) + 1));
    assert_int_equal(memory_touched_pages(machine->memory)->count, 1);
    machine_free(machine);
}

static void add_addresses(void *context, const Decoded *first, size_t count) {
    for (size_t i = 0; i < count; i++) {
        *(uint32_t *)context += first[i].instruction.address;
    }
}

TEST(the_code_watcher_is_shown_each_instruction_that_has_run) {
    Machine *machine = counting_machine(false);
    uint32_t first = machine->processor.pc;
    uint32_t sum = 0;
    memory_set_code_watcher(machine->memory, (CodeWatcher){add_addresses, &sum});
    machine_run(machine, 30);
    assert_int_equal(memory_forget_all_code(machine->memory), 2);
    assert_int_equal(sum, first + (first + 4));
    assert_null(machine_decoded(machine, first));
    assert_int_equal(memory_forget_all_code(machine->memory), 0);
    machine_free(machine);
}

TEST(the_timer_interrupts_when_count_reaches_compare) {
    Machine *machine = counting_machine(false);
    machine->exception_vector = EXCEPTION_VECTOR;
    machine_set_control_register(machine, CP0_STATUS, CAUSE_TIMER | STATUS_INTERRUPTS_ENABLED);
    machine_set_control_register(machine, CP0_COMPARE, 101);
    assert_int_equal(machine_run(machine, 1000), STOP_EXCEPTION); // There is no handler to fetch.
    assert_int_equal(machine->processor.instructions, 101);
    assert_int_equal(machine->processor.pc, EXCEPTION_VECTOR);
    assert_int_equal(machine->processor.cp0[CP0_EPC], TEXT + PAGE_BYTES - 4);
    machine_free(machine);
}

TEST(memory_agrees_with_a_plain_array_of_pages) {
    enum { PAGES = 24 };
    unsigned permissions[PAGES] = {0};
    uint8_t first_bytes[PAGES] = {0};
    uint64_t seed = 4;
    Machine *machine = machine_new();
    for (int round = 0; round < 3000; round++) {
        uint32_t first = random_below(&seed, PAGES);
        uint32_t count = 1 + random_below(&seed, PAGES - first);
        unsigned chosen = (unsigned[]){0, MAY_READ, MAY_READ | MAY_WRITE}[random_below(&seed, 3)];
        memory_map(machine->memory, DATA + first * PAGE_BYTES, count * PAGE_BYTES - 1, chosen);
        for (uint32_t page = 0; page < PAGES; page++) {
            permissions[page] = page - first < count ? chosen : permissions[page];
            uint8_t expected = permissions[page] ? first_bytes[page] : 0;
            uint8_t byte = 0;
            uint32_t address = DATA + page * PAGE_BYTES;
            assert_int_equal(memory_read(machine->memory, address, &byte, 1), !!permissions[page]);
            assert_int_equal(byte, expected);
            byte = random_bits(&seed);
            bool is_writable = permissions[page] & MAY_WRITE;
            assert_int_equal(memory_write(machine->memory, address, &byte, 1), is_writable);
            first_bytes[page] = is_writable ? byte : expected;
        }
    }
    machine_free(machine);
}

TEST(the_hosts_arithmetic_gives_the_bits_and_flags_of_the_portable_one) {
    uint64_t seed = 5;
    Machine *machine = machine_new();
    for (int round = 0; round < 400000; round++) {
        FloatOperation operation = random_below(&seed, FLOAT_FROM_INTEGER + 1);
        FloatFormat format = random_below(&seed, 2);
        uint64_t a = operation == FLOAT_FROM_INTEGER
                         ? (uint64_t)((int32_t)random_bits(&seed) >> random_below(&seed, 32))
                         : random_float(&seed, operation == FLOAT_CONVERT ? !format : format);
        uint64_t b = random_float(&seed, format);
        FloatResult quick = float_operate(machine, operation, format, a, b);
        FloatResult portable = operate_in_software(machine, operation, format, a, b);
        assert_int_equal(quick.bits, portable.bits);
        assert_int_equal(quick.flags, portable.flags);
    }
    machine_free(machine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_is_the_same_however_it_is_cut_into_budgets),
        cmocka_unit_test(a_breakpoint_stops_before_its_instruction),
        cmocka_unit_test(peeking_touches_no_page),
        cmocka_unit_test(the_code_watcher_is_shown_each_instruction_that_has_run),
        cmocka_unit_test(the_timer_interrupts_when_count_reaches_compare),
        cmocka_unit_test(memory_agrees_with_a_plain_array_of_pages),
        cmocka_unit_test(the_hosts_arithmetic_gives_the_bits_and_flags_of_the_portable_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
