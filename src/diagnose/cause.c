// Finds the cause of a fault, or of a run that does not end.
//
// Nothing is watched while a program runs, so a right one is not slowed. After a fault, the last
// few thousand instructions are run again to make a trail, and the bad value is followed back along
// it. Only if that leads off the trail's start is a longer one made.
//
// A program that was stopped in a loop is still in it. So there the trail is made by running a copy
// of the program a little further. So it is for a stack overflow, with some more stack.

#include "diagnose/fault.h"

#include <errno.h>

enum { SHORT_PAST = 1 << 12, LONG_PAST = 1 << 21, SHORT_FUTURE = 1 << 10, LONG_FUTURE = 1 << 20 };

static bool retrace(Cause *cause, uint64_t steps) {
    Past *past = cause->process->past;
    cause->notes.count = 0;
    cause->wants_longer_trail = cause->is_ahead = false;
    return past && past->retrace(past, steps, &cause->trail);
}

// The copy's world takes all output, and has no keys. Its future is unknown from the moment that it
// asks for anything else.
static int64_t serve_copy(void *context, const HostRequest *request) {
    Process *copy = context;
    bool has_no_input = request->service == HOST_READ && request->handle == HANDLE_INPUT &&
                        copy->state.reads_past_end;
    if (request->service == HOST_WRITE || request->service == HOST_NOTE) {
        return (int64_t)request->size;
    }
    if (has_no_input || request->service == HOST_SLEEP) {
        copy->state.time_slept = 0;
        return 0;
    }
    copy->machine->stop_requested |= request->service != HOST_POLL;
    return -EAGAIN;
}

static bool has_overflowed_stack(const Process *process) {
    return process->state.ending == ENDING_EXCEPTION && process->machine->exception.needed &&
           is_stack_overflow(process);
}

// False if the copy could not go that far.
static bool look_ahead(Cause *cause, uint64_t steps) {
    enum { SYSCALL_NANOSECONDS = 1000000 }; // So that a loop of large prints is cut short.
    Process copy;
    if (!process_copy(&copy, cause->process, (Host){serve_copy, &copy})) {
        return false;
    }
    memory_copy_on_touch(copy.machine->memory, cause->process->machine->memory);
    if (has_overflowed_stack(cause->process)) {
        memory_map(copy.machine->memory, copy.stack_start - STACK_BYTES, STACK_BYTES,
                   MAY_READ | MAY_WRITE);
    }
    copy.state.status = PROCESS_RUNNING;
    copy.state.syscall_time = copy.state.time_slept = 0;
    uint64_t end = copy.machine->processor.instructions + steps;
    copy.limits = (Limits){end, copy.limits.memory, NO_LIMIT,
                           end + SYSCALL_NANOSECONDS + 16 * steps, .step_time = 1};
    cause->is_ahead = true;
    trail_attach(&cause->trail, &copy);
    bool went_on =
        process_run(&copy, NO_LIMIT) == PROCESS_LIMITED && copy.state.ending != ENDING_MEMORY_LIMIT;
    trail_detach(&cause->trail);
    process_free_copy(&copy);
    return went_on;
}

static const Event *first_unbroken(const Cause *cause) {
    return cause->trail.events.items + cause->trail.first_unbroken;
}

// ---- Faults ----

static void trace_stack_overflow(Cause *cause) {
    const Event *end = array_last(&cause->trail.events);
    const Event *first = end - least(end - first_unbroken(cause), SHORT_PAST);
    if (!note_repeated_return(cause) && !note_unbalanced_return(cause, first, -1)) {
        note_loop(cause, first, LOOP_WENT_TOO_FAR);
    }
}

static void trace_pop_past_top(Cause *cause) {
    if (!note_repeated_return(cause) && !note_unbalanced_return(cause, first_unbroken(cause), 1)) {
        note_loop_around(cause, array_last(&cause->trail.events), LOOP_WENT_TOO_FAR);
    }
}

static void trace_access(Cause *cause, const Event *failure) {
    const Process *process = cause->process;
    Exception exception = process->machine->exception;
    Use base = use_of(failure, failure->instruction.rs);
    if (is_stack_overflow(process)) {
        trace_stack_overflow(cause);
    } else if (exception.alignment && points_to_memory(cause, exception.address) &&
               !is_from_compiler(cause, failure)) {
        trace_misalignment(cause, failure);
    } else if (base.number == REGISTER_SP && exception.address - STACK_END < STACK_BYTES) {
        trace_pop_past_top(cause);
    } else if (!points_to_memory(cause, exception.address) || is_from_compiler(cause, failure)) {
        trace_bad_address(cause, base);
    }
}

