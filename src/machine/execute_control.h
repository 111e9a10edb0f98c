// Branches, jumps and calls. Each only says where to go; the run loop deals with the delay slot.

#ifndef HILO_MACHINE_EXECUTE_CONTROL_H
#define HILO_MACHINE_EXECUTE_CONTROL_H

#include "machine/call_chain.h"
#include "machine/execute.h"

ALWAYS_INLINE Outcome branch_if(bool condition) {
    return condition ? OUTCOME_TAKEN : OUTCOME_NOT_TAKEN;
}

// Turns a branch into a branch-likely.
ALWAYS_INLINE Outcome likely(const Machine *machine, Outcome outcome) {
    bool skips = machine->delay_slots || machine->quirks.likely_always_skips;
    return outcome == OUTCOME_NOT_TAKEN && skips ? OUTCOME_SKIP_SLOT : outcome;
}

ALWAYS_INLINE uint32_t return_address(const Machine *machine, const Instruction *instruction) {
    return instruction->address + (machine->delay_slots ? 8 : 4);
}

ALWAYS_INLINE void record_call(Machine *machine, uint32_t site, uint32_t procedure) {
    Processor *processor = &machine->processor;
    add_call(&processor->chain, site, procedure, processor->registers[REGISTER_SP]);
}

// Linking happens whether or not the branch is taken. Position-independent code branches to its
// own return address just to learn it, and that is no call.
ALWAYS_INLINE Outcome call_if(Machine *machine, const Instruction *instruction, bool condition) {
    uint32_t link = return_address(machine, instruction);
    set_register(machine, REGISTER_RA, link);
    if (condition && IMMEDIATE != link) {
        record_call(machine, instruction->address, IMMEDIATE);
    }
    return branch_if(condition);
}

EXECUTE(jal) {
    set_register(machine, REGISTER_RA, return_address(machine, instruction));
    record_call(machine, instruction->address, IMMEDIATE);
    return OUTCOME_TAKEN;
}

EXECUTE(jalr) {
    uint32_t target = RS;
    set_rd(return_address(machine, instruction));
    record_call(machine, instruction->address, target);
    internals(machine)->jump_target = target;
    return OUTCOME_INDIRECT;
}

ALWAYS_INLINE bool is_latest_return_address(const Machine *machine, uint32_t address) {
    const CallChain *chain = &machine->processor.chain;
    const Call *latest = &chain->calls[call_slot(chain->depth - 1)];
    return address == latest->site + (machine->delay_slots ? 8 : 4);
}

EXECUTE(jr) {
    bool is_return = LIKELY(instruction->rs == REGISTER_RA) ||
                     (machine->follows_every_return && is_latest_return_address(machine, RS));
    if (is_return && machine->processor.chain.depth > 0) {
        machine->processor.chain.depth--;
    }
    internals(machine)->jump_target = RS;
    return OUTCOME_INDIRECT;
}

// clang-format off
EXECUTE(j)       { return OUTCOME_TAKEN; }
EXECUTE(beq)     { return branch_if(RS == RT); }
EXECUTE(bne)     { return branch_if(RS != RT); }
EXECUTE(blez)    { return branch_if((int32_t)RS <= 0); }
EXECUTE(bgtz)    { return branch_if((int32_t)RS > 0); }
EXECUTE(bltz)    { return branch_if((int32_t)RS < 0); }
EXECUTE(bgez)    { return branch_if((int32_t)RS >= 0); }
EXECUTE(bltzal)  { return call_if(machine, instruction, (int32_t)RS < 0); }
EXECUTE(bgezal)  { return call_if(machine, instruction, (int32_t)RS >= 0); }
EXECUTE(bc1f)    { return branch_if(!tested_condition(machine, instruction)); }
EXECUTE(bc1t)    { return branch_if(tested_condition(machine, instruction)); }

EXECUTE(beql)    { return likely(machine, execute_beq(machine, instruction)); }
EXECUTE(bnel)    { return likely(machine, execute_bne(machine, instruction)); }
EXECUTE(blezl)   { return likely(machine, execute_blez(machine, instruction)); }
EXECUTE(bgtzl)   { return likely(machine, execute_bgtz(machine, instruction)); }
EXECUTE(bltzl)   { return likely(machine, execute_bltz(machine, instruction)); }
EXECUTE(bgezl)   { return likely(machine, execute_bgez(machine, instruction)); }
EXECUTE(bltzall) { return likely(machine, execute_bltzal(machine, instruction)); }
EXECUTE(bgezall) { return likely(machine, execute_bgezal(machine, instruction)); }
EXECUTE(bc1fl)   { return likely(machine, execute_bc1f(machine, instruction)); }
EXECUTE(bc1tl)   { return likely(machine, execute_bc1t(machine, instruction)); }
// clang-format on

#endif
