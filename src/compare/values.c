// Looks for what makes one instruction give a wrong value, or turn the wrong way, from the right
// operands: a wrong extension, a confusion of two instructions, or a memory that was not loaded.

#include "compare/comparison.h"

#include <stdio.h>

typedef struct {
    Inquiry *inquiry;
    const Symptom *symptom;
    const PastStep *step;
    Operation operation;
    Experiment plain;
} Case;

static uint32_t with_operation(uint32_t word, Operation operation) {
    const InstructionForm *form = &INSTRUCTION_FORMS[operation];
    return (word & ~form->mask) | form->bits;
}

static bool acts_as(const Case *it, Operation other) {
    Experiment experiment = it->plain;
    experiment.word = with_operation(experiment.word, other);
    return experiment_shows(it->inquiry, &experiment, it->symptom);
}

// ---- Instructions that are easily confused ----

typedef struct {
    uint16_t right, wrong;
    const char *cause;
} Confusion;

#define ZERO_EXTENDS "the loaded value is zero-extended, but must be sign-extended"
#define SIGN_EXTENDS "the loaded value is sign-extended, but must be zero-extended"
#define FILLS_WITH_ZEROS "the shift fills with zeros, but must copy the sign bit"
#define FILLS_WITH_SIGN "the shift copies the sign bit, but must fill with zeros"
#define AS_UNSIGNED "the operands are taken as unsigned, but they are signed"
#define AS_SIGNED "the operands are taken as signed, but they are unsigned"
#define WHOLE_WORD "the whole word is moved, and not only a part of it"
#define AT_ZERO "the test is wrong for zero"

static const Confusion CONFUSIONS[] = {
    {OP_LB, OP_LBU, ZERO_EXTENDS},
    {OP_LH, OP_LHU, ZERO_EXTENDS},
    {OP_LBU, OP_LB, SIGN_EXTENDS},
    {OP_LHU, OP_LH, SIGN_EXTENDS},
    {OP_SRA, OP_SRL, FILLS_WITH_ZEROS},
    {OP_SRAV, OP_SRLV, FILLS_WITH_ZEROS},
    {OP_SRL, OP_SRA, FILLS_WITH_SIGN},
    {OP_SRLV, OP_SRAV, FILLS_WITH_SIGN},
    {OP_SLT, OP_SLTU, AS_UNSIGNED},
    {OP_SLTI, OP_SLTIU, AS_UNSIGNED},
    {OP_MULT, OP_MULTU, AS_UNSIGNED},
    {OP_DIV, OP_DIVU, AS_UNSIGNED},
    {OP_SLTU, OP_SLT, AS_SIGNED},
    {OP_SLTIU, OP_SLTI, AS_SIGNED},
    {OP_MULTU, OP_MULT, AS_SIGNED},
    {OP_DIVU, OP_DIV, AS_SIGNED},
    {OP_SB, OP_SW, WHOLE_WORD},
    {OP_SH, OP_SW, WHOLE_WORD},
    {OP_LB, OP_LW, WHOLE_WORD},
    {OP_LH, OP_LW, WHOLE_WORD},
    {OP_BLEZ, OP_BLTZ, AT_ZERO},
    {OP_BGEZ, OP_BGTZ, AT_ZERO},
    {OP_BLTZ, OP_BLEZ, AT_ZERO},
    {OP_BGTZ, OP_BGEZ, AT_ZERO},
    {OP_MFHI, OP_MFLO, "Hi and Lo are exchanged"},
    {OP_MFLO, OP_MFHI, "Hi and Lo are exchanged"},
};

static void blame_confusion(const Case *it) {
    for (const Confusion *row = CONFUSIONS; row < CONFUSIONS + COUNT_OF(CONFUSIONS); row++) {
        if (row->right == it->operation && acts_as(it, row->wrong)) {
            note_cause(it->inquiry, it->symptom->distance ? it->step : NULL,
                       "%s. The CPU did what %s would do, not %s", row->cause,
                       INSTRUCTION_FORMS[row->wrong].mnemonic, mnemonic_of(it->step));
            return;
        }
    }
    bool tests_sign = it->step->decoded.class == CLASS_BRANCH &&
                      !operation_has_operand(it->operation, OPERAND_RT) &&
                      operation_has_operand(it->operation, OPERAND_RS);
    if (tests_sign && it->symptom->kind == SAW_OTHER_TURN && (int32_t)it->step->rs < 0) {
        note_cause(it->inquiry, NULL, "the branch takes %08x as unsigned, but it is negative",
                   it->step->rs);
    }
}

