// Works a list of addresses through the simulator's own cache, as homework asks: each one's tag,
// index and offset, whether it hits, and what the cache holds at the end.

#include "explain/addresses.h"

typedef struct {
    Lesson *lesson;
    References references;
    Timing *timing;
    CacheConfig config;
    CacheView view;
    unsigned offset_bits, index_bits;
    unsigned binary_bits; // How many of an address to show. 0 if there is no room.
} Exercise;

static const char *unit_of(const Exercise *exercise) {
    return exercise->lesson->options.counts_words ? "word" : "byte";
}

static bool describe_cache(const Exercise *exercise) {
    Lesson *lesson = exercise->lesson;
    const CacheConfig *config = &exercise->config;
    uint32_t blocks = config->size / config->block;
    buffer_format(lesson->out, "%s: %u set%s x %u way%s x %u %s%s = %u %s%s\n",
                  organisation(config).text, exercise->view.sets, plural(exercise->view.sets),
                  config->ways, plural(config->ways), config->block, unit_of(exercise),
                  plural(config->block), config->size, unit_of(exercise), plural(config->size));
    if (!describe_fields(lesson, exercise->view, exercise->offset_bits)) {
        return false;
    }
    if (has_index_bits(exercise->view)) {
        unsigned data = config->block * (lesson->options.counts_words ? 32 : 8);
        unsigned tag = lesson->options.bits - exercise->index_bits - exercise->offset_bits;
        buffer_format(lesson->out,
                      "It stores %u x (%u data + %u tag + 1 valid) = %" PRIu64 " bits%s.\n", blocks,
                      data, tag, (uint64_t)blocks * (data + tag + 1),
                      config->writes_through ? "" : ", plus dirty bits");
    }
    buffer_append_byte(lesson->out, '\n');
    return true;
}

// With a space between the tag, the index and the offset.
static Phrase fields_in_binary(const Exercise *exercise, uint32_t address) {
    Phrase result = {0};
    size_t length = 0;
    for (unsigned bit = exercise->binary_bits; bit-- > 0;) {
        result.text[length++] = (char)('0' + bit_at(address, bit));
        if (bit &&
            (bit == exercise->offset_bits || bit == exercise->offset_bits + exercise->index_bits)) {
            result.text[length++] = ' ';
        }
    }
    return result;
}

static Phrase addresses_in(const Exercise *exercise, uint32_t block) {
    uint32_t first = block * exercise->config.block;
    Phrase start = in_their_base(&exercise->references, first);
    return exercise->config.block == 1
               ? start
               : phrase(
                     "%s-%s", start.text,
                     in_their_base(&exercise->references, first + exercise->config.block - 1).text);
}

static Phrase tag_of(const Exercise *exercise, uint32_t block) {
    return in_their_base(&exercise->references, block / exercise->view.sets);
}

static Phrase eviction(const Exercise *exercise, CacheLine line) {
    return line.block == NO_BLOCK ? (Phrase){0}
                                  : phrase("tag %s%s", tag_of(exercise, line.block).text,
                                           line.is_dirty ? ", dirty" : "");
}

// `result` is "hit", say.
static void add_row(Table *table, const Exercise *exercise, const char *label, uint32_t address,
                    const char *result, CacheLine evicted) {
    const References *references = &exercise->references;
    uint32_t block = address >> exercise->offset_bits;
    table_add(table, "%s", label);
    if (exercise->binary_bits) {
        table_add(table, "%s", fields_in_binary(exercise, address).text);
    }
    table_add(table, "%s", tag_of(exercise, block).text);
    table_add(table, "%s", in_their_base(references, block % exercise->view.sets).text);
    table_add(table, "%s", in_their_base(references, address % exercise->config.block).text);
    table_add(table, "%s", result);
    table_add(table, "%s", eviction(exercise, evicted).text);
}

static void work_accesses(const Exercise *exercise) {
    const References *references = &exercise->references;
    Table table = {.alignment = exercise->binary_bits ? "rlrrrll" : "rrrrll"};
    table_row(&table, "address\t%stag\tindex\toffset\tresult\tevicts",
              exercise->binary_bits ? "binary\t" : "");
    table.column_count = strlen(table.alignment);
    for (size_t i = 0; i < references->list.count; i++) {
        Reference reference = references->list.items[i];
        CacheVisit visit =
            timing_visit_cache(exercise->timing, reference.address, reference.is_write);
        Phrase result = visit.access.is_hit
                            ? phrase("hit")
                            : phrase("miss, %s", MISS_KIND_NAMES[visit.access.kind]);
        add_row(&table, exercise, reference_phrase(references, reference).text, reference.address,
                result.text, visit.access.evicted);
        if (visit.prefetched != NO_BLOCK) {
            add_row(&table, exercise, "", visit.prefetched * exercise->config.block, "prefetched",
                    visit.displaced);
        }
    }
    draw_table(&table, exercise->lesson->out);
}

