// The run loop that tells the observers of each step.

#define OBSERVED true
#include "machine/run_loop.h"

Stop interpret_observed(Machine *machine, uint64_t budget) {
    return run_loop(machine, budget);
}
