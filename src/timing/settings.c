// Reads the model's settings from text, and refuses those that no hardware could have.

#include "hilo/timing.h"

enum {
    MAX_UNIT_LATENCY = 1000,
    MAX_MEMORY_LATENCY = 100000,
    MAX_CYCLE_TIME = 1000000000,
    MAX_ENTRIES = 1 << 20,
    MAX_CACHE_SIZE = 1 << 30,
    MAX_CACHE_BLOCKS = 1 << 20,
    MAX_BLOCK = 1 << 14,
    MAX_WAYS = 1 << 14,
    MAX_BANKS = 1024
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
                                     .seed = 1};

// "pipeline|multi-cycle|...", without the first bar.
#define MODEL_CHOICE(NAME, text) "|" text
#define MODEL_CHOICES (&TIMING_MODELS(MODEL_CHOICE)[1])

const char *timing_model_name(ProcessorModel model) {
#define MODEL_NAME(NAME, text) text,
    static const char *const NAMES[] = {TIMING_MODELS(MODEL_NAME)};
    return NAMES[model];
}

const char *cache_name(CacheName name) {
    static const char *const NAMES[] = {"icache", "dcache", "l2"};
    return NAMES[name];
}

// ---- Reading a value, field by field ----

typedef struct {
    const char *rest; // NULL after the last field.
    Buffer *problem;
} Reader;

static PRINTF_LIKE(2) bool refuse(Buffer *problem, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(problem, format, arguments);
    va_end(arguments);
    return false;
}

static Slice next_field(Reader *reader) {
    const char *start = reader->rest ? reader->rest : "";
    size_t length = strcspn(start, ":=,");
    reader->rest = start[length] ? start + length + 1 : NULL;
    return (Slice){start, length};
}

static bool read_choice(Reader *reader, const char *choices, unsigned *choice) {
    int place = place_among(next_field(reader), choices);
    if (place < 0) {
        return refuse(reader->problem, "the choices are %s", choices);
    }
    *choice = (unsigned)place;
    return true;
}

// Takes "none" in place of a part that may be left out, which a sweep needs.
static bool read_none(Reader *reader) {
    bool is_none = place_among(slice_of(reader->rest), "none|off|0") >= 0;
    if (is_none) {
        reader->rest = NULL;
    }
    return is_none;
}

static bool read_count(Reader *reader, const char *what, uint32_t lowest, uint32_t highest,
                       uint32_t *count) {
    Slice field = next_field(reader);
    char text[32] = "";
    uint64_t value = 0;
    memcpy(text, field.start, field.length < sizeof text ? field.length : 0);
    if (!text_to_size(text, &value)) {
        return field.length ? refuse(reader->problem, "%s must be a whole number, not '%.*s'", what,
                                     (int)field.length, field.start)
                            : refuse(reader->problem, "%s is missing", what);
    }
    if (value < lowest || value > highest) {
        return refuse(reader->problem, "%s must be from %u to %u", what, lowest, highest);
    }
    *count = (uint32_t)value;
    return true;
}

static bool read_switch(Reader *reader, bool *is_on) {
    int place = place_among(next_field(reader), "off|on|false|true|no|yes");
    *is_on = place % 2 == 1;
    return place >= 0 || refuse(reader->problem, "the choices are on|off");
}

static bool is_power_of_two(uint32_t number) {
    return (number & (number - 1)) == 0;
}

// ---- The processor ----

static bool read_model(Reader *reader, TimingConfig *config) {
    return read_choice(reader, MODEL_CHOICES, &config->model);
}

static bool read_cycle_time(Reader *reader, TimingConfig *config) {
    return read_count(reader, "the number of picoseconds", 1, MAX_CYCLE_TIME, &config->cycle_time);
}

static bool read_forwarding(Reader *reader, TimingConfig *config) {
    return read_switch(reader, &config->forwarding);
}

static bool read_branch_stage(Reader *reader, TimingConfig *config) {
    unsigned after_id = 0;
    bool is_read = read_choice(reader, "id|ex|mem", &after_id);
    config->branch_stage = STAGE_ID + after_id;
    return is_read;
}

static bool read_latencies(Reader *reader, TimingConfig *config) {
    static const char UNITS[] = "multiply|divide|fp-add|fp-multiply|fp-divide";
    while (reader->rest) {
        Slice name = next_field(reader);
        int unit = place_among(name, UNITS);
        if (unit < 0) {
            unit = place_among(name, "mul|div|fadd|fmul|fdiv");
        }
        if (unit < 0) {
            return refuse(reader->problem, "write UNIT=CYCLES, where the units are %s", UNITS);
        }
        if (!read_count(reader, "the number of cycles", 1, MAX_UNIT_LATENCY,
                        &config->latencies[CLASS_MULTIPLY + unit])) {
            return false;
        }
    }
    return true;
}

