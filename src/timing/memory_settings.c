// Reads the settings of the caches, memory and TLBs.

#include "timing/settings.h"

enum {
    MAX_MEMORY_LATENCY = 100000,
    MAX_FAULT_LATENCY = 100000000,
    MAX_CACHE_SIZE = 1 << 30,
    MAX_CACHE_BLOCKS = 1 << 20,
    MAX_BLOCK = 1 << 14,
    MAX_WAYS = 1 << 14,
    MAX_BANKS = 1024,
    SMALLEST_PAGE = 16,
    MAX_FRAMES = 1 << 28
};

const char *cache_name(CacheName name) {
    static const char *const NAMES[] = {"icache", "dcache", "l2"};
    return NAMES[name];
}

const char *tlb_name(TlbName name) {
    return name == TLB_DATA ? "tlb" : "itlb";
}

// ---- Caches ----

enum { REPLACEMENT, WRITE_HIT, WRITE_MISS, PREFETCH, POLICY_COUNT };

// The first of each is the default.
static const char *const POLICIES[POLICY_COUNT] = {"lru|fifo|random", "wb|wt", "alloc|noalloc",
                                                   "noprefetch|prefetch"};

static void set_policy(CacheConfig *cache, unsigned policy, unsigned choice) {
    if (policy == REPLACEMENT) {
        cache->replacement = choice;
    } else if (policy == WRITE_HIT) {
        cache->writes_through = choice;
    } else if (policy == WRITE_MISS) {
        cache->writes_around = choice;
    } else {
        cache->prefetches = choice;
    }
}

static bool read_policies(FieldReader *reader, CacheConfig *cache) {
    bool is_given[POLICY_COUNT] = {false};
    while (reader->rest) {
        Slice field = next_field(reader);
        unsigned policy = 0;
        while (policy < POLICY_COUNT && place_among(field, POLICIES[policy]) < 0) {
            policy++;
        }
        if (policy == POLICY_COUNT) {
            return refuse_setting(
                reader->problem, "'%.*s' is not a policy; they are %s, %s, %s and prefetch",
                (int)field.length, field.start, POLICIES[0], POLICIES[1], POLICIES[2]);
        }
        if (is_given[policy]) {
            return refuse_setting(reader->problem, "give only one of %s", POLICIES[policy]);
        }
        is_given[policy] = true;
        set_policy(cache, policy, place_among(field, POLICIES[policy]));
    }
    return true;
}

static bool is_tlb(const CacheConfig *cache) {
    return cache->block == 1;
}

static bool check_shape(const CacheConfig *cache, Buffer *problem) {
    if (!is_power_of_two(cache->block)) {
        return refuse_setting(problem, "the block size must be a power of two, and %u is not",
                              cache->block);
    }
    if (cache->ways > MAX_WAYS) {
        return refuse_setting(problem, "that is %u ways, and the limit is %u", cache->ways,
                              MAX_WAYS);
    }
    uint32_t set_bytes = cache->block * cache->ways;
    if (set_bytes == 0 || cache->size % set_bytes != 0) {
        return is_tlb(cache)
                   ? refuse_setting(problem, "%u entries cannot be shared out into sets of %u ways",
                                    cache->size, cache->ways)
                   : refuse_setting(
                         problem,
                         "a set takes %u x %u = %u bytes (block x ways), so the size must be a "
                         "multiple of %u, and %u is not",
                         cache->block, cache->ways, set_bytes, set_bytes, cache->size);
    }
    return cache->size / cache->block <= MAX_CACHE_BLOCKS ||
           refuse_setting(problem, "that is %u blocks, and the limit is %u",
                          cache->size / cache->block, MAX_CACHE_BLOCKS);
}

static void fit_ways(CacheConfig *cache) {
    if (cache->has_one_set) {
        cache->ways = cache->size > cache->block ? cache->size / cache->block : 1;
    }
}

static bool read_ways(FieldReader *reader, const char *what, CacheConfig *cache) {
    FieldReader ahead = *reader;
    cache->has_one_set = place_among(next_field(&ahead), "full") == 0;
    if (!cache->has_one_set) {
        return field_count(reader, what, 1, MAX_WAYS, &cache->ways);
    }
    *reader = ahead;
    fit_ways(cache);
    return true;
}

