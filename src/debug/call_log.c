// Finds what the calls in progress really did, by running parts of the past again under an
// observer. Nothing is noted while the user's own run goes on, so that run stays fast.
//
// Suppose that the program is in `swap`, and has passed three checkpoints:
//
//     0 ------------------ A ------------------ B ------------------ C --------- now
//     main saves $ra,      sort compares        sort compares        sort calls swap,
//     calls sort, which                                              which saves $s0
//     saves $s0 and $ra
//
// The stretches are taken latest first, and each one's log is put in front of what is known. C..now
// gives swap's frame. The Activity of B..C, and of A..B, shows that sort was there all along, and
// that they ran no store to the stack that is new to us, so they are skipped. 0..A made the calls
// of sort and main, so it is run. The work is a few stretches, however long the program has run.
//
// A skipped stretch can cost a word its name, but cannot give it a wrong one: a store is shown only
// if this very call made it, and the word still holds the value.

#include "debug/call_log.h"

#include <stdlib.h>

enum { LOGGED_CALLS = OUTER_CALLS + INNER_CALLS };

// ---- Logs ----

static CallLog log_new(uint64_t end, uint32_t lowest, uint32_t inner_start) {
    return (CallLog){end, lowest, inner_start, allocate(LOGGED_CALLS * sizeof(Activation))};
}

static void log_free(CallLog *log) {
    for (size_t i = 0; log->activations && i < LOGGED_CALLS; i++) {
        array_free(&log->activations[i].stores);
    }
    free(log->activations);
    *log = (CallLog){0};
}

Activation *call_log_at(const CallLog *log, uint32_t depth) {
    if (depth < OUTER_CALLS) {
        return &log->activations[depth];
    }
    if (depth - log->inner_start < INNER_CALLS) {
        return &log->activations[OUTER_CALLS + depth - log->inner_start];
    }
    return NULL;
}

