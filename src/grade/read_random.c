// Finds the random values of a test, and reads what each may be.

#include "grade/random_input.h"

#include <math.h>

enum { LONGEST_LIST = 100000, MOST_DRAWS = 1000 };

typedef struct {
    Reader *reader;
    const Node *let;
    Array(const Draw *) draws;
    size_t size;
} DrawReader;

bool may_be_random(Slice key) {
    return find_word("args set stack stdin keys input_files steps expect stdout compare", key) >= 0;
}

static Draw *add_draw(DrawReader *context, Draw draw) {
    draw.first = context->size;
    context->size += draw.room;
    Draw *kept = (Draw *)arena_copy(context->reader->arena, &draw, sizeof draw);
    array_push(&context->draws, kept);
    return kept;
}

// [1, 8]. With a decimal point in either end, as in [0, 1.0], it is one of thousandths.
static void read_range(Reader *reader, const Node *range, Draw *draw) {
    if (range->kind != NODE_LIST || range->count != 2) {
        mistake(reader, range, "this must be the least and the greatest, as in [1, 100]");
        return;
    }
    const char *texts[] = {range->items[0]->text.start, range->items[1]->text.start};
    double reals[2] = {0};
    if (text_to_integer(texts[0], &draw->lowest) && text_to_integer(texts[1], &draw->highest)) {
        if (draw->lowest < INT32_MIN || draw->highest > UINT32_MAX) {
            mistake(reader, range, "these must fit in 32 bits");
        }
    } else if (parse_yaml_real(texts[0], &reals[0]) && parse_yaml_real(texts[1], &reals[1]) &&
               fabs(reals[0]) <= 1e9 && fabs(reals[1]) <= 1e9) {
        draw->kind = DRAW_THOUSANDTHS;
        draw->lowest = llround(reals[0] * 1000);
        draw->highest = llround(reals[1] * 1000);
    } else {
        mistake(reader, range,
                "these must be two numbers; for characters, give them all, as in {random: abc}");
    }
    if (draw->lowest > draw->highest) {
        mistake(reader, range, "the least comes first, as in [1, 100]");
    }
}

static const Draw *find_named_draw(const DrawReader *context, const Node *name) {
    const Node *node = context->let ? node_find(context->let, name->text.start) : NULL;
    for (size_t i = 0; i < context->draws.count; i++) {
        if (node && context->draws.items[i]->node == node) {
            return context->draws.items[i];
        }
    }
    return NULL;
}

// 8, [1, 8], or the name of a random number.
static void read_length(DrawReader *context, const Node *count, Draw *draw) {
    Reader *reader = context->reader;
    uint64_t room = 1;
    draw->length = find_named_draw(context, count);
    if (count->kind == NODE_LIST) {
        Draw length = {.room = 1};
        read_range(reader, count, &length);
        draw->length = add_draw(context, length);
    }
    const Draw *length = draw->length;
    if (!length && !text_to_count(count->text.start, &room)) {
        mistake(reader, count, "count is a number, a range such as [1, 8], or a name from 'let'");
    } else if (!length) {
        read_yaml_count(reader, count, LONGEST_LIST, &room);
    } else if (length->kind != DRAW_INTEGER || length->is_list || length->lowest < 0 ||
               length->highest < 0 || length->highest > LONGEST_LIST) {
        mistake(reader, count, "a count must be a whole number from 0 to %d", LONGEST_LIST);
    } else {
        room = length->highest;
    }
    draw->room = room;
    draw->is_list = true;
}

static void read_draw(DrawReader *context, const Node *node) {
    Reader *reader = context->reader;
    const Node *choices = node_find(node, "pick");
    Draw draw = {.node = node, .room = 1, .source = choices ? choices : node_find(node, "random")};
    read_yaml_keys(reader, node, "a random value",
                   choices ? "pick count join" : "random count sorted join");
    int64_t number = 0;
    if (choices) {
        draw.kind = DRAW_CHOICE;
        draw.highest = (int64_t)choices->count - 1;
        if (choices->kind != NODE_LIST || choices->count == 0) {
            mistake(reader, choices, "this must be a list to pick from, as in {pick: [1, 2, 4]}");
        }
    } else if (draw.source->text.length &&
               (draw.source->is_quoted || !text_to_integer(draw.source->text.start, &number))) {
        draw.kind = DRAW_CHARACTER;
        draw.highest = (int64_t)draw.source->text.length - 1;
    } else {
        read_range(reader, draw.source, &draw);
    }
    if (node_find(node, "count")) {
        read_length(context, node_find(node, "count"), &draw);
    }
    read_yaml_flag(reader, node_find(node, "sorted"), &draw.is_sorted);
    draw.separator = node_find(node, "join");
    read_yaml_text(reader, draw.separator, &(Slice){0});
    add_draw(context, draw);
}

static bool is_draw(const Node *node) {
    return node_find(node, "random") || node_find(node, "pick");
}

// It goes through the test in the same order as test_with_sample.
static void find_draws(DrawReader *context, const Node *node) {
    if (context->draws.count > MOST_DRAWS) {
        return;
    }
    if (is_draw(node)) {
        read_draw(context, node);
        return;
    }
    for (size_t i = 0; i < node->count; i++) {
        find_draws(context, node->items[i]);
    }
}

static void find_draws_of_step(DrawReader *context, const Node *step) {
    for (size_t i = 0; step->kind == NODE_MAP && i < step->count; i++) {
        Slice key = step->keys[i]->text;
        const Node *item = step->items[i];
        for (size_t j = 0; slice_is(key, "steps") && j < item_count(item); j++) {
            find_draws_of_step(context, item_at(item, j));
        }
        if (may_be_random(key) && find_word("steps expect stdout compare", key) < 0) {
            find_draws(context, item);
        }
    }
}

static void read_let(DrawReader *context) {
    const Node *let = context->let;
    if (let && let->kind != NODE_MAP) {
        mistake(context->reader, let,
                "this must be names with random values, as in "
                "{n: {random: [1, 8]}}");
        return;
    }
    for (size_t i = 0; let && i < let->count && i <= MOST_DRAWS; i++) {
        if (is_draw(let->items[i])) {
            read_draw(context, let->items[i]);
        } else {
            mistake(context->reader, let->items[i], "this must be random, as in {random: [1, 8]}");
        }
    }
}

const InputSpace *read_input_space(Reader *reader, const Node *test) {
    size_t errors = mistakes_met(reader);
    DrawReader context = {reader, .let = node_find(test, "let")};
    read_let(&context);
    find_draws_of_step(&context, test);
    if (context.draws.count > MOST_DRAWS) {
        mistake(reader, test, "a test can have at most %d random values, each a list or not",
                MOST_DRAWS);
    }
    InputSpace *space = NULL;
    if (context.draws.count && mistakes_met(reader) == errors) {
        space = arena_allocate(reader->arena, sizeof *space);
        *space = (InputSpace){test, .draws.count = context.draws.count, .size = context.size};
        space->draws.items = (const Draw **)arena_copy(
            reader->arena, (const void *)context.draws.items, context.draws.count * sizeof(Draw *));
    }
    array_free(&context.draws);
    return space;
}
