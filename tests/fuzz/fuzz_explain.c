// Any bytes as the arguments of `hilo explain`. The first line is the request, and the next five
// are the options that take text. The length picks the other options.

#include "fuzz.h"
#include "hilo/explain.h"

static const char *take_text(Slice *rest, Arena *arena) {
    Slice line = take_line(rest);
    return line.length ? arena_copy(arena, line.start, line.length) : NULL;
}

static unsigned take_choice(uint32_t *choices, unsigned count) {
    unsigned choice = *choices % count;
    *choices /= count;
    return choice;
}

// An option that does not go with the topic is refused, so those of one topic are set at a time.
static void choose_options(ExplainOptions *options, uint32_t choices) {
    switch (take_choice(&choices, 8)) {
    case 0:
        options->adder = take_choice(&choices, ADDER_LOOKAHEAD + 1);
        break;
    case 1:
        options->multiplier = take_choice(&choices, MULTIPLIER_BOOTH + 1);
        break;
    case 2:
        options->format = take_choice(&choices, 2) ? FORMAT_DOUBLE : FORMAT_SINGLE;
        options->rounding = take_choice(&choices, 4);
        return;
    case 3:
        options->counts_words = true;
        break;
    case 4:
        options->is_pipelined = true;
        options->cycle = take_choice(&choices, 8);
        return;
    case 5:
        break;
    default:
        return;
    }
    options->is_unsigned = take_choice(&choices, 2);
    options->bits =
        EXPLAIN_FEWEST_BITS + take_choice(&choices, EXPLAIN_MOST_BITS - EXPLAIN_FEWEST_BITS + 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Slice rest = {(const char *)data, size};
    const char *request = take_text(&rest, &arena);
    Buffer text = {0}, picture = {0};
    ExplainOptions options = {.picture = size % 3 == 0 ? &picture : NULL};
    const char **texts[] = {&options.given, &options.page_size, &options.frames,
                            &options.page_table, &options.in_tlb};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = take_text(&rest, &arena);
    }
    choose_options(&options, (uint32_t)size * 0x9e3779b1U >> 8);

    Sources sources = {0};
    Diagnostics diagnostics = {0};
    bool is_explained =
        explain(&text, request ? request : "", &options, &sources, &diagnostics) == EXPLAINED;
    require(is_explained ? text.length : diagnostics.error_count, "it explains, or says why not");
    format_and_free(&diagnostics, &sources);
    sources_free(&sources);
    buffer_free(&text);
    buffer_free(&picture);
    arena_free(&arena);
    return 0;
}
