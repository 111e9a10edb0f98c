// Times a batch of instructions on an in-order processor, a block at a time.
//
// For each block it asks the predictors about the branch, finds the entry in the memo, and counts a
// pass there. Its fetches are passed over if they changed nothing last time, and nothing has
// changed the icache since.
//
// The loads and stores have a loop of their own. They share the second level and the page table
// with fetches, so that loop catches up before a fetch that misses.

#include "timing/accesses.h"
#include "timing/memo.h"

typedef struct {
    Timing *timing;
    const Machine *machine;
    const Batch *batch;
    const BatchAccess *next_access; // The first that has not been made.
} Reader;

// ---- Loads, stores and fetches ----

static OUT_OF_LINE void access_slowly(Timing *timing, const BatchAccess *logged) {
    Access access = {logged->address, logged->size};
    if (!timing->sites.is_kept) {
        access_data_slowly(timing, access, logged->is_store);
    } else if (!access_if_hit(timing, access, logged->is_store)) {
        Totals before;
        take_totals(timing, &before);
        access_data_slowly(timing, access, logged->is_store);
        profile_charge(timing, &before, logged->decoded->instruction.address);
    }
}

// Makes the loads and stores that come before `end`.
static void catch_up(Reader *reader, const BatchAccess *end) {
    Timing *timing = reader->timing;
    const BatchAccess *access = reader->next_access;
    reader->next_access = end;
    Cache *cache = &timing->hierarchy.caches[CACHE_DATA];
    if (!cache->is_visited) {
        return;
    }
    if (!passes_over_hits(cache)) {
        for (; access < end; access++) {
            access_slowly(timing, access);
        }
        return;
    }
    CacheFronts fronts = fronts_of(cache);
    cache->figures.accesses += end - access;
    for (; access < end; access++) {
        if (!is_front_hit(fronts, access->address, access->is_store) ||
            UNLIKELY(access->size > WIDEST_SCALAR)) {
            cache->figures.accesses--; // The slow way counts it.
            access_slowly(timing, access);
        }
    }
}

static void fetch_slowly(Timing *timing, uint32_t address) {
    if (timing->sites.is_kept) {
        Totals before;
        take_totals(timing, &before);
        time_fetch_slowly(timing, address);
        profile_charge(timing, &before, address);
    } else {
        time_fetch_slowly(timing, address);
    }
}

// The first load or store that is not before the block's instruction number `index`.
static const BatchAccess *access_from(const Batch *batch, const BatchBlock *block, uint32_t index) {
    const BatchAccess *end = block == batch->tail ? batch->end_of_accesses : block[1].first_access;
    const BatchAccess *access = block->first_access;
    if (index > 0 && access < end && access->decoded->instruction.address == block->start.pc) {
        access++;
    }
    while (index > 0 && access < end &&
           (access->decoded->instruction.address - block->start.next_pc) / 4 < index - 1) {
        access++;
    }
    return access;
}

// Makes the fetch of instruction number `index`, and returns how many after it can be passed over.
ALWAYS_INLINE uint32_t fetch_in_block(Reader *reader, const BatchBlock *block, uint32_t index,
                                      uint32_t address) {
    Timing *timing = reader->timing;
    if (!fetch_quickly(timing, address) && !fetch_if_hit(timing, address)) {
        if (timing->sides_meet) {
            catch_up(reader, access_from(reader->batch, block, index));
        }
        fetch_slowly(timing, address);
    }
    return timing->fetched_block == NO_BLOCK ? 0 : (~timing->fetch_mask & ~address) / 4;
}

static OUT_OF_LINE void fetch_block(Reader *reader, const BatchBlock *block) {
    uint32_t length = block_length(reader->batch, block);
    if (length) {
        fetch_in_block(reader, block, 0, block->start.pc);
    }
    for (uint32_t index = 1; index < length; index++) {
        index += fetch_in_block(reader, block, index, block->start.next_pc + 4 * (index - 1));
    }
}

// ---- Blocks ----

