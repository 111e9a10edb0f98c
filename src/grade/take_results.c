// Writes what the reference has left in the machine as the keys that would expect it.

#include "grade/reference.h"

#include <inttypes.h>
#include <math.h>

enum { LONGEST_STRING = 1 << 20, MOST_NODES = 100000 };

static const char *const UNIT_NAMES[] = {"word", "half", "byte", "float", "double", "string"};

typedef struct {
    Reader *reader;
    Arena *arena;
    const Trial *trial;
    const Node *key; // In `compare`.
} Taker;

// ---- Addresses ----

// Each program has its own layout, so an address can be expected only by a name that all share.
static const Node *name_passed_address(const Taker *taker, uint32_t address) {
    const Trial *trial = taker->trial;
    for (size_t i = 0; i < trial->step->set.count; i++) {
        const PlaceValue *entry = &trial->step->set.items[i];
        uint32_t start = 0;
        if (!entry->saved_as || !entry->value.is_pointer) {
            continue;
        }
        map_find(&trial->saved, slice_of(entry->saved_as), &start);
        // The nodes of a linked list lie below its first.
        int64_t offset = (int64_t)address - start;
        int64_t distance = entry->value.kind == VALUE_LINKED ? -offset : offset;
        if (start && distance >= 0 && (uint64_t)distance < room_for(&entry->value)) {
            return node_plain(taker->arena, taker->key, offset ? "%s%+" PRId64 : "%s",
                              entry->saved_as, offset);
        }
    }
    return NULL;
}

static const Node *name_saved_address(const Taker *taker, uint32_t address) {
    const Trial *trial = taker->trial;
    for (const TestStep *step = trial->test_case->steps.items; step < trial->step; step++) {
        for (size_t i = 0; i < step->savings.count; i++) {
            const char *name = step->savings.items[i].name;
            if (bits_of(trial, (SymbolicValue){.label = name}) == address) {
                return node_plain(taker->arena, taker->key, "%s", name);
            }
        }
    }
    return NULL;
}

static const Node *name_teachers_address(const Taker *taker, uint32_t address) {
    const Trial *trial = taker->trial;
    const Names *own_files = &trial->plan->build->reference;
    const Symbol *symbol = image_symbol_at(trial->image, address);
    const char *file = symbol ? symbol_position(trial->image, symbol).file : NULL;
    if (!file || has_word(&(Words){own_files->items, own_files->count}, file) ||
        find_test_label(trial, symbol->name) != symbol) {
        return NULL;
    }
    uint32_t offset = address - symbol->value;
    return node_plain(taker->arena, taker->key, offset ? "%s+%u" : "%s", symbol->name, offset);
}

// Where data lies at the bottom of memory, as on a board, a small number is most likely just that.
static bool is_address(const Trial *trial, uint32_t bits) {
    if (bits <= UINT16_MAX) {
        return false;
    }
    const SystemState *state = &trial->process->state;
    const Section *section = image_section_at(trial->image, bits);
    return (section && !section_is_code(section)) ||
           (bits >= state->heap_start && bits < state->heap_end) ||
           (bits >= trial->room_start && bits < trial->room_end);
}

static const Node *take_address(const Taker *taker, uint32_t address) {
    const Node *name = name_passed_address(taker, address);
    if (!name) {
        name = name_saved_address(taker, address);
    }
    if (!name) {
        name = name_teachers_address(taker, address);
    }
    if (!name) {
        const char *place = taker->key->text.start;
        mistake(taker->reader, taker->key,
                "in the reference this holds an address, 0x%08x, which another right answer need "
                "not share; compare what it points to, as in {%s: string}, {%s: {words: 4}} or "
                "{%s: {linked: 1}}",
                address, place, place, place);
    }
    return name ? name : taker->key;
}

// ---- Values ----

static const Node *take_number(const Taker *taker, Unit unit, uint64_t bits) {
    Arena *arena = taker->arena;
    if (unit == UNIT_WORD && is_address(taker->trial, bits)) {
        return take_address(taker, bits);
    }
    if (!unit_is_real(unit)) {
        int32_t number = unit == UNIT_BYTE ? (uint8_t)bits : sign_extend(bits, 8 * unit_size(unit));
        return node_plain(arena, taker->key, "%d", number);
    }
    double real = float_value(unit_format(unit), bits);
    if (!isfinite(real)) {
        return node_plain(arena, taker->key, isnan(real) ? ".nan" : real < 0 ? "-.inf" : ".inf");
    }
    Buffer text = {0};
    format_float(&text, FLOATS_LIKE_JAVA, unit_format(unit), bits);
    const Node *node = node_plain(arena, taker->key, "%s", buffer_text(&text));
    buffer_free(&text);
    return node;
}

