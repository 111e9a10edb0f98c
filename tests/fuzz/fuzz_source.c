// Any bytes as assembly source, through every stage. Their length picks the options.

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    unsigned variant = size % 8;
    BuildOptions options = {.assembly = {.has_dialect = variant < 3,
                                         .dialect = variant % DIALECT_COUNT,
                                         .is_drop_in = variant < 2,
                                         .slots = variant == 3 ? SLOTS_AS_WRITTEN : 0,
                                         .big_endian = variant == 4}};
    LoadOptions load = small_load();
    load.dialect = options.assembly.is_drop_in ? drop_in_settings(options.assembly.dialect) : NULL;
    Sources sources = {0};
    build_and_run(sources_add(&sources, "fuzz.s", data, size), &sources, options, load);
    sources_free(&sources);
    return 0;
}
