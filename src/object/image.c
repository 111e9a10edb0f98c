// Turns an address into the section, line and label that a person would know it by. An image's
// sections and symbols are sorted by address, so each is a binary search.

#include "hilo/object.h"
#include "hilo/sort.h"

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
    size_t count = image->data_view ? image->addressed_count : image->sections.count;
    return bsearch(&address, image->sections.items + image->first_addressed, count, sizeof(Section),
                   compare_address_with_section);
}

// Returns how many sections are code.
static size_t put_code_first(Object *image) {
    size_t count = image->sections.count;
    Section *old = allocate((count + 1) * sizeof *old);
    int32_t *new_index = allocate((count + 1) * sizeof *new_index);
    size_t code_count = 0;
    for (size_t i = 0; i < count; i++) {
        old[i] = image->sections.items[i];
        code_count += section_is_code(&old[i]);
    }
    size_t next[] = {code_count, 0}; // For data, and for code.
    for (size_t i = 0; i < count; i++) {
        new_index[i] = (int32_t)next[section_is_code(&old[i])]++;
        image->sections.items[new_index[i]] = old[i];
    }
    for (size_t i = 0; i < image->symbols.count; i++) {
        Symbol *symbol = &image->symbols.items[i];
        if (symbol->section >= 0) {
            symbol->section = new_index[symbol->section];
        }
    }
    free(old);
    free(new_index);
    return code_count;
}

void image_separate_spaces(Object *image) {
    size_t code_count = put_code_first(image);
    Object *view = arena_allocate(&image->arena, sizeof *view);
    image->data_view = view;
    image->addressed_count = code_count;
    *view = *image;
    view->first_addressed = code_count;
    view->addressed_count = image->sections.count - code_count;
}

bool image_is_built_in(const Object *image, uint32_t address) {
    const Section *section = image_section_at(image, address);
    return section && section->is_built_in;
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

void image_sort_symbols(Object *image) {
    array_sort_by(&image->symbols, Symbol, value);
}
