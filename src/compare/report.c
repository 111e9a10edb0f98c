// Says what the first difference is: the source line, hilo's record and the CPU's. The other files
// here then add its likely causes.

#include "compare/comparison.h"

#include <inttypes.h>

enum { MOST_CAUSES = 2, LONGEST_QUOTE = 200 };

void note_cause(Inquiry *inquiry, const PastStep *culprit, const char *format, ...) {
    if (inquiry->cause_count++ >= MOST_CAUSES) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vformat(&inquiry->arena, format, arguments);
    va_end(arguments);
    const char *lead = inquiry->cause_count == 1 ? "likely cause" : "another possible cause";
    Position position = {0};
    if (culprit) {
        position = image_position(inquiry->process->image, address_of(culprit));
    }
    if (culprit && !position.file) {
        cause = arena_format(&inquiry->arena, "%s (at 0x%08x)", cause, address_of(culprit));
    }
    report_note_at(inquiry->diagnostics, position, "%s: %s", lead, cause);
}

const char *register_text(Inquiry *inquiry, Register number) {
    if (number == REGISTER_HI || number == REGISTER_LO) {
        return number == REGISTER_HI ? "Hi" : "Lo";
    }
    if (number >= REGISTER_F0) {
        return number < REGISTER_COUNT ? register_name(number) : "$x";
    }
    return arena_format(&inquiry->arena, "$%u (%s)", number, register_name(number));
}

// ---- The two records ----

PRINTF_LIKE(3) static void report_at(Inquiry *inquiry, uint32_t address, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_v(inquiry->diagnostics, SEVERITY_ERROR, "difference",
             image_position(inquiry->process->image, address), format, arguments);
    va_end(arguments);
}

static const char *instruction_text(Inquiry *inquiry, uint32_t address) {
    Buffer text = {0};
    disassemble(&text, traced_word(inquiry->process, address), address, NULL);
    const char *kept = arena_copy_text(&inquiry->arena, buffer_text(&text));
    buffer_free(&text);
    return kept;
}

static void note_expected(Inquiry *inquiry) {
    const Comparison *comparison = inquiry->comparison;
    const Record *expected = &comparison->expected;
    Buffer text = {0};
    if (comparison->format == TRACE_FULL) {
        buffer_format(&text, "%08x %08x%s", expected->address, expected->word,
                      expected->trapped ? " exception" : "");
    }
    for (size_t i = 0; i < expected->writes.count && text.length < LONGEST_QUOTE; i++) {
        write_format(&text, &expected->writes.items[i], expected->address, comparison->format);
    }
    report_note(inquiry->diagnostics, "hilo has  %s  (%s)", buffer_text(&text),
                instruction_text(inquiry, expected->address));
    buffer_free(&text);
}

static void note_logged(Inquiry *inquiry, const Sequence *sequence) {
    const Record *record = &sequence->cursor.record;
    report_note(inquiry->diagnostics, "CPU has   %.*s  (%s, line %" PRIu64 ")",
                (int)least(record->text.length, LONGEST_QUOTE), record->text.start,
                sequence->cursor.log.name, record->line);
}

static void note_operands(Inquiry *inquiry) {
    const PastStep *step = step_at(inquiry->comparison, 0);
    Experiment before = experiment_on(inquiry, 0);
    const uint8_t *reads = step->decoded.registers.reads;
    Buffer text = {0};
    for (const uint8_t *number = reads; *number && *number < REGISTER_W0; number++) {
        if (!memchr(reads, *number, number - reads)) {
            buffer_format(&text, "%s%s = %08x", text.length ? ", " : "",
                          register_text(inquiry, *number), before.registers[*number]);
        }
    }
    if (text.length) {
        report_note(inquiry->diagnostics, "it reads  %s", buffer_text(&text));
    }
    buffer_free(&text);
}

// ---- The same instruction, with another result ----

// The write that the record has for the same register, or else its last.
static const Write *counterpart(const Record *record, const Write *wanted) {
    for (size_t i = 0; i < record->writes.count; i++) {
        const Write *write = &record->writes.items[i];
        if (write->is_store == wanted->is_store && write->place == wanted->place) {
            return write;
        }
    }
    return record->writes.count ? array_last(&record->writes) : NULL;
}

static const Write *first_wrong_write(const Record *expected, const Record *record) {
    for (size_t i = 0; i < expected->writes.count; i++) {
        const Write *wanted = &expected->writes.items[i];
        const Write *write = counterpart(record, wanted);
        if (!write || write->place != wanted->place || write->value != wanted->value ||
            write->size != wanted->size || record->unknown) {
            return wanted;
        }
    }
    return NULL;
}

