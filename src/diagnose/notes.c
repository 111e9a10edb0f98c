// Notes on a run that did not fail, but may not have done what its author meant.

#include "hilo/diagnose.h"
#include "hilo/linux.h"

void report_remark(Diagnostics *diagnostics, Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_v(diagnostics, SEVERITY_NOTE, "note", position, format, arguments);
    va_end(arguments);
}

// ---- A line's end that was read as a character ----

// Follows constants down the text, with no regard for branches. That is enough to see the newline
// in `beq $v0, '\n', done`, in `li $t1, 10` above a loop, and in `lb $t1, newline`.
typedef struct {
    bool is_known[32];
    uint32_t values[32];
} Constants;

static bool is_line_end(uint32_t value) {
    return value == '\n' || value == '\r';
}

static bool holds_line_end(const Constants *constants, unsigned number) {
    return constants->is_known[number] && is_line_end(constants->values[number]);
}

static bool tests_for_line_end(const Constants *constants, Instruction instruction) {
    switch (instruction.operation) {
    case OP_BEQ:
    case OP_BNE:
    case OP_SUB: // These four are the first step of seq, ble and the like.
    case OP_SUBU:
    case OP_XOR:
    case OP_SLT:
        return holds_line_end(constants, instruction.rs) ||
               holds_line_end(constants, instruction.rt);
    case OP_XORI:
        return is_line_end(instruction.immediate);
    case OP_ADDI:
    case OP_ADDIU:
        return is_line_end(-instruction.immediate);
    default:
        return false;
    }
}

static bool find_result(const Constants *constants, Machine *machine, Instruction instruction,
                        uint64_t *result) {
    uint32_t source = constants->values[instruction.rs];
    switch (instruction.operation) {
    case OP_LUI:
        *result = instruction.immediate << 16;
        return true;
    case OP_ADDI:
    case OP_ADDIU:
    case OP_ORI:
        *result = source + instruction.immediate;
        return constants->is_known[instruction.rs];
    case OP_ADD:
    case OP_ADDU:
    case OP_OR:
        *result = source + constants->values[instruction.rt];
        return constants->is_known[instruction.rs] && constants->is_known[instruction.rt];
    case OP_LB:
    case OP_LBU:
    case OP_LW:
        return constants->is_known[instruction.rs] &&
               machine_read(machine, source + instruction.immediate,
                            INSTRUCTION_FORMS[instruction.operation].bytes, result);
    default:
        return false;
    }
}

static bool section_tests_for_line_end(const Process *process, const Section *section) {
    Constants constants = {.is_known[REGISTER_ZERO] = true};
    for (uint32_t offset = 0; offset + 4 <= section->bytes.length; offset += 4) {
        uint32_t word = section_word(process->image, section, offset);
        Instruction instruction = instruction_decode(word, section->address + offset);
        if (tests_for_line_end(&constants, instruction)) {
            return true;
        }
        unsigned target = instruction.operation == OP_SYSCALL
                              ? REGISTER_V0
                              : instruction_registers(instruction.operation, word).writes[0];
        if (target != REGISTER_ZERO && target < COUNT_OF(constants.values)) {
            uint64_t result = 0;
            constants.is_known[target] =
                find_result(&constants, process->machine, instruction, &result);
            constants.values[target] = result;
        }
    }
    return false;
}

// A program that looks for the newline expects to read it.
static void note_line_end(const Process *process, Diagnostics *diagnostics) {
    const Object *image = process->image;
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        if (section_is_code(section) && !section->is_built_in &&
            section_tests_for_line_end(process, section)) {
            return;
        }
    }
    report_remark(diagnostics, image_position(image, process->state.line_end_read_at),
                  "this syscall 12 read the end of a line as its character. MARS takes a whole "
                  "line for each character, and so does 'hilo mars'");
}

// ---- A handler in the wrong place ----

