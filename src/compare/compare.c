// Follows a log as the program runs. A pipeline stores in one stage and writes registers in the
// next, so its log may have this order, where hilo runs the ori first:
//
//     @00003004: *00000000 <= 00000005      sw  $8, 0($0)
//     @00003000: $ 8 <= 00000005            ori $8, $0, 5
//
// So there are two cursors in the log. One stops only at stores and the other at all else, and each
// of hilo's writes is compared with the record at its own cursor.

#include "compare/comparison.h"
#include "hilo/runtime.h"

#include <inttypes.h>
#include <stdlib.h>

// A program that writes nothing for this long is in a loop that only an interrupt can end.
enum { LONGEST_IDLING = 1 << 20 };

static void advance(const Comparison *comparison, Sequence *sequence) {
    sequence->has_record =
        !sequence->is_skipped &&
        cursor_advance(&sequence->cursor, comparison->format, sequence->holds_stores);
}

// ---- Values that hilo cannot know ----

// The bits of an instruction's result that depend on the CPU's own speed or make.
static uint32_t foreign_bits(const Comparison *comparison, const Step *step) {
    enum { CYCLE_COUNTER = 2, CP0_IDENTITY = 15, CP0_CONFIGURATION = 16 };
    const Process *process = comparison->process;
    const Instruction *instruction = &step->decoded->instruction;
    unsigned number = instruction->rd;
    if (instruction->operation == OP_MFC0 && number == CP0_CAUSE) {
        // Some testbenches drop their interrupt as soon as it is taken.
        return process->state.requested.is_taken ? process->state.requested.line : 0;
    }
    bool is_foreign = instruction->operation == OP_RDHWR && number == CYCLE_COUNTER;
    if (instruction->operation == OP_MFC0) {
        is_foreign = number == CP0_COUNT || number == CP0_IDENTITY || number == CP0_CONFIGURATION;
    } else if (step->decoded->class == CLASS_LOAD && process->image->board) {
        const BoardDevice *device =
            board_device_at(process->image->board, step_access(process->machine, step).address);
        is_foreign = device && (device->kind == DEVICE_TIMER || device->kind == DEVICE_CONSOLE);
    }
    return is_foreign ? UINT32_MAX : 0;
}

// The program then goes on with the CPU's value.
static void adopt_foreign_bits(Comparison *comparison, const Step *step) {
    const Record *record = &comparison->registers.cursor.record;
    Register number = step->decoded->registers.writes[0];
    if (comparison->registers.has_record && record->address == step->decoded->instruction.address &&
        record->writes.count == 1 && !record->unknown && record->writes.items[0].place == number &&
        number < REGISTER_F0 && step->outcome != OUTCOME_EXCEPTION) {
        uint32_t *value = &comparison->process->machine->processor.registers[number];
        uint32_t bits = foreign_bits(comparison, step);
        *value = (*value & ~bits) | (record->writes.items[0].value & bits);
    }
}

// ---- Comparing records ----

static bool is_same_write(const Write *a, const Write *b) {
    return a->is_store == b->is_store && a->place == b->place && a->size == b->size &&
           a->value == b->value && a->upper == b->upper;
}

static bool has_write(const Writes *writes, const Write *wanted, size_t likely_index) {
    for (size_t i = 0; i < writes->count; i++) {
        if (is_same_write(&writes->items[(likely_index + i) % writes->count], wanted)) {
            return true;
        }
    }
    return false;
}

static bool records_agree(const Record *expected, const Record *logged) {
    if (logged->unknown || logged->address != expected->address || logged->word != expected->word ||
        logged->trapped != expected->trapped) {
        return false;
    }
    size_t found = 0;
    for (size_t i = 0; i < expected->writes.count; i++) {
        bool is_there = has_write(&logged->writes, &expected->writes.items[i], i);
        if (!is_there && !expected->writes.items[i].is_idle) {
            return false;
        }
        found += is_there;
    }
    return found == logged->writes.count;
}

// Testbenches differ in whether they print a move that did not move, or a store to a device.
static bool may_be_left_out(const Comparison *comparison, const Sequence *sequence) {
    const Record *expected = &comparison->expected;
    if (comparison->format == TRACE_FULL) {
        return machine_word(comparison->process->machine, expected->address) == END_OF_TEXT_WORD;
    }
    const Write *write = expected->writes.items;
    bool is_there = sequence->has_record && sequence->cursor.record.address == expected->address;
    return write->is_idle || (write->to_device && !is_there);
}