// Many instructions can give 0 or 1, so only a larger value says which one it was.
static void blame_decoding(const Case *it) {
    const InstructionForm *own = &INSTRUCTION_FORMS[it->operation];
    for (Operation other = OP_INVALID + 1; other < OPERATION_COUNT; other++) {
        const InstructionForm *form = &INSTRUCTION_FORMS[other];
        if (other != it->operation && it->symptom->write.value > 1 && form->class == own->class &&
            memcmp(form->operands, own->operands, sizeof form->operands) == 0 &&
            acts_as(it, other)) {
            note_cause(it->inquiry, it->symptom->distance ? it->step : NULL,
                       "the control unit or the ALU takes %s for %s, which gives the CPU's value",
                       own->mnemonic, form->mnemonic);
            return;
        }
    }
}

// ---- Operands ----

// The instruction with two registers that does the same, for trying any immediate of 32 bits.
static Operation register_twin(Operation operation) {
    static const uint16_t TWINS[][2] = {{OP_ADDI, OP_ADDU},  {OP_ADDIU, OP_ADDU}, {OP_SLTI, OP_SLT},
                                        {OP_SLTIU, OP_SLTU}, {OP_ANDI, OP_AND},   {OP_ORI, OP_OR},
                                        {OP_XORI, OP_XOR}};
    for (size_t i = 0; i < COUNT_OF(TWINS); i++) {
        if (TWINS[i][0] == operation) {
            return TWINS[i][1];
        }
    }
    return OP_INVALID;
}

static bool shows_with_immediate(const Case *it, uint32_t immediate) {
    const Instruction *instruction = &it->step->decoded.instruction;
    Experiment experiment = it->plain;
    Operation twin = register_twin(it->operation);
    if (twin != OP_INVALID) {
        const int32_t operands[MAX_OPERANDS] = {instruction->rt, instruction->rs, REGISTER_ZERO};
        experiment.word = instruction_encode(twin, operands);
        experiment_set_operand(&experiment, OPERAND_RT, immediate);
    } else if (operation_has_operand(it->operation, OPERAND_BASE)) {
        experiment_set_operand(&experiment, OPERAND_RS,
                               it->step->rs + immediate - instruction->immediate);
    } else {
        return false;
    }
    return experiment_shows(it->inquiry, &experiment, it->symptom);
}

static void blame_immediate(const Case *it) {
    uint32_t immediate = it->step->decoded.instruction.immediate;
    bool is_negative = (int32_t)immediate < 0;
    if (immediate & 0x8000 && shows_with_immediate(it, immediate ^ 0xffff0000)) {
        note_cause(it->inquiry, NULL, "the immediate is %s-extended, but %s must %s-extend it",
                   is_negative ? "zero" : "sign", mnemonic_of(it->step),
                   is_negative ? "sign" : "zero");
    } else if (register_twin(it->operation) != OP_INVALID && it->step->rt != 0 &&
               shows_with_immediate(it, it->step->rt)) {
        note_cause(it->inquiry, NULL, "the ALU takes rt's value in place of the immediate");
    } else if (it->operation == OP_LUI && it->symptom->write.value == (immediate & 0xffff)) {
        note_cause(it->inquiry, NULL, "lui does not shift its immediate left by 16 bits");
    }
}

static void blame_operands(const Case *it) {
    bool is_shift =
        it->operation == OP_SLLV || it->operation == OP_SRLV || it->operation == OP_SRAV;
    uint32_t value = it->symptom->write.value;
    Experiment swapped = it->plain;
    if (is_shift && it->step->rs > 31 && (value == 0 || value == UINT32_MAX)) {
        note_cause(it->inquiry, NULL, "the shift uses all of rs, but must use its low five bits");
    } else if (operation_has_operand(it->operation, OPERAND_RS) &&
               operation_has_operand(it->operation, OPERAND_RT) &&
               register_twin(it->operation) == OP_INVALID && value > 1) {
        experiment_set_operand(&swapped, OPERAND_RS, it->step->rt);
        experiment_set_operand(&swapped, OPERAND_RT, it->step->rs);
        if (experiment_shows(it->inquiry, &swapped, it->symptom)) {
            note_cause(it->inquiry, NULL, "the operands rs and rt are exchanged");
        }
    }
    uint32_t difference = it->step->rs - it->step->rt;
    if (it->operation == OP_SLT && value == difference >> 31) {
        note_cause(it->inquiry, NULL,
                   "slt takes the sign of rs - rt, which is wrong when that overflows");
    }
}

