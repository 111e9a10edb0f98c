// The steps that Tomasulo's scheme takes in the same way with a reorder buffer and without one.

#ifndef HILO_TIMING_STATIONS_H
#define HILO_TIMING_STATIONS_H

#include "timing/dynamic.h"

ALWAYS_INLINE UnitKind station_of(InstructionClass class) {
    if (class == CLASS_LOAD || class == CLASS_STORE) {
        return class == CLASS_LOAD ? UNIT_LOAD : UNIT_STORE;
    }
    return unit_of(class) == UNIT_DIVIDE ? UNIT_MULTIPLY : unit_of(class);
}

// When the last operand is written that an instruction needs to execute, and the last that it needs
// only afterwards: the data of a store, or the register that lwl fills in.
typedef struct {
    uint64_t to_execute, data;
} OperandTimes;

ALWAYS_INLINE OperandTimes operand_times(Timing *timing, const Decoded *decoded,
                                         InstructionClass class) {
    const uint64_t *written = dynamic_of(timing)->written;
    const Instruction *instruction = &decoded->instruction;
    uint64_t all = latest_of(written, decoded->registers.reads);
    if (class != CLASS_LOAD && class != CLASS_STORE) {
        return (OperandTimes){all, 0};
    }
    Register index = is_in_address(instruction, instruction->rt) ? instruction->rt : REGISTER_ZERO;
    return (OperandTimes){later(written[instruction->rs], written[index]), all};
}

// Returns the first cycle in the unit. Each starts one operation in a cycle, except that a divider
// must first be empty. Divisions start in order.
ALWAYS_INLINE uint64_t take_unit(Timing *timing, InstructionClass class, uint64_t cycle) {
    if (class == CLASS_LOAD || class == CLASS_STORE) {
        return book(timing, UNIT_ADDRESS, cycle);
    }
    if (unit_of(class) != UNIT_DIVIDE) {
        return book(timing, is_control(class) ? UNIT_BRANCH : unit_of(class), cycle);
    }
    Dynamic *dynamic = dynamic_of(timing);
    uint64_t start = later(cycle, later(dynamic->divide_started, first_free(timing, UNIT_DIVIDE)));
    timing->waits[WAIT_UNIT] += start - cycle;
    dynamic->divide_started = start;
    occupy(timing, UNIT_DIVIDE, completion(timing, class, start));
    return start;
}

// Puts the result on a bus after the cycle `done`, and returns when. Stores and branches have no
// such stage, and give 0, unless they do write a register, as sc and jal do.
ALWAYS_INLINE uint64_t broadcast(Timing *timing, const Decoded *decoded, InstructionClass class,
                                 uint64_t done) {
    if ((class == CLASS_STORE || is_control(class)) && !decoded->registers.writes[0]) {
        return 0;
    }
    uint64_t write = book(timing, BUSES, done + 1);
    write_results(timing, decoded, write);
    return write;
}

#endif
