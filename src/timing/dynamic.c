// What the dynamically scheduled processors share and seldom need: setting up, wrong guesses,
// exceptions, and the record of an instruction for charts and tables.

#include "timing/dynamic.h"

// ---- Setting up ----

bool is_dynamically_scheduled(const TimingConfig *config) {
    return config->model == MODEL_SCOREBOARD || config->model == MODEL_TOMASULO ||
           config->model == MODEL_SPECULATIVE;
}

uint32_t station_count(const TimingConfig *config, UnitKind kind) {
    static const uint8_t SCOREBOARD_UNITS[UNIT_KIND_COUNT] = {
        [UNIT_INTEGER] = 1, [UNIT_ADD] = 1, [UNIT_MULTIPLY] = 2, [UNIT_DIVIDE] = 1};
    static const uint8_t STATIONS[UNIT_KIND_COUNT] = {
        [UNIT_LOAD] = 3, [UNIT_STORE] = 3, [UNIT_INTEGER] = 3, [UNIT_ADD] = 3, [UNIT_MULTIPLY] = 2};
    if (config->model == MODEL_SCOREBOARD) {
        return SCOREBOARD_UNITS[kind] && config->units[kind] ? config->units[kind]
                                                             : SCOREBOARD_UNITS[kind];
    }
    return config->stations[kind] ? config->stations[kind] : STATIONS[kind] * config->issue_width;
}

static uint32_t power_of_two_above(uint32_t number) {
    return 1U << (32 - __builtin_clz(number));
}

typedef struct {
    uint32_t cycles, commits, stores;
    uint32_t commits_at, stores_at, names_at, size;
} StateLayout;

static uint32_t all_stations(const TimingConfig *config) {
    uint32_t stations = 0;
    for (UnitKind kind = 0; kind < UNIT_KIND_COUNT; kind++) {
        stations += station_count(config, kind);
    }
    return stations;
}

static uint32_t buffer_entries(const TimingConfig *config) {
    return config->model == MODEL_SPECULATIVE ? config->reorder_buffer_entries : 0;
}

// How long it can take to finish all that has issued, one after another. No booking lies further
// ahead, and no issue waits for longer.
uint64_t longest_backlog(const TimingConfig *config) {
    return all_stations(config) * longest_instruction(config) + buffer_entries(config);
}

static StateLayout lay_out_state(const TimingConfig *config) {
    uint32_t stations = all_stations(config);
    uint32_t entries = buffer_entries(config);
    uint32_t reach = longest_backlog(config);
    StateLayout layout = {.cycles = power_of_two_above(reach + CALENDAR_PAGE),
                          .commits = power_of_two_above(later(entries, config->issue_width)),
                          .stores = 2 * (stations + entries)};
    layout.commits_at = sizeof(Dynamic) + layout.cycles * UNIT_KIND_COUNT;
    layout.stores_at = layout.commits_at + layout.commits * sizeof(uint64_t);
    layout.names_at = layout.stores_at + (layout.stores + 1) * sizeof(PendingStore);
    layout.size = layout.names_at + stations * sizeof(uint64_t);
    return layout;
}

size_t dynamic_size(const TimingConfig *config) {
    return lay_out_state(config).size;
}

void dynamic_open(Timing *timing) {
    const TimingConfig *config = &timing->config;
    Dynamic *dynamic = dynamic_of(timing);
    StateLayout layout = lay_out_state(config);
    dynamic->calendar_mask = layout.cycles - 1;
    dynamic->commit_mask = layout.commits - 1;
    dynamic->store_capacity = layout.stores;
    dynamic->commits_at = layout.commits_at;
    dynamic->stores_at = layout.stores_at;
    dynamic->names_at = layout.names_at;
    for (UnitKind kind = 0; kind < UNIT_KIND_COUNT; kind++) {
        dynamic->units[kind] = later(config->units[kind], 1);
        dynamic->stations[kind].count = station_count(config, kind);
    }
    dynamic->units[BUSES] = later(config->buses, 1);
    // A divider is held for many cycles, just as a station is.
    dynamic->stations[UNIT_DIVIDE].count = dynamic->units[UNIT_DIVIDE];
}

uint64_t dynamic_fill(const Timing *timing) {
    const Dynamic *dynamic = (const Dynamic *)timing->state;
    return dynamic->finished - dynamic->issued;
}

// Nothing can be booked before an issue, so those places of the ring are free for later cycles.
void forget_bookings(Dynamic *dynamic, uint64_t issue) {
    for (uint64_t page = dynamic->issued / CALENDAR_PAGE; page < issue / CALENDAR_PAGE; page++) {
        memset(dynamic->calendar[page * CALENDAR_PAGE & dynamic->calendar_mask], 0,
               CALENDAR_PAGE * sizeof dynamic->calendar[0]);
    }
}

void forget_finished_stores(Dynamic *dynamic) {
    PendingStore *stores = pending_stores(dynamic);
    uint32_t kept = 0;
    for (uint32_t i = 1; i <= dynamic->store_count; i++) {
        if (stores[i].done >= dynamic->issued) {
            stores[++kept] = stores[i];
        }
    }
    dynamic->store_count = kept;
}

// ---- Wrong guesses and exceptions ----

// The instruction `distance` after the latest one cannot issue until after the cycle `event`.
static void delay_issue(Timing *timing, unsigned distance, uint64_t event, StallCause cause,
                        uint32_t source) {
    Redirect *pending = redirect_after(timing, distance);
    if (event >= pending->cycle) {
        *pending = (Redirect){event + 1, cause, source, 0};
    }
}

