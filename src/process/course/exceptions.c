// Decides whether an exception goes to the program's own handler or ends the program.

#include "hilo/link.h"
#include "process/course/course.h"

// A handler may raise an exception on purpose. If the same instruction raises the next one too, the
// handler is only going round in a circle.
static bool handler_can_take(const Process *process) {
    const Processor *processor = &process->machine->processor;
    if (!process->machine->exception_vector) {
        return false;
    }
    const Section *section = image_section_at(process->image, processor->pc);
    return !(processor->cp0[CP0_STATUS] & STATUS_EXCEPTION_LEVEL) ||
           processor->nested_pc != processor->pc || !section ||
           section->kind != SECTION_KERNEL_TEXT;
}

Exception coded_exception(const Process *process) {
    Exception exception = process->machine->exception;
    if (process->dialect->bus_errors && exception.needed == MAY_EXECUTE) {
        exception.code = EXCEPTION_FETCH_BUS;
    } else if (process->dialect->bus_errors && exception.needed && !exception.alignment) {
        exception.code = EXCEPTION_DATA_BUS;
    }
    return exception;
}

// A handler that skips the faulting instruction would go on through empty memory for ever. Where it
// gets the first such fault, the second shows that it has done just that.
static bool is_lost_in_empty_memory(const Process *process) {
    Machine *machine = process->machine;
    const Processor *processor = &machine->processor;
    if (machine->exception.needed != MAY_EXECUTE ||
        memory_permissions(machine->memory, processor->pc) & MAY_EXECUTE) {
        return false;
    }
    return !process->dialect->handler_sees_wild_jumps ||
           (processor->cp0[CP0_EPC] == processor->pc &&
            processor->cp0[CP0_BAD_ADDRESS] + 4 - processor->pc < 4);
}

static bool has_run_out_of_stack(const Process *process) {
    enum { REACH = 16 << 20 };
    Exception exception = process->machine->exception;
    return exception.needed & (MAY_READ | MAY_WRITE) && !exception.alignment &&
           process->stack_start - exception.address - 1 < REACH;
}

bool exception_is_fatal(const Process *process) {
    Ending ending = process->state.ending;
    if (ending != ENDING_EXCEPTION) {
        return !process->dialect->syscall_errors_trap || ending == ENDING_NO_INPUT;
    }
    uint32_t word = machine_word(process->machine, process->machine->processor.pc);
    return is_lost_in_empty_memory(process) ||
           (process->dialect->stack_overflow_is_fatal && has_run_out_of_stack(process)) ||
           word == UNDEFINED_REFERENCE_WORD ||
           !instruction_has_even_pairs(operation_of(word), word);
}

bool exception_reaches_handler(const Process *process) {
    return !exception_is_fatal(process) && handler_can_take(process);
}

void course_exception(Process *process) {
    Machine *machine = process->machine;
    Exception exception = coded_exception(process);
    if (!exception_reaches_handler(process)) {
        if (process->state.ending == ENDING_EXCEPTION) {
            machine_record_exception(machine, exception); // For a debugger to show.
        }
        return;
    }
    process->state.status = PROCESS_RUNNING;
    process->state.exit_status = 0;
    machine_trap(machine, exception);
    if (exception.code == EXCEPTION_FETCH_BUS) {
        machine->processor.cp0[CP0_EPC] &= ~3U; // So that skipping a word finds an instruction.
    }
}
