// Says in plain words why a program stopped: the line, the values involved, and the likely cause.

#include "diagnose/fault.h"

#include <inttypes.h>

void report_fault(Fault *fault, const char *kind, const char *format, ...) {
    uint32_t address = fault->instruction.address;
    Position position = image_position(fault->image, address);
    va_list arguments;
    va_start(arguments, format);
    report_v(fault->diagnostics, SEVERITY_ERROR, kind, position, format, arguments);
    va_end(arguments);
    if (!position.file && image_section_at(fault->image, address)) {
        Buffer text = {0};
        disassemble(&text, fault->word, address, NULL);
        report_note(fault->diagnostics, "the instruction is %s, at 0x%08x", buffer_text(&text),
                    address);
        buffer_free(&text);
    }
}

void note_guess(Fault *fault, const char *format, ...) {
    if (fault->cause.notes.count == 0) {
        va_list arguments;
        va_start(arguments, format);
        report_note(fault->diagnostics, "%s", arena_vformat(&fault->arena, format, arguments));
        va_end(arguments);
    }
}

const char *name_of_address(Fault *fault, uint32_t address) {
    Buffer text = {0};
    bool is_fetch = fault->exception.needed == MAY_EXECUTE;
    const char *name =
        image_format_address(&text, is_fetch ? fault->image : image_data(fault->image), address)
            ? arena_copy(&fault->arena, text.bytes, text.length)
            : NULL;
    buffer_free(&text);
    return name;
}

bool is_overflow_at_top_of_stack(const Process *process) {
    enum { NEAR = 0x10000 };
    const Processor *processor = &process->machine->processor;
    if (process->state.status != PROCESS_FAULTED || process->state.ending != ENDING_EXCEPTION ||
        process->machine->exception.code != EXCEPTION_OVERFLOW) {
        return false;
    }
    Instruction sum =
        instruction_decode(machine_word(process->machine, processor->pc), processor->pc);
    uint32_t a = processor->registers[sum.rs];
    uint32_t b = sum.operation == OP_ADDI ? sum.immediate : processor->registers[sum.rt];
    uint32_t result = sum.operation == OP_SUB ? a - b : a + b;
    uint32_t address = (int32_t)a > (int32_t)b ? a : b;
    // Adding to the largest integer is a true overflow, and an address on the stack is a word's.
    return result - STACK_END < NEAR && STACK_END - address < NEAR && address % 4 == 0;
}

static void explain_overflow(Fault *fault) {
    Instruction instruction = fault->instruction;
    bool subtracts = instruction.operation == OP_SUB;
    int64_t a = (int32_t)fault->registers[instruction.rs];
    int64_t b = (int32_t)(instruction.operation == OP_ADDI ? instruction.immediate
                                                           : fault->registers[instruction.rt]);
    report_fault(fault, "overflow",
                 "%s overflowed: %" PRId64 " %c %" PRId64 " is %" PRId64
                 ", which does not fit in a signed word",
                 fault->mnemonic, a, subtracts ? '-' : '+', b, subtracts ? a - b : a + b);
    bool is_from_stack = fault->registers[instruction.rs] == fault->registers[REGISTER_SP];
    if (instruction.rs == REGISTER_SP || (is_from_stack && instruction.rs == REGISTER_FP)) {
        report_note(fault->diagnostics,
                    "$sp is at the top of the stack, so there is nothing to pop. The stack grows "
                    "down: subtract to make room");
        note_guess(fault, "SPIM and MARS start $sp lower, which hides this; so does "
                          "--dialect spim or --dialect mars");
    } else {
        note_guess(fault, "if the result is meant to wrap around, use %su", fault->mnemonic);
    }
}

// Assemblers and compilers guard a division, or a product, with a break or trap.
Instruction guarded_instruction(const Process *process) {
    Machine *machine = process->machine;
    uint32_t address = machine->processor.pc;
    uint32_t word = machine_word(machine, address);
    uint32_t line = image_position(process->image, address).line;
    bool has_code =
        operand_value(OPERAND_TRAP_CODE, word) != 0 ||
        (operation_of(word) == OP_BREAK && operand_value(OPERAND_BREAK_CODE, word) != 0);
    bool is_guard = machine->exception.code == EXCEPTION_BREAKPOINT ||
                    machine->exception.code == EXCEPTION_TRAP;
    for (int32_t distance = -8 * 4; is_guard && distance <= 3 * 4; distance += 4) {
        Instruction near =
            instruction_decode(machine_word(machine, address + distance), address + distance);
        InstructionClass class = INSTRUCTION_FORMS[near.operation].class;
        bool same_line = line && image_position(process->image, near.address).line == line;
        if ((class == CLASS_DIVIDE && (same_line || (has_code && distance >= -2 * 4))) ||
            (class == CLASS_MULTIPLY && same_line)) {
            return near;
        }
    }
    return (Instruction){.operation = OP_INVALID};
}

