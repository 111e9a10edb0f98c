// Runs seeded random programs on the interpreter and on the translator, and compares all that a
// program can change whenever they stop. A number on the command line runs that many programs.

#include "hilo/translate.h"
#include "machine/memory.h"
#include "random_machine.h"
#include "translate/compiler.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

static uint64_t program_count = 1000;

// Does what a system might between two runs, and chooses the next budget.
static uint64_t meddle(Recipe *recipe, Machine *machine, Stop stop) {
    static const unsigned PERMISSIONS[] = {0,          MAY_READ,   MAY_WRITE,
                                           READ_WRITE, READ_WRITE, READ_WRITE};
    uint32_t pc = machine->processor.pc;
    if (pc - TEXT >= 4 * TEXT_WORDS ? stop == STOP_EXCEPTION : one_in(recipe, 6)) {
        machine_jump(machine, TEXT + 4 * below(recipe, TEXT_WORDS));
    } else if (stop == STOP_EXCEPTION && machine->exception_vector && one_in(recipe, 8)) {
        machine_trap(machine, machine->exception);
    } else if (stop != STOP_BUDGET) {
        machine_finish_syscall(machine);
    }
    if (one_in(recipe, 6)) {
        fill_registers(recipe, machine);
    }
    if (recipe->changes_text && one_in(recipe, 32)) {
        uint32_t address = TEXT + 4 * below(recipe, TEXT_WORDS);
        put_word(machine, address, random_instruction(recipe, address));
    }
    if (recipe->changes_map && one_in(recipe, 16)) {
        memory_map(machine->memory, DATA + below(recipe, DATA_BYTES), 1,
                   PERMISSIONS[below(recipe, COUNT_OF(PERMISSIONS))]);
    }
    if (recipe->changes_map && one_in(recipe, 64)) {
        memory_map(machine->memory, TEXT, 1, one_in(recipe, 3) ? READ_WRITE : READ_EXECUTE);
        machine_jump(machine, TEXT + 4 * below(recipe, TEXT_WORDS));
    }
    // The end of a budget is always left to the interpreter.
    return one_in(recipe, 4) ? 1 + below(recipe, 8) : MOST_UNPAID + below(recipe, 1000);
}

static bool pages_agree(const Machine *a, const Machine *b, uint32_t address) {
    static const uint8_t ZEROS[PAGE_BYTES];
    const uint8_t *first = memory_peek_page(a->memory, address >> PAGE_BITS);
    const uint8_t *second = memory_peek_page(b->memory, address >> PAGE_BITS);
    return memcmp(first ? first : ZEROS, second ? second : ZEROS, PAGE_BYTES) == 0;
}

