// Reads what a place holds. A value is written as one would say it, so this file works out whether
// it is a number, a character, a label, a string or a list:
//
//     $v0: 7             a word                   total: 'a'       a byte in memory
//     $v0: values+4      that address             total: [1, 2.5]  two floats in memory
//     $a0: [3, 1]        a pointer to two words   name: "Ada"      a string and its NUL
//     $a0: "one two"     a pointer to a string    name: Ada        the label Ada, or else a string
//
// An item of a list that is more than a number is read as if it were for a register. So in
// [7, [5, 0]], the second word points to two more. But ["add", "sub"] is a table of labels, which a
// submission must have, since nothing in it can only be text.

#include "grade/read_values.h"
#include "grade/text.h"

#include <ctype.h>

// In the order of Unit, twice.
#define UNIT_KEYS "word half byte float double string words halves bytes floats doubles text"
enum { UNIT_COUNT = UNIT_STRING + 1 };

static const TestPlace IN_A_LIST = {.base = REGISTER_A0};
static const TestValue ANYTHING = {VALUE_ANY, .written = "anything"};

int find_unit(Slice word) {
    int unit = find_word(UNIT_KEYS, word);
    return unit >= 0                                    ? unit % UNIT_COUNT
           : find_word("halfword halfwords", word) >= 0 ? UNIT_HALF
                                                        : -1;
}

// ---- Numbers ----

static bool is_known_name(const ValueReader *context, const char *name) {
    return fixture_defines(context->plan, name) || has_name(&context->reader->saved, name);
}

static bool is_character(const ValueReader *context, const Node *node) {
    return node->text.length == 1 && node->is_quoted &&
           !fixture_defines(context->plan, node->text.start);
}

static bool is_in_single_quotes(Slice text) {
    return text.length == 3 && text.start[0] == '\'' && text.start[2] == '\'';
}

bool is_fraction(const Node *node) {
    int64_t whole = 0;
    double real = 0;
    return !text_to_integer(node->text.start, &whole) && strpbrk(node->text.start, ".0123456789") &&
           parse_yaml_real(node->text.start, &real);
}

static bool read_real(const ValueReader *context, const Node *node, Unit unit,
                      SymbolicValue *value) {
    int64_t bits = 0;
    double real = 0;
    if (strncasecmp(node->text.start, "0x", 2) == 0 && text_to_integer(node->text.start, &bits)) {
        value->bits = bits;
    } else if (parse_yaml_real(node->text.start, &real)) {
        value->bits = float_bits(unit_format(unit), real);
    } else if (unit == UNIT_FLOAT && is_saved_name(context->reader, node, node->text.start)) {
        value->label = node->text.start;
    } else {
        return mistake(context->reader, node, "this must be a number, such as 2.5");
    }
    return true;
}

bool read_number_of(const ValueReader *context, const Node *node, Unit unit, SymbolicValue *value) {
    const char *text = node->text.start;
    int truth = node->is_quoted ? -1 : find_word("false true", node->text);
    if (unit_is_real(unit)) {
        return read_real(context, node, unit, value);
    }
    if (truth >= 0) {
        value->bits = truth;
    } else if (is_character(context, node) ||
               (node->text.length == 1 && !isalnum((unsigned char)*text))) {
        value->bits = (uint8_t)*text;
    } else if (is_in_single_quotes(node->text)) {
        value->bits = (uint8_t)text[1];
    } else if (register_parse(node->text) != REGISTER_NONE && *text == '$') {
        return mistake(context->reader, node,
                       "a register is not a value; let an earlier step save it, as in "
                       "save: {result: %s}",
                       text);
    } else if (!parse_address(context->reader->arena, text, value)) {
        return mistake(context->reader, node,
                       "this must be a 32-bit whole number, a character in quotes or a label");
    }
    is_saved_name(context->reader, node, value->label);
    int64_t range = (int64_t)1 << 8 * unit_size(unit);
    return ((int64_t)value->bits >= -range / 2 && (int64_t)value->bits < range) ||
           mistake(context->reader, node, "%s does not fit in %u bits", text, 8 * unit_size(unit));
}