static void blame_link(const Case *it) {
    uint32_t distance = it->symptom->write.value - address_of(it->step);
    if (!operation_has_delay_slot(it->operation) || it->symptom->kind != SAW_WRITE) {
        return;
    }
    if (distance == 8) {
        note_cause(it->inquiry, NULL,
                   "the CPU links PC + 8, as one with delay slots does. If it has them, add "
                   "--delay-slots; if not, it must link PC + 4");
    } else if (distance == 4) {
        note_cause(it->inquiry, NULL, "the CPU links PC + 4, but with delay slots it is PC + 8");
    } else {
        note_cause(it->inquiry, NULL, "the return address does not reach the register file");
    }
}

// ---- Coprocessor 0 ----

static void blame_cause(const Case *it, uint32_t right, uint32_t wrong) {
    enum { CODE = 0x7c };
    if ((right ^ wrong) & CODE && !(wrong & CODE) && wrong & CAUSE_INTERRUPTS) {
        note_cause(it->inquiry, NULL,
                   "the CPU took an interrupt, and hilo did not. Say where with --interrupt-at");
    } else if ((right ^ wrong) & CODE) {
        note_cause(it->inquiry, NULL, "the exception's code, in bits 6 to 2, should be %u, not %u",
                   (right & CODE) >> 2, (wrong & CODE) >> 2);
    } else if ((right ^ wrong) >> 31) {
        note_cause(it->inquiry, NULL,
                   "bit 31, BD, must say whether the exception came in a delay slot");
    } else if ((right ^ wrong) & CAUSE_INTERRUPTS) {
        note_cause(it->inquiry, NULL,
                   "other interrupts are waiting on the CPU than in hilo, in bits 15 to 8. Check "
                   "the board's lines; and a timer counts instructions here, not cycles");
    }
}

static void blame_coprocessor(const Case *it) {
    uint32_t right = it->step->after[0];
    uint32_t wrong = it->symptom->write.value;
    unsigned number = it->step->decoded.instruction.rd;
    if (it->operation != OP_MFC0) {
        return;
    }
    if (number == CP0_CAUSE) {
        blame_cause(it, right, wrong);
    } else if (number == CP0_EPC) {
        note_cause(it->inquiry, NULL,
                   "EPC must be the address of the instruction that did not finish, or of its "
                   "branch if it is in a delay slot");
    } else if (number == CP0_STATUS) {
        note_cause(it->inquiry, NULL, "%s",
                   (right ^ wrong) == STATUS_EXCEPTION_LEVEL
                       ? "an exception must set bit 1, EXL, and eret must clear it"
                       : "the CPU has other bits in Status. A board's file can give its reset "
                         "value and its status_writable");
    }
}

// ---- Memory ----

static bool was_stored(const Inquiry *inquiry, uint32_t address) {
    const PastStep *step = NULL;
    for (uint64_t distance = 1; (step = past_step(inquiry->comparison, distance)); distance++) {
        uint32_t target = step->rs + step->decoded.instruction.immediate;
        if (step->decoded.class == CLASS_STORE && target / 4 == address / 4) {
            return true;
        }
    }
    return false;
}

static bool blame_missing_data(Inquiry *inquiry, uint32_t address) {
    const Section *section = image_section_at(image_data(inquiry->process->image), address);
    if (!section || section_is_code(section) || was_stored(inquiry, address)) {
        return false;
    }
    note_cause(inquiry, NULL,
               "the CPU's memory was not loaded with the program's data. "
               "'hilo dump --data --format hex' writes that for $readmemh");
    return true;
}

static void blame_memory(const Case *it) {
    uint32_t address = it->step->rs + it->step->decoded.instruction.immediate;
    unsigned size = it->step->decoded.bytes;
    bool is_load = it->step->decoded.class == CLASS_LOAD;
    if (size == 0 || it->symptom->kind != SAW_WRITE) {
        return;
    }
    if (is_load && it->symptom->write.value == 0 && blame_missing_data(it->inquiry, address)) {
        return;
    }
    if (is_load && address && it->symptom->write.value == address) {
        note_cause(it->inquiry, NULL, "the load writes its address, and not what memory gave");
        return;
    }
    for (uint32_t other = 0; is_load && size < 4 && other < 4; other += size) {
        uint32_t immediate = it->step->decoded.instruction.immediate - address % 4 + other;
        if (other != address % 4 && shows_with_immediate(it, immediate)) {
            note_cause(it->inquiry, NULL,
                       "the load takes the part of the word at byte %u, not at byte %u. Check "
                       "the address's low bits, and the byte order",
                       other, address % 4);
            return;
        }
    }
    if (!is_load && size < 4 && it->inquiry->cause_count == 0 &&
        it->symptom->write.place / 4 == address / 4) {
        note_cause(it->inquiry, NULL,
                   "%s must change only %s at byte %u, and the log must show the whole word. "
                   "Check the byte enables, and that the data is shifted to them",
                   mnemonic_of(it->step), size == 1 ? "the byte" : "the two bytes", address % 4);
    }
}

