// Errors and warnings in MARS's form. Saved outputs hold its words for run-time errors, so those
// are its own; what is wrong with a line of source is said in hilo's.

#include "cli/mars/mars.h"

#include <stdlib.h>

static void format_heading(Buffer *out, const char *kind, Position position) {
    buffer_format(out, "%s in ", kind);
    if (position.file && !is_absolute_path(position.file)) {
        char *folder = real_path(".");
        buffer_format(out, "%s/", folder ? folder : ".");
        free(folder);
    }
    buffer_append_printable(out, slice_of(position.file ? position.file : ""));
    if (position.line) {
        buffer_format(out, " line %u", position.line);
    }
    if (position.column) {
        buffer_format(out, " column %u", position.column);
    }
    buffer_append_text(out, ": ");
}

static void format_all(Buffer *out, const Diagnostics *diagnostics, Severity severity) {
    for (size_t i = 0; i < diagnostics->list.count; i++) {
        const Diagnostic *diagnostic = &diagnostics->list.items[i];
        if (diagnostic->severity == severity) {
            Position position = diagnostic->position;
            position.column += position.line && !position.column;
            format_heading(out, severity == SEVERITY_ERROR ? "Error" : "Warning", position);
            buffer_append_printable(out, slice_of(diagnostic->message));
            buffer_append_byte(out, '\n');
        }
    }
}

void mars_report_diagnostics(Mars *mars, const Diagnostics *diagnostics) {
    format_all(&mars->text, diagnostics, SEVERITY_WARNING);
    format_all(&mars->text, diagnostics, SEVERITY_ERROR);
    buffer_append_text(&mars->text, diagnostics->list.count ? "\n" : "");
}

// ---- Run-time errors ----

static void format_bad_address(Buffer *out, Machine *machine) {
    Exception exception = machine->exception;
    const char *access = exception.needed == MAY_WRITE ? "store" : "fetch";
    if (exception.alignment) {
        buffer_format(out, "%s address not aligned on %s boundary ", access,
                      exception.alignment == 2 ? "halfword" : "word");
    } else if (memory_permissions(machine->memory, exception.address) & MAY_EXECUTE) {
        buffer_append_text(out, "Cannot write directly to text segment!");
    } else {
        buffer_append_text(out, "address out of range ");
    }
    buffer_format(out, "0x%08x", exception.address);
}

static void format_exception(Buffer *out, Machine *machine) {
    uint32_t word = machine_word(machine, machine->processor.pc);
    uint32_t code = word >> 6 & 0xfffff;
    if (machine->exception.needed) {
        format_bad_address(out, machine);
    } else if (machine->exception.code == EXCEPTION_OVERFLOW) {
        buffer_append_text(out, "arithmetic overflow");
    } else if (machine->exception.code == EXCEPTION_TRAP) {
        buffer_append_text(out, "trap");
    } else if (machine->exception.code == EXCEPTION_BREAKPOINT) {
        buffer_format(out,
                      code ? "break instruction executed; code = %u."
                           : "break instruction executed; no code given.",
                      code >> 10 ? code >> 10 : code);
    } else if (!instruction_has_even_pairs(operation_of(word), word)) {
        buffer_append_text(out, "all registers must be even-numbered");
    } else {
        buffer_format(out, "undefined instruction (0x%08x)", word);
    }
}

static void format_bad_input(Buffer *out, uint32_t syscall) {
    enum { READ_INT = 5, READ_FLOAT, READ_DOUBLE };
    buffer_format(out, "invalid %s input (syscall %u)",
                  syscall == READ_INT      ? "integer"
                  : syscall == READ_FLOAT  ? "float"
                  : syscall == READ_DOUBLE ? "double"
                                           : "char",
                  syscall);
}

static void format_cause(Buffer *out, const Process *process) {
    enum { SBRK = 9 };
    const uint32_t *registers = process->machine->processor.registers;
    uint32_t syscall = registers[REGISTER_V0];
    int32_t request = (int32_t)registers[REGISTER_A0];
    switch (process->state.ending) {
    case ENDING_EXCEPTION:
    case ENDING_BAD_POINTER:
        format_exception(out, process->machine);
        break;
    case ENDING_UNKNOWN_SYSCALL:
        buffer_format(out, "invalid or unimplemented syscall service: %d ", (int32_t)syscall);
        break;
    case ENDING_BAD_INPUT:
        format_bad_input(out, syscall);
        break;
    case ENDING_BAD_ARGUMENT:
        if (syscall == SBRK) {
            buffer_format(out, "request (%d) is negative heap amount (syscall 9)", request);
        } else {
            buffer_format(out, "Upper bound of range cannot be negative (syscall %u)", syscall);
        }
        break;
    case ENDING_MEMORY_LIMIT:
        buffer_format(out, "request (%d) exceeds available heap storage (syscall 9)", request);
        break;
    default:
        buffer_append_printable(out, slice_of(process->state.problem));
    }
}

// MARS stops without a word at any place in the text segment that holds no instruction.
static bool is_in_empty_text(const Mars *mars, uint32_t address) {
    const MemoryConfiguration *memory = mars->settings.memory;
    return address % 4 == 0 && address >= memory->layout.text && address < memory->text_end;
}

bool mars_report_stop(Mars *mars) {
    const Process *process = &mars->run.session.process;
    const Machine *machine = process->machine;
    Buffer *out = &mars->text;
    uint32_t pc = machine->processor.pc;
    Ending ending = process->state.ending;
    if (ending == ENDING_STEP_LIMIT || (ending == ENDING_END_OF_TEXT &&
                                        machine->processor.instructions >= process->limits.steps)) {
        buffer_format(out, "\nProgram terminated when maximum step limit %d reached.\n",
                      mars->settings.step_limit);
        return false;
    }
    bool is_wild = ending == ENDING_EXCEPTION && machine->exception.needed == MAY_EXECUTE;
    if (!process_has_ended(process) || process->state.status == PROCESS_EXITED ||
        (is_wild && is_in_empty_text(mars, pc))) {
        return false;
    }
    if (is_wild) {
        buffer_format(out, "Error in : invalid program counter value: 0x%08x", pc);
    } else {
        format_heading(out, "Error", image_position(process->image, pc));
        buffer_format(out, "Runtime exception at 0x%08x: ", pc);
        format_cause(out, process);
    }
    buffer_append_text(out, "\n\n");
    return true;
}