// ---- Telling what was meant ----

// Characters in a list make it one of bytes, unless it holds a pointer too.
Unit guess_unit(const ValueReader *context, const Node *node) {
    const TestPlace *place = context->place;
    int declared = place->hops.count ? -1 : declared_unit(context->plan, place->address.label);
    if (is_float_register(place) || declared >= 0) {
        return declared >= 0 ? declared : UNIT_FLOAT;
    }
    Unit unit = UNIT_WORD;
    for (size_t i = 0; (place->in_memory || node->kind == NODE_LIST) && i < item_count(node); i++) {
        const Node *item = item_at(node, i);
        if (item->kind == NODE_LIST) {
            return UNIT_WORD;
        }
        if (is_fraction(item)) {
            unit = UNIT_FLOAT;
        } else if (is_character(context, item)) {
            unit = UNIT_BYTE;
        }
    }
    return unit;
}

// Quotes make a string, but for one character, and for a register's number or label. With none,
// only what can be nothing else is a string. A lone word for memory, or one in quotes for a
// register, is a label if the program has it.
static bool is_string(const ValueReader *context, const Node *node, TestValue *value) {
    const TestPlace *place = context->place;
    if (node->kind != NODE_SCALAR || is_float_register(place) ||
        (!node->is_quoted && (is_fraction(node) || find_word("false true", node->text) >= 0))) {
        return false;
    }
    SymbolicValue address = {0};
    bool is_address = parse_address(context->reader->arena, node->text.start, &address);
    int declared = place->hops.count ? -1 : declared_unit(context->plan, place->address.label);
    bool holds_numbers = declared >= 0 && declared != UNIT_BYTE;
    if (holds_numbers || node->is_character || is_in_single_quotes(node->text) ||
        (!place->in_memory && (!node->is_quoted || node->text.length == 1))) {
        return false;
    }
    if (place->in_memory && node->is_quoted) {
        return true;
    }
    if (is_address && address.label && !is_known_name(context, address.label)) {
        value->may_be_label = true;
        list_allocate(context->reader->arena, &value->values, 1);
        value->values.items[value->values.count++] = address;
        return true;
    }
    // Digits that are too many for a word are a mistake, not a string.
    int64_t number = 0;
    return !is_address && !text_to_integer(node->text.start, &number);
}

// ---- Data ----

void format_scalar(Buffer *out, const Node *node) {
    if (node->is_quoted && node->text.length == 1) {
        quote_character(out, node->text.start[0]);
    } else {
        buffer_append_printable(out, node->text);
    }
}

// Whether an item is text that can be no number or label, as "two words" is.
static bool has_plain_text(const ValueReader *context, const Node *list) {
    ValueReader nested = {context->reader, context->plan, &IN_A_LIST, context->is_expected};
    for (size_t i = 0; i < item_count(list); i++) {
        TestValue item = {0};
        if (is_string(&nested, item_at(list, i), &item) && !item.may_be_label) {
            return true;
        }
    }
    return false;
}

// Appends it to `written` too, unless that is NULL.
static SymbolicValue read_item(const ValueReader *context, const Node *node, Unit unit,
                               bool may_be_text, Buffer *written) {
    SymbolicValue item = {0};
    ValueReader nested = {context->reader, context->plan, &IN_A_LIST, context->is_expected};
    if (node->kind == NODE_SCALAR && (!may_be_text || !is_string(&nested, node, &(TestValue){0}))) {
        read_number_of(context, node, unit, &item);
        if (written) {
            format_scalar(written, node);
        }
        return item;
    }
    TestValue inner = read_value_as(&nested, node, unit == UNIT_WORD ? GUESSED_UNIT : (int)unit);
    if (inner.kind != VALUE_ANY &&
        (inner.is_pointer ? 4 : unit_size(inner.unit)) != unit_size(unit)) {
        mistake(context->reader, node, "each item of this list has %u bits, and this one has not",
                8 * unit_size(unit));
    }
    item.inner = (TestValue *)arena_copy(context->reader->arena, &inner, sizeof inner);
    if (written) {
        buffer_append_text(written, inner.written);
    }
    return item;
}

