// Times a batch of instructions on an in-order processor, a block at a time.
//
// It takes three short loops. The first asks the predictors about each branch. The second adds up
// the blocks' costs from the memo, and makes their fetches. Those are passed over if they were all
// hits last time, and the icache has not changed since. The third makes the loads and stores. They
// share the second level and the page table with fetches, so it catches up before one that misses.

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
        Totals before = take_totals(timing);
        access_data_slowly(timing, access, logged->is_store);
        profile_charge(timing, &before, logged->site);
    }
}

// Makes the loads and stores that come before `end`.
static void catch_up(Reader *reader, const BatchAccess *end) {
    Timing *timing = reader->timing;
    const BatchAccess *access = reader->next_access;
    reader->next_access = end;
    if (!timing->hierarchy.caches[CACHE_DATA].is_visited) {
        return;
    }
    for (; access < end; access++) {
        if (!access_quickly(timing, (Access){access->address, access->size}, access->is_store)) {
            access_slowly(timing, access);
        }
    }
}

static void fetch_slowly(Timing *timing, uint32_t address) {
    if (timing->sites.is_kept) {
        Totals before = take_totals(timing);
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
    if (index > 0 && access < end && access->site == block->start.pc) {
        access++;
    }
    while (index > 0 && access < end && (access->site - block->start.next_pc) / 4 < index - 1) {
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

// ---- Branches ----

ALWAYS_INLINE void guess_each(Predictor *predictor, const Machine *machine, const BatchBlock *block,
                              const BatchBlock *end, BlockEnding *endings) {
    for (; block < end; block++) {
        Guess guess = guess_control(predictor, machine, block->last, block->last->class,
                                    block->outcome, block_target(machine, block));
        *endings++ = ending_of(block->outcome, guess);
    }
}

// The simpler predictors make no calls, so a copy of one can stay in the host's registers.
static OUT_OF_LINE void find_endings(const Reader *reader, const BatchBlock *first,
                                     const BatchBlock *end, BlockEnding *endings) {
    Timing *timing = reader->timing;
    Predictor copy = timing->predictor;
    if (copy.kind < PREDICT_LOCAL && !copy.guesses_targets) {
        guess_each(&copy, reader->machine, first, end, endings);
        timing->predictor.history = copy.history;
    } else {
        guess_each(&timing->predictor, reader->machine, first, end, endings);
    }
    for (const BatchBlock *block = first; timing->sites.is_kept && block < end; block++) {
        profile_count_call(&timing->sites, reader->machine, block->last, block->outcome,
                           block_target(reader->machine, block));
    }
}

// ---- Blocks ----

static void time_plainly(Reader *reader, const BatchBlock *block) {
    BlockEnding ending = 0;
    if (block != reader->batch->tail) {
        find_endings(reader, block, block + 1, &ending);
    }
    time_block_hazards(reader->timing, reader->machine, reader->batch, block, ending, NULL);
    fetch_block(reader, block);
}

// Times the blocks from this one up to the tail.
static OUT_OF_LINE void time_from_memo(Reader *reader, const BatchBlock *block) {
    Timing *timing = reader->timing;
    const BatchBlock *tail = reader->batch->tail;
    uint32_t state = memo_enter(timing, reader->batch);
    Memo *memo = timing->memo;
    find_endings(reader, block, tail, memo->endings.items);
    Costs sum = {0};
    for (const BlockEnding *ending = memo->endings.items; block < tail; block++, ending++) {
        MemoEntry *entry = memo_slot(memo->slots, memo->mask, state, block->start, *ending);
        if (UNLIKELY(!entry->state_and_ending)) {
            entry = memo_work_out(timing, reader->machine, reader->batch, block, state, *ending);
        }
        if (UNLIKELY(entry->fetched_at != timing->slow_fetches)) {
            entry->fetched_at = timing->slow_fetches;
            fetch_block(reader, block);
        }
        if (UNLIKELY(timing->sites.is_kept)) {
            memo_count_for_profile(memo, entry);
        }
#pragma GCC unroll 4
        for (unsigned cost = 0; cost < COST_COUNT; cost++) {
            sum.items[cost] += entry->costs->items[cost];
        }
        state = entry->next_state;
    }
    memo_leave(timing, state, sum);
}

// A batch may begin and end anywhere, so its first block and its tail are not worth remembering.
void time_batch(Observer *observer, Machine *machine, const Batch *batch) {
    enum { FEW_BLOCKS = 4 };
    Reader reader = {(Timing *)observer, machine, batch, batch->blocks->first_access};
    const BatchBlock *block = batch->blocks;
    if (batch->tail - block > FEW_BLOCKS) {
        time_plainly(&reader, block);
        time_from_memo(&reader, block + 1);
        block = batch->tail;
    }
    for (; block <= batch->tail; block++) {
        time_plainly(&reader, block);
    }
    catch_up(&reader, batch->end_of_accesses);
}
