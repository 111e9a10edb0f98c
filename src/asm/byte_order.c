// Tells whether a compiler wrote its text for a big-endian machine. The text does not say, but it
// has the order built in. For `double x = 95.0`, whose bits are 0x4057c000_00000000, gcc writes
//
//     big-endian:  .word 1079492608        little-endian:  .word 0
//                  .word 0                                 .word 1079492608
//
// Read in the wrong order, either is 5.3e-315, which no programmer wrote. A clue like that settles
// the matter. Weaker clues count only where they agree, and where the order changes what the
// program does. If they point to big-endian but are too few, the user is warned. Text that shows no
// order, and all hand-written text, is little-endian.

#include "asm/clues.h"
#include "hilo/asm.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// ---- Numbers ----

bool read_word_pair(const Object *object, const Symbol *symbol, uint32_t offset, WordPair *pair) {
    if (symbol->section < 0) {
        return false;
    }
    const Section *section = &object->sections.items[symbol->section];
    uint32_t start = symbol->value + offset;
    // clang writes one .8byte, which is right in either order.
    if (start % 8 != 0 || (uint64_t)start + 8 > section->bytes.length ||
        section_position(object, section, start).line ==
            section_position(object, section, start + 4).line) {
        return false;
    }
    *pair =
        (WordPair){section_word(object, section, start), section_word(object, section, start + 4)};
    return true;
}

static double double_of(uint32_t high, uint32_t low) {
    uint64_t bits = (uint64_t)high << 32 | low;
    double real = 0;
    memcpy(&real, &bits, sizeof real);
    return real;
}

// Whether the double has few digits, in binary or in decimal.
static bool is_round(uint32_t high, uint32_t low) {
    double real = double_of(high, low);
    char digits[32];
    (void)snprintf(digits, sizeof digits, "%.9g", real);
    return isnormal(real) && (low == 0 || strtod(digits, NULL) == real);
}

static bool is_within(double limit, uint32_t high, uint32_t low) {
    double size = fabs(double_of(high, low));
    return size < limit && size > 1 / limit;
}

void weigh_double(Clues *clues, WordPair pair) {
    bool is_round_if_big = is_round(pair.first, pair.second);
    if (is_round_if_big != is_round(pair.second, pair.first)) {
        add_clue(clues, CLUE_CERTAIN, is_round_if_big);
    } else if (is_within(1e9, pair.first, pair.second) != is_within(1e9, pair.second, pair.first)) {
        add_clue(clues, CLUE_MODEST_REAL, is_within(1e9, pair.first, pair.second));
    }
}

static uint32_t magnitude(uint32_t word) {
    return least(word, ~word);
}

void weigh_integer(Clues *clues, WordPair pair) {
    if (magnitude(pair.first) != magnitude(pair.second)) {
        add_clue(clues, CLUE_SMALLER, magnitude(pair.first) < magnitude(pair.second));
    }
}

// Finds the 64-bit values that the code reaches only through a pointer.
static void find_clues_in_variable(Clues *clues, const Object *object, const Symbol *symbol) {
    enum { MOST_BYTES_READ = 64 };
    uint32_t size = least(symbol->size ? symbol->size : 8, MOST_BYTES_READ);
    clues->has_long_data |= symbol->contents == CONTENTS_DOUBLEWORDS;
    WordPair pair;
    for (uint32_t offset = 0; offset + 8 <= size; offset += 8) {
        if (!read_word_pair(object, symbol, offset, &pair)) {
            continue;
        }
        if (is_within(1e9, pair.first, pair.second) && is_round(pair.first, pair.second)) {
            add_clue(clues, CLUE_REAL_DATA, true);
        } else if (is_within(1e9, pair.second, pair.first) && is_round(pair.second, pair.first)) {
            add_clue(clues, CLUE_REAL_DATA, false);
        } else if (clues->passes_integers) {
            weigh_integer(clues, pair);
        }
    }
}

// ---- Files ----

static bool contains(Slice text, const char *word) {
    return slice_find(text, word) != NULL;
}

// With -g or -fverbose-asm, gcc lists its options.
static void find_clues_in_options(Clues *clues, Slice text, const char *heading) {
    const char *line = slice_find(text, heading);
    if (!line) {
        return;
    }
    // A long list is cut into several lines.
    enum { MOST_LINES = 3 };
    Slice options = {line, 0};
    for (int lines = 0; lines < MOST_LINES && line + options.length < text.start + text.length;) {
        lines += line[options.length++] == '\n';
    }
    if (contains(options, " -meb") != contains(options, " -mel")) {
        add_clue(clues, CLUE_CERTAIN, contains(options, " -meb"));
    }
}