static void stop_comparing(Comparison *comparison) {
    comparison->process->machine->stop_requested = true;
    comparison->is_cut_short = !comparison->differing;
}

static bool is_comparing(const Comparison *comparison) {
    return !comparison->differing && !comparison->is_cut_short && !comparison->has_ended;
}

// A log may be cut between a pipeline's stages, with a store or two past its last register.
bool is_near_its_end(const Comparison *comparison, const Sequence *ended) {
    enum { MOST_STAGES = 8 };
    const Sequence *other = ended->holds_stores ? &comparison->registers : &comparison->stores;
    return !other->has_record || other->cursor.line + MOST_STAGES > ended->cursor.line;
}

static void compare_record(Comparison *comparison) {
    const Record *expected = &comparison->expected;
    Sequence *sequence = record_stores(expected) ? &comparison->stores : &comparison->registers;
    if (sequence->is_skipped) {
        return;
    }
    if (sequence->has_record && records_agree(expected, &sequence->cursor.record)) {
        sequence->count += comparison->format == TRACE_FULL || !expected->writes.items[0].is_idle;
        sequence->last_line = sequence->cursor.line;
        sequence->last_agreed = expected->address;
        comparison->agreed_at = comparison->step_count;
        advance(comparison, sequence);
    } else if (!may_be_left_out(comparison, sequence)) {
        if (sequence->has_record || !comparison->options.may_end_early ||
            !is_near_its_end(comparison, sequence)) {
            comparison->differing = sequence;
        }
        stop_comparing(comparison);
    }
}

// ---- Watching the program ----

static void remember_step(Comparison *comparison, const Machine *machine, const Step *step) {
    const PastStep *previous = past_step(comparison, 0);
    for (const uint8_t *number = previous ? previous->decoded.registers.writes : NULL;
         number && *number && *number < REGISTER_W0; number++) {
        comparison->was_written[*number] = true;
    }
    PastStep *past = &comparison->steps[comparison->step_count++ % STEPS_KEPT];
    *past = (PastStep){*step->decoded,          step->rs, step->rt, step->outcome,
                       machine->exception.code, {0},      {0}};
    if (step->outcome == OUTCOME_EXCEPTION) {
        past->decoded.registers.writes[0] = REGISTER_ZERO;
    }
    const uint8_t *numbers = past->decoded.registers.writes;
    for (size_t i = 0; numbers[i] && numbers[i] < REGISTER_W0; i++) {
        past->before[i] = comparison->values[numbers[i]];
        past->after[i] = comparison->values[numbers[i]] = machine->processor.registers[numbers[i]];
    }
    if (step->outcome == OUTCOME_SYSCALL) {
        memcpy(comparison->values, machine->processor.registers, sizeof comparison->values);
    }
    if (numbers[0] || past->decoded.class == CLASS_STORE || step->outcome == OUTCOME_SYSCALL) {
        comparison->wrote_at = comparison->step_count;
    }
}

static void compare_step(Observer *observer, Machine *machine, const Step *step) {
    Comparison *comparison = (Comparison *)observer;
    if (!is_comparing(comparison)) {
        return;
    }
    adopt_foreign_bits(comparison, step);
    remember_step(comparison, machine, step);
    step_writes(&comparison->writes, comparison->process, step, comparison->format);
    Record *expected = &comparison->expected;
    expected->address = step->decoded->instruction.address;
    expected->writes = comparison->writes;
    if (comparison->format == TRACE_FULL) {
        expected->word = traced_word(comparison->process, expected->address);
        expected->trapped = step->outcome == OUTCOME_EXCEPTION;
        compare_record(comparison);
        return;
    }
    for (size_t i = 0; i < comparison->writes.count && is_comparing(comparison); i++) {
        expected->writes = (Writes){.items = &comparison->writes.items[i], .count = 1};
        compare_record(comparison);
    }
    const Process *process = comparison->process;
    if (comparison->step_count - comparison->wrote_at > LONGEST_IDLING &&
        !(process->image->board ? process_awaits_interrupt(process, expected->address)
                                : machine_enabled_interrupts(machine) != 0)) {
        comparison->has_ended = machine->stop_requested = true;
    }
}

// ---- The start and the end ----

