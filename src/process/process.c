// Runs a process: lets the machine go until it stops, and deals with why it did.
//
// For `li $v0, 5; syscall; sw $v0, 1($zero)`, the machine runs the li and stops at the syscall. The
// personality reads a number, the machine moves past the syscall, and then it stops again at the
// sw's bad address. The personality now either enters the program's handler or leaves it faulted.
//
// If the number has not been typed yet, the process stops as PROCESS_NEEDS_INPUT with the machine
// still at the syscall, so the next run just tries it again. Nothing ever waits inside the engine.

#include "hilo/runtime.h"
#include "process/services.h"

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

// ---- Syscalls and exceptions ----

static bool is_at_end_of_text(const Process *process) {
    uint32_t pc = process->machine->processor.pc;
    return pc % 4 == 0 && machine_peek_word(process->machine, pc) == END_OF_TEXT_WORD;
}

static void reach_end_of_text(Process *process) {
    const Processor *processor = &process->machine->processor;
    if (processor->next_pc != processor->pc + 4) {
        machine_finish_syscall(process->machine); // The last jump's empty delay slot.
        return;
    }
    bool has_result = process->dialect->follows_c_convention && !process->image->board &&
                      processor->registers[REGISTER_RA] == processor->pc;
    exit_process(process, has_result ? processor->registers[REGISTER_V0] : 0);
    process->state.ending = ENDING_END_OF_TEXT;
}

static void handle_syscall(Process *process) {
    process->effects.count = 0;
    if (is_at_end_of_text(process)) {
        reach_end_of_text(process);
        return;
    }
    process->personality->syscall(process);
    ProcessStatus status = process->state.status;
    if (status == PROCESS_RUNNING || status == PROCESS_EXITED) {
        machine_finish_syscall(process->machine);
    } else if (status == PROCESS_FAULTED) {
        process->personality->exception(process);
    }
}

static void handle_exception(Process *process) {
    end_process(process, PROCESS_FAULTED, ENDING_EXCEPTION);
    process->personality->exception(process);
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
        if (!process_has_ended(process)) {
            process->state.status = PROCESS_PAUSED;
        }
        break;
    default:
        break;
    }
}

// The count of instructions at which the program's steps or its time run out.
static uint64_t last_step_allowed(const Process *process) {
    const Limits *limits = &process->limits;
    if (!limits->time) {
        return limits->steps;
    }
    uint64_t spent = process->state.syscall_time + process->state.time_slept;
    uint64_t left = limits->time - least(spent, limits->time);
    uint64_t needed = 0; // Dividing is slow, and this is asked after every syscall.
    if (!__builtin_mul_overflow(limits->steps, limits->step_time, &needed) && needed <= left) {
        return limits->steps;
    }
    return least(limits->steps, left / limits->step_time);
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
        uint64_t (*tick)(Process *) = process->personality->tick;
        uint64_t quiet = tick ? tick(process) : devices_tick(process);
        if (process->state.requested.requests.count) {
            quiet = least(quiet, raise_requested_interrupts(process));
        }
        if (process->state.kernel) {
            quiet = least(quiet, kernel_tick(process));
        }
        if (process_has_ended(process)) {
            break; // A signal has ended it.
        }
        uint64_t last_step = last_step_allowed(process);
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

// The round in which it reaches a limit must really run.
static uint64_t rounds_within_limits(const Process *process, const Round *round) {
    const Limits *limits = &process->limits;
    const SystemState *state = &process->state;
    uint64_t now = process->machine->processor.instructions;
    if (process_has_ended(process) || now >= last_step_allowed(process)) {
        return 0;
    }
    uint64_t count = (limits->steps - now) / round->steps;
    if (limits->time) {
        uint64_t left =
            limits->time - state->syscall_time - state->time_slept - now * limits->step_time;
        count = least(count, left / (round->steps * limits->step_time + round->syscall_time));
    }
    if (round->output.length) {
        count = least(count, (limits->output - state->output_used) / round->output.length);
    }
    return count ? count - 1 : 0;
}

uint64_t process_pass_over_rounds(Process *process, const Round *round) {
    uint64_t count = rounds_within_limits(process, round);
    process->machine->processor.instructions += count * round->steps;
    process->state.syscall_time += count * round->syscall_time;
    for (uint64_t i = 0; round->output.length && i < count; i++) {
        console_print(process, round->output.start, round->output.length);
    }
    return count;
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
    copy->kernel = state->kernel ? kernel_copy(state->kernel) : NULL;
}

void system_state_free(SystemState *state) {
    buffer_free(&state->input);
    array_free(&state->generators);
    kernel_free(state->kernel);
    state->kernel = NULL;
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