static bool has_eret(const Object *image, const Section *section) {
    for (uint32_t offset = 0; offset + 4 <= section->bytes.length; offset += 4) {
        if (operation_of(section_word(image, section, offset)) == OP_ERET) {
            return true;
        }
    }
    return false;
}

static void note_misplaced_handler(const Process *process, Diagnostics *diagnostics) {
    const Object *image = process->image;
    uint32_t vector = image->board ? image->board->vector : EXCEPTION_VECTOR;
    for (size_t i = 0; vector && i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        if (section->kind == SECTION_KERNEL_TEXT &&
            (process->state.ending == ENDING_EXCEPTION || has_eret(image, section))) {
            report_remark(diagnostics, image_position(image, section->address),
                          "exceptions do not come to this code, at 0x%08x. A handler starts with "
                          ".ktext 0x%08x",
                          section->address, vector);
            return;
        }
    }
}

// ---- A procedure that runs off the end ----

// Some programs use jal as a plain jump, and end by running off the text. So this speaks only if
// the procedure is the last in the text, and its caller has more to do.
static void note_open_call(const Process *process, Diagnostics *diagnostics) {
    const Object *image = process->image;
    const Processor *processor = &process->machine->processor;
    const Call *call = call_chain_at(&processor->chain, processor->chain.depth - 1);
    if (!call || image_is_built_in(image, call->site) || call->procedure >= processor->pc ||
        processor->registers[REGISTER_RA] == processor->pc) {
        return;
    }
    uint32_t return_address = call->site + (process->machine->delay_slots ? 8 : 4);
    const Symbol *procedure = image_symbol_at(image, call->procedure);
    const Symbol *next = image_symbol_at(image, return_address);
    bool has_more_to_do =
        return_address < processor->pc && (!next || next->value != return_address);
    if (procedure && has_more_to_do) {
        report_remark(
            diagnostics, image_position(image, processor->pc - 4),
            "the program ran past its last line, but %s had not returned. Is jr $ra missing here?",
            procedure->name);
        report_note_at(diagnostics, image_position(image, call->site), "it was called here");
    }
}

// ---- An interrupt that was asked for ----

static void note_missed_interrupts(const Process *process, Diagnostics *diagnostics) {
    const RequestedInterrupts *requested = &process->state.requested;
    if (process->state.status != PROCESS_EXITED) {
        return;
    }
    for (size_t i = 0; i < requested->requests.count; i++) {
        uint32_t address = requested->requests.items[i].address;
        if (requested->requests.items[i].visits) {
            report_remark(diagnostics, image_position(process->image, address),
                          "the interrupt at 0x%08x never came: the program did not get there, or "
                          "not often enough",
                          address);
        }
    }
    if (requested->waiting) {
        report_remark(diagnostics, (Position){0}, "an interrupt came, but was never taken: %s",
                      process->machine->exception_vector
                          ? "Status needs its mask bit and IE on, and EXL and ERL off"
                          : "the program has no handler");
    }
}

static bool has_finding(const Diagnostics *findings, const char *kind) {
    for (size_t i = 0; findings && i < findings->list.count; i++) {
        if (strcmp(findings->list.items[i].kind, kind) == 0) {
            return true;
        }
    }
    return false;
}

void process_report_notes(const Process *process, Diagnostics *diagnostics) {
    process_report_further_notes(process, NULL, diagnostics);
}

void process_report_further_notes(const Process *process, const Diagnostics *findings,
                                  Diagnostics *diagnostics) {
    linux_report_notes(process, diagnostics);
    if (process->state.line_end_read_at) {
        note_line_end(process, diagnostics);
    }
    if (process->state.ending == ENDING_END_OF_TEXT && process->machine->processor.chain.depth &&
        !has_finding(findings, "fall-through")) {
        note_open_call(process, diagnostics);
    }
    note_missed_interrupts(process, diagnostics);
    if (!process->machine->exception_vector) {
        note_misplaced_handler(process, diagnostics);
    }
}
