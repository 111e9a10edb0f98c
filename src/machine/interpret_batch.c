// The quick loop, for observers that take batches.

#define LOGGED true
#include "machine/quick_loop.h"

static void begin_log(Machine *machine) {
    BatchLog *log = &internals(machine)->log;
    if (!log->blocks) { // There is room for the longest batch, so writing never has to ask.
        log->blocks = reallocate(NULL, (MOST_IN_BATCH + 1) * sizeof *log->blocks);
        log->accesses = reallocate(NULL, MOST_IN_BATCH * sizeof *log->accesses);
    }
    log->next_access = log->accesses;
    Cursor cursor = cursor_at_pc(machine);
    begin_block(log, log->blocks, &cursor);
}

static Batch end_log(const Machine *machine) {
    const BatchLog *log = &internals(machine)->log;
    Place start = log->block->start;
    Place end = {machine->processor.pc, machine->processor.next_pc};
    return (Batch){.blocks = log->blocks,
                   .tail = log->block,
                   .tail_length = is_same_place(start, end) ? 0 : 1 + (end.pc - start.next_pc) / 4,
                   .end_of_accesses = log->next_access,
                   .code_version = machine->memory->code_version};
}

// Whether a batch may hold an instruction that the quick loop declines. A store must not need the
// slow path, where it might change the code.
static bool may_join_batch(const Machine *machine, const Decoded *decoded, Access access) {
    switch (decoded->class) {
    case CLASS_SYSTEM:
        return decoded->instruction.operation == OP_RDHWR &&
               decoded->instruction.rd == HARDWARE_THREAD_POINTER;
    case CLASS_STORE:
        return page_at(machine, access.address)->write &&
               page_at(machine, access.address + access.size - 1)->write;
    default:
        return decoded->class != CLASS_BRANCH && decoded->class != CLASS_JUMP;
    }
}

// A batch has a cost of its own, so it goes on past the end of a page, and past most instructions
// that only the run loop can do.
static Stop fill_log(Machine *machine, uint64_t budget) {
    const Processor *processor = &machine->processor;
    uint64_t end = processor->instructions + budget;
    Stop stop = STOP_BUDGET;
    while (stop == STOP_BUDGET && end - processor->instructions > QUICK_MARGIN) {
        const Decoded *decoded = decoded_at(machine, processor->pc);
        if (!decoded) {
            break;
        }
        if (decoded->lone_route != ROUTE_DECLINED &&
            run_quickly(machine, end - processor->instructions)) {
            continue;
        }
        const Instruction *instruction = &decoded->instruction;
        Access access =
            access_made(machine, decoded, instruction->operation, decoded->bytes, RS, RT);
        if (!may_join_batch(machine, decoded, access)) {
            break;
        }
        stop = interpret_bare(machine, 1);
        if (stop != STOP_EXCEPTION) {
            log_access(&internals(machine)->log, decoded, decoded->class, access);
        }
    }
    return stop;
}

Stop interpret_batch(Machine *machine, uint64_t *budget) {
    if (!all_take_batches(machine)) { // One has changed its mind during the run loop's turn.
        return STOP_BUDGET;
    }
    uint64_t start = machine->processor.instructions;
    begin_log(machine);
    Stop stop = fill_log(machine, least(*budget, MOST_IN_BATCH));
    *budget -= machine->processor.instructions - start;
    Batch batch = end_log(machine);
    for (Observer *observer = internals(machine)->observers; observer; observer = observer->next) {
        observer->after_batch(observer, machine, &batch);
    }
    return stop;
}
