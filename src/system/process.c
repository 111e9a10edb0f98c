// Runs a process: lets the machine go until it stops, and deals with why it did.

#include "system/built_in.h"
#include "system/services.h"

#include <stdio.h>

const Limits DEFAULT_LIMITS = {.steps = NO_LIMIT, .memory = 1 << 30, .output = NO_LIMIT};

int64_t ask_host(Process *process, HostRequest request) {
    console_flush(process);
    if (request.service == HOST_SLEEP) {
        process->state.time_slept = least(process->state.time_slept + request.number, INT64_MAX);
    }
    return process->host.serve(process->host.context, &request);
}

void end_process(Process *process, ProcessStatus status, Ending ending) {
    process->state.status = status;
    process->state.ending = ending;
    process->state.exit_status = status == PROCESS_FAULTED   ? STATUS_FAULT
                                 : status == PROCESS_LIMITED ? STATUS_LIMIT
                                                             : 0;
}

void exit_process(Process *process, uint32_t status) {
    end_process(process, PROCESS_EXITED, ENDING_EXIT);
    process->state.exit_status = (int)(status & 0xff);
}

void fail_syscall(Process *process, Ending ending, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(process->state.problem, sizeof process->state.problem, format, arguments);
    va_end(arguments);
    process->machine->exception = (Exception){.code = EXCEPTION_SYSCALL};
    end_process(process, PROCESS_FAULTED, ending);
}

// ---- Exceptions ----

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

// The latest exception, with the code that the dialect gives it.
static Exception coded_exception(const Process *process) {
    Exception exception = process->machine->exception;
    if (exception.needed && process->dialect->bus_errors) {
        exception.code = exception.needed == MAY_EXECUTE ? EXCEPTION_FETCH_BUS
                         : exception.alignment           ? exception.code
                                                         : EXCEPTION_DATA_BUS;
    }
    return exception;
}

static void announce_exception(Process *process) {
    static const char *const DETAILS[] = {
        [EXCEPTION_LOAD_ADDRESS] = "Unaligned address in inst/data fetch",
        [EXCEPTION_STORE_ADDRESS] = "Unaligned address in store",
        [EXCEPTION_FETCH_BUS] = "Bad address in text read",
        [EXCEPTION_DATA_BUS] = "Bad address in data/stack read",
        [EXCEPTION_RESERVED_INSTRUCTION] = "Reserved instruction execution",
        [EXCEPTION_COPROCESSOR] = "Coprocessor unusable",
        [EXCEPTION_OVERFLOW] = "Arithmetic overflow",
        [EXCEPTION_TRAP] = "Trap",
        [EXCEPTION_FLOATING_POINT] = "Floating point"};
    const Machine *machine = process->machine;
    Exception exception = coded_exception(process);
    Buffer text = {0};
    buffer_format(&text, "Exception occurred at PC=0x%08x\n",
                  (machine->processor.pc & ~3U) - (machine_in_delay_slot(machine) ? 4 : 0));
    if (DETAILS[exception.code]) {
        buffer_format(&text, exception.needed ? "  %s: 0x%08x\n" : "  %s\n",
                      DETAILS[exception.code], exception.address);
    }
    ask_host(process, (HostRequest){HOST_WRITE, .handle = HANDLE_ERRORS, .from = text.bytes,
                                    .size = text.length});
    buffer_free(&text);
}

static void trap(Process *process) {
    Machine *machine = process->machine;
    Exception exception = coded_exception(process);
    if (exception.needed == MAY_READ && process->dialect->failed_load_gives_zero) {
        uint32_t word = machine_word(machine, machine->processor.pc);
        machine->processor.registers[instruction_registers(operation_of(word), word).writes[0]] = 0;
    }
    process->state.status = PROCESS_RUNNING;
    machine_trap(machine, exception);
    if (exception.code == EXCEPTION_FETCH_BUS) {
        machine->processor.cp0[CP0_EPC] &= ~3U; // So that skipping a word finds an instruction.
    }
}

// A handler that skips the faulting instruction would go on through empty memory for ever.
static bool is_wild_jump(const Process *process) {
    Machine *machine = process->machine;
    return machine->exception.needed == MAY_EXECUTE &&
           !(memory_permissions(&machine->memory, machine->processor.pc) & MAY_EXECUTE) &&
           (!process->dialect->bus_errors ||
            (machine->processor.cp0[CP0_EPC] == machine->processor.pc &&
             machine->processor.cp0[CP0_BAD_ADDRESS] + 4 - machine->processor.pc < 4));
}

// SPIM stops when its stack can grow no further. To skip the store would be to recurse for ever.
static bool has_run_out_of_stack(const Process *process) {
    enum { REACH = 16 << 20 };
    Exception exception = process->machine->exception;
    return process->dialect->bus_errors && exception.needed & (MAY_READ | MAY_WRITE) &&
           !exception.alignment && process->stack_start - exception.address - 1 < REACH;
}

static void handle_exception(Process *process) {
    Machine *machine = process->machine;
    uint32_t word = machine_word(machine, machine->processor.pc);
    bool is_fatal = is_wild_jump(process) || has_run_out_of_stack(process) ||
                    word == UNDEFINED_REFERENCE_WORD ||
                    !instruction_has_even_pairs(operation_of(word), word);
    if (!is_fatal && process->dialect->announces_exceptions) {
        announce_exception(process);
    }
    if (!is_fatal && handler_can_take(process)) {
        trap(process);
    } else {
        end_process(process, PROCESS_FAULTED, ENDING_EXCEPTION);
    }
}

// ---- Syscalls ----