// Returns false if no compiler wrote the text.
static bool find_clues(Clues *clues, const Object *object, Sources *sources) {
    const char *problem = NULL;
    const Source *file = object->needs.dialect == DIALECT_GNU
                             ? sources_open(sources, object->name, false, &problem)
                             : NULL;
    Slice text = file ? (Slice){file->bytes, file->length} : slice_of("");
    if (!contains(text, ".mdebug.abi32")) { // Both gcc and clang name that section.
        return false;
    }
    find_clues_in_options(clues, text, "\"GNU C");
    find_clues_in_options(clues, text, "# options passed:");
    for (size_t i = 0; i < object->sections.count; i++) {
        if (section_is_code(&object->sections.items[i])) {
            find_clues_in_code(clues, object, &object->sections.items[i]);
        }
    }
    if (contains(text, "\"clang version") || contains(text, " clang version")) {
        clues->little[CLUE_LOW_FIRST] = clues->big[CLUE_LOW_FIRST] = 0;
    }
    for (size_t i = 0; i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.items[i];
        const Section *section =
            symbol->section >= 0 ? &object->sections.items[symbol->section] : NULL;
        if (section && !section_is_code(section) && section->alignment >= 8) {
            find_clues_in_variable(clues, object, symbol);
        }
    }
    return true;
}

// ---- The verdict ----

typedef enum { COMPILED_LITTLE, COMPILED_PERHAPS_BIG, COMPILED_BIG } CompiledOrder;

static CompiledOrder weigh_clues(const Clues *clues) {
    if (clues->big[CLUE_CERTAIN] || clues->little[CLUE_CERTAIN]) {
        return clues->little[CLUE_CERTAIN] ? COMPILED_LITTLE : COMPILED_BIG;
    }
    // Code that keeps its pairs of words to itself works in either order.
    bool pairs_matter = clues->passes_integers || clues->passes_reals || clues->has_long_data;
    const unsigned weights[CLUE_COUNT] = {
        [CLUE_HALVES] = 2,   [CLUE_MODEST_REAL] = 2, [CLUE_REAL_DATA] = clues->passes_reals ? 2 : 0,
        [CLUE_TEXT] = 2,     [CLUE_LOW_PART] = 1,    [CLUE_SMALLER] = 1,
        [CLUE_LOW_FIRST] = 1};
    unsigned big = 0;
    unsigned little = 0;
    for (Clue clue = 0; clue < CLUE_COUNT; clue++) {
        if (clues->big[clue] > clues->little[clue]) {
            big += weights[clue];
        } else if (clues->little[clue] > clues->big[clue]) {
            little += weights[clue];
        }
    }
    if (!pairs_matter && !clues->big[CLUE_TEXT] && !clues->big[CLUE_LOW_PART]) {
        return COMPILED_LITTLE;
    }
    if (big >= 2 && big > 2 * little) {
        return COMPILED_BIG;
    }
    // The order of gcc's instructions is too often misleading to warn about it alone.
    bool is_only_habit = clues->big[CLUE_LOW_FIRST] > clues->little[CLUE_LOW_FIRST];
    return big > 0 && little == 0 && !is_only_habit ? COMPILED_PERHAPS_BIG : COMPILED_LITTLE;
}

bool were_compiled_big_endian(Object *const *objects, size_t count, Sources *sources,
                              Diagnostics *diagnostics) {
    Clues clues = {0};
    const char *first_compiled = NULL;
    for (size_t i = 0; i < count; i++) {
        if (find_clues(&clues, objects[i], sources) && !first_compiled) {
            first_compiled = objects[i]->name;
        }
    }
    CompiledOrder order = weigh_clues(&clues);
    if (order == COMPILED_PERHAPS_BIG && diagnostics) {
        report_warning(diagnostics, (Position){.file = first_compiled},
                       "this may have been compiled for a big-endian machine, but hilo cannot be "
                       "sure, and takes it as little-endian");
        report_note(diagnostics, "if the compiler is for mips and not mipsel, give --big-endian, "
                                 "or the results may be wrong");
    }
    return order == COMPILED_BIG;
}