static bool read_shape(FieldReader *reader, uint32_t smallest, CacheConfig *cache) {
    return field_count(reader, "the SIZE of SIZE:BLOCK:WAYS", smallest, MAX_CACHE_SIZE,
                       &cache->size) &&
           field_count(reader, "the BLOCK of SIZE:BLOCK:WAYS", smallest, MAX_BLOCK,
                       &cache->block) &&
           read_ways(reader, "the WAYS of SIZE:BLOCK:WAYS", cache) &&
           read_policies(reader, cache) && check_shape(cache, reader->problem);
}

static bool read_cache(FieldReader *reader, CacheConfig *cache) {
    *cache = (CacheConfig){0};
    return field_is_none(reader) || read_shape(reader, 4, cache);
}

bool timing_set_small_cache(TimingConfig *config, const char *value, Buffer *problem) {
    return read_shape(&(FieldReader){value, problem}, 1, &config->caches[CACHE_DATA]);
}

bool read_instruction_cache(FieldReader *reader, TimingConfig *config) {
    return read_cache(reader, &config->caches[CACHE_INSTRUCTION]);
}

bool read_data_cache(FieldReader *reader, TimingConfig *config) {
    return read_cache(reader, &config->caches[CACHE_DATA]);
}

bool read_second_level(FieldReader *reader, TimingConfig *config) {
    return read_cache(reader, &config->caches[CACHE_SECOND_LEVEL]);
}

bool read_second_level_latency(FieldReader *reader, TimingConfig *config) {
    return field_count(reader, "the number of cycles", 0, MAX_MEMORY_LATENCY,
                       &config->second_level_latency);
}

bool read_memory_latency(FieldReader *reader, TimingConfig *config) {
    return field_count(reader, "the number of cycles", 0, MAX_MEMORY_LATENCY,
                       &config->memory_latency);
}

bool read_banks(FieldReader *reader, TimingConfig *config) {
    unsigned is_high = 0;
    config->banks = 0;
    if (!field_is_none(reader) &&
        !(field_count(reader, "the number of banks", 1, MAX_BANKS, &config->banks) &&
          (!reader->rest || field_choice(reader, "low|high", &is_high)))) {
        return false;
    }
    config->banks_by_high_bits = is_high;
    return is_power_of_two(config->banks) ||
           refuse_setting(reader->problem,
                          "address bits choose the bank, so the number of banks must be "
                          "a power of two");
}

bool read_seed(FieldReader *reader, TimingConfig *config) {
    return field_count(reader, "the seed", 0, UINT32_MAX, &config->seed);
}

bool read_classification(FieldReader *reader, TimingConfig *config) {
    return field_switch(reader, &config->classifies_misses);
}

// ---- Virtual memory ----

// ENTRIES[:WAYS][:lru|fifo|random]. With no WAYS, it is fully associative.
static bool read_tlb(FieldReader *reader, CacheConfig *tlb) {
    *tlb = (CacheConfig){0};
    if (field_is_none(reader)) {
        return true;
    }
    *tlb = (CacheConfig){.block = 1, .has_one_set = true};
    if (!field_count(reader, "the ENTRIES of ENTRIES:WAYS", 1, MAX_WAYS, &tlb->size)) {
        return false;
    }
    fit_ways(tlb);
    bool has_ways = reader->rest && place_among(slice_of(reader->rest), POLICIES[REPLACEMENT]) < 0;
    return (!has_ways || read_ways(reader, "the WAYS of ENTRIES:WAYS", tlb)) &&
           (!reader->rest || field_choice(reader, POLICIES[REPLACEMENT], &tlb->replacement)) &&
           check_shape(tlb, reader->problem);
}

bool read_instruction_tlb(FieldReader *reader, TimingConfig *config) {
    return read_tlb(reader, &config->tlbs[TLB_INSTRUCTION]);
}

bool read_data_tlb(FieldReader *reader, TimingConfig *config) {
    return read_tlb(reader, &config->tlbs[TLB_DATA]);
}

