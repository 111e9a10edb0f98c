// Finds that a program is stuck in a loop that changes nothing, and passes over the rounds that are
// left before its limit. A student who forgets to advance a pointer writes such a loop:
//
//     next:   beq  $t0, $t1, done
//             lw   $t2, 0($t0)
//             sw   $t2, 0($a0)
//             b    next              a round ends at this branch
//
// If two rounds in a row end with the same registers, and store the same values in the same places,
// then the second left the machine just as it found it. So will every later one, and they need only
// be counted, and what they print repeated. The test ends as if they had all run: at the same line,
// and with the same output and mix.

#include "grade/trial.h"

#include <stdlib.h>

enum { MOST_WATCHED = 512 };

typedef struct {
    uint32_t address;
    Operation operation;
    uint32_t stored_at, stored[2]; // The words that a store left there.
} RoundStep;

// The registers, the vector unit and the FPU's status.
enum {
    STATE_START = offsetof(Processor, registers),
    STATE_BYTES = offsetof(Processor, instructions) - STATE_START
};

typedef struct {
    Observer observer;
    const Process *process;
    bool may_print;
    RoundStep steps[MOST_WATCHED]; // Since the branch.
    size_t count;
    uint32_t branch, depth;
    char state[STATE_BYTES]; // After the branch.
    size_t first_length;     // Of the round after which they were first the same again, or 0.
    uint64_t printed, syscall_time; // By the end of that round; and then, in the next one alone.
    enum { SEEKS_BRANCH, RECORDS, GAVE_UP, IS_STUCK } phase;
} RoundWatch;

static bool only_prints(const Process *process) {
    enum { PRINT_INTEGER = 1, PRINT_STRING = 4, PRINT_CHARACTER = 11 };
    for (size_t i = 0; i < process->effects.count; i++) {
        if (process->effects.items[i].kind == EFFECT_WRITES_REGISTER) {
            return false; // So $v0 may be a result, and not the syscall's number.
        }
    }
    uint32_t number = process->machine->processor.registers[REGISTER_V0];
    return (number >= PRINT_INTEGER && number <= PRINT_STRING) || number == PRINT_CHARACTER;
}

// Whether what it does could depend on the time, or change anything outside.
static bool reaches_out(const RoundWatch *watch, const Machine *machine, const Step *step) {
    const Decoded *decoded = step->decoded;
    if (step->outcome == OUTCOME_SYSCALL) {
        return !watch->may_print || !only_prints(watch->process);
    }
    return step->outcome == OUTCOME_EXCEPTION || decoded->class == CLASS_SYSTEM ||
           decoded->instruction.operation == OP_RDHWR || decoded->bytes > sizeof(uint64_t) ||
           (decoded->bytes && step_access(machine, step).address >= DEVICE_BASE);
}

static void record(RoundWatch *watch, Machine *machine, const Step *step) {
    const Instruction *instruction = &step->decoded->instruction;
    RoundStep *kept = &watch->steps[watch->count++];
    *kept = (RoundStep){instruction->address, .operation = instruction->operation};
    if (step->decoded->class == CLASS_STORE) {
        Access bytes = step_access(machine, step);
        kept->stored_at = bytes.address;
        kept->stored[0] = machine_peek_data(machine, bytes.address & ~3U);
        kept->stored[1] = machine_peek_data(machine, (bytes.address + bytes.size - 1) & ~3U);
    }
}

static void end_round(RoundWatch *watch) {
    size_t length = watch->first_length;
    watch->printed = watch->process->state.output_used - watch->printed;
    watch->syscall_time = watch->process->state.syscall_time - watch->syscall_time;
    if (length == 0) {
        watch->first_length = watch->count;
        return;
    }
    bool is_same = watch->count == 2 * length &&
                   memcmp(watch->steps, watch->steps + length, length * sizeof(RoundStep)) == 0;
    watch->phase = is_same ? IS_STUCK : GAVE_UP;
}

static void watch_step(Observer *observer, Machine *machine, const Step *step) {
    RoundWatch *watch = (RoundWatch *)observer;
    const char *state = (const char *)&machine->processor + STATE_START;
    uint32_t address = step->decoded->instruction.address;
    if (watch->phase >= GAVE_UP) {
        return;
    }
    if (reaches_out(watch, machine, step) || watch->count == MOST_WATCHED) {
        watch->phase = GAVE_UP;
    } else if (watch->phase == RECORDS) {
        record(watch, machine, step);
        if (address == watch->branch && step->outcome == OUTCOME_TAKEN &&
            machine->processor.chain.depth == watch->depth &&
            memcmp(state, watch->state, STATE_BYTES) == 0) {
            end_round(watch);
        }
    } else if (step->outcome == OUTCOME_TAKEN) {
        watch->phase = RECORDS;
        watch->branch = address;
        watch->depth = machine->processor.chain.depth;
        memcpy(watch->state, state, STATE_BYTES);
    }
}

// Nothing counts its steps one by one, and no interrupt or signal can come.
bool may_pass_over_rounds(const Trial *trial, const Session *session) {
    const Process *process = &session->process;
    return !session->checker && !session->timing && !session->machine->exception_vector &&
           !process->image->board && !process->state.kernel &&
           !process->state.requested.requests.count && !trial->test_case->is_game &&
           !trial->round.count;
}

static void pass_over_rounds(Trial *trial, const RoundWatch *watch) {
    size_t length = watch->first_length;
    const Buffer *output = &trial->sandbox.output;
    Buffer printed = {0}; // By the latest steps, as many as make a round.
    buffer_append(&printed, buffer_slice(output).start + output->length - watch->printed,
                  watch->printed);
    Round round = {length, watch->syscall_time, buffer_slice(&printed)};
    trial->rounds_passed_over = process_pass_over_rounds(trial->process, &round);
    buffer_free(&printed);
    for (size_t i = 0; i < length; i++) {
        array_push(&trial->round, watch->steps[i].operation);
    }
}

void run_watching_rounds(Trial *trial, Session *session, uint64_t steps) {
    enum { GLANCE = 32 }; // Most loops show at once whether they are stuck.
    RoundWatch *watch = allocate(sizeof *watch);
    watch->observer.after_step = watch_step;
    watch->process = trial->process;
    watch->may_print = !is_stopped_by_flood(trial);
    machine_add_observer(session->machine, &watch->observer);
    for (size_t run = 0; run < MOST_WATCHED && watch->phase < GAVE_UP; run += GLANCE) {
        session_run(session, GLANCE);
        steps -= GLANCE;
    }
    machine_remove_observer(session->machine, &watch->observer);
    if (watch->phase == IS_STUCK) {
        pass_over_rounds(trial, watch);
    }
    free(watch);
    session_run(session, steps);
}

void add_rounds_to_mix(const Trial *trial, Mix *mix) {
    for (size_t i = 0; i < trial->round.count; i++) {
        mix->counts[trial->round.items[i]] += trial->rounds_passed_over;
    }
}