// ---- All the guesses ----

static void blame_decimal(Inquiry *inquiry, const Symptom *symptom) {
    const Writes *expected = &inquiry->comparison->expected.writes;
    char decimal[24];
    char logged[24];
    snprintf(decimal, sizeof decimal, "%u", (uint32_t)array_last(expected)->value);
    snprintf(logged, sizeof logged, "%x", (uint32_t)symptom->write.value);
    if (strcmp(decimal, logged) == 0 && strlen(decimal) > 1) {
        note_cause(inquiry, NULL, "the testbench prints the value in decimal; use %%h");
    }
}

// What mfhi and mflo show is often the mistake of the instruction that set Hi and Lo.
static void blame_producer(const Case *it) {
    Symptom symptom = *it->symptom;
    symptom.write.place = it->operation == OP_MFHI ? REGISTER_HI : REGISTER_LO;
    const PastStep *step = NULL;
    while ((step = past_step(it->inquiry->comparison, ++symptom.distance))) {
        if (strchr((const char *)step->decoded.registers.writes, (int)symptom.write.place)) {
            report_note_at(it->inquiry->diagnostics,
                           image_position(it->inquiry->process->image, address_of(step)),
                           "%s was set by this %s, of %08x and %08x",
                           register_text(it->inquiry, symptom.write.place), mnemonic_of(step),
                           step->rs, step->rt);
            blame_value(it->inquiry, &symptom);
            return;
        }
    }
}

void blame_value(Inquiry *inquiry, const Symptom *symptom) {
    const PastStep *step = step_at(inquiry->comparison, symptom->distance);
    Case it = {inquiry, symptom, step, step->decoded.instruction.operation,
               experiment_on(inquiry, symptom->distance)};
    unsigned earlier_causes = inquiry->cause_count;
    blame_confusion(&it);
    if (symptom->kind == SAW_WRITE) {
        blame_immediate(&it);
        blame_link(&it);
        blame_coprocessor(&it);
    }
    blame_hazards(inquiry, symptom);
    if (symptom->kind == SAW_WRITE) {
        blame_operands(&it);
        blame_memory(&it);
    }
    if (inquiry->cause_count == earlier_causes && symptom->kind == SAW_WRITE) {
        blame_decoding(&it);
        blame_decimal(inquiry, symptom);
    }
    if (inquiry->cause_count > earlier_causes) {
        return;
    }
    if (it.operation == OP_MFHI || it.operation == OP_MFLO) {
        blame_producer(&it);
    } else {
        suspect_hazards(inquiry, symptom->distance);
    }
}

void blame_unknown(Inquiry *inquiry, const Record *record) {
    const PastStep *step = step_at(inquiry->comparison, 0);
    uint32_t address = step->rs + step->decoded.instruction.immediate;
    if (memchr(record->text.start, 'z', record->text.length) &&
        !slice_find(record->text, "$zero")) {
        note_cause(inquiry, NULL,
                   "z is a wire that nothing drives. Look for a port that is not "
                   "connected, or a wire that is too narrow");
        return;
    }
    for (const uint8_t *number = step->decoded.registers.reads; *number; number++) {
        if (*number < REGISTER_W0 && !inquiry->comparison->was_written[*number]) {
            note_cause(inquiry, NULL,
                       "nothing has written %s yet, and the CPU does not clear it at reset",
                       register_text(inquiry, *number));
            return;
        }
    }
    bool reads_memory = step->decoded.class == CLASS_LOAD || step->decoded.bytes % 4 != 0;
    if (reads_memory && blame_missing_data(inquiry, address)) {
        return;
    }
    if (reads_memory && !was_stored(inquiry, address)) {
        note_cause(inquiry, NULL,
                   "the CPU's memory does not start as zeros, or does not reach 0x%08x", address);
    } else {
        note_cause(inquiry, NULL,
                   "x is a signal that has no value. Look for a register with no "
                   "reset, a case with no default, or a wire with two drivers");
        suspect_hazards(inquiry, 0);
    }
}