static void read_items(const ValueReader *context, const Node *node, TestValue *value,
                       Buffer *written) {
    list_allocate(context->reader->arena, &value->values, item_count(node) + 1); // And a link.
    bool may_be_text = value->unit == UNIT_WORD && has_plain_text(context, node);
    for (size_t i = 0; i < item_count(node); i++) {
        buffer_append_text(written, i == 0 || i > MOST_VALUES_SHOWN ? "" : ", ");
        buffer_append_text(written, i == MOST_VALUES_SHOWN ? "..." : "");
        value->values.items[value->values.count++] =
            read_item(context, item_at(node, i), value->unit, may_be_text,
                      i < MOST_VALUES_SHOWN ? written : NULL);
    }
}

static void read_data(const ValueReader *context, const Node *node, TestValue *value,
                      Buffer *written) {
    const TestPlace *place = context->place;
    if (node->kind == NODE_SCALAR && !node->is_quoted && node->text.length == 0) {
        mistake(context->reader, node, "a value is missing here");
    }
    if (value->unit == UNIT_STRING) {
        read_yaml_text(context->reader, node, &value->text);
        quote_text(written, node->text);
    } else if (node->kind == NODE_LIST) {
        buffer_append_byte(written, '[');
        read_items(context, node, value, written);
        buffer_append_byte(written, ']');
    } else {
        list_allocate(context->reader->arena, &value->values, 1);
        read_number_of(context, node, value->unit, &value->values.items[value->values.count++]);
        format_scalar(written, node);
    }
    value->is_pointer =
        !place->in_memory && (value->unit == UNIT_STRING || node->kind == NODE_LIST);
}

// ---- Linked lists ----

size_t read_link_index(Reader *reader, const Node *map, size_t fields) {
    uint64_t offset = 4 * fields;
    read_yaml_count(reader, node_find(map, "next"), offset, &offset);
    if (offset % 4) {
        mistake(reader, node_find(map, "next"),
                "next is the pointer's offset in a node, in bytes, so it is a multiple of 4");
    }
    return offset / 4;
}

// {linked: [7, 5]}, or {linked: [[9, 2], [4, 1]]} for nodes with two words before the pointer.
static void read_linked(const ValueReader *context, const Node *map, TestValue *value,
                        Buffer *written) {
    Reader *reader = context->reader;
    const Node *nodes = node_find(map, "linked");
    size_t fields = item_count(nodes) ? item_count(item_at(nodes, 0)) : 1;
    value->kind = VALUE_LINKED;
    value->is_pointer = true;
    value->link = item_count(nodes) ? read_link_index(reader, map, fields) : fields;
    value->node_words = fields + 1;
    list_allocate(reader->arena, &value->parts, item_count(nodes));
    Buffer unseen = {0};
    for (size_t i = 0; i < item_count(nodes); i++) {
        const Node *node = item_at(nodes, i);
        if (item_count(node) != fields || fields == 0) {
            mistake(reader, node, "every node must have the same number of words, at least one");
            break;
        }
        TestValue *words = &value->parts.items[value->parts.count++];
        Buffer *out = i < MOST_VALUES_SHOWN ? written : &unseen;
        *words = (TestValue){.written = "[]", .tolerance = -1};
        buffer_append_text(out, fields > 1 ? "[" : "");
        read_items(context, node, words, out);
        buffer_append_text(out, fields > 1 ? "] -> " : " -> ");
        SymbolicValue *link = &words->values.items[value->link];
        memmove(link + 1, link, (words->values.count++ - value->link) * sizeof *link);
        *link = (SymbolicValue){.inner = &ANYTHING};
    }
    buffer_append_text(written, unseen.length ? "..." : "null");
    buffer_free(&unseen);
}

// ---- Maps ----

