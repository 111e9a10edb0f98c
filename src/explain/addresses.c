// Reads a list of addresses, and describes the fields into which a cache or a TLB cuts them.

#include "explain/addresses.h"

#include <ctype.h>

// ---- Reading ----

// Takes r, w, read, write, load or store from the front of a word, with any colon after it.
static const char *skip_kind(const char *word, bool *is_write) {
    size_t letters = 0;
    while (isalpha((unsigned char)word[letters])) {
        letters++;
    }
    int place = place_among((Slice){word, letters}, "r|w|read|write|load|store");
    if (place < 0) {
        return word;
    }
    *is_write = place % 2 == 1;
    return word + letters + (word[letters] == ':');
}

static bool read_address(Lesson *lesson, const char *text, uint32_t *address) {
    const char *rest = text;
    uint64_t value = 0;
    bool is_number = scan_whole_number(&rest, &value) && strspn(rest, ".;") == strlen(rest);
    // 0040 is more likely hexadecimal or binary than decimal, so it is not guessed at.
    if (!is_number || (text[0] == '0' && isdigit((unsigned char)text[1]))) {
        refuse(lesson, "'%s' is not an address", text);
        report_note(lesson->diagnostics, "write decimal as 64, hexadecimal as 0x40 and binary as "
                                         "0b1000000; put w in front for a write");
        return false;
    }
    if (value > all_ones(lesson->options.bits)) {
        return refuse(lesson, "the address %s does not fit %u bits", text, lesson->options.bits);
    }
    *address = (uint32_t)value;
    return true;
}

bool read_references(Lesson *lesson, References *references) {
    Reference next = {0};
    for (size_t i = 1; i < lesson->words.count; i++) {
        const char *text = skip_kind(lesson->words.items[i], &next.is_write);
        if (!*text && i + 1 < lesson->words.count) {
            continue;
        }
        if (!read_address(lesson, *text ? text : lesson->words.items[i], &next.address)) {
            return false;
        }
        array_push(&references->list, next);
        references->is_hex |= starts_with_radix(text) && tolower((unsigned char)text[1]) == 'x';
        references->has_writes |= next.is_write;
        if (next.address > references->highest) {
            references->highest = next.address;
        }
        next = (Reference){0};
    }
    return true;
}

// ---- Describing ----

Phrase in_their_base(const References *references, uint64_t number) {
    return references->is_hex ? phrase("0x%" PRIx64, number) : phrase("%" PRIu64, number);
}

Phrase reference_phrase(const References *references, Reference reference) {
    return phrase("%s%s", reference.is_write ? "w " : "",
                  in_their_base(references, reference.address).text);
}

unsigned bits_below(uint32_t count) {
    return count > 1 ? 32 - __builtin_clz(count - 1) : 0;
}

bool has_index_bits(CacheView view) {
    return 1U << bits_below(view.sets) == view.sets;
}

CacheLine line_in_way(CacheView view, uint32_t set, uint32_t way) {
    const CacheLine *line = &view.lines[set * view.ways];
    while (line->way != way) {
        line++;
    }
    return *line;
}

Phrase organisation(const CacheConfig *cache) {
    static const char *const REPLACEMENTS[] = {"lru", "fifo", "random"};
    if (cache->ways == 1) {
        return phrase("Direct-mapped");
    }
    return cache->ways * cache->block == cache->size
               ? phrase("Fully associative, %s", REPLACEMENTS[cache->replacement])
               : phrase("%u-way set-associative, %s", cache->ways,
                        REPLACEMENTS[cache->replacement]);
}

bool describe_fields(Lesson *lesson, CacheView view, unsigned offset_bits) {
    unsigned bits = lesson->options.bits;
    unsigned index_bits = bits_below(view.sets);
    if (index_bits + offset_bits > bits) {
        return refuse(lesson,
                      "the index and the offset need %u + %u bits, but an address has only %u",
                      index_bits, offset_bits, bits);
    }
    if (has_index_bits(view)) {
        buffer_format(lesson->out, "The %u bits of an address are: tag %u, index %u, offset %u.\n",
                      bits, bits - index_bits - offset_bits, index_bits, offset_bits);
    } else {
        buffer_format(
            lesson->out,
            "The offset has %u bits. Divide the rest by %u: the tag is the quotient, and the\n"
            "index is the remainder.\n",
            offset_bits, view.sets);
    }
    return true;
}

void describe_hits(Buffer *out, const CacheFigures *figures) {
    uint64_t hits = figures->accesses - figures->misses;
    buffer_format(out, "%" PRIu64 " hit%s, %" PRIu64 " miss%s (hit rate %.1f%%)", hits,
                  plural(hits), figures->misses, figures->misses == 1 ? "" : "es",
                  100.0 * (double)hits / (double)figures->accesses);
}