static void explain_break_or_trap(Fault *fault) {
    Instruction instruction = fault->instruction;
    InstructionClass guarded =
        INSTRUCTION_FORMS[guarded_instruction(fault->process).operation].class;
    if (guarded == CLASS_DIVIDE) {
        report_fault(fault, "divide-by-zero", "division by zero");
        report_note(fault->diagnostics, "test the divisor first, with beqz");
    } else if (guarded == CLASS_MULTIPLY) {
        report_fault(fault, "overflow", "multiplication overflow: the product needs over 32 bits");
    } else if (fault->exception.code == EXCEPTION_BREAKPOINT) {
        report_fault(fault, "break", "the program reached a break instruction");
    } else {
        bool has_immediate = operation_has_operand(instruction.operation, OPERAND_SIGNED);
        report_fault(
            fault, "trap", "%s trapped, comparing %d with %d", fault->mnemonic,
            (int32_t)fault->registers[instruction.rs],
            (int32_t)(has_immediate ? instruction.immediate : fault->registers[instruction.rt]));
    }
}

static void explain_bad_instruction(Fault *fault) {
    Operation operation = fault->instruction.operation;
    Buffer name = {0};
    if (operation == OP_INVALID && format_unsupported_mnemonic(&name, fault->word)) {
        report_fault(fault, "instruction", "the vector instruction %s is not supported",
                     buffer_text(&name));
    } else if (operation == OP_INVALID) {
        report_fault(fault, "instruction", "the word 0x%08x is not an instruction", fault->word);
        report_note(fault->diagnostics,
                    "the program may have run into data that was placed in the text section");
    } else if (strncmp(fault->mnemonic, "tlb", 3) == 0) {
        report_fault(fault, "instruction", "%s needs a TLB, and this machine has none",
                     fault->mnemonic);
    } else if (fault->process->machine->lacks_fpu &&
               INSTRUCTION_FORMS[operation].class != CLASS_SYSTEM) {
        report_fault(fault, "instruction",
                     "%s is not supported in a program built with -mfp64 or -mnan=2008",
                     fault->mnemonic);
        report_note(fault->diagnostics,
                    "hilo's floating point has 32-bit registers and MIPS's older NaNs. Build "
                    "scalar floating-point code with -mfp32 or -mfpxx, and -mnan=legacy");
    } else if (!instruction_has_even_pairs(operation, fault->word)) {
        report_fault(fault, "instruction", "%s needs an even register for each double",
                     fault->mnemonic);
        report_note(fault->diagnostics, "a double fills a pair, such as $f2 and $f3");
    } else {
        report_fault(fault, "instruction", "%s needs hardware that this machine does not have",
                     fault->mnemonic);
    }
    buffer_free(&name);
}

static void explain_floating_point(Fault *fault) {
    static const char *const FLAGS[] = {"an inexact result",
                                        "underflow",
                                        "overflow",
                                        "division by zero",
                                        "an invalid operation",
                                        "an unimplemented operation"};
    const FloatStatus *status = &fault->process->machine->processor.float_status;
    unsigned raised = status->cause & (status->enables | CAUSE_UNIMPLEMENTED);
    report_fault(fault, "floating-point", "%s raised a floating-point exception: %s",
                 fault->mnemonic, FLAGS[raised ? 31 - __builtin_clz(raised) : 4]);
    report_note(fault->diagnostics, raised & CAUSE_UNIMPLEMENTED
                                        ? "bit 17 of the FPU's status register always raises it"
                                        : "the program enabled this exception, with ctc1");
}

