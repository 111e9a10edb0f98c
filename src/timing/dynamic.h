// The parts from which the dynamically scheduled processors are built: scoreboard.c, tomasulo.c and
// speculative.c.
//
// Nothing here moves from cycle to cycle. Instructions issue in order, and the oldest wins any
// contest for a unit or a bus, so no instruction can be delayed by a younger one. All the cycles of
// an instruction therefore follow from those before it, and it books what it needs in advance.
// tests/timing/out_of_order.h is a second statement that does move, and the two must agree.
//
// Times here leave memory stalls aside, since those hold up everything alike.

#ifndef HILO_TIMING_DYNAMIC_H
#define HILO_TIMING_DYNAMIC_H

#include "timing/accesses.h"

// The stages of Tomasulo's scheme, without and with the last, and those of the scoreboard.
enum { ISSUE, EXECUTE, MEMORY, WRITE, COMMIT };
enum { SCOREBOARD_READ = 1, SCOREBOARD_EXECUTE, SCOREBOARD_WRITE };

extern const StageForm TOMASULO_STAGES[COMMIT + 1];

// What a model has worked out for one instruction.
typedef struct {
    uint64_t stages[COMMIT + 1]; // The first cycle of each, or 0 if it has no such stage.
    UnitKind station;
    uint64_t released; // Its last cycle in the station.
} Schedule;

// For each station of one kind, the first cycle in which it is free. They form a ring, in order of
// that cycle, so the one to take is always at the front.
typedef struct {
    uint32_t count;
    uint8_t front;
    uint64_t free_from[UINT8_MAX + 1]; // An index of one byte goes round it.
} Stations;

_Static_assert(MAX_STATIONS <= UINT8_MAX, "the ring has a place to spare");

enum { CALENDAR_PAGE = 64 }; // The calendar forgets this many past cycles at a time.

// Cycles in which all units of a kind are known to be booked, up to but not including `end`.
typedef struct {
    uint64_t first, end;
} FullStretch;

// Loads and stores have no units of their own, so the buses can have one of those numbers.
#define BUSES UNIT_STORE

typedef struct {
    Access access;
    uint64_t done, all_done; // When it writes memory, and when it and all before it have.
} PendingStore;

typedef struct {
    uint64_t issued, room; // The cycle of the latest issue, and how many more fit in it.
    uint64_t finished;     // The last cycle of any instruction so far.
    uint64_t branches_done, divide_started;
    uint64_t written[REGISTER_COUNT], read[REGISTER_COUNT]; // The latest cycle, for each.

    uint8_t units[UNIT_KIND_COUNT];
    uint32_t calendar_mask, commit_mask, store_count, store_capacity;
    uint32_t commits_at, stores_at, names_at; // Where those tables lie, in bytes from here.
    FullStretch full[UNIT_KIND_COUNT];
    Stations stations[UNIT_KIND_COUNT];

    // Only for charts and tables.
    Schedule latest;
    uint64_t writers[REGISTER_COUNT], readers[REGISTER_COUNT];

    // How many units of each kind are booked in a cycle. The ring reaches as far as any booking
    // can.
    uint8_t calendar[][UNIT_KIND_COUNT];
} Dynamic;

ALWAYS_INLINE Dynamic *dynamic_of(Timing *timing) {
    return (Dynamic *)timing->state;
}

// dynamic.c. A model's stations are its units, if it is the scoreboard.
uint32_t station_count(const TimingConfig *config, UnitKind kind);
uint64_t longest_backlog(const TimingConfig *config);
size_t dynamic_size(const TimingConfig *config);
void dynamic_open(Timing *timing);
uint64_t dynamic_fill(const Timing *timing);
void record_dynamic(Timing *timing, Machine *machine, const Step *step, TimedInstruction *timed);

typedef Schedule Scheduler(Timing *timing, const Machine *machine, const Step *step,
                           InstructionClass class);
// Deals with fetches that may miss, and with exceptions.
void schedule_slowly(Timing *timing, Machine *machine, const Step *step, Scheduler *schedule);

// ---- Issue ----