static bool peek_or_report(const Taker *taker, uint32_t address, unsigned size, uint64_t *bits) {
    return peek(taker->trial, address, size, bits) ||
           mistake(taker->reader, taker->key,
                   "in the reference this leads to 0x%08x, where there is no memory", address);
}

static const Node *take_memory(const Taker *taker, const Compared *shape, uint32_t address) {
    Arena *arena = taker->arena;
    unsigned size = unit_size(shape->unit);
    uint64_t bits = 0;
    if (shape->unit == UNIT_STRING) {
        Buffer text = {0};
        peek_or_report(taker, address, 1, &bits);
        peek_string(taker->trial, address, LONGEST_STRING, &text);
        const Node *string = node_quoted(arena, taker->key, buffer_slice(&text));
        buffer_free(&text);
        return string;
    }
    if (shape->count == NO_LIMIT) {
        peek_or_report(taker, address, size, &bits);
        return take_number(taker, shape->unit, bits);
    }
    Node *list = node_list(arena, taker->key, shape->count);
    for (size_t i = 0; i < shape->count && peek_or_report(taker, address + i * size, size, &bits);
         i++) {
        node_append(list, take_number(taker, shape->unit, bits));
    }
    return list;
}

static const Node *take_linked(const Taker *taker, const Compared *shape, uint32_t first) {
    Arena *arena = taker->arena;
    uint64_t bits = 0;
    size_t count = 0;
    for (uint64_t node = first; node && count <= MOST_NODES; count++) {
        peek_or_report(taker, node + 4 * shape->link, 4, &node);
    }
    if (count > MOST_NODES) {
        mistake(taker->reader, taker->key,
                "in the reference this list has no end, or over %d nodes", MOST_NODES);
        count = 0;
    }
    Node *nodes = node_list(arena, taker->key, count);
    for (uint64_t node = first; nodes->count < count;
         peek(taker->trial, node + 4 * shape->link, 4, &node)) {
        Node *fields = node_list(arena, taker->key, shape->node_words);
        for (size_t i = 0; i < shape->node_words; i++) {
            if (i != shape->link) {
                peek_or_report(taker, node + 4 * i, 4, &bits);
                node_append(fields, take_number(taker, UNIT_WORD, bits));
            }
        }
        node_append(nodes, fields->count == 1 ? fields->items[0] : fields);
    }
    return node_with(arena, node_pair(arena, nodes, "linked", nodes), "next",
                     node_plain(arena, nodes, "%zu", 4 * shape->link));
}

// ---- Places ----

// Up to the next label, or the end of its section.
static uint32_t extent_of(const Object *image, const Symbol *label) {
    if (label->size || label->section < 0) {
        return label->size;
    }
    const Section *section = &image->sections.items[label->section];
    uint32_t end = section->address + section->size;
    for (const Symbol *next = label; next <= array_last(&image->symbols); next++) {
        if (next->value > label->value) {
            return least(next->value, end) - label->value;
        }
    }
    return end - label->value;
}

// A label by itself means all its data. Any other place is one number.
static Compared guess_shape(const Trial *trial, Compared shape) {
    const TestPlace *place = &shape.place;
    const char *name = place->hops.count ? NULL : place->address.label;
    int declared = declared_unit(trial->plan, name);
    shape.unit = declared >= 0 ? (Unit)declared : is_float_register(place) ? UNIT_FLOAT : UNIT_WORD;
    if (!name || !place->in_memory || strcmp(name, place->name) != 0) {
        return shape;
    }
    const Symbol *label = find_test_label(trial, name);
    uint32_t size = label ? extent_of(trial->image, label) : 0;
    if (declared < 0 && label && (size | label->value) % 4) {
        shape.unit = UNIT_BYTE;
    }
    if (size > unit_size(shape.unit)) {
        shape.count = size / unit_size(shape.unit);
    }
    return shape;
}

static const Node *take_place(const Taker *taker, Compared shape) {
    const Trial *trial = taker->trial;
    const TestPlace *place = &shape.place;
    bool is_plain_word =
        shape.has_shape && shape.unit == UNIT_WORD && shape.count == NO_LIMIT && !shape.node_words;
    if (!shape.has_shape) {
        shape = guess_shape(trial, shape);
    }
    Buffer reason = {0};
    uint32_t address = 0;
    uint64_t bits = place->in_memory ? 0 : register_bits(trial, place);
    if (place->in_memory && !find_address(trial, place, &address, &reason)) {
        mistake(taker->reader, taker->key, "in the reference, %s", buffer_text(&reason));
        buffer_free(&reason);
        return taker->key;
    }
    if (place->in_memory && (shape.node_words || is_plain_word)) {
        peek_or_report(taker, address, 4, &bits);
    }
    if (shape.node_words) {
        return take_linked(taker, &shape, bits);
    }
    bool is_pointer = !place->in_memory && (shape.unit == UNIT_STRING || shape.count != NO_LIMIT);
    if (is_plain_word || (is_pointer && (uint32_t)bits == 0)) {
        const Node *word = node_plain(taker->arena, taker->key, "%d", (int32_t)bits);
        return node_pair(taker->arena, word, "word", word);
    }
    const Node *value = place->in_memory || is_pointer
                            ? take_memory(taker, &shape, is_pointer ? bits : address)
                            : take_number(taker, shape.unit, bits);
    return node_pair(taker->arena, value, UNIT_NAMES[shape.unit], value);
}

