// What the files that read the timing settings share.

#ifndef HILO_TIMING_SETTINGS_H
#define HILO_TIMING_SETTINGS_H

#include "hilo/timing.h"

// A value such as 1K:16:2, whose fields are parted by colons, equals signs or commas.
typedef struct {
    const char *rest; // NULL after the last field.
    Buffer *problem;
} FieldReader;

// Like all that return bool here, it gives false after appending the reason to the problem.
typedef bool TimingReader(FieldReader *reader, TimingConfig *config);

// fields.c
bool refuse_setting(Buffer *problem, const char *format, ...) PRINTF_LIKE(2);
Slice next_field(FieldReader *reader);
bool field_choice(FieldReader *reader, const char *choices, unsigned *choice);
bool field_count(FieldReader *reader, const char *what, uint32_t lowest, uint32_t highest,
                 uint32_t *count);
bool field_switch(FieldReader *reader, bool *is_on);
// Takes "none" in place of a part that may be left out, which a sweep needs. It cannot fail.
bool field_is_none(FieldReader *reader);

static inline bool is_power_of_two(uint32_t number) {
    return (number & (number - 1)) == 0;
}

// memory_settings.c
TimingReader read_instruction_cache, read_data_cache, read_second_level, read_second_level_latency,
    read_memory_latency, read_banks, read_seed, read_classification, read_instruction_tlb,
    read_data_tlb, read_page_size, read_frames, read_tlb_latency, read_page_fault_latency;
// The cache or TLB that a setting describes, or NULL.
CacheConfig *cache_called(TimingConfig *config, Slice setting);
bool read_cache_field(FieldReader *reader, CacheConfig *cache, Slice setting, const char *field);
bool check_memory(const TimingConfig *config, Buffer *problem);

#endif
