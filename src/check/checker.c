// Making a checker, telling it of changes from outside, and saving and restoring what it knows.

#include "check/checker.h"
#include "hilo/runtime.h"

#include <stdlib.h>

// A handler's startup routine may be longer than the loader runs.
static bool is_starting(const Checker *checker) {
    return is_built_in_code(checker, checker->machine->processor.pc);
}

// Above the first $sp lie argc and argv. C's main has room for its own arguments there too.
static uint32_t find_stack_top(const Checker *checker) {
    uint32_t count = checker->has_arguments ? register_value(checker, REGISTER_A0) : 0;
    // The code that calls the constructors has made a frame already.
    bool has_frame = object_find_symbol(checker->image, slice_of(CALL_MAIN_LABEL)) != NULL;
    return checker->is_compiled || is_starting(checker) || has_frame
               ? STACK_END
               : register_value(checker, REGISTER_SP) + 4 * (count + 1);
}

// What the loader and the startup routine hand to the program.
static RegisterSet registers_at_start(const Checker *checker) {
    if (checker->image->board) {
        return UINT32_MAX; // A reset gives each of them a value.
    }
    RegisterSet set = register_bit(REGISTER_ZERO) | register_bit(REGISTER_GP) |
                      register_bit(REGISTER_SP) | register_bit(REGISTER_FP) |
                      register_bit(REGISTER_RA);
    if (checker->machine->processor.chain.depth > 0 || register_value(checker, REGISTER_A1)) {
        set |= register_bit(REGISTER_A0) | register_bit(REGISTER_A1);
    }
    // What a finished startup routine leaves in $v0 is scratch.
    Register first = is_starting(checker) ? REGISTER_AT : REGISTER_A0;
    for (Register number = first; number < REGISTER_F0; number++) {
        if (register_value(checker, number)) {
            set |= register_bit(number);
        }
    }
    return set | (process_has_own_runtime(checker->process) ? register_bit(REGISTER_V0) : 0);
}

static void enter_first_procedure(Checker *checker, RegisterSet arguments) {
    checker->calls.count = 0;
    checker->state.usage = (RegisterUsage){.owned = arguments};
    enter_procedure(checker, 0, checker->machine->processor.pc,
                    register_value(checker, REGISTER_RA));
}

static FindingKinds wanted_kinds(CheckOptions options) {
    FindingKinds overflow = 1U << FINDING_OVERFLOW;
    FindingKinds kinds = options.only ? options.only : ~overflow;
    return (kinds | (options.overflow ? overflow : 0)) & ~options.skipped;
}

Checker *checker_new(Process *process, CheckOptions options, Diagnostics *findings) {
    Checker *checker = allocate(sizeof *checker);
    choose_shortcuts(checker);
    checker->known_words = allocate(KNOWN_WORDS * sizeof(KnownWord));
    checker->process = process;
    checker->machine = process->machine;
    checker->image = process->image;
    checker->options = options;
    checker->wanted = wanted_kinds(options);
    checker->options.overflow = checker->wanted >> FINDING_OVERFLOW & 1;
    checker->findings = findings;
    // A suite runs everything in one dialect, even an executable that has a C library.
    checker->is_compiled =
        process->dialect->follows_c_convention || process_has_own_runtime(process);
    checker->has_arguments =
        register_value(checker, REGISTER_A0) > process->dialect->name_is_first_argument;
    checker->state.stack_top = find_stack_top(checker);

    CheckState *state = &checker->state;
    RegisterSet given = registers_at_start(checker);
    for (Register number = 0; number < REGISTER_COUNT; number++) {
        state->marks[number] = given & register_bit(number) ? 0 : never_set_register(number);
    }
    state->stack_pointer = register_value(checker, REGISTER_SP);
    state->heap_limit = -HEAP_MARGIN;
    state->starts_in_main = true;
    checker->shadow.big_endian = process->machine->big_endian;
    checker->shadow.fresh =
        (FreshMemory){.stack = {process->stack_start, state->stack_pointer},
                      .heap = {process->state.heap_end, process->state.heap_end}};
    if (process->image->board) {
        checker->shadow.fresh.stack.end = process->stack_start;
    }

    make_outline(checker, options.latest_outline);
    mark_stored_pointers(checker);
    find_allocators(checker);
    stop_watching_loops(checker);
    enter_first_procedure(checker, checker->has_arguments ? given & ARGUMENT_REGISTERS : 0);
    machine_add_observer(process->machine, &checker->observer);
    return checker;
}

void checker_free(Checker *checker) {
    if (checker) {
        machine_remove_observer(checker->machine, &checker->observer);
        shadow_free(&checker->shadow);
        array_free(&checker->calls);
        array_free(&checker->blocks);
        array_free(&checker->allocations);
        array_free(&checker->round);
        array_free(&checker->round_start);
        array_free(&checker->references);
        outline_free(&checker->outline);
        array_free(&checker->reported);
        free(checker->known_words);
        free(checker);
    }
}

void checker_listen(Checker *checker, FindingListener listener) {
    checker->listener = listener;
}