// Delays an issue from `cycle` until `earliest`. A cycle in which nothing issues is a stall.
ALWAYS_INLINE uint64_t hold_issue(Timing *timing, StallCause cause, uint64_t cycle,
                                  uint64_t earliest) {
    if (earliest <= cycle) {
        return cycle;
    }
    timing->stalls[cause] += earliest - later(cycle, dynamic_of(timing)->issued + 1);
    return earliest;
}

// Counts the instruction, and returns the first cycle in which its turn to issue could come.
ALWAYS_INLINE uint64_t next_in_order(Timing *timing) {
    const Dynamic *dynamic = dynamic_of(timing);
    timing->instructions++;
    const Redirect *pending = redirect_after(timing, 0);
    uint64_t cycle = dynamic->issued + (dynamic->room == 0);
    return hold_issue(timing, pending->cause, cycle, pending->cycle);
}

void forget_bookings(Dynamic *dynamic, uint64_t issue);

// Nothing follows a branch in the same cycle.
ALWAYS_INLINE void issue_in(Timing *timing, uint64_t cycle, InstructionClass class) {
    Dynamic *dynamic = dynamic_of(timing);
    uint64_t room = timing->config.issue_width;
    *timing->clock += cycle - dynamic->issued - 1; // The machine has counted one cycle already.
    if (cycle == dynamic->issued) {
        room = dynamic->room;
        timing->shared_cycles++;
    } else if (UNLIKELY((cycle ^ dynamic->issued) >= CALENDAR_PAGE)) {
        forget_bookings(dynamic, cycle);
    }
    dynamic->room = is_control(class) ? 0 : room - 1;
    dynamic->issued = cycle;
}

// ---- Stations ----

ALWAYS_INLINE uint64_t first_free(Timing *timing, UnitKind kind) {
    const Stations *stations = &dynamic_of(timing)->stations[kind];
    return stations->free_from[stations->front];
}

// Takes the station that is free first, to the end of the cycle `last`.
ALWAYS_INLINE void occupy(Timing *timing, UnitKind kind, uint64_t last) {
    Stations *stations = &dynamic_of(timing)->stations[kind];
    uint8_t place = stations->front++ + stations->count;
    // The search ends, at the latest, at the place that has just been left.
    for (; stations->free_from[(uint8_t)(place - 1)] > last + 1; place--) {
        stations->free_from[place] = stations->free_from[(uint8_t)(place - 1)];
    }
    stations->free_from[place] = last + 1;
}

// ---- After issue ----

// Each function that waits takes the first cycle that is possible so far, and may delay it.
ALWAYS_INLINE uint64_t wait_until_after(Timing *timing, WaitCause cause, uint64_t cycle,
                                        uint64_t event) {
    uint64_t earliest = later(cycle, event + 1);
    timing->waits[cause] += earliest - cycle;
    return earliest;
}

// The latest of these registers' cycles. The list has room for at least two.
ALWAYS_INLINE uint64_t latest_of(const uint64_t *cycles, const uint8_t *registers) {
    uint64_t latest = later(cycles[registers[0]], cycles[registers[1]]);
    for (registers += 2; *registers; registers++) {
        latest = later(latest, cycles[*registers]);
    }
    return latest;
}

ALWAYS_INLINE void write_results(Timing *timing, const Decoded *decoded, uint64_t cycle) {
    for (const uint8_t *result = decoded->registers.writes; *result; result++) {
        dynamic_of(timing)->written[*result] = cycle;
    }
}

// Books a pipelined unit, or a bus, for the first cycle in which one is free.
ALWAYS_INLINE uint64_t book(Timing *timing, UnitKind kind, uint64_t wanted) {
    Dynamic *dynamic = dynamic_of(timing);
    uint64_t cycle = wanted;
    if (dynamic->calendar[cycle & dynamic->calendar_mask][kind] == dynamic->units[kind]) {
        FullStretch *full = &dynamic->full[kind];
        if (wanted < full->first || wanted > full->end) {
            *full = (FullStretch){wanted, wanted + 1};
        }
        cycle = full->end;
        while (dynamic->calendar[cycle & dynamic->calendar_mask][kind] == dynamic->units[kind]) {
            cycle++;
        }
        full->end = cycle;
        timing->waits[kind == BUSES ? WAIT_BUS : WAIT_UNIT] += cycle - wanted;
    }
    dynamic->calendar[cycle & dynamic->calendar_mask][kind]++;
    return cycle;
}