static void trace_jump(Cause *cause, const Event *failure) {
    const Event *jump = failure - least(failure - cause->trail.events.items,
                                        cause->process->machine->delay_slots ? 2 : 1);
    if (jump->outcome != OUTCOME_INDIRECT) {
        return;
    }
    if (event_is_return(jump)) {
        trace_bad_return(cause, jump);
    } else if (!note_load_for_address(cause, use_of(jump, jump->instruction.rs))) {
        note_origin(cause, use_of(jump, jump->instruction.rs));
    }
}

static void trace_overflow(Cause *cause, const Event *failure) {
    if (is_overflow_at_top_of_stack(cause->process)) {
        trace_pop_past_top(cause);
        return;
    }
    for (size_t i = 0; i < 2 && failure->registers.reads[i]; i++) {
        if (note_address_for_value(cause, use_of(failure, failure->registers.reads[i]))) {
            return;
        }
    }
    note_loop_around(cause, failure, LOOP_IF_ENDLESS);
}

static bool is_bad_address(const Cause *cause) {
    Exception exception = cause->process->machine->exception;
    return exception.needed & (MAY_READ | MAY_WRITE) &&
           !points_to_memory(cause, exception.address) && !is_stack_overflow(cause->process) &&
           exception.address - STACK_END >= STACK_BYTES;
}

static void trace_failure(Cause *cause, const Event *failure) {
    const Process *process = cause->process;
    Exception exception = process->machine->exception;
    Instruction guarded = guarded_instruction(process);
    if (is_bad_address(cause) && earlier_run(&cause->trail, failure) &&
        note_repeated_return(cause)) {
        return; // The line has worked once, and should not have run again.
    }
    if (process->state.ending != ENDING_EXCEPTION) {
        trace_syscall(cause, failure);
    } else if (exception.needed == MAY_EXECUTE) {
        trace_jump(cause, failure);
    } else if (exception.needed) {
        trace_access(cause, failure);
    } else if (exception.code == EXCEPTION_OVERFLOW) {
        trace_overflow(cause, failure);
    } else if (INSTRUCTION_FORMS[guarded.operation].class == CLASS_DIVIDE) {
        note_origin(cause, (Use){failure, guarded.rt, 0});
    }
    if (is_bad_address(cause) && cause->notes.count > 0 && cause->notes.count <= 2) {
        note_missing_return(cause, failure);
    }
}

void trace_fault(Cause *cause) {
    if (has_overflowed_stack(cause->process) && look_ahead(cause, SHORT_FUTURE) &&
        cause->trail.events.count) {
        trace_stack_overflow(cause);
        if (cause->notes.count) {
            return;
        }
    }
    for (uint64_t steps = SHORT_PAST; retrace(cause, steps); steps = LONG_PAST) {
        trail_add_failure(&cause->trail, cause->process);
        trace_failure(cause, array_last(&cause->trail.events));
        if (!cause->wants_longer_trail || steps == LONG_PAST) {
            break;
        }
    }
}

// ---- Runs that do not end ----

static bool note_endless_loop(Cause *cause, LoopQuestion question) {
    cause->notes.count = 0;
    return cause->trail.events.count &&
           (note_repeated_return(cause) || note_loop(cause, cause->trail.events.items, question));
}

void trace_endless_run(Cause *cause, LoopQuestion question) {
    if (cause->process->state.status == PROCESS_NEEDS_INPUT) {
        return;
    }
    // A longer look may show that the loop is only the inside of another. It costs less than
    // the run itself has done.
    uint64_t longer = least(cause->process->machine->processor.instructions / 256, LONG_FUTURE);
    if (!look_ahead(cause, SHORT_FUTURE)) {
        if (retrace(cause, SHORT_PAST)) {
            note_endless_loop(cause, question);
        }
    } else if (!note_endless_loop(cause, question) && longer > SHORT_FUTURE &&
               look_ahead(cause, longer)) {
        note_endless_loop(cause, question);
    }
}

void process_report_loop(const Process *process, bool only_if_endless, Diagnostics *diagnostics) {
    Cause cause = {.process = process, .image = process->image};
    if (!process_has_ended(process)) {
        trace_endless_run(&cause, only_if_endless ? LOOP_IF_ENDLESS : LOOP_MAY_BE_SLOW);
    }
    if (cause.notes.count) {
        Note first = cause.notes.items[0];
        report_remark(diagnostics, first.position, "%s", first.text);
        memmove(cause.notes.items, cause.notes.items + 1, --cause.notes.count * sizeof first);
        report_cause(&cause, diagnostics);
    }
    cause_free(&cause);
}

void cause_free(Cause *cause) {
    array_free(&cause->trail.events);
    array_free(&cause->notes);
    arena_free(&cause->arena);
}
