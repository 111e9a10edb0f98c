// Runs seeded random programs on the quick loop and on the run loop, and compares all that a
// program can change. A number on the command line runs that many programs.

#include "../translate/random_machine.h"
#include "machine/routes.h"

#include <stdlib.h>

static uint64_t program_count = 300;

// With so small a budget, only the run loop is used.
static Stop run_carefully(Machine *machine, uint64_t budget) {
    Stop stop = STOP_BUDGET;
    for (uint64_t end = machine->processor.instructions + budget;
         stop == STOP_BUDGET && machine->processor.instructions < end;) {
        stop = machine_interpret(machine, least(end - machine->processor.instructions, 100));
    }
    return stop;
}

static void assert_same(Machine *machines[2]) {
    assert_memory_equal(&machines[0]->processor, &machines[1]->processor,
                        offsetof(Processor, chain) + offsetof(CallChain, calls[8]));
    assert_memory_equal(&machines[0]->exception, &machines[1]->exception, sizeof(Exception));
}

static void assert_same_memory(Machine *machines[2]) {
    const PageNumbers *touched = memory_touched_pages(machines[0]->memory);
    assert_int_equal(touched->count, memory_touched_pages(machines[1]->memory)->count);
    for (size_t i = 0; i < touched->count; i++) {
        assert_true(memcmp(memory_peek_page(machines[0]->memory, touched->items[i]),
                           memory_peek_page(machines[1]->memory, touched->items[i]),
                           PAGE_BYTES) == 0);
    }
}

// Gets a program past whatever has stopped it, and keeps its values and its code changing.
static void meddle(Recipe *recipe, Machine *machine, Stop stop) {
    if (machine->processor.pc - TEXT >= 4 * TEXT_WORDS || one_in(recipe, 8)) {
        machine_jump(machine, TEXT + 4 * below(recipe, TEXT_WORDS));
    } else if (stop == STOP_SYSCALL || stop == STOP_EXCEPTION) {
        machine_finish_syscall(machine);
    }
    if (one_in(recipe, 4)) {
        fill_registers(recipe, machine);
        machine->processor.float_status.flags = below(recipe, 4);
    }
    if (recipe->changes_text && one_in(recipe, 8)) {
        uint32_t address = TEXT + 4 * below(recipe, TEXT_WORDS);
        put_word(machine, address, random_instruction(recipe, address));
    }
}

static void load_both(Recipe recipes[2], Machine *machines[2], uint64_t seed) {
    Recipe recipe = {.seed = seed, .big_endian = seed % 2};
    recipe.is_wild = one_in(&recipe, 3);
    recipe.changes_text = one_in(&recipe, 4);
    recipe.uses_floats = one_in(&recipe, 2);
    recipe.registers = 3 + below(&recipe, DATA_POINTERS - 2);
    for (int i = 0; i < 2; i++) {
        recipes[i] = recipe;
        load_program(&recipes[i], machines[i]);
        machine_remove_observer(machines[i], internals(machines[i])->observers);
    }
}

static void the_quick_loop_agrees_with_the_run_loop(void **state) {
    (void)state;
    Machine *machines[2] = {machine_new(), machine_new()};
    uint64_t quick = 0, pairs = 0, postponing = 0;
    for (uint64_t seed = 1; seed <= program_count; seed++) {
        Recipe recipes[2];
        load_both(recipes, machines, seed);
        for (unsigned turn = 0; turn < 200; turn++) {
            const Decoded *first = machine_decoded(machines[0], machines[0]->processor.pc + 4);
            uint64_t budget = QUICK_MARGIN + 1 + turn % 50;
            uint64_t done = interpret_quickly(machines[0], budget);
            assert_true(done <= budget);
            assert_int_equal(run_carefully(machines[1], done), STOP_BUDGET);
            quick += done;
            pairs += done > 2 && first && first->route != first->lone_route;
            postponing += done && internals(machines[0])->may_postpone && recipes[0].uses_floats;
            Stop stop = machine_interpret(machines[0], 1);
            assert_int_equal(machine_interpret(machines[1], 1), stop);
            assert_same(machines);
            meddle(&recipes[0], machines[0], stop);
            meddle(&recipes[1], machines[1], stop);
        }
        assert_same_memory(machines);
    }
    assert_true(quick > 100 * program_count && pairs > program_count && postponing > program_count);
    machine_free(machines[0]);
    machine_free(machines[1]);
}