bool read_page_size(FieldReader *reader, TimingConfig *config) {
    return field_count(reader, "the number of bytes", SMALLEST_PAGE, MAX_CACHE_SIZE,
                       &config->page_size) &&
           (is_power_of_two(config->page_size) ||
            refuse_setting(reader->problem, "the page size must be a power of two, and %u is not",
                           config->page_size));
}

bool read_frames(FieldReader *reader, TimingConfig *config) {
    config->frames = 0;
    return field_is_none(reader) ||
           field_count(reader, "the number of frames", 1, MAX_FRAMES, &config->frames);
}

bool read_tlb_latency(FieldReader *reader, TimingConfig *config) {
    return field_count(reader, "the number of cycles", 0, MAX_MEMORY_LATENCY, &config->tlb_latency);
}

bool read_page_fault_latency(FieldReader *reader, TimingConfig *config) {
    return field_count(reader, "the number of cycles", 0, MAX_FAULT_LATENCY,
                       &config->page_fault_latency);
}

// ---- One field of a cache or TLB ----

CacheConfig *cache_called(TimingConfig *config, Slice setting) {
    for (CacheName name = 0; name < CACHE_COUNT; name++) {
        if (slice_is(setting, cache_name(name))) {
            return &config->caches[name];
        }
    }
    for (TlbName name = 0; name < TLB_COUNT; name++) {
        if (slice_is(setting, tlb_name(name))) {
            return &config->tlbs[name];
        }
    }
    return NULL;
}

// Several fields may change before they fit together, so the shape is left to check_memory.
bool read_cache_field(FieldReader *reader, CacheConfig *cache, Slice setting, const char *field) {
    enum { SIZE, WAYS, FIRST_POLICY, BLOCK = FIRST_POLICY + POLICY_COUNT };
    if (!cache->size) {
        return refuse_setting(reader->problem, "give --%.*s too, for the fields that stay the same",
                              (int)setting.length, setting.start);
    }
    const char *fields = is_tlb(cache) ? "entries|ways|replacement"
                                       : "size|ways|replacement|write|allocate|prefetch|block";
    int place = place_among(slice_of(field), fields);
    bool is_read = false;
    if (place < 0) {
        return refuse_setting(reader->problem, "the fields are %s", fields);
    }
    if (place == SIZE) {
        is_read = is_tlb(cache)
                      ? field_count(reader, "the number of entries", 1, MAX_WAYS, &cache->size)
                      : field_count(reader, "the size", 4, MAX_CACHE_SIZE, &cache->size);
    } else if (place == BLOCK) {
        is_read = field_count(reader, "the block size", 4, MAX_BLOCK, &cache->block);
    } else if (place == WAYS) {
        is_read = read_ways(reader, "the number of ways", cache);
    } else if (place == FIRST_POLICY + PREFETCH) {
        is_read = field_switch(reader, &cache->prefetches);
    } else {
        unsigned choice = 0;
        is_read = field_choice(reader, POLICIES[place - FIRST_POLICY], &choice);
        set_policy(cache, place - FIRST_POLICY, choice);
    }
    fit_ways(cache);
    return is_read;
}

// ---- All together ----

bool check_memory(const TimingConfig *config, Buffer *problem) {
    for (unsigned i = 0; i < CACHE_COUNT + TLB_COUNT; i++) {
        const CacheConfig *cache =
            i < CACHE_COUNT ? &config->caches[i] : &config->tlbs[i - CACHE_COUNT];
        if (cache->size && !check_shape(cache, problem)) {
            return false;
        }
    }
    const CacheConfig *caches = config->caches;
    const CacheConfig *second = &caches[CACHE_SECOND_LEVEL];
    if (second->size && !caches[CACHE_INSTRUCTION].size && !caches[CACHE_DATA].size) {
        return refuse_setting(problem,
                              "l2 serves the misses of a first level, so it needs an icache or a "
                              "dcache in front of it");
    }
    for (CacheName name = 0; second->size && name < CACHE_SECOND_LEVEL; name++) {
        if (caches[name].block > second->block) {
            return refuse_setting(
                problem,
                "l2's blocks of %u bytes cannot fill the %s's blocks of %u; make them at "
                "least as large",
                second->block, cache_name(name), caches[name].block);
        }
    }
    return true;
}
