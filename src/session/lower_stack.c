// Starts a program again with a lower $sp, when it has stepped past the top of the stack.
//
// $sp starts at 0x7ffffffc, as the textbook says. So `addi $sp, $sp, 4` there overflows, though
// SPIM and MARS allow it: they start $sp about 4 KiB lower. The sum cannot just wrap around,
// because signed comparisons of addresses would then go wrong.
//
// The second run is answered from the record of the first, and reaches the world only when it has
// come as far. By then it must have printed, written and asked for exactly the same. Otherwise it
// is dropped, and the fault stands.

#include "hilo/mix.h"
#include "session/past.h"

#define TEXTBOOK_STACK_POINTER 0x7ffffffcU

bool stack_may_be_lowered(const Process *process, const Settings *settings) {
    return !settings->load.dialect && !process_has_own_runtime(process) && !process->image->board &&
           process->dialect->stack_pointer < TEXTBOOK_STACK_POINTER;
}

void session_load_lower(Session *session, const Process *first, const Settings *settings,
                        Host host) {
    Settings lower = *settings;
    lower.load.dialect = first->dialect;
    uint32_t address = first->machine->processor.pc;
    session_load(session, first->image, &lower, host);
    session->lowered_at = address;
}

// A large number that has nothing to do with $sp is the same in both runs.
static bool would_overflow_again(Machine *first, const Machine *second) {
    Instruction sum =
        instruction_decode(machine_word(first, first->processor.pc), first->processor.pc);
    const uint32_t *before = first->processor.registers;
    const uint32_t *now = second->processor.registers;
    return second->processor.pc == sum.address && now[sum.rs] == before[sum.rs] &&
           (sum.operation == OP_ADDI || now[sum.rt] == before[sum.rt]);
}

bool session_catch_up(Session *session, Machine *first, bool (*is_cancelled)(void)) {
    uint64_t time = first->processor.instructions;
    enum { BUDGET = 1 << 22 };
    const uint64_t *now = &session->machine->processor.instructions;
    for (ProcessStatus status = PROCESS_RUNNING; *now < time && status <= PROCESS_PAUSED;) {
        if (is_cancelled && is_cancelled()) {
            return false;
        }
        status = session_run(session, least(time - *now, BUDGET));
    }
    return *now == time && !process_has_ended(&session->process) &&
           !would_overflow_again(first, session->machine);
}

bool session_lower_stack(Session *session, const Settings *settings, bool (*is_cancelled)(void)) {
    RecordPosition end;
    Playback playback = {.record = session_past_record(session->past, &end)};
    if (!playback.record || session->lowered_at ||
        !stack_may_be_lowered(&session->process, settings) ||
        !is_overflow_at_top_of_stack(&session->process)) {
        return false;
    }
    Session first = *session;
    session_open(session, first.engine);
    session_load_lower(session, &first.process, settings, playback_host(&playback));
    if (machine_mix(first.machine)) {
        machine_count_mix(session->machine);
    }
    if (!session_catch_up(session, first.machine, is_cancelled) ||
        !record_positions_agree(&playback.now, &end)) {
        session_close(session);
        *session = first;
        return false;
    }
    // The files that the first run opened now belong to the second.
    session->process.host = first.process.host;
    memset(first.process.state.descriptors, 0, sizeof first.process.state.descriptors);
    session_close(&first);
    return true;
}

void note_lowered_stack(const Session *session, Diagnostics *diagnostics) {
    const Process *process = &session->process;
    report_remark(diagnostics, image_position(process->image, session->lowered_at),
                  "this goes past the top of the stack. %s starts $sp lower, which hides that, so "
                  "hilo ran the program again with $sp at 0x%08x",
                  process->dialect->name == DIALECT_MARS ? "MARS" : "SPIM",
                  process->dialect->stack_pointer);
}
