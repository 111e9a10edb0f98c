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

// Whether one of the few instructions before `address` is an `li` to that register.
static bool holds_constant(const Machine *machine, Register number, uint32_t address) {
    for (uint32_t earlier = address - 4; address - earlier <= 16; earlier -= 4) {
        uint32_t word = machine_peek_word(machine, earlier);
        Operation operation = operation_of(word);
        RegisterUse use = instruction_registers(operation, word);
        if (use.writes[0] == number) {
            return use.reads[0] == REGISTER_ZERO || operation == OP_ORI;
        }
    }
    return false;
}

// Procedures push and pop by constants, and restore $sp from $fp or from their frame. alloca
// subtracts a register, but the unwinder of C++ adds one.
bool replaces_stack_pointer(const Machine *machine, const Decoded *decoded) {
    const RegisterUse *use = &decoded->registers;
    const Instruction *instruction = &decoded->instruction;
    if (use->writes[0] != REGISTER_SP) {
        return false;
    }
    if ((instruction->operation == OP_ADDU || instruction->operation == OP_ADD) &&
        instruction->rs == REGISTER_SP) {
        return !holds_constant(machine, instruction->rt, instruction->address);
    }
    return use->reads[0] != REGISTER_SP && use->reads[0] != REGISTER_FP;
}

// ---- Which calls are over ----

// How far $sp has risen since the call was made.
static int64_t bytes_popped(const Call *call, uint32_t stack_pointer) {
    return (int64_t)(stack_pointer & ~CALL_MARK) - (call->stack_pointer & ~CALL_MARK);
}

// What is left of `highest` calls without those whose frames have been popped.
static uint32_t depth_by_stack(const CallChain *chain, uint32_t highest, uint32_t stack_pointer) {
    enum { OUTERMOST = CALLS_KEPT / 2 };
    uint32_t depth = highest;
    if (depth > OUTERMOST && bytes_popped(&chain->calls[OUTERMOST - 1], stack_pointer) >= 0) {
        depth = OUTERMOST; // This passes over the calls that are no longer kept.
    }
    const Call *outermost = NULL;
    for (const Call *call; (call = call_chain_at(chain, depth - 1)); depth--) {
        if (bytes_popped(call, stack_pointer) < 0) {
            break;
        }
        outermost = call;
    }
    if (!outermost || bytes_popped(outermost, stack_pointer) > MOST_BYTES_PUSHED) {
        return highest;
    }
    return depth;
}

// Hand-written code may restore $sp before or after it jumps. So of the procedures that $sp allows,
// the program is taken to be in the one that starts most closely before pc.
uint32_t calls_in_progress(const CallChain *chain, uint32_t highest, uint32_t pc,
                           uint32_t stack_pointer) {
    uint32_t lowest = depth_by_stack(chain, highest, stack_pointer);
    uint32_t best = highest;
    uint32_t best_distance = UINT32_MAX;
    if (lowest == 0) { // Nothing called the program's first code, but its own call lies in it.
        best = 0;
        best_distance = least(pc, pc - chain->calls[0].site);
    }
    for (uint32_t depth = lowest; depth <= least(highest, lowest + CALLS_KEPT); depth++) {
        const Call *call = call_chain_at(chain, depth - 1);
        if (call && call->procedure <= pc && pc - call->procedure <= best_distance) {
            best = depth;
            best_distance = pc - call->procedure;
        }
    }
    return best;
}

static uint32_t stack_pointer_of(const Machine *machine) {
    return machine->processor.registers[REGISTER_SP];
}

static bool returns_to(const Machine *machine, const Call *call, uint32_t address) {
    return address == call->site + (machine->delay_slots ? 8 : 4);
}

// A procedure may also pop its frame by way of another register, and then make a tail call.
static bool has_popped_own_frame(const Machine *machine) {
    const CallChain *chain = &machine->processor.chain;
    const Call *latest = call_chain_at(chain, chain->depth - 1);
    return latest && !chain->loaded_stack && bytes_popped(latest, stack_pointer_of(machine)) == 0 &&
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
    if (!unwind_to(machine, depth_by_stack(chain, chain->depth, stack_pointer_of(machine)))) {
        chain->depth = depth;
    }
}

static void follow_other_step(Machine *machine) {
    CallChain *chain = &machine->processor.chain;
    const Call *latest = call_chain_at(chain, chain->depth - 1);
    if (!latest || bytes_popped(latest, stack_pointer_of(machine)) < 0) {
        chain->steps_watched = 0;
        return;
    }
    unwind_to(machine, calls_in_progress(chain, chain->depth, machine->processor.pc,
                                         stack_pointer_of(machine)));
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