static void explain_exception(Fault *fault) {
    switch (fault->exception.code) {
    case EXCEPTION_OVERFLOW:
        explain_overflow(fault);
        break;
    case EXCEPTION_BREAKPOINT:
    case EXCEPTION_TRAP:
        explain_break_or_trap(fault);
        break;
    case EXCEPTION_FLOATING_POINT:
        explain_floating_point(fault);
        break;
    case EXCEPTION_LOAD_ADDRESS:
    case EXCEPTION_STORE_ADDRESS:
        (fault->exception.needed == MAY_EXECUTE ? explain_bad_jump : explain_bad_access)(fault);
        break;
    default:
        explain_bad_instruction(fault);
    }
}

static void explain_limit(Fault *fault) {
    const Process *process = fault->process;
    if (process->state.ending == ENDING_STEP_LIMIT) {
        report_fault(fault, "steps", "the program reached its limit of %" PRIu64 " steps",
                     process->limits.steps);
        note_guess(fault, "if it should have ended by now, look for an endless loop");
    } else if (process->state.ending == ENDING_TIME_LIMIT) {
        uint64_t milliseconds = process->limits.time / 1000000;
        report_fault(fault, "time", "the program %s past its time limit of %g seconds",
                     process->state.time_slept > process->limits.time / 2 ? "slept" : "ran",
                     (double)milliseconds / 1000);
    } else if (process->state.ending == ENDING_OUTPUT_LIMIT) {
        report_fault(fault, "output",
                     "the program reached its limit of %" PRIu64 " bytes of output",
                     process->limits.output);
    } else if (process->state.heap_blocks > MAX_HEAP_BLOCKS) {
        report_fault(fault, "memory", "the program reached its limit of %d blocks from sbrk",
                     MAX_HEAP_BLOCKS);
    } else {
        report_fault(fault, "memory",
                     "the program needs more than its limit of %" PRIu64 " bytes of memory",
                     process->limits.memory);
        report_note(fault->diagnostics,
                    "it has %" PRIu64 " already. Under hilo run, --max-memory sets the limit",
                    process->state.memory_used);
    }
}

static void explain_syscall(Fault *fault) {
    Ending ending = fault->process->state.ending;
    bool is_input = ending == ENDING_BAD_INPUT || ending == ENDING_NO_INPUT;
    report_fault(fault,
                 is_input                  ? "input"
                 : ending == ENDING_SIGNAL ? "signal"
                                           : "syscall",
                 "%s", fault->process->state.problem);
    if (ending == ENDING_UNKNOWN_SYSCALL) {
        note_guess(fault,
                   "$v0 picks the service. Calls and reads overwrite it, so set it just before");
    } else if (ending == ENDING_BAD_POINTER) {
        explain_bad_pointer(fault);
    }
}

void process_explain(const Process *process, Diagnostics *diagnostics) {
    Machine *machine = process->machine;
    Ending ending = process->state.ending;
    if (ending == ENDING_FINDING) {
        return;
    }
    bool is_jump = ending == ENDING_EXCEPTION && machine->exception.needed == MAY_EXECUTE;
    uint32_t address = is_jump ? machine->processor.last_branch : machine->processor.pc;
    Fault fault = {.process = process,
                   .image = process->image,
                   .registers = machine->processor.registers,
                   .exception = machine->exception,
                   .word = machine_word(machine, address),
                   .cause = {.process = process, .image = process->image},
                   .diagnostics = diagnostics};
    fault.instruction = instruction_decode(fault.word, address);
    fault.mnemonic = INSTRUCTION_FORMS[fault.instruction.operation].mnemonic;

    bool is_on_board = process->image->board && ending == ENDING_EXCEPTION;
    bool is_explained = is_on_board && explain_on_board(&fault);
    if (process->state.status == PROCESS_LIMITED && ending != ENDING_MEMORY_LIMIT) {
        trace_endless_run(&fault.cause, LOOP_MAY_BE_SLOW);
    } else if (!is_explained) {
        trace_fault(&fault.cause);
    }
    if (process->state.status == PROCESS_LIMITED) {
        explain_limit(&fault);
    } else if (ending != ENDING_EXCEPTION) {
        explain_syscall(&fault);
    } else if (!is_explained) {
        explain_exception(&fault);
    }
    report_cause(&fault.cause, diagnostics);
    if (is_on_board) {
        note_board_vector(&fault);
    }
    if (is_jump) {
        explain_calls_before_jump(&fault);
    } else {
        process_report_calls(process, address, diagnostics);
    }
    cause_free(&fault.cause);
    arena_free(&fault.arena);
}
