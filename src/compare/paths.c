// Looks for where a CPU left the program's path, when its log has another instruction than hilo's.
// A log shows no branches, so the way that the CPU took must be worked out from where it arrived:
//
//           beq  $8, $9, done     hilo takes this
//           sw   $8, 0($0)
//           ori  $9, $0, 1        the log's next register write is this one
//     done: ori  $9, $0, 2        and hilo's is this
//
// From the beq's other side, the first register write is the log's. So the CPU did not branch.

#include "compare/comparison.h"

// ---- Where an address leads ----

static bool would_be_logged(const Inquiry *inquiry, Operation operation, uint32_t word,
                            bool as_store) {
    bool is_store = INSTRUCTION_FORMS[operation].class == CLASS_STORE;
    if (as_store || inquiry->comparison->format == TRACE_FULL) {
        return is_store == as_store;
    }
    Register number = instruction_registers(operation, word).writes[0];
    return number && number < REGISTER_F0 && operation != OP_MOVZ && operation != OP_MOVN;
}

// Tries both sides of each branch on the way, until `steps` are used up.
static bool walk(const Inquiry *inquiry, uint32_t address, const Record *record, unsigned *steps) {
    Machine *machine = inquiry->process->machine;
    bool as_store = record_stores(record);
    for (; *steps > 0 && address != record->address; address += 4) {
        --*steps;
        uint32_t word = machine_word(machine, address);
        Instruction instruction = instruction_decode(word, address);
        Operation operation = instruction.operation;
        if (would_be_logged(inquiry, operation, word, as_store)) {
            return false;
        }
        if (!operation_has_delay_slot(operation)) {
            continue;
        }
        uint32_t slot = machine_word(machine, address + 4);
        if (machine->delay_slots && would_be_logged(inquiry, operation_of(slot), slot, as_store)) {
            return address + 4 == record->address;
        }
        bool is_jump = INSTRUCTION_FORMS[operation].class == CLASS_JUMP;
        bool has_label = !is_jump || operation_has_operand(operation, OPERAND_JUMP);
        if (has_label && instruction.immediate != address &&
            walk(inquiry, instruction.immediate, record, steps)) {
            return true;
        }
        if (is_jump) {
            return false;
        }
    }
    return address == record->address;
}

bool leads_to(const Inquiry *inquiry, uint32_t start, const Record *record) {
    unsigned steps = 200;
    return walk(inquiry, start, record, &steps);
}

// ---- Exceptions ----

static const char *exception_text(ExceptionCode code) {
    switch (code) {
    case EXCEPTION_LOAD_ADDRESS:
    case EXCEPTION_STORE_ADDRESS:
        return "a bad address";
    case EXCEPTION_OVERFLOW:
        return "an overflow";
    case EXCEPTION_RESERVED_INSTRUCTION:
        return "a reserved instruction";
    default:
        return "the instruction itself";
    }
}

// How many of the latest steps no record has confirmed. A jump that linked has not shown where it
// went, and nor has its delay slot.
static uint64_t doubtful_steps(const Comparison *comparison) {
    return comparison->step_count - comparison->agreed_at + 1 +
           comparison->process->machine->delay_slots;
}

static bool blame_exception(Inquiry *inquiry, const Record *record) {
    const Comparison *comparison = inquiry->comparison;
    uint32_t vector = machine_vector(inquiry->process->machine, EXCEPTION_SYSCALL);
    bool is_in_handler = vector && leads_to(inquiry, vector, record);
    const PastStep *step = NULL;
    for (uint64_t back = 0;
         back < doubtful_steps(comparison) && (step = past_step(comparison, back)); back++) {
        const PastStep *before = past_step(comparison, back + 1);
        if (step->outcome == OUTCOME_EXCEPTION && !is_in_handler) {
            note_cause(
                inquiry, step,
                record->address == address_of(step)
                    ? "this raises exception %u, for %s, so it must write nothing"
                    : "this raises exception %u, for %s. The CPU did not go straight to "
                      "the handler: it missed the exception, or let later instructions finish",
                step->exception, exception_text(step->exception));
            return true;
        }
        if (vector && address_of(step) == vector && before && !is_in_handler &&
            before->outcome != OUTCOME_EXCEPTION && address_of(before) != vector - 4) {
            note_cause(inquiry, before, "hilo took an interrupt after this, and the CPU did not");
            return true;
        }
    }
    if (is_in_handler && !comparison->has_ended) {
        note_cause(inquiry, NULL,
                   "the CPU went to the exception handler, and hilo did not. If that was an "
                   "interrupt, say where with --interrupt-at 0x%08x, or the CPU's own EPC",
                   comparison->expected.address);
    }
    return is_in_handler && !comparison->has_ended;
}

