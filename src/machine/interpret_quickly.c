// The quick loop with nothing watching.

#define LOGGED false
#include "machine/quick_loop.h"

uint64_t interpret_quickly(Machine *machine, uint64_t budget) {
    return run_quickly(machine, budget);
}