static bool bytes_agree(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static bool shows_last_branch(const Machine *machine, Stop stop) {
    return machine_in_delay_slot(machine) ||
           (stop == STOP_EXCEPTION && machine->exception.needed == MAY_EXECUTE);
}

// The translator leaves no trace of a call that has returned. So after very deep recursion it may
// still have calls that the interpreter has overwritten.
static bool calls_agree(const CallChain *interpreted, const CallChain *translated) {
    bool agree = interpreted->depth == translated->depth;
    for (uint32_t i = 0; agree && i < CALLS_KEPT; i++) {
        const Call *call = call_chain_at(interpreted, interpreted->calls[i].depth);
        agree = call != &interpreted->calls[i] ||
                bytes_agree(call, &translated->calls[i], sizeof *call);
    }
    return agree;
}

// Returns what differs, or NULL. Both processors began as zeros, padding and all.
static const char *difference(const Machine *a, const Machine *b, Stop stop) {
    if (!bytes_agree(a->processor.registers, b->processor.registers,
                     sizeof a->processor.registers)) {
        return "registers";
    }
    if (!calls_agree(&a->processor.chain, &b->processor.chain)) {
        return "calls";
    }
    Processor other = b->processor;
    other.chain = a->processor.chain;
    if (!shows_last_branch(a, stop) && !shows_last_branch(b, stop)) {
        other.last_branch = a->processor.last_branch;
    }
    if (!bytes_agree(&a->processor, &other, sizeof other)) {
        return "processors";
    }
    if (!bytes_agree(&a->exception, &b->exception, sizeof a->exception)) {
        return "exceptions";
    }
    bool agree = pages_agree(a, b, TEXT) && pages_agree(a, b, TEXT + PAGE_BYTES);
    for (uint32_t offset = 0; offset < DATA_BYTES; offset += PAGE_BYTES) {
        agree &= pages_agree(a, b, DATA + offset);
    }
    return agree ? NULL : "memories";
}

typedef struct {
    uint64_t first_seed, programs;
    unsigned stops; // For each program.
    bool eagerly, big_endian;

    // The results.
    uint64_t instructions, translated; // How many ran, and how many of those as translated code.
    uint64_t translated_programs;      // That ran any translated code.
    uint32_t address;                  // Where the run that showed the difference began.
    uint64_t backed_programs;          // That ended with their memory in the translator's backing.
    const char *difference;
    uint64_t seed;
} Trial;

static void compare_program(Trial *trial, Machine *machines[2]) {
    Recipe recipe = {.seed = trial->seed, .big_endian = trial->big_endian};
    recipe.is_wild = one_in(&recipe, 3);
    recipe.changes_text = one_in(&recipe, 5);
    recipe.changes_map = one_in(&recipe, 5);
    recipe.uses_floats = one_in(&recipe, 2);
    recipe.registers = 3 + below(&recipe, DATA_POINTERS - 2);
    Recipe recipes[2] = {recipe, recipe};
    Stop stops[2] = {STOP_BUDGET, STOP_BUDGET};
    load_program(&recipes[0], machines[0]);
    load_program(&recipes[1], machines[1]);
    // The translator goes by this count, so a short program can start just before it gets hot.
    uint64_t start = trial->eagerly ? 0 : (1 << 22) - 1000;
    machines[0]->processor.instructions = machines[1]->processor.instructions = start;
    for (unsigned turn = 0; turn < trial->stops && !trial->difference; turn++) {
        // Skipping ahead also brings on its samples and reviews, and ends any rest that it takes.
        uint64_t skipped = !trial->eagerly && turn % 64 == 63 ? 1 << 20 : 0;
        start += skipped;
        for (int i = 0; i < 2; i++) {
            machines[i]->processor.instructions += skipped;
            uint64_t budget = meddle(&recipes[i], machines[i], stops[i]);
            trial->address = machines[i]->processor.pc;
            stops[i] = machine_run(machines[i], budget);
        }
        trial->difference =
            stops[0] != stops[1] ? "stops" : difference(machines[0], machines[1], stops[0]);
    }
    const Mix *mix = machine_mix(machines[0]);
    if (mix && !trial->difference && !bytes_agree(mix, machine_mix(machines[1]), sizeof *mix)) {
        trial->difference = "instruction mixes";
    }
    uint64_t translated = translator_instructions_run(machines[1]);
    trial->instructions += machines[1]->processor.instructions - start;
    trial->translated += translated;
    trial->translated_programs += translated > 0;
    trial->backed_programs += machines[1]->memory->backing.base != NULL;
}

static void *run_trial(void *context) {
    Trial *trial = context;
    Machine *machines[2] = {machine_new(), machine_new()};
    translator_attach(machines[1], trial->eagerly);
    for (uint64_t i = 0; i < trial->programs && !trial->difference; i++) {
        trial->seed = trial->first_seed + i;
        compare_program(trial, machines);
    }
    machine_free(machines[0]);
    machine_free(machines[1]);
    return NULL;
}

static void assert_agreed(const Trial *trial) {
    if (trial->difference) {
        fail_msg("with seed %llu, the %s differ after running from 0x%08x",
                 (unsigned long long)trial->seed, trial->difference, trial->address);
    }
    // Agreement would prove nothing if both machines had only interpreted. A translator that is not
    // eager often gives up on random code, which seldom stays in one loop.
    if (HOST_CAN_TRANSLATE) {
        assert_true(trial->translated > trial->instructions / (trial->eagerly ? 2 : 4));
        assert_true(trial->translated_programs > trial->programs / 2);
        assert_true(trial->backed_programs > trial->programs / 4);
    }
}

static void agree_in_both_byte_orders(Trial little) {
    Trial big = little;
    big.big_endian = true;
    big.first_seed += little.programs;
    run_trial(&little);
    assert_agreed(&little);
    run_trial(&big);
    assert_agreed(&big);
}

TEST(eager_translation_agrees_with_the_interpreter) {
    agree_in_both_byte_orders(
        (Trial){.first_seed = 1, .programs = program_count / 2, .eagerly = true, .stops = 200});
}

TEST(translating_hot_code_agrees_with_the_interpreter) {
    agree_in_both_byte_orders(
        (Trial){.first_seed = 1ULL << 32, .programs = program_count / 8, .stops = 600});
}

TEST(machines_on_several_threads_keep_their_faults_apart) {
    Trial trials[4];
    pthread_t threads[COUNT_OF(trials)];
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        trials[i] = (Trial){(i + 2) << 32, program_count / 16, .eagerly = true, .stops = 200};
        assert_int_equal(pthread_create(&threads[i], NULL, run_trial, &trials[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        pthread_join(threads[i], NULL);
    }
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        assert_agreed(&trials[i]);
    }
}

// ---- Faults that are not the translator's ----

static sigjmp_buf recovery;

static void recover(int number, siginfo_t *information, void *context) {
    (void)information;
    (void)context;
    siglongjmp(recovery, number);
}

TEST(other_faults_go_to_the_earlier_handler) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = recover, .sa_flags = SA_SIGINFO}, NULL);
    Trial trial = {.first_seed = 1, .programs = 60, .eagerly = true, .stops = 200};
    run_trial(&trial);
    assert_agreed(&trial);
    volatile char *forbidden = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (sigsetjmp(recovery, true) == 0) {
        *forbidden = 1;
        fail_msg("the store did not fault");
    }
    munmap((char *)forbidden, 1);
}

int main(int count, char **arguments) {
    if (count > 1) {
        program_count = strtoull(arguments[1], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eager_translation_agrees_with_the_interpreter),
        cmocka_unit_test(translating_hot_code_agrees_with_the_interpreter),
        cmocka_unit_test(machines_on_several_threads_keep_their_faults_apart),
        cmocka_unit_test(other_faults_go_to_the_earlier_handler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
