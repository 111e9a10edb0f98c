// Which calls are in progress. Each linking jump adds a record to the processor's chain, and each
// `jr $ra` takes one off (execute_control.h):
//
//                                    the chain afterwards
//     main:  sw   $sp, saved_sp
//            jal  parse              parse
//     parse: addi $sp, $sp, -8
//            jal  term               parse, term
//     term:  jr   $ra                parse
//
// A longjmp or a C++ exception leaves several calls at once, and none of them returns:
//
//     term:  lw   $sp, saved_sp      parse, term     $sp is as it was when parse was called,
//            j    recover            (empty)         and this goes to main's code: both are over
//
// To look for that at every jump would slow every program. But it always begins with a rare kind
// of instruction, which gives $sp a value from somewhere else. So on a machine that
// `follows_every_return`, such an instruction never stays decoded, and the run loop stops at it as
// at a breakpoint. The next few instructions then run one at a time, to see where they lead.

#include "machine/call_chain.h"

enum {
    MOST_STEPS_WATCHED = 32,
    // A call that was made further than this below the new $sp was made on another stack. It
    // belongs to a coroutine, which may go on later.
    MOST_BYTES_PUSHED = 512
};

const Call *call_chain_at(const CallChain *chain, uint32_t depth) {
    const Call *call = &chain->calls[call_slot(depth)];
    return depth < chain->depth && call->depth == depth ? call : NULL;
}

// Procedures push and pop by constants, which may come through $at, and restore $sp from $fp or
// from their frame. alloca subtracts.
bool replaces_stack_pointer(const Decoded *decoded) {
    const RegisterUse *use = &decoded->registers;
    if (use->writes[0] != REGISTER_SP) {
        return false;
    }
    Operation operation = decoded->instruction.operation;
    bool is_relative = use->reads[0] == REGISTER_SP || use->reads[0] == REGISTER_FP;
    bool adds_register = (operation == OP_ADDU || operation == OP_ADD) &&
                         decoded->instruction.rs == REGISTER_SP &&
                         decoded->instruction.rt > REGISTER_AT; // As the unwinder of C++ does.
    return !is_relative || adds_register;
}

// ---- Which calls are over ----

// How far $sp has risen since the call was made.
static int64_t bytes_popped(const Machine *machine, const Call *call) {
    return (int64_t)(machine->processor.registers[REGISTER_SP] & ~CALL_MARK) -
           (call->stack_pointer & ~CALL_MARK);
}

// The depth that is left without the calls whose frames have been popped.
static uint32_t depth_by_stack(const Machine *machine) {
    enum { OUTERMOST = CALLS_KEPT / 2 };
    const CallChain *chain = &machine->processor.chain;
    uint32_t depth = chain->depth;
    if (depth > OUTERMOST && bytes_popped(machine, &chain->calls[OUTERMOST - 1]) >= 0) {
        depth = OUTERMOST; // This passes over the calls that are no longer kept.
    }
    const Call *outermost = NULL;
    for (const Call *call; (call = call_chain_at(chain, depth - 1)); depth--) {
        if (bytes_popped(machine, call) < 0) {
            break;
        }
        outermost = call;
    }
    return outermost && bytes_popped(machine, outermost) <= MOST_BYTES_PUSHED ? depth
                                                                              : chain->depth;
}

// The depth, from `lowest` up, of the procedure that starts most closely before pc.
static uint32_t depth_by_code(const Machine *machine, uint32_t lowest) {
    const CallChain *chain = &machine->processor.chain;
    uint32_t pc = machine->processor.pc;
    uint32_t best = 0;
    uint32_t best_distance = UINT32_MAX;
    if (lowest == 0) { // Nothing called the program's first code, but its own call lies in it.
        best_distance = least(pc, pc - chain->calls[0].site);
    }
    for (uint32_t depth = lowest; depth <= least(chain->depth, lowest + CALLS_KEPT); depth++) {
        const Call *call = call_chain_at(chain, depth - 1);
        if (call && pc - call->procedure <= best_distance) {
            best = depth;
            best_distance = pc - call->procedure;
        }
    }
    return best_distance == UINT32_MAX ? chain->depth : best;
}