static const char *place_text(Inquiry *inquiry, const Write *write) {
    return write->is_store ? arena_format(&inquiry->arena, "address 0x%08x", write->place)
                           : register_text(inquiry, write->place);
}

static void say_how_it_differs(Inquiry *inquiry, const Record *record, const Write *wanted,
                               const Write *write) {
    const Record *expected = &inquiry->comparison->expected;
    uint32_t address = expected->address;
    if (record->word != expected->word || record->unknown & UNKNOWN_WORD) {
        report_at(inquiry, address, "the CPU fetched another word than this instruction's");
    } else if (record->trapped != expected->trapped) {
        report_at(inquiry, address, "this instruction raises %s exception, but on the CPU it %s",
                  expected->trapped ? "an" : "no", expected->trapped ? "did not" : "did");
    } else if (!wanted) {
        report_at(inquiry, address, "the CPU wrote more than this instruction does");
    } else if (!write) {
        report_at(inquiry, address, "the CPU did not write to %s", place_text(inquiry, wanted));
    } else if (record->unknown) {
        report_at(inquiry, address, "the CPU wrote unknown bits, where %s should get %08" PRIx64,
                  place_text(inquiry, wanted), wanted->value);
    } else if (write->place != wanted->place) {
        report_at(inquiry, address, "the CPU wrote to %s, but it should write to %s",
                  place_text(inquiry, write), place_text(inquiry, wanted));
    } else {
        report_at(inquiry, address,
                  "the CPU wrote %0*" PRIx64 " to %s, but it should write %0*" PRIx64,
                  2 * (int)least(write->size, 8), write->value, place_text(inquiry, write),
                  2 * (int)least(wanted->size, 8), wanted->value);
    }
}

static void blame_register(Inquiry *inquiry, const Write *write) {
    const PastStep *step = step_at(inquiry->comparison, 0);
    const Instruction *instruction = &step->decoded.instruction;
    if (write->place == instruction->rt || write->place == instruction->rd) {
        note_cause(inquiry, NULL, "the register to write is taken from the %s field (RegDst)",
                   write->place == instruction->rt ? "rt" : "rd");
    } else {
        note_cause(inquiry, NULL,
                   "the register's number does not go down the pipeline with its instruction, "
                   "or the CPU is running another program");
    }
}

static void report_result(Inquiry *inquiry, const Sequence *sequence) {
    const Record *expected = &inquiry->comparison->expected;
    const Record *record = &sequence->cursor.record;
    const Write *wanted = first_wrong_write(expected, record);
    const Write *write = wanted ? counterpart(record, wanted) : NULL;
    say_how_it_differs(inquiry, record, wanted, write);
    note_expected(inquiry);
    note_logged(inquiry, sequence);
    note_operands(inquiry);
    // After a loop's branch, a store that is not flushed has the right address, but comes too soon.
    const PastStep *branch = branch_before(inquiry->comparison, record);
    if (branch && sequence->holds_stores &&
        record->line + 2 < inquiry->comparison->registers.last_line) {
        blame_flush(inquiry, branch);
    }
    if (record->word != expected->word || record->unknown & UNKNOWN_WORD) {
        note_cause(inquiry, NULL,
                   "the CPU's memory holds another program. Export it again, "
                   "with 'hilo dump --format hex' and the same options");
    } else if (record->unknown) {
        blame_unknown(inquiry, record);
    } else if (write && !write->is_store && write->place != wanted->place) {
        blame_register(inquiry, write);
    } else if (write) {
        blame_value(inquiry, &(Symptom){.kind = SAW_WRITE, .write = *write});
    }
}

// ---- Another instruction, or none ----

static Sequence *other_than(Comparison *comparison, const Sequence *sequence) {
    return sequence->holds_stores ? &comparison->registers : &comparison->stores;
}

static void note_cpus_instruction(Inquiry *inquiry, const Record *record) {
    Position position = image_position(inquiry->process->image, record->address);
    if (position.file && !(record->unknown & UNKNOWN_ADDRESS)) {
        report_note_at(inquiry->diagnostics, position, "the CPU's is from this line");
    }
}

static const char *record_noun(const Comparison *comparison, const Sequence *sequence) {
    if (sequence->holds_stores) {
        return "store";
    }
    return comparison->format == TRACE_FULL ? "instruction" : "register write";
}

