// Looks for a data hazard behind a difference. Say that $8 held 1, and the CPU wrote 2 here:
//
//     addiu $8, $0, 5
//     addu  $9, $8, $8       hilo writes 10
//
// The addu is tried with each value that a pipeline might have given its operands by mistake. With
// the 1 that $8 held one instruction earlier, it gives 2. So that forwarding path is missing.

#include "compare/comparison.h"

enum { FARTHEST = 4 }; // A five-stage pipeline has hazards up to three instructions apart.

typedef struct {
    Inquiry *inquiry;
    const Symptom *symptom;
    Experiment plain;
    Operand field; // OPERAND_RS or OPERAND_RT; or OPERAND_NONE, for the register wherever it is.
    Register number;
    unsigned back; // For an old value: how many instructions before it the writer is.
} Suspect;

static const char *distance_text(unsigned distance) {
    static const char *const TEXTS[FARTHEST] = {
        "one instruction earlier", "two instructions earlier", "three instructions earlier",
        "four instructions earlier"};
    return TEXTS[distance - 1];
}

// The place of the register among those that the step wrote, or -1.
static int place_in_writes(const PastStep *step, Register number) {
    const uint8_t *numbers = step->decoded.registers.writes;
    const uint8_t *found = number ? (const uint8_t *)strchr((const char *)numbers, number) : NULL;
    return found ? (int)(found - numbers) : -1;
}

// How far before the instruction at `distance` the register was written, past `nearer`; or 0.
static unsigned find_writer(const Inquiry *inquiry, uint64_t distance, Register number,
                            unsigned nearer) {
    for (unsigned back = nearer + 1; back <= FARTHEST; back++) {
        const PastStep *step = past_step(inquiry->comparison, distance + back);
        if (step && place_in_writes(step, number) >= 0) {
            return back;
        }
    }
    return 0;
}

static bool has_step(const Suspect *suspect, unsigned back) {
    return past_step(suspect->inquiry->comparison, suspect->symptom->distance + back) != NULL;
}

static const PastStep *step_before(const Suspect *suspect, unsigned back) {
    return step_at(suspect->inquiry->comparison, suspect->symptom->distance + back);
}

static bool explains(const Suspect *suspect, uint32_t value) {
    Experiment experiment = suspect->plain;
    if (value == experiment.registers[suspect->number]) {
        return false;
    }
    if (suspect->field == OPERAND_NONE) {
        experiment.registers[suspect->number] = value;
    } else {
        experiment_set_operand(&experiment, suspect->field, value);
    }
    return experiment_shows(suspect->inquiry, &experiment, suspect->symptom);
}

static const char *operand_text(const Suspect *suspect) {
    const char *name = register_text(suspect->inquiry, suspect->number);
    return suspect->field == OPERAND_NONE
               ? name
               : arena_format(&suspect->inquiry->arena, "%s, its %s operand,", name,
                              suspect->field == OPERAND_RS ? "rs" : "rt");
}

// ---- An old value ----

static const char *missing_part(const Suspect *suspect) {
    unsigned back = suspect->back;
    const PastStep *writer = step_before(suspect, back);
    bool is_load = writer->decoded.class == CLASS_LOAD;
    if (suspect->number == REGISTER_HI || suspect->number == REGISTER_LO) {
        return "the CPU must stall until that result is ready";
    }
    if (back < 3 &&
        operation_has_delay_slot(step_before(suspect, 0)->decoded.instruction.operation)) {
        return "forwarding to a branch or jump is missing, or a stall before it";
    }
    if (is_load && back == 1) {
        return "the stall after a load is missing, or the forwarding after that stall";
    }
    // A stall after the load puts one more stage between the two.
    bool had_stall =
        is_load && strchr((const char *)step_before(suspect, back - 1)->decoded.registers.reads,
                          suspect->number);
    if (back + had_stall >= 3) {
        return "forwarding is missing: the register file must give a value in the same cycle as it "
               "is written";
    }
    if (find_writer(suspect->inquiry, suspect->symptom->distance, suspect->number, back) ==
        back + 1) {
        return "forwarding is missing, or it takes the older of two results and not the newer";
    }
    return "forwarding is missing";
}

static bool blame_old_value(const Suspect *suspect) {
    unsigned back = suspect->back;
    const PastStep *writer = step_before(suspect, back);
    int place = has_step(suspect, back) ? place_in_writes(writer, suspect->number) : -1;
    if (place < 0) {
        return false;
    }
    if (explains(suspect, writer->before[place])) {
        note_cause(suspect->inquiry, writer,
                   "%s. The CPU acted as if %s still held %08x, as it did before this %s, %s",
                   missing_part(suspect), operand_text(suspect), writer->before[place],
                   mnemonic_of(writer), distance_text(back));
        return true;
    }
    uint32_t address = writer->rs + writer->decoded.instruction.immediate;
    if (writer->decoded.class != CLASS_LOAD || !explains(suspect, address)) {
        return false;
    }
    note_cause(suspect->inquiry, writer,
               "%s. The CPU acted as if %s held %08x, which is the address of this %s, %s, and not "
               "what it loads",
               back == 1 ? "the stall after a load is missing"
                         : "forwarding takes a load's ALU result",
               operand_text(suspect), address, mnemonic_of(writer), distance_text(back));
    return true;
}

// ---- A value that was not meant for it ----