static bool returns_to(const Machine *machine, const Call *call, uint32_t address) {
    return address == call->site + (machine->delay_slots ? 8 : 4);
}

// A procedure with a very large frame pops it by adding a register to $sp.
static bool has_popped_own_frame(const Machine *machine) {
    const CallChain *chain = &machine->processor.chain;
    const Call *latest = call_chain_at(chain, chain->depth - 1);
    return latest && !chain->loaded_stack && bytes_popped(machine, latest) == 0 &&
           returns_to(machine, latest, machine->processor.registers[REGISTER_RA]);
}

// Whoever runs the machine may be waiting for one of these calls to return, so it stops.
static bool unwind_to(Machine *machine, uint32_t depth) {
    CallChain *chain = &machine->processor.chain;
    if (depth == chain->depth || has_popped_own_frame(machine)) {
        return false;
    }
    chain->depth = depth;
    chain->unwound_at = machine->processor.instructions;
    machine->stop_requested = true;
    return true;
}

// ---- Watching where the program goes ----

// If this was no ordinary return, then $sp says whose code it has led to.
static void follow_indirect_jump(Machine *machine, Register through) {
    CallChain *chain = &machine->processor.chain;
    if (returns_to(machine, &chain->calls[call_slot(chain->depth)], machine->processor.pc)) {
        return;
    }
    uint32_t depth = chain->depth;
    if (through == REGISTER_RA) {
        chain->depth++; // The jump was taken for a return.
    }
    if (!unwind_to(machine, depth_by_stack(machine))) {
        chain->depth = depth;
    }
}

// Hand-written code may restore $sp before or after it jumps, so pc must be in the caller too.
static void follow_other_step(Machine *machine) {
    CallChain *chain = &machine->processor.chain;
    const Call *latest = call_chain_at(chain, chain->depth - 1);
    if (!latest || bytes_popped(machine, latest) < 0) {
        chain->steps_watched = 0;
        return;
    }
    unwind_to(machine, depth_by_code(machine, depth_by_stack(machine)));
}

// The jump that takes effect when the instruction at pc has run. Or else it is some other word.
static Instruction jump_in_progress(const Machine *machine) {
    uint32_t address = machine->processor.pc & ~3U;
    if (machine_in_delay_slot(machine)) {
        address -= 4;
    }
    return instruction_decode(machine_peek_word(machine, address), address);
}

Stop run_watched_step(Machine *machine, bool is_at_switch) {
    Processor *processor = &machine->processor;
    CallChain *chain = &processor->chain;
    uint32_t pc = processor->pc;
    uint32_t depth = chain->depth;
    Instruction jump = jump_in_progress(machine);
    bool loads = is_at_switch && decoded_at(machine, pc)->class == CLASS_LOAD;
    Stop stop = machine_interpret(machine, 1);
    if (is_at_switch) {
        memory_forget_code(machine->memory, pc, 4);
    }
    if (stop != STOP_BUDGET && stop != STOP_YIELD) {
        return stop; // Nothing has run.
    }
    if (is_at_switch) {
        chain->steps_watched = MOST_STEPS_WATCHED;
        chain->loaded_stack = loads;
    }
    chain->steps_watched--;
    if (chain->depth > depth || processor->cp0[CP0_STATUS] & STATUS_EXCEPTION_LEVEL) {
        chain->steps_watched = 0; // A call, or a handler that has a stack of its own.
    } else if (machine_in_delay_slot(machine)) {
        chain->steps_watched++;
    } else if (jump.operation == OP_JR) {
        follow_indirect_jump(machine, jump.rs);
        chain->steps_watched = 0;
    } else {
        follow_other_step(machine);
    }
    return stop;
}