// ---- Branches ----

static bool was_taken(const PastStep *step) {
    return step->outcome == OUTCOME_TAKEN || step->outcome == OUTCOME_INDIRECT ||
           step->outcome == OUTCOME_RESUME;
}

const PastStep *branch_before(const Comparison *comparison, const Record *record) {
    bool has_slots = comparison->process->machine->delay_slots;
    const PastStep *step = NULL;
    for (uint64_t back = 0; (step = past_step(comparison, back)); back++) {
        uint32_t past_slot = record->address - address_of(step) - 4;
        if (has_slots && step->outcome != OUTCOME_RESUME) {
            past_slot -= 4;
        }
        if (address_of(step) == record->address && back > 0) {
            return NULL;
        }
        if (past_slot < 8 && was_taken(step)) {
            return step;
        }
    }
    return NULL;
}

// It is the mark of a missing flush that the log then goes on as it should.
static bool returns_to_path(Inquiry *inquiry, Sequence *sequence) {
    const Comparison *comparison = inquiry->comparison;
    uint32_t wanted = comparison->expected.address;
    if (comparison->has_ended || record_stores(&comparison->expected) != sequence->holds_stores) {
        return true;
    }
    for (int i = 0; i < 2; i++) {
        if (cursor_advance(&sequence->cursor, comparison->format, sequence->holds_stores) &&
            sequence->cursor.record.address == wanted) {
            return true;
        }
    }
    return false;
}

// Whether the log has already shown a flush, after a branch of the same class.
static bool has_flushed(const Inquiry *inquiry, const PastStep *branch, const Record *record) {
    const PastStep *step = NULL;
    uint32_t distance = record->address - address_of(branch);
    for (uint64_t back = doubtful_steps(inquiry->comparison);
         (step = past_step(inquiry->comparison, back)); back++) {
        uint32_t word = machine_word(inquiry->process->machine, address_of(step) + distance);
        if (step != branch && was_taken(step) && step->decoded.class == branch->decoded.class &&
            step->decoded.instruction.immediate != address_of(step) + distance &&
            would_be_logged(inquiry, operation_of(word), word, record_stores(record))) {
            return true;
        }
    }
    return false;
}

void blame_flush(Inquiry *inquiry, const PastStep *branch) {
    bool may_have_slots =
        !inquiry->process->machine->delay_slots && branch->outcome != OUTCOME_RESUME;
    note_cause(inquiry, branch,
               "the CPU does not flush what it fetched after this %s, which was taken%s",
               mnemonic_of(branch),
               may_have_slots ? ". If it is meant to have delay slots, add --delay-slots" : "");
}

static void blame_turn(Inquiry *inquiry, uint64_t distance) {
    const PastStep *step = step_at(inquiry->comparison, distance);
    report_note_at(inquiry->diagnostics, image_position(inquiry->process->image, address_of(step)),
                   "hilo %s this %s, and the CPU seems %s",
                   was_taken(step) ? "took" : "did not take", mnemonic_of(step),
                   was_taken(step) ? "not to have" : "to have taken it");
    if (step->decoded.class == CLASS_BRANCH) {
        blame_value(inquiry, &(Symptom){distance, .kind = SAW_OTHER_TURN});
    }
}