void checker_watch(Checker *checker, bool is_watching) {
    machine_remove_observer(checker->machine, &checker->observer);
    if (is_watching) {
        machine_add_observer(checker->machine, &checker->observer);
    }
}

unsigned checker_endless_loops(const Checker *checker) {
    return checker->state.endless_loops;
}

void checker_examine_fault(Checker *checker) {
    const Processor *processor = &checker->machine->processor;
    if (checker->process->state.status == PROCESS_FAULTED && processor->pc % 4 == 0) {
        Decoded decoded = code_at(checker, processor->pc);
        check_failed_step(checker,
                          &(Step){&decoded, processor->registers[decoded.instruction.rs],
                                  processor->registers[decoded.instruction.rt], OUTCOME_EXCEPTION});
    }
}

// ---- Changes from outside the program ----

void checker_set_register(Checker *checker, Register number) {
    checker->state.stack_pointer = register_value(checker, REGISTER_SP);
    write_register(checker, number, 0, 0);
    stop_watching_loops(checker);
}

void checker_set_memory(Checker *checker, uint32_t address, uint32_t size) {
    shadow_set(&checker->shadow, (Access){address, size});
    stop_watching_loops(checker);
}

void checker_begin_call(Checker *checker) {
    enum { ARGUMENT_ROOM = 16 }; // Which a caller leaves above $sp, for $a0 to $a3.
    CheckState *state = &checker->state;
    RegisterSet given = (state->usage.written | state->usage.owned) & ARGUMENT_REGISTERS;
    for (RegisterSet rest = ARGUMENT_REGISTERS & ~given; rest;) {
        Register number = take_register(&rest);
        state->marks[number] = never_set_register(number);
    }
    state->stack_pointer = register_value(checker, REGISTER_SP);
    if (state->stack_top < state->stack_pointer + ARGUMENT_ROOM) {
        state->stack_top = state->stack_pointer + ARGUMENT_ROOM;
    }
    state->starts_in_main = false;
    state->derailed_depth = 0;
    stop_watching_loops(checker);
    enter_first_procedure(checker, given);
}

// ---- Travelling in time ----

struct CheckerSnapshot {
    CheckState state;
    Activations calls;
    size_t block_count, allocation_count;
    LoopSteps round;
    RegisterValues round_start;
    FreshMemory fresh;
    ShadowPages pages;
    FindingSites reported;
    Diagnostics findings;
};

#define copy_array(copy, array)                                                                    \
    do {                                                                                           \
        (copy)->count = 0;                                                                         \
        for (size_t i = 0; i < (array)->count; i++) {                                              \
            array_push(copy, (array)->items[i]);                                                   \
        }                                                                                          \
    } while (0)

CheckerSnapshot *checker_save(const Checker *checker) {
    CheckerSnapshot *snapshot = allocate(sizeof *snapshot);
    snapshot->state = checker->state;
    snapshot->block_count = checker->blocks.count;
    snapshot->allocation_count = checker->allocations.count;
    copy_array(&snapshot->round, &checker->round);
    copy_array(&snapshot->round_start, &checker->round_start);
    snapshot->fresh = checker->shadow.fresh;
    copy_array(&snapshot->calls, &checker->calls);
    copy_array(&snapshot->reported, &checker->reported);
    shadow_share(&checker->shadow, &snapshot->pages);
    diagnostics_append(&snapshot->findings, checker->findings);
    return snapshot;
}

void checker_restore(Checker *checker, const CheckerSnapshot *snapshot) {
    checker->state = snapshot->state;
    checker->blocks.count = snapshot->block_count;
    checker->allocations.count = snapshot->allocation_count;
    copy_array(&checker->round, &snapshot->round);
    copy_array(&checker->round_start, &snapshot->round_start);
    checker->shadow.fresh = snapshot->fresh;
    copy_array(&checker->calls, &snapshot->calls);
    copy_array(&checker->reported, &snapshot->reported);
    shadow_adopt(&checker->shadow, &snapshot->pages);
    diagnostics_free(checker->findings);
    diagnostics_append(checker->findings, &snapshot->findings);
}

size_t checker_snapshot_size(const CheckerSnapshot *snapshot) {
    size_t size = sizeof *snapshot + snapshot->calls.capacity * sizeof(Activation) +
                  snapshot->round.capacity * sizeof(LoopStep) +
                  snapshot->round_start.capacity * sizeof(uint32_t) +
                  snapshot->pages.capacity * sizeof(ShadowPage *);
    for (size_t i = 0; i < snapshot->pages.count; i++) {
        if (snapshot->pages.items[i]->owners == 1) {
            size += sizeof(ShadowPage);
        }
    }
    return size;
}

void checker_snapshot_free(CheckerSnapshot *snapshot) {
    if (snapshot) {
        array_free(&snapshot->calls);
        array_free(&snapshot->reported);
        array_free(&snapshot->round);
        array_free(&snapshot->round_start);
        shadow_pages_free(&snapshot->pages);
        diagnostics_free(&snapshot->findings);
        free(snapshot);
    }
}
