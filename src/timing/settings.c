// Reads the model's settings from text, and refuses those that no hardware could have.

#include "timing/settings.h"

#include "timing/model.h"

enum {
    MAX_UNIT_LATENCY = 1000,
    MAX_CYCLE_TIME = 1000000000,
    MAX_ENTRIES = 1 << 20,
    MAX_HISTORY_BITS = 16
};

const TimingConfig DEFAULT_TIMING = {.forwarding = true,
                                     .branch_stage = STAGE_ID,
                                     .latencies = {[CLASS_ALU] = 1,
                                                   [CLASS_LOAD] = 1,
                                                   [CLASS_STORE] = 1,
                                                   [CLASS_BRANCH] = 1,
                                                   [CLASS_JUMP] = 1,
                                                   [CLASS_SYSTEM] = 1,
                                                   [CLASS_MULTIPLY] = 4,
                                                   [CLASS_DIVIDE] = 32,
                                                   [CLASS_FLOAT_ADD] = 4,
                                                   [CLASS_FLOAT_MULTIPLY] = 7,
                                                   [CLASS_FLOAT_DIVIDE] = 25},
                                     .store_data_stage = STAGE_EX,
                                     .issue_width = 1,
                                     .reorder_buffer_entries = 32,
                                     .page_size = 4096,
                                     .seed = 1};

// "pipeline|multi-cycle|...", without the first bar.
#define MODEL_CHOICE(NAME, text) "|" text
#define MODEL_CHOICES (&TIMING_MODELS(MODEL_CHOICE)[1])

const char *timing_model_name(ProcessorModel model) {
#define MODEL_NAME(NAME, text) text,
    static const char *const NAMES[] = {TIMING_MODELS(MODEL_NAME)};
    return NAMES[model];
}

// ---- The processor ----

static bool read_model(FieldReader *reader, TimingConfig *config) {
    return field_choice(reader, MODEL_CHOICES, &config->model);
}

static bool read_cycle_time(FieldReader *reader, TimingConfig *config) {
    return field_count(reader, "the number of picoseconds", 1, MAX_CYCLE_TIME, &config->cycle_time);
}

static bool read_forwarding(FieldReader *reader, TimingConfig *config) {
    return field_switch(reader, &config->forwarding);
}

static bool read_branch_stage(FieldReader *reader, TimingConfig *config) {
    unsigned after_id = 0;
    bool is_read = field_choice(reader, "id|ex|mem", &after_id);
    config->branch_stage = STAGE_ID + after_id;
    return is_read;
}

static bool read_store_data(FieldReader *reader, TimingConfig *config) {
    unsigned after_ex = 0;
    bool is_read = field_choice(reader, "ex|mem", &after_ex);
    config->store_data_stage = STAGE_EX + after_ex;
    return is_read;
}

static bool read_latencies(FieldReader *reader, TimingConfig *config) {
    static const char UNITS[] = "multiply|divide|fp-add|fp-multiply|fp-divide";
    while (reader->rest) {
        Slice name = next_field(reader);
        int unit = place_among(name, UNITS);
        if (unit < 0) {
            unit = place_among(name, "mul|div|fadd|fmul|fdiv");
        }
        if (unit < 0) {
            return refuse_setting(reader->problem, "write UNIT=CYCLES, where the units are %s",
                                  UNITS);
        }
        if (!field_count(reader, "the number of cycles", 1, MAX_UNIT_LATENCY,
                         &config->latencies[CLASS_MULTIPLY + unit])) {
            return false;
        }
    }
    return true;
}

// ---- Dynamic scheduling ----

const char *unit_name(UnitKind kind) {
    static const char *const NAMES[UNIT_KIND_COUNT] = {"load",   "store", "address",  "integer",
                                                       "branch", "add",   "multiply", "divide"};
    return NAMES[kind];
}

static bool read_issue_width(FieldReader *reader, TimingConfig *config) {
    return field_count(reader, "the number of instructions", 1, MAX_WIDTH, &config->issue_width);
}

static bool read_buses(FieldReader *reader, TimingConfig *config) {
    return field_count(reader, "the number of buses", 1, MAX_WIDTH, &config->buses);
}

static bool read_reorder_buffer(FieldReader *reader, TimingConfig *config) {
    return field_count(reader, "the number of entries", 1, MAX_REORDER_BUFFER,
                       &config->reorder_buffer_entries);
}

