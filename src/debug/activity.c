// The interpreter decodes an instruction when it first runs it. So if the decoded instructions are
// forgotten at each checkpoint, those that are found at the next are exactly the ones that ran, and
// the run loop has paid nothing to keep track of them.

#include "debug/activity.h"

void activity_mark(Activity *activity, MarkKind kind, uint32_t address_or_register) {
    static const unsigned SHIFTS[MARK_KINDS] = {
        [MARK_INSTRUCTION] = 2, [MARK_SAVE] = 2, [MARK_PAGE] = PAGE_BITS};
    uint32_t number = address_or_register >> SHIFTS[kind];
    uint32_t bit = (number + number / ACTIVITY_BITS * 1021) % ACTIVITY_BITS;
    activity->bits[kind][bit / 64] |= 1ULL << bit % 64;
}

void activity_merge(Activity *activity, const Activity *other) {
    activity->lowest_depth = least(activity->lowest_depth, other->lowest_depth);
    for (size_t kind = 0; kind < MARK_KINDS; kind++) {
        for (size_t i = 0; i < ACTIVITY_BITS / 64; i++) {
            activity->bits[kind][i] |= other->bits[kind][i];
        }
    }
}

bool activities_meet(const Activity *a, const Activity *b) {
    uint64_t shared = 0;
    for (size_t kind = 0; kind < MARK_KINDS; kind++) {
        for (size_t i = 0; i < ACTIVITY_BITS / 64; i++) {
            shared |= a->bits[kind][i] & b->bits[kind][i];
        }
    }
    return shared != 0;
}

bool activity_adds(const Activity *activity, const Activity *known, MarkKind kind) {
    uint64_t added = 0;
    for (size_t i = 0; i < ACTIVITY_BITS / 64; i++) {
        added |= activity->bits[kind][i] & ~known->bits[kind][i];
    }
    return added != 0;
}

// ---- Instructions ----

void activity_mark_instruction(Activity *activity, const Decoded *decoded) {
    static const uint8_t SYSCALL_RESULTS[] = {REGISTER_V0, REGISTER_V1, REGISTER_A0,    REGISTER_A1,
                                              REGISTER_A3, REGISTER_F0, REGISTER_F0 + 1};
    activity_mark(activity, MARK_INSTRUCTION, decoded->instruction.address);
    if (may_save_register(&decoded->instruction)) {
        activity_mark(activity, MARK_SAVE, decoded->instruction.address);
    }
    for (const uint8_t *number = decoded->registers.writes; *number; number++) {
        activity_mark(activity, MARK_REGISTER, *number);
    }
    for (size_t i = 0; decoded->class == CLASS_SYSTEM && i < COUNT_OF(SYSCALL_RESULTS); i++) {
        activity_mark(activity, MARK_REGISTER, SYSCALL_RESULTS[i]);
    }
}

// ---- Calls ----

uint32_t call_depth(Machine *machine) {
    const Processor *processor = &machine->processor;
    const CallChain *chain = &processor->chain;
    if (!machine_in_delay_slot(machine)) {
        return chain->depth;
    }
    // The chain follows a jump at once, one instruction before the program does.
    const Call *latest = call_chain_at(chain, chain->depth - 1);
    if (latest && latest->site == processor->pc - 4 && latest->procedure == processor->next_pc) {
        return chain->depth - 1;
    }
    Instruction jump = instruction_decode(machine_word(machine, processor->pc - 4), 0);
    const Call *left = &chain->calls[call_slot(chain->depth)];
    bool is_return = jump.operation == OP_JR && (left->site + 8 == processor->next_pc ||
                                                 (jump.rs == REGISTER_RA && chain->depth > 0));
    return chain->depth + is_return;
}

// A call that ends and is made again from the same place leaves the chain looking as it did. So the
// records of the calls are altered for the length of the run, in a bit that the machine
// ignores. A record that is still altered afterwards was not made anew: its call never ended.
ProcessStatus activity_run(Activity *activity, Process *process, uint64_t budget) {
    CallChain *chain = &process->machine->processor.chain;
    uint32_t depth = least(chain->depth, call_depth(process->machine));
    activity->lowest_depth = least(activity->lowest_depth, depth);
    uint32_t count = budget == 1 ? 0 : least(activity->lowest_depth, CALLS_KEPT);
    uint32_t altered[CALLS_KEPT];
    for (uint32_t i = 0; i < count; i++) {
        chain->calls[i].stack_pointer ^= CALL_MARK;
        altered[i] = chain->calls[i].stack_pointer;
    }
    ProcessStatus status = process_run(process, budget);
    depth = least(depth, chain->depth);
    uint32_t lasted = budget == 1 ? depth : 0;
    for (uint32_t i = 0; i < count; i++) {
        Call *call = &chain->calls[i];
        if (call->stack_pointer == altered[i]) {
            call->stack_pointer ^= CALL_MARK;
            if (call->depth < depth && call->depth >= lasted) {
                lasted = call->depth + 1;
            }
        }
    }
    activity->lowest_depth = least(activity->lowest_depth, lasted);
    return status;
}