static bool blame_branch(Inquiry *inquiry, uint64_t distance, const Record *record) {
    const PastStep *step = step_at(inquiry->comparison, distance);
    uint32_t onward = address_of(step) + (inquiry->process->machine->delay_slots ? 8 : 4);
    uint32_t target = step->decoded.instruction.immediate;
    unsigned earlier_causes = inquiry->cause_count;
    if (step->outcome == OUTCOME_INDIRECT) {
        blame_hazards(inquiry, &(Symptom){distance, .kind = SAW_ARRIVAL, .record = record});
        target = step->rs;
    }
    uint32_t right = was_taken(step) ? target : onward;
    uint32_t wrong = was_taken(step) ? onward : target;
    if (inquiry->cause_count > earlier_causes || leads_to(inquiry, right, record)) {
        return inquiry->cause_count > earlier_causes;
    }
    if (leads_to(inquiry, wrong, record)) {
        blame_turn(inquiry, distance);
        return true;
    }
    if (step->outcome == OUTCOME_TAKEN && step->decoded.class == CLASS_BRANCH &&
        leads_to(inquiry, target - 4, record)) {
        note_cause(inquiry, step, "this %s goes one instruction short: its offset is from PC + 4",
                   mnemonic_of(step));
        return true;
    }
    return false;
}

static bool blame_branches(Inquiry *inquiry, const Record *record) {
    const Comparison *comparison = inquiry->comparison;
    for (uint64_t back = least(doubtful_steps(comparison), STEPS_KEPT); back-- > 0;) {
        const PastStep *step = past_step(comparison, back);
        if (step && step->outcome != OUTCOME_EXCEPTION && (back > 0 || comparison->has_ended) &&
            operation_has_delay_slot(step->decoded.instruction.operation) &&
            blame_branch(inquiry, back, record)) {
            return true;
        }
    }
    return false;
}

// ---- One instruction too few or too many ----

static bool blame_lost_write(Inquiry *inquiry, const Record *record) {
    const PastStep *step = step_at(inquiry->comparison, 0);
    const PastStep *before = past_step(inquiry->comparison, 1);
    const Processor *processor = &inquiry->process->machine->processor;
    if (!leads_to(inquiry, processor->pc, record) &&
        !(operation_has_delay_slot(step->decoded.instruction.operation) &&
          leads_to(inquiry, processor->next_pc, record))) {
        return false;
    }
    bool follows_branch = before && operation_has_delay_slot(before->decoded.instruction.operation);
    if (follows_branch && inquiry->process->machine->delay_slots) {
        note_cause(inquiry, before, "the CPU does not run the delay slot of this %s",
                   mnemonic_of(before));
    } else if (follows_branch) {
        note_cause(inquiry, before, "the CPU flushes one instruction too many after this %s",
                   mnemonic_of(before));
    } else if (before && before->decoded.class == CLASS_LOAD) {
        note_cause(inquiry, before, "the stall after this load loses an instruction");
    }
    note_cause(inquiry, NULL,
               "the CPU went on, but wrote nothing for %s. Does it decode that instruction, and "
               "enable the write?",
               mnemonic_of(step));
    return true;
}

// The CPU has gone past a store. Either side of a branch over it leads to the same register write.
void blame_lost_store(Inquiry *inquiry, const Record *next) {
    const Comparison *comparison = inquiry->comparison;
    const PastStep *step = NULL;
    for (uint64_t back = 1;
         back < doubtful_steps(comparison) && (step = past_step(comparison, back)); back++) {
        if (step->outcome == OUTCOME_NOT_TAKEN &&
            leads_to(inquiry, step->decoded.instruction.immediate, next)) {
            blame_turn(inquiry, back);
            return;
        }
    }
    blame_lost_write(inquiry, next);
}

