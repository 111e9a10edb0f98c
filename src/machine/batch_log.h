// Writes a Batch as the quick loop runs. hilo/batch.h says what is in one.

#ifndef HILO_MACHINE_BATCH_LOG_H
#define HILO_MACHINE_BATCH_LOG_H

#include "hilo/batch.h"
#include "machine/cursor.h"

ALWAYS_INLINE void begin_block(BatchLog *log, BatchBlock *block, const Cursor *cursor) {
    block->start = (Place){cursor->current->instruction.address, cursor->next->instruction.address};
    block->first_access = log->next_access;
    log->block = block;
}

// Does nothing unless it is a load or store.
ALWAYS_INLINE void log_access(BatchLog *log, const Decoded *decoded, InstructionClass class,
                              Access access) {
    if (class == CLASS_LOAD || class == CLASS_STORE) {
        BatchAccess *logged = log->next_access++;
        *logged = (BatchAccess){decoded, access.address, access.size, class == CLASS_STORE};
    }
}

// For an instruction that has run, once the cursor has moved on from it.
ALWAYS_INLINE void log_step(BatchLog *log, const Cursor *cursor, const Decoded *decoded,
                            InstructionClass class, Outcome outcome, Access access) {
    log_access(log, decoded, class, access);
    if (class == CLASS_BRANCH || class == CLASS_JUMP) {
        log->block->last = decoded;
        log->block->outcome = outcome;
        begin_block(log, log->block + 1, cursor);
    }
}

static inline bool all_take_batches(const Machine *machine) {
    const Observer *observer = internals(machine)->observers;
    while (observer && observer->after_batch) {
        observer = observer->next;
    }
    return !observer;
}

// Runs up to `*budget` instructions, takes them off that, and gives them to the observers as one
// batch. As after interpret_quickly, the run loop must have the next turn.
Stop interpret_batch(Machine *machine, uint64_t *budget);

#endif
