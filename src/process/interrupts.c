// The interrupts that --interrupt-at asks for. One is raised just before the instruction at its
// address would run, so EPC is that address. It waits until Status lets it in, and its bit stays in
// Cause until the handler returns, or stores to the board's acknowledge device if there is one.

#include "process/services.h"

void place_requested_interrupts(Process *process, const InterruptRequests *requests) {
    process->state.requested.requests = *requests;
    for (size_t i = 0; i < requests->count; i++) {
        InterruptRequest *request = &process->state.requested.requests.items[i];
        const Symbol *label =
            request->label.length ? object_find_symbol(process->image, request->label) : NULL;
        if (label) {
            request->address = label->value;
        }
    }
}

// Unless the board names a line, it is the first that Status lets in and that no timer has.
static uint32_t choose_line(const Process *process) {
    const Board *board = process->image->board;
    uint32_t lines = process->machine->processor.cp0[CP0_STATUS] & CAUSE_HARDWARE_INTERRUPTS;
    if (board && board->interrupt_line) {
        return board->interrupt_line;
    }
    uint32_t unused = CAUSE_HARDWARE_INTERRUPTS;
    for (size_t i = 0; board && i < board->device_count; i++) {
        unused &= ~board->devices[i].line;
    }
    lines = lines & unused ? lines & unused : unused;
    return lines & -lines;
}

static bool waits_for_store(const Board *board) {
    for (size_t i = 0; board && i < board->device_count; i++) {
        if (board->devices[i].kind == DEVICE_ACKNOWLEDGE) {
            return true;
        }
    }
    return false;
}

void end_requested_interrupt(Process *process) {
    RequestedInterrupts *requested = &process->state.requested;
    process->machine->processor.cp0[CP0_CAUSE] &= ~requested->line;
    process->machine->processor.served_interrupt = 0;
    requested->line = 0;
    requested->is_taken = false;
}

static void follow_interrupt(Process *process) {
    RequestedInterrupts *requested = &process->state.requested;
    Machine *machine = process->machine;
    if (requested->is_taken && !(machine->processor.cp0[CP0_CAUSE] & requested->line)) {
        end_requested_interrupt(process);
    }
    if (requested->waiting && !requested->is_taken) {
        end_requested_interrupt(process);
        requested->line = choose_line(process);
        machine->processor.cp0[CP0_CAUSE] |= requested->line;
        if (machine_enabled_interrupts(machine) & requested->line) {
            requested->is_taken = true;
            requested->waiting--;
            machine_interrupt(machine);
            if (!waits_for_store(process->image->board)) {
                machine->processor.served_interrupt = requested->line;
            }
        }
    }
}

uint64_t raise_requested_interrupts(Process *process) {
    RequestedInterrupts *requested = &process->state.requested;
    const Processor *processor = &process->machine->processor;
    bool is_new_step = requested->steps_seen <= processor->instructions;
    bool has_more = false;
    requested->steps_seen = processor->instructions + 1;
    for (size_t i = 0; i < requested->requests.count; i++) {
        InterruptRequest *request = &requested->requests.items[i];
        if (is_new_step && request->visits && request->address == processor->pc) {
            requested->waiting += --request->visits == 0;
        }
        has_more |= request->visits > 0;
    }
    follow_interrupt(process);
    return has_more || requested->line || requested->waiting ? 1 : NO_LIMIT;
}

uint32_t coming_requested_interrupt(const Process *process, uint32_t address) {
    const RequestedInterrupts *requested = &process->state.requested;
    bool is_coming = requested->waiting > 0;
    for (size_t i = 0; i < requested->requests.count; i++) {
        const InterruptRequest *request = &requested->requests.items[i];
        is_coming |= request->visits && request->address == address;
    }
    return is_coming ? choose_line(process) : 0;
}