static bool is_at_end_of_text(const Process *process) {
    Machine *machine = process->machine;
    const uint8_t *page = machine->memory.pages[machine->processor.pc >> PAGE_BITS].read;
    return page && machine->processor.pc % 4 == 0 &&
           read_number(page + machine->processor.pc % PAGE_BYTES, 4, machine->big_endian) ==
               END_OF_TEXT_WORD;
}

static void reach_end_of_text(Process *process) {
    const Processor *processor = &process->machine->processor;
    if (processor->next_pc != processor->pc + 4) {
        machine_finish_syscall(process->machine); // The last jump's empty delay slot.
        return;
    }
    bool has_result = process->dialect->follows_c_convention &&
                      processor->registers[REGISTER_RA] == processor->pc;
    exit_process(process, has_result ? processor->registers[REGISTER_V0] : 0);
    process->state.ending = ENDING_END_OF_TEXT;
}

static void call_service(Process *process) {
    uint32_t number = get_argument(process, REGISTER_V0);
    Service *service = find_spim_service(number);
    service = service ? service : find_mars_service(number);
    service = service ? service : find_library_service(process, number);
    if (service) {
        service(process);
    } else if (process->image->is_linux ||
               (number >= FIRST_LINUX_SYSCALL && number <= LAST_LINUX_SYSCALL)) {
        serve_linux(process);
    } else {
        fail_syscall(process, ENDING_UNKNOWN_SYSCALL, "there is no syscall number %d",
                     (int32_t)number);
    }
}

static void handle_syscall(Process *process) {
    process->effects.count = 0;
    if (is_at_end_of_text(process)) {
        reach_end_of_text(process);
        return;
    }
    call_service(process);
    ProcessStatus status = process->state.status;
    if (status == PROCESS_RUNNING || status == PROCESS_EXITED) {
        machine_finish_syscall(process->machine);
    } else if (status == PROCESS_FAULTED && process->dialect->syscall_errors_trap &&
               process->state.ending != ENDING_NO_INPUT && handler_can_take(process)) {
        trap(process);
    }
}

// ---- Running ----

static void run_machine(Process *process, uint64_t budget) {
    switch (machine_run(process->machine, budget)) {
    case STOP_SYSCALL:
        handle_syscall(process);
        break;
    case STOP_EXCEPTION:
        handle_exception(process);
        break;
    case STOP_BREAKPOINT:
        process->state.status = PROCESS_AT_BREAKPOINT;
        break;
    case STOP_REQUESTED:
        process->state.status = process_has_ended(process) ? process->state.status : PROCESS_PAUSED;
        break;
    default:
        break;
    }
}

// The count of instructions at which the program's time runs out.
static uint64_t steps_in_time(const Process *process) {
    const Limits *limits = &process->limits;
    uint64_t spent = process->state.syscall_time + process->state.time_slept;
    if (!limits->time) {
        return NO_LIMIT;
    }
    return spent < limits->time ? (limits->time - spent) / limits->step_time : 0;
}

static void reach_step_limit(Process *process) {
    const Processor *processor = &process->machine->processor;
    if (is_at_end_of_text(process) && processor->next_pc == processor->pc + 4) {
        reach_end_of_text(process);
    } else {
        end_process(process, PROCESS_LIMITED, ENDING_STEP_LIMIT);
    }
}

ProcessStatus process_run(Process *process, uint64_t budget) {
    if (process_has_ended(process)) {
        return process->state.status;
    }
    const uint64_t *count = &process->machine->processor.instructions;
    uint64_t end = *count + least(budget, UINT64_MAX - *count);
    process->state.status = PROCESS_RUNNING;
    while (process->state.status == PROCESS_RUNNING) {
        uint64_t quiet = devices_tick(process);
        uint64_t last_step = least(process->limits.steps, steps_in_time(process));
        if (*count >= process->limits.steps) {
            reach_step_limit(process);
        } else if (*count >= last_step) {
            end_process(process, PROCESS_LIMITED, ENDING_TIME_LIMIT);
        } else {
            // With no budget left, this still takes an interrupt that a syscall or tick made due.
            bool is_last = *count == end;
            run_machine(process, least(quiet, least(end, last_step) - *count));
            if (is_last) {
                break;
            }
        }
    }
    console_flush(process);
    return process->state.status;
}

// ---- Saving and freeing ----

void system_state_copy(SystemState *copy, const SystemState *state) {
    system_state_free(copy);
    *copy = *state;
    copy->input = (Buffer){0};
    copy->input_taken = 0;
    if (state->input.length > state->input_taken) {
        buffer_append(&copy->input, state->input.bytes + state->input_taken,
                      state->input.length - state->input_taken);
    }
    memset(&copy->generators, 0, sizeof copy->generators);
    for (size_t i = 0; i < state->generators.count; i++) {
        array_push(&copy->generators, state->generators.items[i]);
    }
    memset(&copy->signals.actions, 0, sizeof copy->signals.actions);
    for (size_t i = 0; i < state->signals.actions.count; i++) {
        array_push(&copy->signals.actions, state->signals.actions.items[i]);
    }
}

void system_state_free(SystemState *state) {
    buffer_free(&state->input);
    array_free(&state->generators);
    array_free(&state->signals.actions);
}

void process_free(Process *process) {
    for (uint32_t descriptor = 0; descriptor < MAX_OPEN_FILES; descriptor++) {
        file_close(process, descriptor);
    }
    system_state_free(&process->state);
    array_free(&process->effects);
    buffer_free(&process->output);
    buffer_free(&process->scratch);
}