static bool read_predictor(Reader *reader, TimingConfig *config) {
    int kind = place_among(next_field(reader), "not-taken|taken|backward|1bit|2bit|gshare");
    if (kind < 0) {
        return refuse(reader->problem,
                      "the predictors are not-taken, taken, backward, 1bit:N, 2bit:N and gshare:N");
    }
    config->predictor = kind;
    config->predictor_entries = 0;
    if (kind >= PREDICT_ONE_BIT && !read_count(reader, "the number of entries (the N of 2bit:N)", 1,
                                               MAX_ENTRIES, &config->predictor_entries)) {
        return false;
    }
    return kind != PREDICT_GSHARE || is_power_of_two(config->predictor_entries) ||
           refuse(reader->problem, "gshare mixes whole bits of history into its index, so its "
                                   "number of entries must be a power of two");
}

static bool read_entries(Reader *reader, uint32_t *entries) {
    *entries = 0;
    return read_none(reader) ||
           read_count(reader, "the number of entries", 1, MAX_ENTRIES, entries);
}

static bool read_target_buffer(Reader *reader, TimingConfig *config) {
    return read_entries(reader, &config->target_buffer_entries);
}

static bool read_return_stack(Reader *reader, TimingConfig *config) {
    return read_entries(reader, &config->return_stack_entries);
}

// ---- Memory ----

static bool read_policies(Reader *reader, CacheConfig *cache) {
    enum { REPLACEMENT, WRITE_HIT, WRITE_MISS, POLICY_COUNT };
    static const char *const CHOICES[] = {"lru|fifo|random", "wb|wt", "alloc|noalloc"};
    int chosen[POLICY_COUNT] = {-1, -1, -1};
    while (reader->rest) {
        Slice field = next_field(reader);
        unsigned policy = 0;
        while (policy < POLICY_COUNT && place_among(field, CHOICES[policy]) < 0) {
            policy++;
        }
        if (policy == POLICY_COUNT) {
            return refuse(reader->problem, "'%.*s' is not a policy; they are %s, %s and %s",
                          (int)field.length, field.start, CHOICES[0], CHOICES[1], CHOICES[2]);
        }
        if (chosen[policy] >= 0) {
            return refuse(reader->problem, "give only one of %s", CHOICES[policy]);
        }
        chosen[policy] = place_among(field, CHOICES[policy]);
    }
    cache->replacement = chosen[REPLACEMENT] < 0 ? REPLACE_LRU : chosen[REPLACEMENT];
    cache->writes_through = chosen[WRITE_HIT] == 1;
    cache->writes_around = chosen[WRITE_MISS] == 1;
    return true;
}

static bool check_shape(const CacheConfig *cache, Buffer *problem) {
    uint32_t set_bytes = cache->block * cache->ways;
    if (!is_power_of_two(cache->block)) {
        return refuse(problem, "the block size must be a power of two, and %u is not",
                      cache->block);
    }
    if (set_bytes == 0 || cache->size % set_bytes != 0) {
        return refuse(problem,
                      "a set takes %u x %u = %u bytes (block x ways), so the size must be a "
                      "multiple of %u, and %u is not",
                      cache->block, cache->ways, set_bytes, set_bytes, cache->size);
    }
    return cache->size / cache->block <= MAX_CACHE_BLOCKS ||
           refuse(problem, "that is %u blocks, and the limit is %u", cache->size / cache->block,
                  MAX_CACHE_BLOCKS);
}

static bool read_cache(Reader *reader, CacheConfig *cache) {
    *cache = (CacheConfig){0};
    return read_none(reader) ||
           (read_count(reader, "the SIZE of SIZE:BLOCK:WAYS", 4, MAX_CACHE_SIZE, &cache->size) &&
            read_count(reader, "the BLOCK of SIZE:BLOCK:WAYS", 4, MAX_BLOCK, &cache->block) &&
            read_count(reader, "the WAYS of SIZE:BLOCK:WAYS", 1, MAX_WAYS, &cache->ways) &&
            read_policies(reader, cache) && check_shape(cache, reader->problem));
}

static bool read_instruction_cache(Reader *reader, TimingConfig *config) {
    return read_cache(reader, &config->caches[CACHE_INSTRUCTION]);
}