// The kind of unit that does the arithmetic.
ALWAYS_INLINE UnitKind unit_of(InstructionClass class) {
    switch (class) {
    case CLASS_FLOAT_ADD:
        return UNIT_ADD;
    case CLASS_MULTIPLY:
    case CLASS_FLOAT_MULTIPLY:
        return UNIT_MULTIPLY;
    case CLASS_DIVIDE:
    case CLASS_FLOAT_DIVIDE:
        return UNIT_DIVIDE;
    default:
        return UNIT_INTEGER;
    }
}

// The cycle in which it completes, if it starts in `execute`.
ALWAYS_INLINE uint64_t completion(const Timing *timing, InstructionClass class, uint64_t execute) {
    return unit_of(class) == UNIT_INTEGER ? execute : execute + timing->config.latencies[class] - 1;
}

// ---- Memory ----

// Makes the visit to the data cache, and returns the bytes that it reached.
ALWAYS_INLINE Access reach_memory(Timing *timing, const Machine *machine, const Step *step,
                                  InstructionClass class) {
    Access access = access_of(machine, step);
    if (timing->hierarchy.caches[CACHE_DATA].is_visited) {
        access_data(timing, access, class == CLASS_STORE);
    }
    return access;
}

ALWAYS_INLINE PendingStore *pending_stores(Dynamic *dynamic) {
    return (PendingStore *)((char *)dynamic + dynamic->stores_at);
}

void forget_finished_stores(Dynamic *dynamic);

ALWAYS_INLINE void note_store(Timing *timing, Access access, uint64_t done) {
    Dynamic *dynamic = dynamic_of(timing);
    if (UNLIKELY(dynamic->store_count == dynamic->store_capacity)) {
        forget_finished_stores(dynamic);
    }
    PendingStore *store = &pending_stores(dynamic)[++dynamic->store_count];
    *store = (PendingStore){access, done, later(done, store[-1].all_done)};
}

// Entry 0 is no store. It was done at cycle 0, and so ends the search.
ALWAYS_INLINE uint64_t wait_for_stores(Timing *timing, Access load, uint64_t cycle) {
    Dynamic *dynamic = dynamic_of(timing);
    for (const PendingStore *store = &pending_stores(dynamic)[dynamic->store_count];
         store->all_done >= cycle; store--) {
        if (load.address - store->access.address < store->access.size ||
            store->access.address - load.address < load.size) {
            cycle = wait_until_after(timing, WAIT_STORE, cycle, store->done);
        }
    }
    return cycle;
}

// ---- Branches ----

void redirect_issue(Timing *timing, const Machine *machine, const Step *step, uint64_t recovery,
                    Guess guess);

// Asks the predictors about the latest instruction. If they were wrong, the right path can issue
// only after the cycle of `recovery`.
ALWAYS_INLINE void follow_control(Timing *timing, const Machine *machine, const Step *step,
                                  InstructionClass class, uint64_t recovery) {
    Guess guess = access_or_guess(timing, machine, step, class);
    if (class == CLASS_BRANCH) {
        count_branch(timing, step->outcome);
    }
    if (guess.is_mispredicted || guess.misses_target || step->outcome == OUTCOME_SKIP_SLOT) {
        redirect_issue(timing, machine, step, recovery, guess);
    }
}

// ---- A whole model ----

// Defines a TimingModel from its Scheduler, which is inlined, and its stages.
#define DEFINE_DYNAMIC_MODEL(MODEL, schedule, stage_forms, stage_count)                            \
    static void time_slowly(Observer *observer, Machine *machine, const Step *step) {              \
        schedule_slowly((Timing *)observer, machine, step, schedule);                              \
    }                                                                                              \
    DEFINE_CLASS_TIMERS(schedule, time_slowly);                                                    \
    const TimingModel MODEL = {.stages = {stage_forms, stage_count},                               \
                               .cycle_time = STAGE_TIME,                                           \
                               .state_size = dynamic_size,                                         \
                               .open = dynamic_open,                                               \
                               .fill = dynamic_fill,                                               \
                               .time = time_slowly,                                                \
                               .time_by_class = CLASS_TIMERS,                                      \
                               .record = record_dynamic,                                           \
                               .longest_stall = longest_backlog}

#endif