// KIND=N,KIND=N... The names that --latency uses, such as fp-add, will do too.
static bool read_counts_by_kind(FieldReader *reader, const char *kinds, uint32_t most,
                                uint32_t *counts) {
    while (reader->rest) {
        Slice name = next_field(reader);
        if (slice_starts_with(name, "fp-")) {
            name = (Slice){name.start + strlen("fp-"), name.length - strlen("fp-")};
        }
        if (place_among(name, kinds) < 0) {
            return refuse_setting(reader->problem, "write KIND=N, where the kinds are %s", kinds);
        }
        UnitKind kind = 0;
        while (place_among(name, unit_name(kind)) < 0) {
            kind++;
        }
        if (!field_count(reader, "the N of KIND=N", 1, most, &counts[kind])) {
            return false;
        }
    }
    return true;
}

static bool read_units(FieldReader *reader, TimingConfig *config) {
    return read_counts_by_kind(reader, "integer|add|multiply|divide|address|branch", MAX_WIDTH,
                               config->units);
}

static bool read_stations(FieldReader *reader, TimingConfig *config) {
    return read_counts_by_kind(reader, "load|store|integer|add|multiply", MAX_STATIONS,
                               config->stations);
}

// ---- Prediction ----

static bool read_predictor(FieldReader *reader, TimingConfig *config) {
    enum { USUAL_HISTORY_BITS = 10 };
    int kind = place_among(next_field(reader),
                           "not-taken|taken|backward|1bit|2bit|gshare|local|tournament");
    if (kind < 0) {
        return refuse_setting(reader->problem,
                              "the predictors are not-taken, taken, backward, 1bit:N, 2bit:N, "
                              "gshare:N, local:N[:BITS] and tournament:N[:BITS]");
    }
    config->predictor = kind;
    config->predictor_entries = 0;
    if (kind >= PREDICT_ONE_BIT && !field_count(reader, "the number of entries (the N of 2bit:N)",
                                                1, MAX_ENTRIES, &config->predictor_entries)) {
        return false;
    }
    config->local_history_bits = USUAL_HISTORY_BITS;
    if (kind >= PREDICT_LOCAL && reader->rest &&
        !field_count(reader, "the number of bits of history", 1, MAX_HISTORY_BITS,
                     &config->local_history_bits)) {
        return false;
    }
    return (kind != PREDICT_GSHARE && kind != PREDICT_TOURNAMENT) ||
           is_power_of_two(config->predictor_entries) ||
           refuse_setting(reader->problem,
                          "%s mixes whole bits of history into its index, so its "
                          "number of entries must be a power of two",
                          kind == PREDICT_GSHARE ? "gshare" : "a tournament");
}

static bool read_entries(FieldReader *reader, uint32_t *entries) {
    *entries = 0;
    return field_is_none(reader) ||
           field_count(reader, "the number of entries", 1, MAX_ENTRIES, entries);
}

static bool read_target_buffer(FieldReader *reader, TimingConfig *config) {
    return read_entries(reader, &config->target_buffer_entries);
}

static bool read_return_stack(FieldReader *reader, TimingConfig *config) {
    return read_entries(reader, &config->return_stack_entries);
}

// ---- Settings by name ----