// ---- Observers that want only some instructions ----

typedef struct {
    Observer observer;
    Register wanted;
    uint64_t steps, digest; // Of all that it was told of, and of those that it wanted.
} Picky;

static bool wants_writes(const Observer *observer, const Decoded *decoded) {
    return decoded->registers.writes[0] == ((const Picky *)observer)->wanted;
}

static void note_step(Observer *observer, Machine *machine, const Step *step) {
    Picky *picky = (Picky *)observer;
    picky->steps++;
    if (wants_writes(observer, step->decoded)) {
        picky->digest = picky->digest * 31 + machine->processor.instructions +
                        machine->processor.registers[picky->wanted];
    }
}

static void long_runs_end_on_time_and_show_observers_what_they_want(void **state) {
    (void)state;
    Machine *machines[2] = {machine_new(), machine_new()};
    uint64_t steps[2] = {0};
    for (uint64_t seed = 1; seed <= program_count / 3; seed++) {
        Recipe recipes[2];
        Picky pickies[2] = {0};
        load_both(recipes, machines, seed);
        for (unsigned turn = 0; turn < 100; turn++) {
            for (int i = 0; turn == 50 && i < 2; i++) { // When much has been decoded already.
                pickies[i] = (Picky){{note_step, .wants = wants_writes}, .wanted = 1 + seed % 3};
                machine_add_observer(machines[i], &pickies[i].observer);
            }
            uint64_t budget = QUICK_MARGIN + 3 * turn;
            Stop stop = machine_interpret(machines[0], budget);
            assert_int_equal(run_carefully(machines[1], budget), stop);
            assert_same(machines);
            meddle(&recipes[0], machines[0], stop);
            meddle(&recipes[1], machines[1], stop);
        }
        assert_same_memory(machines);
        assert_int_equal(pickies[0].digest, pickies[1].digest);
        steps[0] += pickies[0].steps;
        steps[1] += pickies[1].steps;
    }
    assert_true(steps[0] + 100 * program_count < steps[1]);
    machine_free(machines[0]);
    machine_free(machines[1]);
}

// ---- The margin ----

static void a_whole_page_of_straight_code_stays_within_the_budget(void **state) {
    (void)state;
    Machine *machine = machine_new();
    uint32_t page = TEXT - TEXT % PAGE_BYTES;
    memory_map(machine->memory, page, PAGE_BYTES, READ_EXECUTE);
    machine->delay_slots = true;
    put_word(machine, page + PAGE_BYTES - 8,
             instruction_encode(OP_J, (int32_t[MAX_OPERANDS]){(int32_t)page}));
    machine_jump(machine, page);
    uint64_t total = 0;
    for (uint64_t budget = QUICK_MARGIN; budget < 4 * QUICK_MARGIN; budget += 7) {
        assert_int_equal(machine_run(machine, budget), STOP_BUDGET);
        total += budget;
        assert_int_equal(machine->processor.instructions, total);
        assert_int_equal(machine->processor.pc, page + 4 * (total % PAGE_WORDS));
    }
    machine_free(machine);
}

int main(int count, char **words) {
    if (count > 1) {
        program_count = strtoull(words[1], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quick_loop_agrees_with_the_run_loop),
        cmocka_unit_test(long_runs_end_on_time_and_show_observers_what_they_want),
        cmocka_unit_test(a_whole_page_of_straight_code_stays_within_the_budget)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
