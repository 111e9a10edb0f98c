// What the execute_*.h files share. In them, each instruction's meaning is one small function,
// which the run loop inlines.

#ifndef HILO_MACHINE_EXECUTE_H
#define HILO_MACHINE_EXECUTE_H

#include "machine/internals.h"

// The quick loop sets this. There an instruction declines whatever is unusual, and leaves it to the
// run loop. That looks just like an exception, since that too has changed nothing.
#ifndef QUICK
#define QUICK false
#endif
#define OUTCOME_DECLINED OUTCOME_EXCEPTION

typedef Outcome Behaviour(Machine *machine, const Instruction *instruction);

#define EXECUTE(behaviour)                                                                         \
    ALWAYS_INLINE Outcome execute_##behaviour(Machine *machine __attribute__((unused)),            \
                                              const Instruction *instruction                       \
                                              __attribute__((unused)))

// The instruction's operands, as the manual names them.
#define RS (machine->processor.registers[instruction->rs])
#define RT (machine->processor.registers[instruction->rt])
#define IMMEDIATE (instruction->immediate)
#define HI (machine->processor.registers[REGISTER_HI])
#define LO (machine->processor.registers[REGISTER_LO])

ALWAYS_INLINE Outcome set_register(Machine *machine, unsigned number, uint32_t value) {
    machine->processor.registers[number] = value;
    if (!QUICK) { // The quick loop is given no instruction that writes to $zero.
        machine->processor.registers[REGISTER_ZERO] = 0; // Cheaper than asking which it was.
    }
    return OUTCOME_NEXT;
}

#define set_rd(value) set_register(machine, instruction->rd, value)
#define set_rt(value) set_register(machine, instruction->rt, value)

ALWAYS_INLINE Outcome raise_exception(Machine *machine, ExceptionCode code) {
    if (!QUICK) {
        machine->exception = (Exception){.code = code};
    }
    return OUTCOME_EXCEPTION;
}

// The floating-point condition code that a branch or conditional move tests.
ALWAYS_INLINE bool tested_condition(const Machine *machine, const Instruction *instruction) {
    return machine->processor.registers[REGISTER_FCC0 + instruction->rt / 4];
}

// Out of line, in access.c. One that fails sets the machine's exception.
bool may_access(Machine *machine, uint32_t address, unsigned size, unsigned alignment,
                Permission needed);
bool load_slowly(Machine *machine, uint32_t address, unsigned size, unsigned alignment);
Outcome store_slowly(Machine *machine, uint32_t address, unsigned size, unsigned alignment,
                     uint64_t value);
const Decoded *fetch_slowly(Machine *machine, uint32_t address);

bool has_breakpoint(const Machine *machine, uint32_t address);
Stop interpret_bare(Machine *machine, uint64_t budget);
Stop interpret_observed(Machine *machine, uint64_t budget);

#endif
