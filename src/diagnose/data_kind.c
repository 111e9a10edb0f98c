// Tells text from numbers, so that advice can fit the data: lb for a string, and a step of 4 for an
// array of words.

#include "diagnose/cause.h"

#include <ctype.h>

enum { NEAR = 16, BYTES_LOOKED_AT = 4 };

// Three characters and a fourth, or the zero that ends a string.
bool looks_like_text(uint32_t word) {
    return isprint(word & 0xff) && isprint(word >> 8 & 0xff) && isprint(word >> 16 & 0xff) &&
           (word >> 24 == 0 || isprint(word >> 24));
}

// From a label up to the next one.
static Access extent_of(const Object *image, const Symbol *label) {
    const Section *section = &image->sections.items[label->section];
    uint32_t end = section->address + section->size;
    for (const Symbol *next = label; next < image->symbols.items + image->symbols.count; next++) {
        if (next->section == label->section && next->value > label->value) {
            end = next->value;
            break;
        }
    }
    return (Access){label->value, end - label->value};
}

static bool is_character(uint8_t byte) {
    bool is_part_of_utf8 = byte >= 0x80 && byte < 0xf5;
    return (byte >= ' ' && byte <= '~') || byte == '\n' || byte == '\t' || byte == '\r' ||
           is_part_of_utf8;
}

// A word such as 65 looks like a short string, so that counts only if it is not the size of a word.
static bool starts_with_text(const uint8_t *bytes, size_t size) {
    size_t length = 0;
    while (length < size && length < BYTES_LOOKED_AT && is_character(bytes[length])) {
        length++;
    }
    return length == BYTES_LOOKED_AT ||
           (length > 0 && size == length + 1 && size < 4 && !bytes[length]);
}

static DataKind declared_kind(const Cause *cause, const Symbol *label, Access extent) {
    const Section *section = &image_data(cause->image)->sections.items[label->section];
    uint32_t offset = label->value - section->address;
    if (label->type == SYMBOL_BUFFER || offset >= section->bytes.length) {
        return DATA_UNKNOWN;
    }
    const uint8_t *bytes = (const uint8_t *)section->bytes.bytes + offset;
    if (label->contents == CONTENTS_TEXT) {
        return DATA_TEXT;
    }
    // An object file does not say which directive it was.
    bool may_be_text = label->contents == CONTENTS_UNKNOWN || label->contents == CONTENTS_MIXED ||
                       label->contents == CONTENTS_BYTES;
    if (may_be_text &&
        starts_with_text(bytes, least(extent.size, section->bytes.length - offset))) {
        return DATA_TEXT;
    }
    if (label->contents != CONTENTS_UNKNOWN) {
        return label->contents == CONTENTS_BYTES ? DATA_BYTES
               : may_be_text                     ? DATA_UNKNOWN
                                                 : DATA_NUMBERS;
    }
    return extent.address % 2 || extent.size == 1 ? DATA_BYTES : DATA_NUMBERS;
}

static DataKind kind_in_use(const Trail *trail, Access extent) {
    DataKind kind = DATA_UNKNOWN;
    for (size_t i = 0; i < trail->events.count; i++) {
        const Event *event = &trail->events.items[i];
        if (event->access.size == 0 || event->access.address - extent.address >= extent.size) {
            continue;
        }
        if (event->outcome == OUTCOME_SYSCALL) {
            bool is_string = event->inputs[0] == 4 || event->inputs[0] == 8;
            return is_string ? DATA_TEXT : kind;
        }
        if (INSTRUCTION_FORMS[event->instruction.operation].bytes == 1) {
            kind = DATA_BYTES;
        }
    }
    return kind;
}

DataKind data_kind(const Cause *cause, uint32_t address) {
    const Symbol *label = image_symbol_at(image_data(cause->image), address);
    if (!label) {
        return kind_in_use(&cause->trail, (Access){address - NEAR, 2 * NEAR});
    }
    Access extent = extent_of(image_data(cause->image), label);
    DataKind declared = declared_kind(cause, label, extent);
    DataKind used = kind_in_use(&cause->trail, extent);
    return declared == DATA_UNKNOWN ? used : declared;
}
