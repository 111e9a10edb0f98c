// The clues to byte order in a call to the library. Here it is known which two argument words are
// one 64-bit value: from printf's format, or from the routine's name.

#include "asm/clues.h"

static bool find_constant_pair(const Tracker *tracker, const Word *first, const Word *second,
                               WordPair *pair) {
    if (first->value.origin == FROM_ZERO && second->value.origin == FROM_ZERO) {
        *pair = (WordPair){first->value.offset, second->value.offset};
        return true;
    }
    const Object *object = tracker->object;
    return first->home.origin == FROM_SYMBOL && is_ahead_by(4, first->home, second->home) &&
           read_word_pair(object, &object->symbols.items[first->home.index], first->home.offset,
                          pair);
}

// The argument words `slot` and `slot + 1` are known to be one value.
static void examine_argument(Tracker *tracker, unsigned slot, bool is_real) {
    Clues *clues = tracker->clues;
    const WordIndex *indexes =
        slot < 4 ? &tracker->registers[REGISTER_A0 + slot] : &tracker->stacked[slot];
    const Word *first = &tracker->words.items[indexes[0]];
    const Word *second = &tracker->words.items[indexes[1]];
    clues->passes_reals |= is_real;
    clues->passes_integers |= !is_real;
    WordPair pair;
    bool is_constant = find_constant_pair(tracker, first, second, &pair);
    if (first->partner && first->partner == indexes[1]) {
        add_clue(clues, CLUE_CERTAIN, first->is_high);
    } else if (is_constant && is_real) {
        weigh_double(clues, pair);
    } else if (is_constant) {
        weigh_integer(clues, pair);
    }
    const uint32_t *written_at = &tracker->written_at[REGISTER_A0 + slot];
    // A function's result is passed on in either order, and that function has the better clues.
    bool is_result =
        first->home.origin == AMONG_REGISTERS && is_ahead_by(4, first->home, second->home);
    if (slot < 4 && written_at[0] && written_at[1] && !is_result) {
        add_clue(clues, CLUE_LOW_FIRST, written_at[1] < written_at[0]);
    }
}

// Empty if no string is known to be there.
static Slice string_at(const Tracker *tracker, Place place) {
    enum { LONGEST_FORMAT = 400 };
    const Object *object = tracker->object;
    if (place.origin != FROM_SYMBOL || object->symbols.items[place.index].section < 0) {
        return slice_of("");
    }
    const Symbol *symbol = &object->symbols.items[place.index];
    const Buffer *bytes = &object->sections.items[symbol->section].bytes;
    uint32_t start = symbol->value + place.offset;
    if (start >= bytes->length) {
        return slice_of("");
    }
    const char *text = bytes->bytes + start;
    return (Slice){text, strnlen(text, least(bytes->length - start, LONGEST_FORMAT))};
}

// `slot` is the argument word after the format.
static void examine_format(Tracker *tracker, Slice format, unsigned slot) {
    for (size_t i = 0; i < format.length; i++) {
        if (format.start[i] != '%') {
            continue;
        }
        unsigned longs = 0;
        for (i++; i < format.length && strchr("-+ #.*0123456789hlLjzt", format.start[i]); i++) {
            slot += format.start[i] == '*';
            longs += (format.start[i] == 'l') + 2 * (format.start[i] == 'j');
        }
        if (i == format.length || format.start[i] == '%') {
            continue;
        }
        bool is_real = strchr("aAeEfFgG", format.start[i]) != NULL;
        bool is_pair = is_real || longs >= 2;
        slot = align_up(slot, is_pair ? 2 : 1);
        if (is_pair && slot < MOST_ARGUMENT_WORDS) {
            examine_argument(tracker, slot, is_real);
        }
        slot += is_pair ? 2 : 1;
    }
}

bool examine_call(Tracker *tracker, const char *name) {
    static const char *const PRINTERS[] = {"printf", "fprintf|sprintf|__printf_chk",
                                           "snprintf|__fprintf_chk", "__sprintf_chk"};
    for (unsigned slot = 0; slot < COUNT_OF(PRINTERS); slot++) { // That of the format.
        if (place_among(slice_of(name), PRINTERS[slot]) >= 0) {
            Place format = tracker->words.items[tracker->registers[REGISTER_A0 + slot]].value;
            examine_format(tracker, string_at(tracker, format), slot + 1);
            return true;
        }
    }
    if (place_among(slice_of(name), "__divdi3|__moddi3|__udivdi3|__umoddi3") >= 0) {
        examine_argument(tracker, 0, false);
        examine_argument(tracker, 2, false);
        return true;
    }
    if (strncmp(name, "__float", strlen("__float")) == 0 && strstr(name, "di")) {
        examine_argument(tracker, 0, false);
        return true;
    }
    return false;
}
