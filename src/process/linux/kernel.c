// Makes, copies and frees what Linux keeps for a process.

#include "process/linux/linux.h"

#include <stdlib.h>

Kernel *kernel_of(Process *process) {
    if (!process->state.kernel) {
        process->state.kernel = allocate(sizeof(Kernel));
    }
    return process->state.kernel;
}

Kernel *kernel_copy(const Kernel *kernel) {
    Kernel *copy = memcpy(allocate(sizeof *copy), kernel, sizeof *copy);
    memset(&copy->signals.actions, 0, sizeof copy->signals.actions);
    for (size_t i = 0; i < kernel->signals.actions.count; i++) {
        array_push(&copy->signals.actions, kernel->signals.actions.items[i]);
    }
    return copy;
}

void kernel_free(Kernel *kernel) {
    if (kernel) {
        array_free(&kernel->signals.actions);
        free(kernel);
    }
}

uint64_t kernel_tick(Process *process) {
    (void)process;
    return NO_LIMIT;
}