// The CPU did the right thing, but the testbench printed another instruction's address.
static bool blame_address(Inquiry *inquiry, const Record *record) {
    const Record *expected = &inquiry->comparison->expected;
    if (expected->writes.count == 0 || record->writes.count == 0 || record->unknown) {
        return false;
    }
    const Write *wanted = array_last(&expected->writes);
    const Write *logged = array_last(&record->writes);
    int32_t distance = (int32_t)(record->address - expected->address);
    if (wanted->place != logged->place || wanted->value != logged->value ||
        inquiry->comparison->differing->count > 0) {
        return false;
    }
    if (distance > 0 && distance <= 16) {
        note_cause(inquiry, NULL,
                   "the write is right, but its address is %d too high. Pass each instruction's "
                   "own PC down the pipeline, and print that",
                   distance);
    } else {
        note_cause(inquiry, NULL,
                   "the write is right, but the CPU has the program at another address. Choose "
                   "the board that matches it, with --board");
    }
    return true;
}

static void blame_overrun(Inquiry *inquiry, const Record *record) {
    const Process *process = inquiry->process;
    if (process->state.ending != ENDING_STANDSTILL &&
        leads_to(inquiry, process->image->entry, record)) {
        note_cause(inquiry, NULL,
                   "the CPU ran past the last instruction and began again. End the program with "
                   "a jump to itself, as in 'done: j done'");
    } else if (!image_section_at(process->image, record->address)) {
        note_cause(inquiry, NULL,
                   "the CPU's memory holds more than this program. Is it left "
                   "from another, or was the program changed since?");
    }
}

void blame_path(Inquiry *inquiry, Sequence *sequence) {
    Comparison *comparison = inquiry->comparison;
    Record record = sequence->cursor.record;
    Write last = record.writes.count ? *array_last(&record.writes) : (Write){0};
    record.writes.items = &last; // The cursor may move on.
    record.writes.count = least(record.writes.count, 1);
    if (record.unknown & UNKNOWN_ADDRESS) {
        note_cause(inquiry, NULL,
                   "the PC has no value. Is it reset, and is its next value "
                   "worked out from signals that all have one?");
        return;
    }
    if ((!comparison->has_ended && blame_address(inquiry, &record)) ||
        blame_exception(inquiry, &record)) {
        return;
    }
    if (sequence->count > 0 && record.address == sequence->last_agreed &&
        !branch_before(comparison, &record) && !blame_branches(inquiry, &record)) {
        note_cause(inquiry, NULL,
                   "the CPU ran that instruction twice, or printed it twice. A stall must send "
                   "on a bubble that writes nothing");
        return;
    }
    // Over a short gap, a branch that is not taken leaves the same log as one with no flush.
    const PastStep *branch = branch_before(comparison, &record);
    bool lacks_flush = branch && returns_to_path(inquiry, sequence);
    if (lacks_flush && !has_flushed(inquiry, branch, &record)) {
        blame_flush(inquiry, branch);
        if (branch->decoded.class == CLASS_BRANCH &&
            branch->decoded.instruction.immediate - record.address <= 8) {
            uint64_t distance = (step_at(comparison, 0) - branch + STEPS_KEPT) % STEPS_KEPT;
            blame_hazards(inquiry, &(Symptom){distance, .kind = SAW_OTHER_TURN});
        }
        return;
    }
    if (inquiry->cause_count > 0 || blame_branches(inquiry, &record)) {
        return;
    }
    if (lacks_flush) {
        blame_flush(inquiry, branch);
    } else if (comparison->has_ended) {
        blame_overrun(inquiry, &record);
    } else {
        blame_lost_write(inquiry, &record);
    }
}

// A jump to a wrong place, where there are only nops, ends a log as surely as the testbench can.
void blame_standstill(Inquiry *inquiry) {
    const Comparison *comparison = inquiry->comparison;
    const PastStep *step = NULL;
    for (uint64_t back = 1;
         back < doubtful_steps(comparison) && (step = past_step(comparison, back)); back++) {
        if (was_taken(step) || step->outcome == OUTCOME_EXCEPTION) {
            report_note_at(inquiry->diagnostics,
                           image_position(inquiry->process->image, address_of(step)),
                           "the log ends at this %s. Does the CPU go to the right place from it?",
                           mnemonic_of(step));
            suspect_hazards(inquiry, back);
            return;
        }
    }
}