// ---- The rest ----

// Each stretch of one colour in a row is [column, row, colour, count].
static const Node *take_picture(const Taker *taker) {
    Arena *arena = taker->arena;
    const Bitmap *bitmap = &taker->trial->plan->settings.bitmap;
    uint32_t columns = bitmap->width / bitmap->unit_width;
    Array(const Node *) stretches = {0};
    for (uint32_t row = 0; row < bitmap->height / bitmap->unit_height; row++) {
        for (uint32_t column = 0, end = 0; column < columns; column = end) {
            uint32_t colour = colour_at(taker->trial, column, row);
            while (end < columns && colour_at(taker->trial, end, row) == colour) {
                end++;
            }
            Node *stretch = node_list(arena, taker->key, 4);
            node_append(stretch, node_plain(arena, stretch, "%u", column));
            node_append(stretch, node_plain(arena, stretch, "%u", row));
            node_append(stretch, node_plain(arena, stretch, "0x%06x", colour));
            node_append(stretch, node_plain(arena, stretch, "%u", end - column));
            array_push(&stretches, stretch);
        }
    }
    const Node *pixels =
        node_copy(arena, &(Node){NODE_LIST, taker->key->position, slice_of(""),
                                 .items = stretches.items, .count = stretches.count});
    array_free(&stretches);
    return pixels;
}

static const Node *take_file(const Taker *taker) {
    const DiskFile *file = disk_find(&taker->trial->sandbox.disk, taker->key->text.start);
    if (!file) {
        mistake(taker->reader, taker->key, "the reference leaves no file of this name");
    }
    return node_quoted(taker->arena, taker->key,
                       file ? buffer_slice(&file->contents) : slice_of(""));
}

// The digits are part of the picture, if the reference uses them.
static const Node *with_digits(const Taker *taker, const Node *results) {
    const Lab *lab = &taker->trial->process->state.devices.lab;
    Node *digits = node_list(taker->arena, taker->key, COUNT_OF(lab->digits));
    for (size_t i = 0; i < COUNT_OF(lab->digits); i++) {
        digits->items[digits->count++] = node_plain(taker->arena, taker->key, "%d", lab->digits[i]);
    }
    return lab->has_digits ? node_with(taker->arena, results, "digits", digits) : results;
}

// Adds one entry to a map of the step's, such as `expect`.
static const Node *with_entry(const Taker *taker, const Node *results, const char *key,
                              const Node *value) {
    const Node *map = node_find(results, key);
    if (!map) {
        map = node_find(taker->trial->step->node, key);
    }
    const char *name = taker->key->text.start;
    return node_with(taker->arena, results, key,
                     map ? node_with(taker->arena, map, name, value)
                         : node_pair(taker->arena, value, name, value));
}

static const Node *take_result(const Taker *taker, const Compared *compared, const Node *results) {
    Arena *arena = taker->arena;
    const Trial *trial = taker->trial;
    switch (compared->what) {
    case TAKE_OUTPUT:
        return node_with(arena, results, "stdout",
                         node_quoted(arena, taker->key, step_output(trial)));
    case TAKE_ERRORS:
        return node_with(arena, results, "stderr",
                         node_quoted(arena, taker->key, step_errors(trial)));
    case TAKE_STATUS:
        if (!process_has_ended(trial->process)) {
            mistake(taker->reader, taker->key, "the reference is still running at this time");
        }
        return node_with(arena, results, "status",
                         node_plain(arena, taker->key, "%d", trial->process->state.exit_status));
    case TAKE_PICTURE:
        return with_digits(taker, node_with(arena, results, "pixels", take_picture(taker)));
    case TAKE_FILE:
        return with_entry(taker, results, "output_files", take_file(taker));
    default:
        return with_entry(taker, results, "expect", take_place(taker, *compared));
    }
}

const Node *take_results(Reader *reader, const Trial *trial) {
    const TestStep *step = trial->step;
    const Node *results = node_pair(reader->arena, step->node, "", NULL);
    for (size_t i = 0; i < step->compared.count; i++) {
        const Compared *compared = &step->compared.items[i];
        results =
            take_result(&(Taker){reader, reader->arena, trial, compared->key}, compared, results);
    }
    return results;
}