// A target that the instruction itself holds costs one cycle if it was not predicted. One that is
// in a register costs as much as a wrong direction.
void redirect_issue(Timing *timing, const Machine *machine, const Step *step, uint64_t recovery,
                    Guess guess) {
    const Decoded *decoded = step->decoded;
    uint32_t address = decoded->instruction.address;
    uint64_t decoding = dynamic_of(timing)->issued + 1;
    bool annuls = step->outcome == OUTCOME_SKIP_SLOT;
    unsigned distance = 1 + (machine->delay_slots && !annuls);
    if (guess.is_mispredicted) {
        timing->branches.mispredicted++;
        delay_issue(timing, distance, recovery, STALL_MISPREDICTION, address);
    } else if (annuls) {
        delay_issue(timing, distance, decoding, STALL_ANNULLED_SLOT, address);
    }
    if (guess.misses_target) {
        delay_issue(timing, distance, step->outcome == OUTCOME_INDIRECT ? recovery : decoding,
                    decoded->class == CLASS_JUMP ? STALL_JUMP : STALL_UNKNOWN_TARGET, address);
    }
}

// A handler starts once all that came before it has finished.
void schedule_slowly(Timing *timing, Machine *machine, const Step *step, Scheduler *schedule) {
    Dynamic *dynamic = dynamic_of(timing);
    uint32_t address = step->decoded->instruction.address;
    if (enters_handler(timing, machine, address)) {
        delay_issue(timing, 1, dynamic->finished, STALL_EXCEPTION, address);
    }
    time_fetch(timing, address);
    if (step->outcome == OUTCOME_EXCEPTION) {
        Decoded decoded = without_effects(step->decoded);
        dynamic->latest = schedule(timing, machine, &(Step){.decoded = &decoded}, CLASS_SYSTEM);
    } else {
        dynamic->latest = schedule(timing, machine, step, step->decoded->class);
    }
    if (step->outcome == OUTCOME_RESUME) {
        delay_issue(timing, 1, dynamic->issued + 1, STALL_JUMP, address);
    }
}

// ---- The record ----

// Of these registers, the one with the latest cycle, and the instruction behind that.
static Dependence find_latest(const uint64_t *cycles, const uint64_t *instructions,
                              const uint8_t *registers) {
    Register found = *registers;
    for (; *registers; registers++) {
        if (cycles[*registers] > cycles[found]) {
            found = *registers;
        }
    }
    return (Dependence){instructions[found], found};
}

static void note_stages(TimedInstruction *timed, const Timing *timing, const Schedule *schedule) {
    Stages stages = timing->model->stages;
    uint64_t next = 0;
    for (unsigned stage = stages.count; stage-- > 0;) {
        if (schedule->stages[stage]) {
            bool executes = stages.items[stage].kind == STAGE_EX;
            timed->work[stage] = executes ? timing->config.latencies[timed->class] : 1;
            for (unsigned after = stage + 1; !next && after <= stages.count; after++) {
                timed->starts[after] = schedule->stages[stage] + timed->work[stage];
            }
            next = schedule->stages[stage];
        }
        timed->starts[stage] = next;
    }
    timed->read_tick = timed->starts[ISSUE];
}

// Which station it takes makes no difference to the cycles. The book takes the first that is free.
static void note_station(TimedInstruction *timed, Timing *timing, const Schedule *schedule) {
    uint64_t *released = (uint64_t *)((char *)timing->state + dynamic_of(timing)->names_at);
    for (UnitKind kind = 0; kind < schedule->station; kind++) {
        released += station_count(&timing->config, kind);
    }
    while (released[timed->station] >= schedule->stages[ISSUE]) {
        timed->station++;
    }
    timed->station_kind = schedule->station;
    timed->released = released[timed->station] = schedule->released;
}

static void note_registers(TimedInstruction *timed, Dynamic *dynamic, const Machine *machine) {
    const uint8_t *results = timed->registers.writes;
    for (const uint8_t *source = timed->registers.reads; *source; source++) {
        if (dynamic->read[*source] == timed->starts[SCOREBOARD_READ]) {
            dynamic->readers[*source] = timed->number;
        }
    }
    for (const uint8_t *result = results; *result; result++) {
        dynamic->writers[*result] = timed->number;
    }
    const uint32_t *values = &machine->processor.registers[*results];
    timed->result = values[0] | (results[1] == *results + 1 ? (uint64_t)values[1] << 32 : 0);
}

void record_dynamic(Timing *timing, Machine *machine, const Step *step, TimedInstruction *timed) {
    Dynamic *dynamic = dynamic_of(timing);
    Decoded decoded = timed->has_trapped ? without_effects(step->decoded) : *step->decoded;
    const RegisterUse *registers = &decoded.registers;
    timed->late_source = find_latest(dynamic->written, dynamic->writers, registers->reads);
    timed->late_result = find_latest(dynamic->written, dynamic->writers, registers->writes);
    timed->late_reader = find_latest(dynamic->read, dynamic->readers, registers->writes);
    uint64_t waits[WAIT_CAUSE_COUNT];
    memcpy(waits, timing->waits, sizeof waits);
    time_with_costs(timing, machine, step, timed);
    for (WaitCause cause = 0; cause < WAIT_CAUSE_COUNT; cause++) {
        timed->waits[cause] = timing->waits[cause] - waits[cause];
    }
    timed->class = decoded.class;
    timed->registers = *registers;
    timed->data_address = step_access(machine, step).address;
    note_stages(timed, timing, &dynamic->latest);
    note_station(timed, timing, &dynamic->latest);
    note_registers(timed, dynamic, machine);
}