static bool read_data_cache(Reader *reader, TimingConfig *config) {
    return read_cache(reader, &config->caches[CACHE_DATA]);
}

static bool read_second_level(Reader *reader, TimingConfig *config) {
    return read_cache(reader, &config->caches[CACHE_SECOND_LEVEL]);
}

static bool read_second_level_latency(Reader *reader, TimingConfig *config) {
    return read_count(reader, "the number of cycles", 0, MAX_MEMORY_LATENCY,
                      &config->second_level_latency);
}

static bool read_memory_latency(Reader *reader, TimingConfig *config) {
    return read_count(reader, "the number of cycles", 0, MAX_MEMORY_LATENCY,
                      &config->memory_latency);
}

static bool read_banks(Reader *reader, TimingConfig *config) {
    unsigned is_high = 0;
    config->banks = 0;
    if (!read_none(reader) &&
        !(read_count(reader, "the number of banks", 1, MAX_BANKS, &config->banks) &&
          (!reader->rest || read_choice(reader, "low|high", &is_high)))) {
        return false;
    }
    config->banks_by_high_bits = is_high;
    return is_power_of_two(config->banks) ||
           refuse(reader->problem, "address bits choose the bank, so the number of banks must be "
                                   "a power of two");
}

static bool read_seed(Reader *reader, TimingConfig *config) {
    return read_count(reader, "the seed", 0, UINT32_MAX, &config->seed);
}

static bool read_classification(Reader *reader, TimingConfig *config) {
    return read_switch(reader, &config->classifies_misses);
}

// ---- Settings by name ----

static const struct {
    TimingSetting setting;
    bool (*read)(Reader *reader, TimingConfig *config);
} SETTINGS[] = {
    {{"model", MODEL_CHOICES, "The kind of processor"}, read_model},
    {{"cycle-time", "PICOSECONDS", "The clock's period (200; single-cycle 800)"}, read_cycle_time},
    {{"forwarding", "on|off", "Pass results on before they are written (on)"}, read_forwarding},
    {{"branch-stage", "id|ex|mem", "Where a branch is decided (id)"}, read_branch_stage},
    {{"latency", "UNIT=N", "multiply=4, divide=32, fp-add=4, fp-multiply=7, fp-divide=25"},
     read_latencies},
    {{"predictor", "KIND", "not-taken (default), taken, backward, 1bit:N, 2bit:N or gshare:N"},
     read_predictor},
    {{"btb", "N", "A branch target buffer of N entries"}, read_target_buffer},
    {{"return-stack", "N", "Predict returns with a stack of N addresses"}, read_return_stack},
    {{"icache", "CACHE", "SIZE:BLOCK:WAYS[:lru|fifo|random][:wb|wt][:alloc|noalloc]"},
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
};

_Static_assert(COUNT_OF(SETTINGS) == TIMING_SETTING_COUNT, "the header counts the settings");

const TimingSetting *timing_setting(unsigned index) {
    return &SETTINGS[index].setting;
}

bool timing_set(TimingConfig *config, const char *name, const char *value, Buffer *problem) {
    Suggestion suggestion = {.misspelt = slice_of(name)};
    for (unsigned i = 0; i < TIMING_SETTING_COUNT; i++) {
        if (strcmp(name, SETTINGS[i].setting.name) == 0) {
            Reader reader = {value, problem};
            TimingConfig changed = *config;
            if (!SETTINGS[i].read(&reader, &changed)) {
                return false;
            }
            if (reader.rest) {
                return refuse(problem, "'%s' does not belong at the end", reader.rest - 1);
            }
            *config = changed;
            return true;
        }
        suggestion_offer(&suggestion, SETTINGS[i].setting.name);
    }
    refuse(problem, "there is no timing setting called '%s'", name);
    return suggestion.best && refuse(problem, "; did you mean %s?", suggestion.best);
}

bool timing_check(const TimingConfig *config, Buffer *problem) {
    const CacheConfig *caches = config->caches;
    const CacheConfig *second = &caches[CACHE_SECOND_LEVEL];
    if (second->size && !caches[CACHE_INSTRUCTION].size && !caches[CACHE_DATA].size) {
        return refuse(problem, "l2 serves the misses of a first level, so it needs an icache or a "
                               "dcache in front of it");
    }
    for (CacheName name = 0; second->size && name < CACHE_SECOND_LEVEL; name++) {
        if (caches[name].block > second->block) {
            return refuse(problem,
                          "l2's blocks of %u bytes cannot fill the %s's blocks of %u; make them at "
                          "least as large",
                          second->block, cache_name(name), caches[name].block);
        }
    }
    return true;
}