ALWAYS_INLINE BlockEnding find_ending(Timing *timing, const Machine *machine,
                                      const BatchBlock *block, PredictorForm form) {
    const Decoded *last = block->last;
    uint32_t target = form.guesses_targets ? block_target(machine, block) : 0;
    if (LIKELY(last->class == CLASS_BRANCH)) {
        return ending_of(block->outcome, guess_control(&timing->predictor, form, machine, last,
                                                       CLASS_BRANCH, block->outcome, target));
    }
    return ending_of(block->outcome, guess_control(&timing->predictor, form, machine, last,
                                                   CLASS_JUMP, block->outcome, target));
}

static void time_plainly(Reader *reader, const BatchBlock *block) {
    Timing *timing = reader->timing;
    BlockEnding ending = 0;
    if (block != reader->batch->tail) {
        ending = find_ending(timing, reader->machine, block, timing->predictor.form);
    }
    time_block_hazards(timing, reader->machine, reader->batch, block, ending, NULL);
    fetch_block(reader, block);
}

// For an entry's first pass in this batch, or its first since the icache changed.
static OUT_OF_LINE void fetch_again(Reader *reader, const BatchBlock *block, MemoEntry *entry) {
    Memo *memo = reader->timing->memo;
    memo->used.items[memo->used.count] = entry;
    memo->used.count += entry->passes == 0;
    entry->fetched_at = reader->timing->fetch_changes;
    fetch_block(reader, block);
}

// Times the blocks from this one up to the tail.
ALWAYS_INLINE void time_from_memo(Reader *reader, const BatchBlock *block, PredictorForm form) {
    Timing *timing = reader->timing;
    const BatchBlock *tail = reader->batch->tail;
    uint32_t state = memo_enter(timing, reader->batch);
    const Memo *memo = timing->memo;
    for (; block < tail; block++) {
        BlockEnding ending = find_ending(timing, reader->machine, block, form);
        MemoEntry *entry = first_slot(memo, state, block->start, ending);
        if (UNLIKELY(!is_entry_for(entry, state, block->start, ending))) {
            entry = memo_find(timing, reader->machine, reader->batch, block, state, ending);
        }
        if (UNLIKELY(entry->fetched_at != timing->fetch_changes)) {
            fetch_again(reader, block, entry);
        }
        entry->passes++;
        state = entry->next_state;
    }
    memo_leave(timing, state);
}

// That loop is compiled apart for the commonest predictors.
static void time_with_predictor(Reader *reader, const BatchBlock *first) {
    PredictorForm form = reader->timing->predictor.form;
    if (!form.guesses_targets && form.kind == PREDICT_NOT_TAKEN) {
        time_from_memo(reader, first, (PredictorForm){PREDICT_NOT_TAKEN, false});
    } else if (!form.guesses_targets && form.kind == PREDICT_TWO_BIT) {
        time_from_memo(reader, first, (PredictorForm){PREDICT_TWO_BIT, false});
    } else if (!form.guesses_targets) {
        time_from_memo(reader, first, (PredictorForm){form.kind, false});
    } else {
        time_from_memo(reader, first, form);
    }
}

static void count_calls(Sites *sites, const Machine *machine, const Batch *batch) {
    for (const BatchBlock *block = batch->blocks; block < batch->tail; block++) {
        if (block->last->registers.writes[0]) {
            profile_count_call(sites, machine, block->last, block->outcome,
                               block_target(machine, block));
        }
    }
}

// A batch may begin and end anywhere, so its first block and its tail are not worth remembering.
void time_batch(Observer *observer, Machine *machine, const Batch *batch) {
    enum { FEW_BLOCKS = 4 };
    Reader reader = {(Timing *)observer, machine, batch, batch->blocks->first_access};
    const BatchBlock *block = batch->blocks;
    if (batch->tail - block > FEW_BLOCKS) {
        time_plainly(&reader, block);
        time_with_predictor(&reader, block + 1);
        block = batch->tail;
    }
    for (; block <= batch->tail; block++) {
        time_plainly(&reader, block);
    }
    catch_up(&reader, batch->end_of_accesses);
    if (reader.timing->sites.is_kept) {
        count_calls(&reader.timing->sites, machine, batch);
    }
    choose_handlers(reader.timing);
}