static void draw_contents(const Exercise *exercise) {
    enum { SHOWN_WHOLE = 16 };
    CacheView view = exercise->view;
    bool shows_empty = view.sets * view.ways <= SHOWN_WHOLE;
    bool shows_dirty = exercise->references.has_writes && !exercise->config.writes_through;
    buffer_format(exercise->lesson->out, "At the end%s:\n",
                  shows_empty ? "" : ", leaving out the empty ways");
    Table table = {.alignment = "rrrrlr"};
    table_row(&table, "index\tway\tvalid\ttag\t%ss%s", unit_of(exercise),
              shows_dirty ? "\tdirty" : "");
    for (uint32_t set = 0; set < view.sets; set++) {
        for (uint32_t way = 0; way < view.ways; way++) {
            CacheLine line = line_in_way(view, set, way);
            Phrase index = in_their_base(&exercise->references, set);
            if (line.block != NO_BLOCK) {
                table_row(&table, "%s\t%u\t1\t%s\t%s\t%s", index.text, way,
                          tag_of(exercise, line.block).text,
                          addresses_in(exercise, line.block).text,
                          !shows_dirty    ? ""
                          : line.is_dirty ? "1"
                                          : "0");
            } else if (shows_empty) {
                table_row(&table, "%s\t%u\t0", index.text, way);
            } else {
                break; // Ways are filled in order.
            }
        }
    }
    draw_table(&table, exercise->lesson->out);
}

static bool work_exercise(Exercise *exercise) {
    enum { WIDEST_BINARY = 16 };
    Lesson *lesson = exercise->lesson;
    exercise->view = timing_cache(exercise->timing, CACHE_DATA);
    exercise->offset_bits = bits_below(exercise->config.block);
    exercise->index_bits = bits_below(exercise->view.sets);
    unsigned bits =
        (unsigned)least(lesson->options.bits, exercise->offset_bits + exercise->index_bits + 1);
    while (exercise->references.highest > all_ones(bits)) {
        bits++;
    }
    if (has_index_bits(exercise->view) && bits <= WIDEST_BINARY) {
        exercise->binary_bits = lesson->options.bits <= WIDEST_BINARY ? lesson->options.bits : bits;
    }
    if (exercise->references.highest >> exercise->offset_bits == NO_BLOCK) {
        return refuse(lesson, "with blocks of 1, an address must be below 0xffffffff");
    }
    if (!describe_cache(exercise)) {
        return false;
    }
    if (exercise->references.list.count == 0) {
        buffer_append_text(lesson->out, "Add a list of addresses to see which of them hit.\n");
        return true;
    }
    work_accesses(exercise);
    draw_contents(exercise);
    CacheFigures figures = timing_figures(exercise->timing).caches[CACHE_DATA];
    describe_hits(lesson->out, &figures);
    buffer_format(lesson->out, figures.write_backs ? ", %" PRIu64 " written back\n" : "\n",
                  figures.write_backs);
    return true;
}

bool explain_cache(Lesson *lesson) {
    TimingConfig config = DEFAULT_TIMING;
    config.classifies_misses = true;
    Buffer problem = {0};
    const char *shape = lesson->words.count ? lesson->words.items[0] : "";
    if (!timing_set_small_cache(&config, shape, &problem)) {
        refuse(lesson, "'%s' is not a cache: %s", shape, buffer_text(&problem));
        report_note(lesson->diagnostics,
                    "give the cache and then the addresses, as in cache 64:16:2 0 4 32 w64");
        buffer_free(&problem);
        return false;
    }
    Exercise exercise = {lesson, .timing = timing_new(&config),
                         .config = config.caches[CACHE_DATA]};
    bool is_worked = read_references(lesson, &exercise.references) && work_exercise(&exercise);
    array_free(&exercise.references.list);
    timing_free(exercise.timing);
    return is_worked;
}
