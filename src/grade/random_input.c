// Draws samples, and writes one into its test. The numbers depend on the seed alone, and so are the
// same for every student, on every computer.

#include "grade/random_input.h"

#include <inttypes.h>
#include <stdlib.h>

// ---- Drawing ----

// Steele, Lea and Flood's SplitMix64.
static uint64_t next_random(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

int64_t simplest_value(const Draw *draw) {
    return draw->lowest > 0 ? draw->lowest : draw->highest < 0 ? draw->highest : 0;
}

size_t draw_length(const Draw *draw, const int64_t *sample) {
    return draw->length ? (size_t)sample[draw->length->first] : draw->room;
}

// Mistakes gather at the ends of a range, at zero and at equal neighbours, so those come more often
// than chance would have them.
static int64_t draw_value(const Draw *draw, const int64_t *neighbour, uint64_t *state) {
    enum { ONE_IN = 24 };
    const int64_t telling[] = {draw->lowest, draw->highest, simplest_value(draw)};
    uint64_t choice = next_random(state) % ONE_IN;
    uint64_t width = (uint64_t)(draw->highest - draw->lowest) + 1;
    if (choice == COUNT_OF(telling) && neighbour) {
        return *neighbour;
    }
    return choice < COUNT_OF(telling) ? telling[choice]
                                      : draw->lowest + (int64_t)(next_random(state) % width);
}

typedef struct {
    const int64_t *sample;
    uint64_t length, magnitude, index;
} SizedSample;

static SizedSample draw_sample(const InputSpace *space, uint64_t *state, Arena *arena) {
    int64_t *sample = arena_allocate(arena, space->size * sizeof *sample);
    SizedSample sized = {.sample = sample};
    for (size_t i = 0; i < space->draws.count; i++) {
        const Draw *draw = space->draws.items[i];
        int64_t *values = sample + draw->first;
        sized.length += draw_length(draw, sample);
        for (size_t j = 0; j < draw->room; j++) {
            values[j] = draw_value(draw, j ? &values[j - 1] : NULL, state);
            if (j < draw_length(draw, sample)) {
                sized.magnitude += llabs(values[j] - simplest_value(draw));
            }
        }
    }
    return sized;
}

static int compare_sizes(const void *first, const void *second) {
    const SizedSample *a = first;
    const SizedSample *b = second;
    if (a->length != b->length) {
        return a->length < b->length ? -1 : 1;
    }
    if (a->magnitude != b->magnitude) {
        return a->magnitude < b->magnitude ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

const int64_t **draw_samples(const InputSpace *space, uint64_t seed, size_t count, Arena *arena) {
    SizedSample *sized = allocate(count * sizeof *sized);
    for (size_t i = 0; i < count; i++) {
        sized[i] = draw_sample(space, &seed, arena);
        sized[i].index = i;
    }
    qsort(sized, count, sizeof *sized, compare_sizes);
    const int64_t **samples = (const int64_t **)arena_allocate(arena, count * sizeof *samples);
    for (size_t i = 0; i < count; i++) {
        samples[i] = sized[i].sample;
    }
    free(sized);
    return samples;
}

// ---- Writing a sample into its test ----

// What a drawn value must be written as, to be read as it was meant.
typedef enum {
    AS_VALUE,     // Text is marked as a string. A list within a list adds its items to that one.
    AS_ARGUMENTS, // The same, but each item of this list is one argument.
    AS_TEXT
} Form;

typedef struct {
    const InputSpace *space;
    const int64_t *sample;
    Arena *arena;
    const Node *let;
    size_t next; // The first draw that has not been met yet.
} Writer;

static int compare_numbers(const void *first, const void *second) {
    int64_t a = *(const int64_t *)first;
    int64_t b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

static const Node *write_number_of(Arena *arena, const Draw *draw, int64_t number) {
    if (draw->kind == DRAW_CHOICE) {
        return draw->source->items[number];
    }
    if (draw->kind == DRAW_CHARACTER) {
        Node *character =
            (Node *)node_quoted(arena, draw->node, (Slice){draw->source->text.start + number, 1});
        character->is_character = true;
        return character;
    }
    if (draw->kind == DRAW_INTEGER) {
        return node_plain(arena, draw->node, "%" PRId64, number);
    }
    int places = 3;
    int fraction = (int)(llabs(number) % 1000);
    for (; places > 1 && fraction % 10 == 0; places--) {
        fraction /= 10;
    }
    return node_plain(arena, draw->node, "%s%lld.%0*d", number < 0 ? "-" : "", llabs(number) / 1000,
                      places, fraction);
}

static const Node *join_items(Arena *arena, const Draw *draw, const Node *list) {
    Buffer text = {0};
    for (size_t i = 0; i < list->count; i++) {
        if (i > 0 && draw->separator) {
            buffer_append(&text, draw->separator->text.start, draw->separator->text.length);
        }
        buffer_append(&text, list->items[i]->text.start, list->items[i]->text.length);
    }
    const Node *joined = node_quoted(arena, draw->node, buffer_slice(&text));
    buffer_free(&text);
    return joined;
}

static const Node *write_draw(const Writer *writer, const Draw *draw, Form form) {
    Arena *arena = writer->arena;
    if (!draw->is_list) {
        return write_number_of(arena, draw, writer->sample[draw->first]);
    }
    size_t count = draw_length(draw, writer->sample);
    int64_t *numbers =
        (int64_t *)arena_copy(arena, writer->sample + draw->first, count * sizeof *numbers);
    if (draw->is_sorted) {
        qsort(numbers, count, sizeof *numbers, compare_numbers);
    }
    Node *list = node_list(arena, draw->node, count);
    for (size_t i = 0; i < count; i++) {
        node_append(list, write_number_of(arena, draw, numbers[i]));
    }
    if (draw->kind != DRAW_CHARACTER && !draw->separator) {
        return list;
    }
    const Node *text = join_items(arena, draw, list);
    return form == AS_TEXT ? text : node_pair(arena, text, "string", text);
}

// The draw that the node is, or is the name of; or NULL. An alias is drawn anew at each use.
static const Draw *draw_at(Writer *writer, const Node *node) {
    const InputSpace *space = writer->space;
    if (node->kind == NODE_MAP) {
        size_t next = writer->next;
        next += next < space->draws.count && !space->draws.items[next]->node; // Its length.
        if (next < space->draws.count && space->draws.items[next]->node == node) {
            writer->next = next + 1;
            return space->draws.items[next];
        }
        return NULL;
    }
    const Node *named =
        writer->let && !node->is_quoted ? node_find(writer->let, node->text.start) : NULL;
    for (size_t i = 0; named && i < space->draws.count; i++) {
        if (space->draws.items[i]->node == named) {
            return space->draws.items[i];
        }
    }
    return NULL;
}

// Sets `is_drawn` if the node itself is a draw.
static const Node *write_node(Writer *writer, const Node *node, Form form, bool *is_drawn) {
    const Draw *draw = draw_at(writer, node);
    *is_drawn = draw != NULL;
    if (draw || node->kind == NODE_SCALAR) {
        return draw ? write_draw(writer, draw, form) : node;
    }
    Array(const Node *) items = {0};
    for (size_t i = 0; i < node->count; i++) {
        bool is_text = form == AS_TEXT ||
                       (node->kind == NODE_MAP && find_unit(node->keys[i]->text) == UNIT_STRING);
        bool is_spread = false;
        const Node *item =
            write_node(writer, node->items[i], is_text ? AS_TEXT : AS_VALUE, &is_spread);
        is_spread &= node->kind == NODE_LIST && form != AS_ARGUMENTS;
        for (size_t j = 0; j < (is_spread ? item_count(item) : 1); j++) {
            array_push(&items, is_spread ? item_at(item, j) : item);
        }
    }
    Node *copy = node_list(writer->arena, node, items.count);
    copy->kind = node->kind;
    copy->keys = node->keys;
    for (size_t i = 0; i < items.count; i++) {
        node_append(copy, items.items[i]);
    }
    array_free(&items);
    return copy;
}

static const Node *write_step(Writer *writer, const Node *step);

static const Node *write_key(Writer *writer, const Node *step, Slice key, const Node *item) {
    if (slice_is(key, "steps")) {
        Node *steps = node_list(writer->arena, item, item_count(item));
        for (size_t i = 0; i < item_count(item); i++) {
            node_append(steps, write_step(writer, item_at(item, i)));
        }
        return item->kind == NODE_SCALAR ? item : steps;
    }
    bool is_passed = find_word("args stack", key) >= 0 && node_find(step, "call");
    Form form = is_passed                                   ? AS_ARGUMENTS
                : find_word("set expect compare", key) >= 0 ? AS_VALUE
                                                            : AS_TEXT;
    bool is_drawn = false;
    const Node *written = write_node(writer, item, form, &is_drawn);
    if (is_drawn && slice_is(key, "stdin") && written->kind == NODE_SCALAR) { // It is one line.
        Node *lines = node_list(writer->arena, item, 1);
        node_append(lines, written);
        return lines;
    }
    return written;
}

static const Node *write_step(Writer *writer, const Node *step) {
    Node *copy = node_copy(writer->arena, step);
    for (size_t i = 0; step->kind == NODE_MAP && i < step->count; i++) {
        if (may_be_random(step->keys[i]->text)) {
            copy->items[i] = write_key(writer, step, step->keys[i]->text, step->items[i]);
        }
    }
    return copy;
}

const Node *test_with_sample(const InputSpace *space, const int64_t *sample, Arena *arena) {
    Writer writer = {space, sample, arena, .let = node_find(space->test, "let")};
    for (size_t i = 0; writer.let && i < writer.let->count; i++) {
        draw_at(&writer, writer.let->items[i]); // These come first.
    }
    const Node *test = write_step(&writer, space->test);
    return node_with(arena, node_with(arena, test, "let", NULL), "repeat", NULL);
}