static void report_path(Inquiry *inquiry, Sequence *sequence) {
    Comparison *comparison = inquiry->comparison;
    Sequence *other = other_than(comparison, sequence);
    report_at(inquiry, comparison->expected.address,
              "the next %s should come from this line, but the CPU's comes from another",
              record_noun(comparison, sequence));
    note_expected(inquiry);
    note_logged(inquiry, sequence);
    note_cpus_instruction(inquiry, &sequence->cursor.record);
    size_t notes = array_last(&inquiry->diagnostics->list)->notes.count;
    // Stores are few, so the next may be far from where the CPU turned off.
    if (sequence->holds_stores && other->has_record && other->cursor.line < sequence->cursor.line &&
        !leads_to(inquiry, comparison->expected.address, &other->cursor.record)) {
        blame_path(inquiry, other);
    }
    if (array_last(&inquiry->diagnostics->list)->notes.count == notes) {
        blame_path(inquiry, sequence);
    }
    if (array_last(&inquiry->diagnostics->list)->notes.count == notes && sequence->holds_stores &&
        other->has_record) {
        blame_lost_store(inquiry, &other->cursor.record);
    }
}

static void report_extra(Inquiry *inquiry, Sequence *sequence) {
    Comparison *comparison = inquiry->comparison;
    const Record *record = &sequence->cursor.record;
    const PastStep *last = past_step(comparison, 0);
    bool has_line = image_position(inquiry->process->image, record->address).file &&
                    !(record->unknown & UNKNOWN_ADDRESS);
    if (has_line) {
        report_at(inquiry, record->address, "the CPU has a %s from this line, where hilo has none",
                  record_noun(comparison, sequence));
    } else {
        report_at(inquiry, last ? address_of(last) : 0,
                  "the program ends here, but the CPU's log goes on");
    }
    note_logged(inquiry, sequence);
    if (has_line && comparison->has_ended) {
        report_note(inquiry->diagnostics, "in hilo, the program has ended by then");
    }
    if (last) {
        blame_path(inquiry, sequence);
    }
}

static void report_missing(Inquiry *inquiry, Sequence *sequence) {
    Comparison *comparison = inquiry->comparison;
    Sequence *other = other_than(comparison, sequence);
    if (!other->has_record) {
        report_at(inquiry, comparison->expected.address, "the CPU's log ends before this line's %s",
                  record_noun(comparison, sequence));
    } else {
        report_at(inquiry, comparison->expected.address, "the CPU's log lacks this line's %s",
                  record_noun(comparison, sequence));
    }
    note_expected(inquiry);
    if (sequence->count == 0 && (other->has_record || other->count > 0)) {
        note_cause(inquiry, NULL,
                   "the log has no %ss at all. If the testbench does not print them, add --only %s",
                   record_noun(comparison, sequence),
                   sequence->holds_stores ? "registers" : "stores");
    }
    if (other->has_record && !is_near_its_end(comparison, sequence)) {
        blame_path(inquiry, other);
    } else {
        blame_standstill(inquiry);
        note_cause(inquiry, NULL,
                   "the testbench stopped too soon, or the CPU is stuck in a stall or a loop. To "
                   "compare only as far as the log goes, add --partial");
    }
}

// An instruction that should have been flushed may be waiting in the other sequence, and be the
// cause of this difference. A register is written a stage or two after a later instruction stores.
static bool has_stray_record(const Inquiry *inquiry) {
    Comparison *comparison = inquiry->comparison;
    const Sequence *differing = comparison->differing;
    const Sequence *other = other_than(comparison, differing);
    const Processor *processor = &inquiry->process->machine->processor;
    return other->has_record && differing->has_record &&
           other->cursor.line < differing->cursor.line + (differing->holds_stores ? 3 : 0) &&
           differing->cursor.record.address == comparison->expected.address &&
           branch_before(comparison, &other->cursor.record) &&
           !leads_to(inquiry, processor->pc, &other->cursor.record);
}

void report_difference(Comparison *comparison, Diagnostics *diagnostics) {
    Inquiry inquiry = {
        .comparison = comparison, .process = comparison->process, .diagnostics = diagnostics};
    Sequence *sequence = comparison->differing;
    const Record *record = &sequence->cursor.record;
    if (comparison->has_ended) {
        report_extra(&inquiry, sequence);
    } else if (has_stray_record(&inquiry)) {
        report_extra(&inquiry, other_than(comparison, sequence));
    } else if (!sequence->has_record) {
        report_missing(&inquiry, sequence);
    } else if (record->address == comparison->expected.address &&
               !(record->unknown & UNKNOWN_ADDRESS)) {
        report_result(&inquiry, sequence);
    } else {
        report_path(&inquiry, sequence);
    }
    if (inquiry.bench) {
        machine_free(inquiry.bench);
    }
    arena_free(&inquiry.arena);
}
