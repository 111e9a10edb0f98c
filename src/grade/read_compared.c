// Reads `compare`: the results that a step takes from the reference, and the shape of each.

#include "grade/reader.h"

enum { MOST_COMPARED = 1000000 };

#define SHAPE_EXAMPLES "a shape is like string, double, {words: 8} or {linked: 1}"

// What an argument points to has the shape that it was given with.
static void take_shape_of_argument(Reader *reader, const TestStep *step, Compared *compared) {
    for (size_t i = 0; i < step->set.count; i++) {
        const TestValue *given = &step->set.items[i].value;
        const char *name = step->set.items[i].saved_as;
        if (!name || strcmp(name, compared->place.name) != 0 || !given->is_pointer) {
            continue;
        }
        compared->has_shape = true;
        compared->unit = given->unit;
        compared->count = given->values.count;
        compared->link = given->link;
        compared->node_words = given->node_words;
        return;
    }
    if (slice_starts_with(compared->key->text, "$arg") && !compared->place.in_memory) {
        mistake(reader, compared->key, "this step gives %s no list or string, so say its shape; %s",
                compared->place.name, SHAPE_EXAMPLES);
    }
}

static void read_shape(Reader *reader, const Node *shape, Compared *compared) {
    const Node *fields = node_find(shape, "linked");
    bool is_list = shape->kind == NODE_MAP && shape->count == 1;
    int unit = find_unit(is_list ? shape->keys[0]->text : shape->text);
    compared->has_shape = true;
    if (fields && read_yaml_keys(reader, shape, "a shape", "linked next")) {
        uint64_t count = 0;
        read_yaml_count(reader, fields, MOST_VALUES_SHOWN, &count);
        if (count == 0) {
            mistake(reader, fields, "this is how many words a node has beside its pointer");
        }
        compared->node_words = count + 1;
        compared->link = read_link_index(reader, shape, count);
    } else if (unit < 0 || (is_list && unit == UNIT_STRING)) {
        mistake(reader, shape, "this is not a shape; %s", SHAPE_EXAMPLES);
    } else {
        compared->unit = unit;
        read_yaml_count(reader, is_list ? shape->items[0] : NULL, MOST_COMPARED, &compared->count);
    }
}

// A label of the reference could be called anything, but these are far more likely to be slips.
static void check_spelling(Reader *reader, const Node *key) {
    Suggestion suggestion = {.misspelt = key->text};
    suggestion_offer(&suggestion, "stdout");
    suggestion_offer(&suggestion, "stderr");
    const char *with_dollar = arena_format(reader->arena, "$%s", key->text.start);
    if (slice_is(key->text, "v0") || slice_is(key->text, "v1") || slice_is(key->text, "f0")) {
        suggestion.best = with_dollar;
    }
    if (suggestion.best) {
        mistake(reader, key, "did you mean %s? For a label of this name, give its shape; %s",
                suggestion.best, SHAPE_EXAMPLES);
    } else if (find_word("true false", key->text) >= 0) {
        mistake(reader, key, "compare takes a list of results, as in [$v0, stdout]");
    }
}

static Compared read_one(Reader *reader, const TestStep *step, const Node *key, const Node *shape) {
    Compared compared = {TAKE_PLACE, key, .count = NO_LIMIT};
    int word = shape ? -1 : find_word("stdout stderr status picture", key->text); // As in `what`.
    if (word >= 0) {
        compared.what = word;
    } else if (shape && slice_is(key->text, "file")) {
        compared = (Compared){TAKE_FILE, .key = shape};
        read_yaml_name(reader, shape);
    } else if (!read_yaml_name(reader, key) || !read_place(reader, key, &compared.place)) {
        return compared;
    } else if (shape) {
        read_shape(reader, shape, &compared);
    } else {
        check_spelling(reader, key);
        take_shape_of_argument(reader, step, &compared);
    }
    if (compared.what == TAKE_STATUS && step->number) {
        mistake(reader, key, "only the whole test has a status, so compare it there");
    }
    return compared;
}

// Each item is a word or a place, or a map of places and their shapes.
void read_compared(Reader *reader, TestStep *step) {
    const Node *node = node_find(step->node, "compare");
    size_t room = 0;
    for (size_t i = 0; i < item_count(node); i++) {
        room += item_at(node, i)->count + 1;
    }
    list_allocate(reader->arena, &step->compared, room);
    if (node && !item_count(setting(reader, "reference"))) {
        mistake(reader, node, "there is nothing to compare with; add 'reference: solution.s'");
    }
    for (size_t i = 0; i < item_count(node); i++) {
        const Node *item = item_at(node, i);
        if (item->kind != NODE_MAP) {
            step->compared.items[step->compared.count++] = read_one(reader, step, item, NULL);
        }
        for (size_t j = 0; item->kind == NODE_MAP && j < item->count; j++) {
            step->compared.items[step->compared.count++] =
                read_one(reader, step, item->keys[j], item->items[j]);
        }
    }
}