static const struct {
    TimingSetting setting;
    TimingReader *read;
} SETTINGS[] = {
    {{"model", MODEL_CHOICES, "The kind of processor"}, read_model},
    {{"cycle-time", "PICOSECONDS", "The clock's period (200; single-cycle 800)"}, read_cycle_time},
    {{"forwarding", "on|off", "Pass results on before they are written (on)"}, read_forwarding},
    {{"branch-stage", "id|ex|mem", "Where a branch is decided (id)"}, read_branch_stage},
    {{"store-data", "ex|mem", "Where the pipeline needs a store's data (ex)"}, read_store_data},
    {{"issue", "N", "Instructions issued, and committed, in a cycle (1)"}, read_issue_width},
    {{"buses", "N", "Results written in a cycle (1)"}, read_buses},
    {{"reorder-buffer", "N", "Entries of the reorder buffer (32)"}, read_reorder_buffer},
    {{"units", "KIND=N", "How many integer, add, multiply, divide, address or branch units"},
     read_units},
    {{"stations", "KIND=N", "How many load, store, integer, add or multiply stations"},
     read_stations},
    {{"latency", "UNIT=N", "multiply=4, divide=32, fp-add=4, fp-multiply=7, fp-divide=25"},
     read_latencies},
    {{"predictor", "KIND",
      "not-taken (default), taken, backward; 1bit|2bit|gshare|local|tournament:N"},
     read_predictor},
    {{"btb", "N", "A branch target buffer of N entries"}, read_target_buffer},
    {{"return-stack", "N", "Predict returns with a stack of N addresses"}, read_return_stack},
    {{"icache", "CACHE", "SIZE:BLOCK:WAYS[:lru|fifo|random][:wb|wt][:alloc|noalloc][:prefetch]"},
     read_instruction_cache},
    {{"dcache", "CACHE", "A data cache, in the same form"}, read_data_cache},
    {{"l2", "CACHE", "A second level, behind both"}, read_second_level},
    {{"l2-latency", "N", "Cycles to ask the second level for a block (0)"},
     read_second_level_latency},
    {{"memory-latency", "N", "Cycles to fetch a block from memory (0)"}, read_memory_latency},
    {{"banks", "N[:low|high]", "Memory is N banks a word wide, chosen by those address bits"},
     read_banks},
    {{"seed", "N", "The seed of random replacement (1)"}, read_seed},
    {{"classify-misses", NULL, "Split misses into compulsory, capacity and conflict"},
     read_classification},
    {{"tlb", "TLB", "ENTRIES[:WAYS][:lru|fifo|random], for loads and stores"}, read_data_tlb},
    {{"itlb", "TLB", "A TLB for fetches, in the same form"}, read_instruction_tlb},
    {{"page-size", "BYTES", "The size of a page (4K)"}, read_page_size},
    {{"frames", "N", "How many pages fit in memory (all)"}, read_frames},
    {{"tlb-latency", "N", "Cycles to read the page table after a TLB miss (0)"}, read_tlb_latency},
    {{"page-fault-latency", "N", "Cycles to bring a page into memory (0)"},
     read_page_fault_latency},
};

_Static_assert(COUNT_OF(SETTINGS) == TIMING_SETTING_COUNT, "the header counts the settings");

const TimingSetting *timing_setting(unsigned index) {
    return &SETTINGS[index].setting;
}

// One field is NAME.FIELD. For a setting that takes FIELD=N, that means the same.
static bool read_setting(unsigned index, const char *field, const char *value, TimingConfig *config,
                         Buffer *problem) {
    const TimingSetting *setting = &SETTINGS[index].setting;
    CacheConfig *cache = cache_called(config, slice_of(setting->name));
    if (field && !cache && !(setting->placeholder && strchr(setting->placeholder, '='))) {
        return refuse_setting(problem, "%s has no fields", setting->name);
    }
    Arena arena = {0};
    FieldReader reader = {field && !cache ? arena_format(&arena, "%s=%s", field, value) : value,
                          problem};
    bool is_read = field && cache ? read_cache_field(&reader, cache, slice_of(setting->name), field)
                                  : SETTINGS[index].read(&reader, config);
    if (is_read && reader.rest) {
        is_read = refuse_setting(problem, "'%s' does not belong at the end", reader.rest - 1);
    }
    arena_free(&arena);
    return is_read;
}

bool timing_set(TimingConfig *config, const char *name, const char *value, Buffer *problem) {
    const char *dot = strchr(name, '.');
    Suggestion suggestion = {.misspelt = {name, strcspn(name, ".")}};
    for (unsigned i = 0; i < TIMING_SETTING_COUNT; i++) {
        if (slice_is(suggestion.misspelt, SETTINGS[i].setting.name)) {
            TimingConfig changed = *config;
            if (!read_setting(i, dot ? dot + 1 : NULL, value, &changed, problem)) {
                return false;
            }
            *config = changed;
            return true;
        }
        suggestion_offer(&suggestion, SETTINGS[i].setting.name);
    }
    refuse_setting(problem, "there is no timing setting called '%s'", name);
    return suggestion.best && refuse_setting(problem, "; did you mean %s?", suggestion.best);
}

bool timing_check(const TimingConfig *config, Buffer *problem) {
    uint32_t widest = config->model == MODEL_PIPELINE ? 2 : 1;
    if (!is_dynamically_scheduled(config) && config->issue_width > widest) {
        return refuse_setting(problem,
                              "the %s model issues at most %u in a cycle; for more, choose the "
                              "model scoreboard, tomasulo or speculative",
                              timing_model_name(config->model), widest);
    }
    return check_memory(config, problem);
}
