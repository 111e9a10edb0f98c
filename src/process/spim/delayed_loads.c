// SPIM's -delayed_loads: the instruction after a load still sees the register's old value. The
// machine loads at once, so this observer takes the value back, and delivers it a step later.

#include "process/spim/spim.h"

static void after_step(Observer *observer, Machine *machine, const Step *step) {
    DelayedLoads *loads = (DelayedLoads *)observer;
    uint32_t *registers = machine->processor.registers;
    DelayedLoads earlier = *loads;
    size_t count = 0;
    if (step->decoded->class == CLASS_LOAD && step->outcome != OUTCOME_EXCEPTION) {
        for (const uint8_t *target = step->decoded->registers.writes;
             *target && *target < COUNT_OF(loads->before); target++) {
            loads->values[count] = registers[*target];
            loads->waiting[count++] = *target;
            registers[*target] = loads->before[*target];
        }
    }
    loads->waiting[count] = REGISTER_ZERO;
    for (size_t i = 0; earlier.waiting[i]; i++) {
        registers[earlier.waiting[i]] = earlier.values[i];
    }
    memcpy(loads->before, registers, sizeof loads->before);
}

void delayed_loads_attach(DelayedLoads *loads, Machine *machine) {
    *loads = (DelayedLoads){.observer.after_step = after_step};
    memcpy(loads->before, machine->processor.registers, sizeof loads->before);
    machine_add_observer(machine, &loads->observer);
}