// What an instruction that writes to $zero, or to no register, computed. False if the step is not
// one.
static bool find_lost_result(const Suspect *suspect, unsigned back, uint32_t *result) {
    const PastStep *step = step_before(suspect, back);
    Operand target = INSTRUCTION_FORMS[step->decoded.instruction.operation].writes[0];
    if (step->decoded.class == CLASS_STORE) {
        *result = step->rs + step->decoded.instruction.immediate; // What its ALU worked out.
        return true;
    }
    if (step->decoded.registers.writes[0] || (target != OPERAND_RD && target != OPERAND_RT)) {
        return false;
    }
    Experiment experiment = experiment_on(suspect->inquiry, suspect->symptom->distance + back);
    experiment_set_operand(&experiment, target, 0);
    if (!experiment_run(suspect->inquiry, &experiment)) {
        return false;
    }
    *result = suspect->inquiry->bench->processor.registers[operand_value(target, experiment.word)];
    return true;
}

static bool blame_zero(const Suspect *suspect) {
    enum { LONGEST_SEARCH = 64 };
    uint32_t result = 0;
    for (unsigned back = 1;
         suspect->number == REGISTER_ZERO && back <= LONGEST_SEARCH && has_step(suspect, back);
         back++) {
        if (find_lost_result(suspect, back, &result) && explains(suspect, result)) {
            note_cause(suspect->inquiry, step_before(suspect, back),
                       "%s. The CPU acted as if $0 held %08x, the result of this %s",
                       back < FARTHEST ? "a result for $0 is forwarded, or $0 can be written"
                                       : "$0 can be written",
                       result, mnemonic_of(step_before(suspect, back)));
            return true;
        }
    }
    return false;
}

// One bit of evidence, such as a branch gives, would fit too many of these guesses.
static bool blame_other_result(const Suspect *suspect) {
    const Symptom *symptom = suspect->symptom;
    if (symptom->kind != SAW_WRITE || symptom->write.value <= 1) {
        return false;
    }
    for (unsigned back = 1; back < FARTHEST && has_step(suspect, back); back++) {
        const PastStep *step = step_before(suspect, back);
        Register written = step->decoded.registers.writes[0];
        if (written && written != suspect->number && explains(suspect, step->after[0])) {
            note_cause(suspect->inquiry, step,
                       "a result is forwarded to the wrong operand. The CPU acted as if %s held "
                       "%08x, which this %s wrote to %s",
                       operand_text(suspect), step->after[0], mnemonic_of(step),
                       register_text(suspect->inquiry, written));
            return true;
        }
    }
    return false;
}

// ---- Each operand ----

static bool reads_field(Operation operation, Operand field) {
    const uint8_t *reads = INSTRUCTION_FORMS[operation].reads;
    return memchr(reads, field, MAX_OPERANDS) ||
           (field == OPERAND_RS && memchr(reads, OPERAND_BASE, MAX_OPERANDS));
}

static bool question_operands(Suspect suspect, bool (*blame)(const Suspect *suspect)) {
    const Decoded *decoded = &step_before(&suspect, 0)->decoded;
    const Instruction *instruction = &decoded->instruction;
    for (suspect.field = OPERAND_RS; suspect.field <= OPERAND_RT; suspect.field++) {
        suspect.number = suspect.field == OPERAND_RS ? instruction->rs : instruction->rt;
        if (reads_field(instruction->operation, suspect.field) && blame(&suspect)) {
            return true;
        }
    }
    suspect.field = OPERAND_NONE;
    for (const uint8_t *number = decoded->registers.reads; *number; number++) {
        suspect.number = *number;
        if (*number < REGISTER_W0 && blame(&suspect)) {
            return true;
        }
    }
    return false;
}

// With no forwarding at all, every operand is old.
static void blame_all_operands(Inquiry *inquiry, const Symptom *symptom) {
    for (unsigned back = 1; back < FARTHEST; back++) {
        const PastStep *writer = past_step(inquiry->comparison, symptom->distance + back);
        if (!writer) {
            return;
        }
        Experiment experiment = experiment_on(inquiry, symptom->distance + back);
        Experiment present = experiment_on(inquiry, symptom->distance);
        experiment.address = present.address;
        experiment.word = present.word;
        if (experiment_shows(inquiry, &experiment, symptom)) {
            note_cause(inquiry, writer,
                       "forwarding is missing. The CPU acted as if its operands still held what "
                       "they did before this %s, %s",
                       mnemonic_of(writer), distance_text(back));
            return;
        }
    }
}

void blame_hazards(Inquiry *inquiry, const Symptom *symptom) {
    Suspect suspect = {inquiry, symptom, .plain = experiment_on(inquiry, symptom->distance)};
    for (suspect.back = 1; suspect.back <= FARTHEST; suspect.back++) {
        if (question_operands(suspect, blame_old_value)) {
            return;
        }
    }
    if (!question_operands(suspect, blame_zero) &&
        !question_operands(suspect, blame_other_result)) {
        blame_all_operands(inquiry, symptom);
    }
}

void suspect_hazards(Inquiry *inquiry, uint64_t distance) {
    const PastStep *step = step_at(inquiry->comparison, distance);
    for (const uint8_t *number = step->decoded.registers.reads; *number; number++) {
        unsigned back = find_writer(inquiry, distance, *number, 0);
        if (back && back < FARTHEST) {
            const PastStep *writer = step_at(inquiry->comparison, distance + back);
            report_note_at(inquiry->diagnostics,
                           image_position(inquiry->process->image, address_of(writer)),
                           "%s was written %s, by this %s. Does the right value reach the %s?",
                           register_text(inquiry, *number), distance_text(back),
                           mnemonic_of(writer), mnemonic_of(step));
            return;
        }
    }
}
