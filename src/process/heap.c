// The heap, and the limit on memory. Memory counts when it is asked for, not when it is touched, so
// the limit falls at the same instruction on every host and engine.

#include "process/services.h"

bool claim_memory(Process *process, uint64_t size) {
    if (size > process->limits.memory - process->state.memory_used) {
        end_process(process, PROCESS_LIMITED, ENDING_MEMORY_LIMIT);
        return false;
    }
    process->state.memory_used += size;
    return true;
}

bool move_heap_end(Process *process, uint64_t end) {
    SystemState *state = &process->state;
    Memory *memory = process->machine->memory;
    uint64_t mapped = align_up(state->heap_end, PAGE_BYTES);
    if (end < state->heap_end) {
        uint64_t kept = align_up(end, PAGE_BYTES);
        memory_map(memory, kept, mapped - kept, 0);
        state->memory_used -= state->heap_end - end;
    } else if (end > process->stack_start - PAGE_BYTES) {
        end_process(process, PROCESS_LIMITED, ENDING_MEMORY_LIMIT);
        return false;
    } else if (!claim_memory(process, end - state->heap_end)) {
        return false;
    } else if (end > mapped || !memory_permissions(memory, state->heap_end)) {
        memory_map(memory, state->heap_end, end - state->heap_end, MAY_READ | MAY_WRITE);
    }
    state->heap_end = end;
    return true;
}
