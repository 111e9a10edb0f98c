// A second statement of the scoreboard, Tomasulo's scheme and speculation, to test the real ones
// against. It books nothing in advance. In each cycle it looks at every instruction in the window,
// oldest first, and moves it on if it can. Operands are tags that a broadcast clears.

#ifndef HILO_TESTS_TIMING_OUT_OF_ORDER_H
#define HILO_TESTS_TIMING_OUT_OF_ORDER_H

#include "in_order.h"

typedef enum { UNISSUED, WAITING, EXECUTING, ADDRESSED, TO_WRITE, TO_COMMIT, GONE } Phase;

typedef struct Entry {
    Executed *executed;
    InstructionClass class;
    Phase phase, was;                    // Now, and at the start of this cycle.
    const struct Entry *tags[MAX_READS]; // Who is to write each source, or NULL.
    unsigned cycles_left;
    uint64_t issue_tick;
    bool is_broadcasting;
    const struct Entry **station; // The one that it holds, or NULL.
} Entry;

enum { MAX_TEST_STATIONS = 16 };

typedef struct {
    PlainRun *run;
    Entry *entries, *head, *next, *end; // The window is from `head` to before `next`.
    const Entry *stations[UNIT_KIND_COUNT][MAX_TEST_STATIONS];
    const Entry *status[REGISTER_COUNT];
    uint64_t tick, waits[WAIT_CAUSE_COUNT];
    // In this cycle:
    unsigned started[UNIT_KIND_COUNT], results, frozen;
} Window;

// The places in Executed's `entered`.
enum { AT_ISSUE, AT_EXECUTE, AT_MEMORY, AT_WRITE, AT_COMMIT, AT_READ = 1, AT_BOARD_EXECUTE };

static inline bool is_model(const Window *window, ProcessorModel model) {
    return window->run->config.model == model;
}

static inline bool is_branch(const Entry *entry) {
    return entry->class == CLASS_BRANCH || entry->class == CLASS_JUMP;
}

static inline bool is_memory(const Entry *entry) {
    return entry->class == CLASS_LOAD || entry->class == CLASS_STORE;
}

static inline const uint8_t *results_of(const Entry *entry) {
    static const uint8_t NONE[] = {0};
    return entry->executed->outcome == OUTCOME_EXCEPTION
               ? NONE
               : entry->executed->decoded.registers.writes;
}

static inline UnitKind kind_for(const Window *window, const Entry *entry, bool is_station) {
    static const UnitKind ARITHMETIC[] = {UNIT_MULTIPLY, UNIT_DIVIDE, UNIT_ADD, UNIT_MULTIPLY,
                                          UNIT_DIVIDE};
    bool is_board = is_model(window, MODEL_SCOREBOARD);
    if (entry->class >= CLASS_MULTIPLY && entry->class <= CLASS_FLOAT_DIVIDE) {
        UnitKind kind = ARITHMETIC[entry->class - CLASS_MULTIPLY];
        return kind == UNIT_DIVIDE && is_station && !is_board ? UNIT_MULTIPLY : kind;
    }
    if (is_memory(entry) && !is_board) {
        return !is_station ? UNIT_ADDRESS : entry->class == CLASS_LOAD ? UNIT_LOAD : UNIT_STORE;
    }
    return is_branch(entry) && !is_station ? UNIT_BRANCH : UNIT_INTEGER;
}

static inline unsigned or_else(unsigned given, unsigned usual) {
    return given ? given : usual;
}

static inline unsigned stations_of_kind(const Window *window, UnitKind kind) {
    const TimingConfig *config = &window->run->config;
    return is_model(window, MODEL_SCOREBOARD)
               ? or_else(config->units[kind], kind == UNIT_MULTIPLY ? 2 : 1)
               : or_else(config->stations[kind],
                         (kind == UNIT_MULTIPLY ? 2 : 3) * config->issue_width);
}

// ---- What an instruction in the window may have to wait for ----

// Counts a cycle of waiting, if it must.
static inline bool waits(Window *window, WaitCause cause, bool must) {
    window->waits[cause] += must;
    return must;
}

static inline bool lacks_operand(const Entry *entry, bool only_address) {
    const uint8_t *sources = entry->executed->decoded.registers.reads;
    for (unsigned i = 0; sources[i]; i++) {
        if (entry->tags[i] && (!only_address || is_address_source(entry->executed, sources[i]))) {
            return true;
        }
    }
    return false;
}

static inline bool is_behind_branch(const Window *window, const Entry *entry) {
    for (const Entry *older = window->head; older < entry; older++) {
        if (is_branch(older) && older->was <= EXECUTING) {
            return true;
        }
    }
    return false;
}

