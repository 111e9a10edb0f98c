// The run loop with nothing watching.

#define OBSERVED false
#include "machine/run_loop.h"

Stop interpret_bare(Machine *machine, uint64_t budget) {
    return run_loop(machine, budget);
}