// The keys that say which kind of value a map is. The rest only go with one of them.
static const Node *find_main_key(Reader *reader, const Node *map) {
    size_t errors = mistakes_met(reader);
    read_yaml_keys(reader, map, "a value",
                   UNIT_KEYS
                   " halfword halfwords strings value tolerance linked next min max not one_of "
                   "any random pick");
    const Node *main_key = NULL;
    size_t count = 0;
    for (size_t i = 0; i < map->count; i++) {
        Slice key = map->keys[i]->text;
        if (!slice_is(key, "tolerance") && !(slice_is(key, "next") && node_find(map, "linked")) &&
            !(slice_is(key, "max") && node_find(map, "min"))) {
            main_key = map->keys[i];
            count++;
        }
    }
    if (count != 1 || slice_is(main_key->text, "next")) {
        mistake(reader, map, "this must have one kind of value, as in {bytes: [1, 2]}");
    } else if (find_word("random pick", main_key->text) >= 0) {
        mistake(reader, map, "only input can be random; to expect it too, name it under 'let'");
    }
    return mistakes_met(reader) == errors ? main_key : NULL;
}

// {strings: [ab, cd]} is short for [{string: ab}, {string: cd}].
static const Node *list_of_strings(Arena *arena, const Node *texts) {
    Node *list = node_list(arena, texts, item_count(texts));
    for (size_t i = 0; i < item_count(texts); i++) {
        const Node *text = item_at(texts, i);
        node_append(list,
                    text->kind == NODE_SCALAR ? node_pair(arena, text, "string", text) : text);
    }
    return list;
}

// {halves: [1, 2]} or {double: 0.1, tolerance: 0.001}; a linked list; or a condition.
static void read_map(const ValueReader *context, const Node *map, int unit, TestValue *value,
                     Buffer *written) {
    if (node_find(map, "not") && (node_find(map, "min") || node_find(map, "max"))) {
        read_range_with_gap(context, map, unit, value, written);
        return;
    }
    const Node *key = find_main_key(context->reader, map);
    if (!key) {
        value->kind = VALUE_ANY;
    } else if (slice_is(key->text, "linked")) {
        read_linked(context, map, value, written);
    } else if (slice_is(key->text, "strings")) {
        const Node *list = list_of_strings(context->reader->arena, node_find(map, "strings"));
        *value = read_value_as(context, list, UNIT_WORD);
        buffer_append_text(written, value->written);
    } else if (find_word("min max not one_of any", key->text) < 0) {
        const Node *values = node_find(map, key->text.start);
        int stated = find_unit(key->text);
        bool is_guessed = stated < 0 && values->kind != NODE_MAP;
        *value =
            read_value_as(context, values, is_guessed ? (int)guess_unit(context, values) : stated);
        read_yaml_amount(context->reader, node_find(map, "tolerance"), &value->tolerance);
        buffer_append_text(written, value->written);
    } else if (!context->is_expected) {
        mistake(context->reader, key, "'%s' is for values that are expected, not for input",
                key->text.start);
    } else if (slice_is(key->text, "any")) {
        value->kind = VALUE_ANY;
        buffer_append_text(written, ANYTHING.written);
    } else if (find_word("min max", key->text) >= 0) {
        read_value_range(context, map, unit, value, written);
    } else {
        read_choices(context, map, unit, value, written);
    }
}

TestValue read_value_as(const ValueReader *context, const Node *node, int unit) {
    Reader *reader = context->reader;
    TestValue value = {.tolerance = -1};
    Buffer written = {0};
    read_yaml_amount(reader, setting(reader, "tolerance"), &value.tolerance);
    if (node->kind == NODE_MAP) {
        read_map(context, node, unit, &value, &written);
    } else {
        value.unit = unit != GUESSED_UNIT               ? (Unit)unit
                     : is_string(context, node, &value) ? UNIT_STRING
                                                        : guess_unit(context, node);
        read_data(context, node, &value, &written);
    }
    value.written = arena_copy_text(reader->arena, buffer_text(&written));
    buffer_free(&written);
    return value;
}

TestValue read_test_value(const ValueReader *context, const Node *node) {
    const TestPlace *place = context->place;
    TestValue value = read_value_as(context, node, GUESSED_UNIT);
    if (!place->in_memory && !value.is_pointer && value.unit == UNIT_DOUBLE &&
        (!is_float_register(place) || place->base % 2 != 0)) {
        mistake(context->reader, node, "a double needs an even register, such as $f0 or $f12");
    }
    return value;
}