static void report_no_lines(Log log, Buffer *example, Diagnostics *diagnostics) {
    report_error(diagnostics, (Position){.file = log.name},
                 "this log has no line that hilo knows, so there is nothing to compare");
    report_note(diagnostics, "a register's write looks like '@00003000: $ 8 <= 00000005', and a "
                             "store like '@00003004: *00000010 <= 00000005'");
    if (example->length) {
        report_note(diagnostics, "the log has '%s'; print each number but the register's with %%h",
                    buffer_text(example));
    } else {
        report_note(diagnostics, "did the CPU leave reset, and find its program?");
    }
}

Comparison *compare_start(Process *process, Log log, CompareOptions options,
                          Diagnostics *diagnostics) {
    TraceFormat format = TRACE_WRITES;
    Buffer example = {0};
    bool is_known = find_format(log, &format, &example);
    if (!is_known) {
        report_no_lines(log, &example, diagnostics);
    }
    buffer_free(&example);
    if (!is_known) {
        return NULL;
    }
    Comparison *comparison = allocate(sizeof *comparison);
    comparison->observer.after_step = compare_step;
    comparison->process = process;
    comparison->options = options;
    comparison->format = format;
    Cursor start = {.log = log, .rest = slice_of("")};
    comparison->registers = (Sequence){start, .is_skipped = options.skips_registers};
    comparison->stores = (Sequence){start, true, .is_skipped = options.skips_stores};
    advance(comparison, &comparison->registers);
    advance(comparison, &comparison->stores);
    memcpy(comparison->values, process->machine->processor.registers, sizeof comparison->values);
    machine_add_observer(process->machine, &comparison->observer);
    return comparison;
}

// A CPU does not stop. It repeats the last jump and its slot, or goes on through empty memory.
static bool is_idling(const Comparison *comparison, const Record *record) {
    const Process *process = comparison->process;
    uint32_t last = process->machine->processor.pc;
    if (process->state.ending == ENDING_STANDSTILL) {
        return !(record->unknown & UNKNOWN_ADDRESS) &&
               (record->address == last ||
                (process->machine->delay_slots && record->address == last + 4));
    }
    bool is_outside = record->unknown & UNKNOWN_ADDRESS || record->address >= last;
    return process->state.ending == ENDING_END_OF_TEXT && is_outside &&
           (record->unknown & (UNKNOWN_PLACE | UNKNOWN_WORD) ||
            (record->writes.count == 0 && record->word == 0));
}

static void look_past_the_end(Comparison *comparison) {
    Sequence *both[] = {&comparison->registers, &comparison->stores};
    comparison->has_ended = true;
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        while (both[i]->has_record && is_idling(comparison, &both[i]->cursor.record)) {
            advance(comparison, both[i]);
        }
        if (both[i]->has_record &&
            (!comparison->differing || both[i]->cursor.line < comparison->differing->cursor.line)) {
            comparison->differing = both[i];
        }
    }
}

static void summarize(const Comparison *comparison, Buffer *summary) {
    uint64_t registers = comparison->registers.count;
    uint64_t stores = comparison->stores.count;
    buffer_append_text(summary, "The CPU agrees with hilo on ");
    if (comparison->format == TRACE_FULL) {
        buffer_format(summary, "%" PRIu64 " instruction%s", registers + stores,
                      registers + stores == 1 ? "" : "s");
    } else {
        if (!comparison->registers.is_skipped) {
            buffer_format(summary, "%" PRIu64 " register write%s%s", registers,
                          registers == 1 ? "" : "s", comparison->stores.is_skipped ? "" : " and ");
        }
        if (!comparison->stores.is_skipped) {
            buffer_format(summary, "%" PRIu64 " store%s", stores, stores == 1 ? "" : "s");
        }
    }
    bool is_whole = comparison->has_ended && !comparison->is_cut_short;
    buffer_append_text(summary, is_whole                   ? ".\n"
                                : comparison->is_cut_short ? ", as far as its log goes.\n"
                                                           : ", up to where hilo stopped.\n");
}

bool compare_finish(Comparison *comparison, Buffer *summary, Diagnostics *diagnostics) {
    bool has_exited = comparison->process->state.status == PROCESS_EXITED;
    if (comparison->has_ended || (is_comparing(comparison) && has_exited)) {
        look_past_the_end(comparison);
    }
    if (comparison->differing) {
        report_difference(comparison, diagnostics);
        return false;
    }
    summarize(comparison, summary);
    return true;
}

void compare_free(Comparison *comparison) {
    if (comparison) {
        machine_remove_observer(comparison->process->machine, &comparison->observer);
        cursor_free(&comparison->registers.cursor);
        cursor_free(&comparison->stores.cursor);
        array_free(&comparison->writes);
        free(comparison);
    }
}
