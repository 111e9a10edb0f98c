// Turns an address into the section, line and label that a person would know it by. An image's
// sections and symbols are sorted by address, so each is a binary search.

#include "hilo/object.h"

#include <stdlib.h>

static int compare_address_with_section(const void *key, const void *item) {
    uint32_t address = *(const uint32_t *)key;
    const Section *section = item;
    return address < section->address ? -1 : address - section->address >= section->size;
}

const Section *image_section_at(const Object *image, uint32_t address) {
    if (image->sections.count == 0) {
        return NULL;
    }
    return bsearch(&address, image->sections.items, image->sections.count, sizeof(Section),
                   compare_address_with_section);
}

Position image_position(const Object *image, uint32_t address) {
    const Section *section = image_section_at(image, address);
    return section ? section_position(image, section, address - section->address) : (Position){0};
}

static size_t count_symbols_up_to(const Object *image, uint32_t address) {
    size_t count = 0;
    for (size_t end = image->symbols.count; count < end;) {
        size_t middle = (count + end) / 2;
        if (image->symbols.items[middle].value <= address) {
            count = middle + 1;
        } else {
            end = middle;
        }
    }
    return count;
}

// Of several labels in one place, people know it by the function's, or else by the global one.
static int prominence(const Symbol *symbol) {
    return 2 * (symbol->type == SYMBOL_FUNCTION) + (symbol->binding != BINDING_LOCAL);
}

const Symbol *image_symbol_at(const Object *image, uint32_t address) {
    const Section *section = image_section_at(image, address);
    const Symbol *best = NULL;
    for (size_t i = section ? count_symbols_up_to(image, address) : 0; i-- > 0;) {
        const Symbol *symbol = &image->symbols.items[i];
        if (symbol->value < (best ? best->value : section->address)) {
            break;
        }
        if (symbol->section == section - image->sections.items && symbol->type != SYMBOL_INTERNAL &&
            (!best || prominence(symbol) >= prominence(best))) {
            best = symbol;
        }
    }
    return best;
}

bool image_format_address(Buffer *out, const Object *image, uint32_t address) {
    const Symbol *symbol = image_symbol_at(image, address);
    if (!symbol) {
        return false;
    }
    buffer_append_printable(out, slice_of(symbol->name));
    if (address != symbol->value) {
        buffer_append_byte(out, '+');
        buffer_append_decimal(out, address - symbol->value);
    }
    return true;
}

static int compare_numbers(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

void image_sort_symbols(Object *image) {
    size_t count = image->symbols.count;
    uint64_t *keys = allocate(count * sizeof *keys); // The index breaks ties, as qsort will not.
    for (size_t i = 0; i < count; i++) {
        keys[i] = (uint64_t)image->symbols.items[i].value << 32 | i;
    }
    qsort(keys, count, sizeof *keys, compare_numbers);
    Symbol *sorted = allocate(count * sizeof *sorted);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = image->symbols.items[(uint32_t)keys[i]];
    }
    free(keys);
    free(image->symbols.items);
    image->symbols.items = sorted;
    image->symbols.capacity = count;
}