static void add_store(Activation *activation, StackStore store, bool replaces) {
    size_t low = 0;
    for (size_t high = activation->stores.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (activation->stores.items[middle].address > store.address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    size_t after = activation->stores.count - low;
    if (after == 0 || activation->stores.items[low].address != store.address) {
        array_push(&activation->stores, store);
        StackStore *place = &activation->stores.items[low];
        memmove(place + 1, place, after * sizeof store);
        *place = store;
    } else if (replaces) {
        activation->stores.items[low] = store;
    }
}

// Adds what an earlier stretch says of the calls that lasted through all of `log`.
static void log_prepend(CallLog *log, const CallLog *earlier) {
    for (uint32_t i = 0; i < LOGGED_CALLS; i++) {
        uint32_t depth = i < OUTER_CALLS ? i : log->inner_start + (i - OUTER_CALLS);
        const Activation *from = &earlier->activations[i];
        if (depth >= earlier->lowest && depth <= log->lowest) {
            log->activations[i].call = from->call;
            for (size_t j = 0; j < from->stores.count; j++) {
                add_store(&log->activations[i], from->stores.items[j], false);
            }
        }
    }
    log->lowest = least(log->lowest, earlier->lowest);
}

// ---- Observing one stretch ----

typedef struct {
    Observer observer;
    CallLog log;
    uint32_t depth;
    Activity *replayed; // Gains the saves that run.
} Logger;

static void note_store(Activation *activation, Machine *machine, const Step *step) {
    const Instruction *store = &step->decoded->instruction;
    uint32_t address = step->rs + store->immediate;
    if (store->operation == OP_SW) {
        add_store(activation, (StackStore){address, step->rt, store->rt}, true);
        return;
    }
    // The even register of a pair is the low half, which a big-endian machine stores second.
    unsigned words = store->operation == OP_SDC1 ? 2 : 1;
    for (unsigned i = 0; i < words; i++) {
        Register number = REGISTER_F0 + store->rt + (machine->big_endian ? words - 1 - i : i);
        uint32_t value = machine->processor.registers[number];
        add_store(activation, (StackStore){address + 4 * i, value, number}, true);
    }
}

static void follow_call_or_return(Logger *logger, const Processor *processor) {
    const CallChain *chain = &processor->chain;
    Activation *activation = call_log_at(&logger->log, chain->depth);
    if (chain->depth > logger->depth && activation) {
        activation->call = *call_chain_at(chain, chain->depth - 1);
        activation->call.stack_pointer = processor->registers[REGISTER_SP]; // After any delay slot.
        activation->stores.count = 0;
    }
    logger->depth = chain->depth;
    logger->log.lowest = least(logger->log.lowest, chain->depth);
}

static void after_step(Observer *observer, Machine *machine, const Step *step) {
    Logger *logger = (Logger *)observer;
    const Instruction *instruction = &step->decoded->instruction;
    if (may_save_register(instruction) && step->outcome != OUTCOME_EXCEPTION) {
        activity_mark(logger->replayed, MARK_SAVE, instruction->address);
        Activation *activation = call_log_at(&logger->log, logger->depth);
        if (activation) {
            note_store(activation, machine, step);
        }
    }
    // A delay slot belongs to the procedure that jumped.
    if (machine->processor.chain.depth != logger->depth &&
        !(machine->delay_slots && operation_has_delay_slot(instruction->operation))) {
        follow_call_or_return(logger, &machine->processor);
    }
}

static void prepend_replay(CallLog *log, History *history, uint64_t start, uint64_t end,
                           Activity *replayed) {
    Machine *machine = history->target.process->machine;
    history_seek(history, start);
    uint32_t depth = call_depth(machine);
    Logger logger = {
        {.after_step = after_step}, log_new(end, depth, log->inner_start), depth, replayed};
    machine_add_observer(machine, &logger.observer);
    while (history_now(history) < end && !history->is_midway) {
        history_run(history, end - history_now(history));
        // The machine unwinds the chain after its observers have seen the step, and then stops.
        if (machine->processor.chain.unwound_at == history_now(history)) {
            follow_call_or_return(&logger, &machine->processor);
        }
    }
    machine_remove_observer(machine, &logger.observer);
    log->lowest = least(log->lowest, logger.depth);
    log_prepend(log, &logger.log);
    log_free(&logger.log);
}

// ---- Choosing the stretches ----

// The latest log that is not after `time`, or NULL.
static const CallLog *find_short_cut(const CallLogs *logs, uint64_t time) {
    const CallLog *each[] = {&logs->early, &logs->at_checkpoint, &logs->latest};
    const CallLog *best = NULL;
    for (size_t i = 0; i < COUNT_OF(each); i++) {
        if (each[i]->activations && each[i]->end <= time && (!best || each[i]->end > best->end)) {
            best = each[i];
        }
    }
    return best;
}

static bool may_add_to(const CallLog *log, const Activity *stretch, const Activity *replayed) {
    bool is_left_out = stretch->lowest_depth >= OUTER_CALLS && log->lowest < log->inner_start;
    if (is_left_out || stretch->lowest_depth > log->lowest) {
        return false;
    }
    return stretch->lowest_depth < log->lowest || activity_adds(stretch, replayed, MARK_SAVE);
}

static void make_log(CallLog *result, CallLogs *logs, History *history, CallLog log) {
    const CallLog *short_cut = find_short_cut(logs, log.end);
    uint64_t known = short_cut ? short_cut->end : history_beginning(history);
    Activity replayed = {0};
    for (uint64_t end = log.end, start = 0; end > known; end = start) {
        start = history_checkpoint_before(history, end);
        if (start < known) {
            start = known;
        }
        const Activity *stretch = history_activity_before(history, end);
        if (end == log.end || !stretch || may_add_to(&log, stretch, &replayed)) {
            prepend_replay(&log, history, start, end, &replayed);
        }
    }
    if (short_cut) {
        log_prepend(&log, short_cut);
    }
    log_free(result);
    *result = log;
}

static void update(CallLog *log, CallLogs *logs, History *history, uint64_t time,
                   uint32_t inner_start) {
    if (!log->activations || log->end != time) {
        make_log(log, logs, history, log_new(time, UINT32_MAX, inner_start));
    }
}

const CallLog *call_log_now(CallLogs *logs, History *history) {
    // The inner end moves in big steps, so that the logs stay of use as the program goes on.
    enum { STEP = INNER_CALLS / 2 };
    uint32_t depth = call_depth(history->target.process->machine);
    uint32_t inner_start = OUTER_CALLS;
    if (depth >= LOGGED_CALLS) {
        inner_start = depth - depth % STEP - STEP;
    }
    if (inner_start != logs->latest.inner_start) {
        call_logs_free(logs);
    }
    uint64_t now = history_now(history);
    if (logs->latest.activations && logs->latest.end == now) {
        return &logs->latest;
    }
    Visit visit;
    history_begin_visit(history, &visit);
    uint64_t checkpoint = history_checkpoint_before(history, now + 1);
    if (!logs->early.activations && checkpoint > history_beginning(history)) {
        uint64_t second = history->checkpoints.items[1]->processor.instructions;
        update(&logs->early, logs, history, second, inner_start);
    }
    update(&logs->at_checkpoint, logs, history, checkpoint, inner_start);
    update(&logs->latest, logs, history, now, inner_start);
    history_end_visit(history, &visit);
    return &logs->latest;
}

void call_logs_forget_after(CallLogs *logs, uint64_t time) {
    CallLog *each[] = {&logs->early, &logs->at_checkpoint, &logs->latest};
    for (size_t i = 0; i < COUNT_OF(each); i++) {
        if (each[i]->end > time) {
            log_free(each[i]);
        }
    }
}

void call_logs_free(CallLogs *logs) {
    log_free(&logs->early);
    log_free(&logs->at_checkpoint);
    log_free(&logs->latest);
}
