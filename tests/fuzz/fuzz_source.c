// Any bytes as assembly source, through every stage. Their length picks the options.

#include "fuzz.h"
#include "hilo/drop_ins.h"

static void write_and_read(const Object *object, Sources *sources) {
    Diagnostics diagnostics = {0};
    Buffer bytes = {0};
    if (object && is_small(object) && object_write(object, &bytes, &diagnostics)) {
        Source *file = sources_add(sources, "fuzz.o", bytes.bytes, bytes.length);
        Object *copy = object_read(file, &diagnostics);
        require(copy != NULL, "hilo reads what it writes");
        object_free(copy);
    }
    buffer_free(&bytes);
    format_and_free(&diagnostics, sources);
}

static void list_and_write(Source *file, Sources *sources, const AssemblyOptions *options) {
    Diagnostics diagnostics = {0};
    Buffer listing = {0};
    Object *object = assemble(file, sources, options, &diagnostics);
    if (object && is_small(object)) {
        listing_format(&listing, object, sources);
    }
    write_and_read(object, sources);
    object_free(object);
    buffer_free(&listing);
    diagnostics_free(&diagnostics);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const Syntax *const SYNTAXES[] = {&SPIM_SYNTAX, &MARS_SYNTAX};
    unsigned variant = size % 8;
    BuildOptions options = {.assembly = {.has_dialect = variant < 3,
                                         .dialect = variant % DIALECT_COUNT,
                                         .syntax = variant < 2 ? SYNTAXES[variant] : NULL,
                                         .slots = variant == 3 ? SLOTS_AS_WRITTEN : 0,
                                         .big_endian = variant == 4}};
    options.may_be_empty = options.sections_may_overlap = options.has_no_library = variant < 2;
    LoadOptions load = small_load();
    SpimPersonality spim;
    MarsPersonality mars;
    if (options.assembly.syntax == &SPIM_SYNTAX) {
        imitate_spim(&spim, (SpimMachine){.quiet = true, .stack_bytes = 1 << 16}, &load);
    } else if (options.assembly.syntax == &MARS_SYNTAX) {
        imitate_mars(&mars, &MEMORY_CONFIGURATIONS[0], &load);
    }
    Sources sources = {0};
    Source *file = sources_add(&sources, "fuzz.s", data, size);
    Object *image = build_image(&file, 1, &sources, options);
    if (image) {
        run_image(image, &sources, &load, size % 3 == 0);
    }
    if (size % 3 == 1 && !options.assembly.syntax) {
        list_and_write(file, &sources, &options.assembly);
        write_and_read(image, &sources);
    }
    object_free(image);
    sources_free(&sources);
    return 0;
}
