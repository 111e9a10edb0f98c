// The clues to byte order in loads and stores that take a number apart, or put bytes together.
//
//     C                       big-endian                 little-endian
//     (char)x                 lb  $2, x+3                lb  $2, x
//     char s[] = "abc";       li  $2, 0x61626300         li  $2, 0x00636261
//                             sw  $2, 24($sp)            sw  $2, 24($sp)

#include "asm/clues.h"

#include <ctype.h>

static unsigned element_size(const Symbol *symbol) {
    if (symbol->contents == CONTENTS_DOUBLEWORDS) {
        return 8;
    }
    return symbol->contents == CONTENTS_WORDS ? 4 : 0;
}

// The part that is loaded is more likely to hold a small variable's value than to be its zeros.
void examine_load(Tracker *tracker, Place address, unsigned size) {
    const Object *object = tracker->object;
    if (address.origin != FROM_SYMBOL) {
        return;
    }
    const Symbol *symbol = &object->symbols.items[address.index];
    unsigned whole = element_size(symbol);
    if (symbol->section < 0 || size >= whole || address.offset >= symbol->extent) {
        return;
    }
    const Buffer *data = &object->sections.items[symbol->section].bytes;
    unsigned within = address.offset % whole;
    size_t start = (size_t)symbol->value + address.offset - within;
    if (start + whole > data->length || (within != 0 && within != whole - size)) {
        return;
    }
    uint64_t value = read_number(data->bytes + start, whole, object->needs.big_endian);
    if (value != 0 && value >> 8 * size == 0) {
        add_clue(tracker->clues, CLUE_LOW_PART, within != 0);
    }
}

// How many characters the number starts with, if all its other bytes are NULs; or else 0.
static unsigned text_length(StoredNumber number, bool is_big) {
    unsigned length = 0;
    for (unsigned i = 0; i < number.size; i++) {
        int byte = (int)(number.value >> 8 * (is_big ? number.size - 1 - i : i) & 0xff);
        if (length == i && (byte == '\n' || (byte < 0x80 && isprint(byte)))) {
            length++;
        } else if (byte != 0) {
            return 0;
        }
    }
    return length;
}

// A string's NUL comes last. Many numbers look like one or two characters, so those count only
// where they follow four others, as the "o" of "hello" does.
static void examine_text(Clues *clues, StoredNumber text, StoredNumber before) {
    bool follows_text =
        is_ahead_by(4, before.address, text.address) && text_length(before, true) == 4;
    for (int is_big = 0; is_big < 2; is_big++) {
        unsigned length = text_length(text, is_big);
        if (length > 0 && length < text.size && (length == 3 || follows_text)) {
            add_clue(clues, CLUE_TEXT, is_big);
        }
    }
}

// The compiler may store the end of a string before its start.
void examine_stored_number(Tracker *tracker, StoredNumber number) {
    examine_text(tracker->clues, number, tracker->last_number);
    examine_text(tracker->clues, tracker->last_number, number);
    tracker->last_number = number;
}