static inline bool is_behind_store(const Window *window, const Entry *load) {
    Phase stored = is_model(window, MODEL_SPECULATIVE) ? GONE : TO_WRITE;
    Access mine = load->executed->access;
    for (const Entry *older = window->head; older < load; older++) {
        Access other = older->executed->access;
        if (older->class == CLASS_STORE && older->was < stored &&
            other.address < mine.address + mine.size && mine.address < other.address + other.size) {
            return true;
        }
    }
    return false;
}

static inline bool lacks_unit(const Window *window, const Entry *entry) {
    UnitKind kind = kind_for(window, entry, false);
    unsigned busy = window->started[kind];
    for (const Entry *older = window->head; kind == UNIT_DIVIDE && older < entry; older++) {
        if (kind_for(window, older, false) == UNIT_DIVIDE) {
            busy += older->phase == WAITING ? MAX_WIDTH : older->was == EXECUTING;
        }
    }
    return busy >= or_else(window->run->config.units[kind], 1);
}

static inline bool is_behind_reader(const Window *window, const Entry *entry) {
    for (const Entry *older = window->head; older < entry; older++) {
        if (older->was == WAITING && strpbrk((const char *)older->executed->decoded.registers.reads,
                                             (const char *)results_of(entry))) {
            return true;
        }
    }
    return false;
}

// ---- Moving on ----

static inline void enter(Window *window, Entry *entry, unsigned stage, Phase phase) {
    entry->executed->entered[stage] = window->run->cycle;
    entry->phase = phase;
}

static inline void reach_cache(Window *window, Entry *entry) {
    window->frozen += entry->executed->data_freeze;
    entry->executed->data_freeze = 0;
}

static inline Phase after_work(const Window *window, const Entry *entry) {
    if (*results_of(entry) || !(entry->class == CLASS_STORE || is_branch(entry))) {
        return TO_WRITE;
    }
    return is_model(window, MODEL_SPECULATIVE) ? TO_COMMIT : GONE;
}

static inline void write_result(Window *window, Entry *entry, unsigned buses) {
    if (!waits(window, WAIT_BUS, window->results >= buses)) {
        enter(window, entry, AT_WRITE, is_model(window, MODEL_SPECULATIVE) ? TO_COMMIT : GONE);
        entry->is_broadcasting = true;
        window->results += *results_of(entry) || !is_model(window, MODEL_SCOREBOARD);
        reach_cache(window, entry);
    }
}

static inline void move_on_scoreboard(Window *window, Entry *entry) {
    if (entry->was == WAITING && !waits(window, WAIT_OPERAND, lacks_operand(entry, false))) {
        enter(window, entry, AT_READ, EXECUTING);
    } else if (entry->was == EXECUTING &&
               !waits(window, WAIT_STORE,
                      entry->class == CLASS_LOAD && is_behind_store(window, entry))) {
        reach_cache(window, entry);
        if (--entry->cycles_left == 0) {
            entry->executed->completed = window->run->cycle;
            entry->phase = TO_WRITE;
        }
    } else if (entry->was == TO_WRITE &&
               !waits(window, WAIT_READER, is_behind_reader(window, entry))) {
        write_result(window, entry,
                     *results_of(entry) ? or_else(window->run->config.buses, UINT32_MAX)
                                        : UINT32_MAX);
    }
}

static inline void move_on_tomasulo(Window *window, Entry *entry) {
    if (entry->was == WAITING &&
        !waits(window, WAIT_OPERAND, lacks_operand(entry, is_memory(entry))) &&
        !waits(window, WAIT_BRANCH,
               is_model(window, MODEL_TOMASULO) && is_behind_branch(window, entry)) &&
        !waits(window, WAIT_UNIT, lacks_unit(window, entry))) {
        window->started[kind_for(window, entry, false)]++;
        enter(window, entry, AT_EXECUTE, EXECUTING);
    }
    if (entry->phase == EXECUTING && --entry->cycles_left == 0) {
        entry->executed->completed = window->run->cycle;
        entry->phase = is_memory(entry) ? ADDRESSED : after_work(window, entry);
    } else if (entry->was == ADDRESSED &&
               !waits(window, WAIT_OPERAND, lacks_operand(entry, false)) &&
               !waits(window, WAIT_STORE,
                      entry->class == CLASS_LOAD && is_behind_store(window, entry))) {
        enter(window, entry, AT_MEMORY, after_work(window, entry));
        reach_cache(window, entry);
    } else if (entry->was == TO_WRITE) {
        write_result(window, entry, or_else(window->run->config.buses, 1));
    } else if (entry->was == TO_COMMIT) {
        bool has_turn = entry - window->head < window->run->config.issue_width &&
                        (entry == window->head || entry[-1].phase == GONE);
        if (!waits(window, WAIT_COMMIT, !has_turn)) {
            enter(window, entry, AT_COMMIT, GONE);
            reach_cache(window, entry);
        }
    }
}

// ---- Issue ----

static inline bool is_off_the_path(const Window *window, const Entry *entry) {
    for (ptrdiff_t distance = 1; distance <= 2 && distance <= entry - window->entries; distance++) {
        const Entry *older = entry - distance;
        const Executed *executed = older->executed;
        bool skips = executed->outcome == OUTCOME_SKIP_SLOT || executed->outcome == OUTCOME_RESUME;
        bool needs_recovery = executed->is_mispredicted || (executed->target_is_unknown &&
                                                            executed->outcome == OUTCOME_INDIRECT);
        Phase recovered = is_model(window, MODEL_SPECULATIVE) ? GONE : TO_WRITE;
        if (distance == (window->run->delay_slots && !skips ? 2 : 1) &&
            ((needs_recovery && older->was < recovered) ||
             ((executed->target_is_unknown || skips) && window->tick < older->issue_tick + 2))) {
            return true;
        }
    }
    return entry->executed->decoded.instruction.address == EXCEPTION_VECTOR && window->head < entry;
}

// Returns the kind of stall, or -1 once it has issued the next instruction.
static inline int issue_next(Window *window) {
    Entry *entry = window->next;
    UnitKind kind = kind_for(window, entry, true);
    const Entry **station = window->stations[kind];
    while (*station) {
        station++;
    }
    if (is_off_the_path(window, entry)) {
        return STALLS_CONTROL;
    }
    if (station - window->stations[kind] >= stations_of_kind(window, kind) ||
        (is_model(window, MODEL_SPECULATIVE) &&
         entry - window->head >= window->run->config.reorder_buffer_entries)) {
        return STALLS_STRUCTURAL;
    }
    for (const uint8_t *result = results_of(entry); *result; result++) {
        if (is_model(window, MODEL_SCOREBOARD) && window->status[*result]) {
            return STALLS_DATA;
        }
    }
    const uint8_t *sources = entry->executed->decoded.registers.reads;
    for (unsigned i = 0; sources[i]; i++) {
        entry->tags[i] = window->status[sources[i]];
    }
    for (const uint8_t *result = results_of(entry); *result; result++) {
        window->status[*result] = entry;
    }
    *station = entry;
    entry->station = station;
    entry->cycles_left = window->run->config.latencies[entry->class];
    entry->issue_tick = window->tick;
    enter(window, entry, AT_ISSUE, WAITING);
    window->frozen += entry->executed->fetch_freeze;
    window->next++;
    return -1;
}

// ---- The clock ----

static inline void broadcast_result(Window *window, Entry *writer) {
    for (Entry *reader = writer + 1; reader < window->next; reader++) {
        for (unsigned i = 0; i < MAX_READS; i++) {
            if (reader->tags[i] == writer) {
                reader->tags[i] = NULL;
            }
        }
    }
    for (const uint8_t *result = results_of(writer); *result; result++) {
        if (window->status[*result] == writer) {
            window->status[*result] = NULL;
        }
    }
    writer->is_broadcasting = false;
}

// What happened in this cycle becomes visible to the next.
static inline void end_cycle(Window *window) {
    for (Entry *entry = window->head; entry < window->next; entry++) {
        if (entry->is_broadcasting) {
            broadcast_result(window, entry);
        }
        // A speculative store leaves its address and data in the reorder buffer.
        if (is_model(window, MODEL_SPECULATIVE) && entry->class == CLASS_STORE &&
            entry->phase == ADDRESSED && !lacks_operand(entry, false)) {
            entry->phase = after_work(window, entry);
        }
        if (entry->station && entry->phase >= TO_COMMIT) {
            *entry->station = NULL;
            entry->station = NULL;
        }
        entry->was = entry->phase;
    }
    while (window->head < window->next && window->head->phase == GONE) {
        window->head++;
    }
    window->run->cycle += window->frozen;
    window->run->stalls[STALLS_MEMORY] += window->frozen;
}

static inline void window_tick(Window *window) {
    window->run->cycle++;
    window->tick++;
    window->results = window->frozen = 0;
    memset(window->started, 0, sizeof window->started);
    for (Entry *entry = window->head; entry < window->next; entry++) {
        (is_model(window, MODEL_SCOREBOARD) ? move_on_scoreboard : move_on_tomasulo)(window, entry);
    }
    for (unsigned count = 0; count < window->run->config.issue_width && window->next < window->end;
         count++) {
        int stall = issue_next(window);
        if (stall >= 0 && count == 0) {
            window->run->stalls[stall]++;
        }
        if (stall >= 0 || is_branch(window->next - 1)) {
            break;
        }
    }
    end_cycle(window);
}

// Free its entries afterwards.
static inline Window window_open(PlainRun *run) {
    Entry *entries = allocate(run->trace.count * sizeof *entries);
    for (size_t i = 0; i < run->trace.count; i++) {
        entries[i] = (Entry){.executed = &run->trace.items[i], .class = class_at(run, (int)i)};
    }
    return (Window){run, entries, entries, entries, .end = entries + run->trace.count};
}

#endif
