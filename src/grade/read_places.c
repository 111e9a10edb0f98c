// Reads `set` and `expect`: places, and what they hold. A value is written as one would say it, so
// this file works out whether it is a number, a character, a label, a string or a list:
//
//     $v0: 7              a word                    total: 'a'       a byte in memory
//     $v0: values+4       that address              total: [1, 2.5]  two floats in memory
//     $a0: [3, 1]         a pointer to two words    name: "Ada"      a string and its NUL
//     $a0: "one two"      a pointer to a string     name: Ada        the label Ada, or else a
//     string

#include "grade/reader.h"
#include "grade/text.h"

#include <ctype.h>

// In the order of Unit, twice.
#define UNIT_KEYS "word half byte float double string words halves bytes floats doubles text"
enum { UNIT_COUNT = UNIT_STRING + 1, ARGUMENT_REGISTERS = 4 };

typedef struct {
    Reader *reader;
    const Plan *plan;
    PlaceValue *place;
} PlaceReader;

// ---- Labels and places ----

static size_t label_length(const char *text) {
    size_t length = 0;
    while (isalpha((unsigned char)text[length]) || text[length] == '_' || text[length] == '.' ||
           (length > 0 && (isdigit((unsigned char)text[length]) || text[length] == '$'))) {
        length++;
    }
    return length;
}

// A number, a label, or a label plus or minus a number.
static bool parse_address(Arena *arena, const char *text, SymbolicValue *value) {
    size_t length = label_length(text);
    const char *rest = text + length + strspn(text + length, " ");
    int64_t offset = 0;
    *value = (SymbolicValue){.label = length ? arena_copy(arena, text, length) : NULL};
    if (!length ? !text_to_integer(text, &offset)
                : *rest && ((*rest != '+' && *rest != '-') ||
                            !text_to_integer(rest + 1 + strspn(rest + 1, " "), &offset))) {
        return false;
    }
    value->bits = length && *rest == '-' ? -(uint64_t)offset : (uint64_t)offset;
    return offset >= INT32_MIN && offset <= UINT32_MAX;
}

static bool read_register(const PlaceReader *context, const Node *key, Slice name) {
    context->place->base = register_parse(name);
    if (context->place->base == REGISTER_NONE) {
        return mistake(context->reader, key, "no register is called %.*s", (int)name.length,
                       name.start);
    }
    return context->place->base < REGISTER_W0 ||
           mistake(context->reader, key, "a test can reach a vector only in memory");
}

// $t0, values, values+4, 0x10010000 or 8($sp).
static bool read_place(const PlaceReader *context, const Node *key) {
    PlaceValue *place = context->place;
    Arena *arena = context->reader->arena;
    const char *text = key->text.start;
    place->name = text;
    place->in_memory = *text != '$';
    if (!place->in_memory) {
        return read_register(context, key, key->text);
    }
    const char *open = strchr(text, '(');
    if (open && text[key->text.length - 1] == ')') {
        if (!read_register(context, key, (Slice){open + 1, strlen(open) - 2})) {
            return false;
        }
        text = open == text ? "0" : arena_copy(arena, text, open - text);
    }
    return parse_address(arena, text, &place->address) ||
           mistake(context->reader, key,
                   "'%s' is not a place; those are like $t0, values, values+4 and 8($sp)",
                   place->name);
}

// The unit that the test's own data gives a label, as in `name: .half 1, 2`; or else -1.
static int declared_unit(const Plan *plan, const char *label) {
    uint32_t unit = LABEL_OF_OTHER_DATA;
    if (label) {
        map_find(&plan->fixture_labels, slice_of(label), &unit);
    }
    return unit < LABEL_OF_OTHER_DATA ? (int)unit : -1;
}

// ---- Values ----

static bool is_character(const PlaceReader *context, const Node *node) {
    return node->text.length == 1 && node->is_quoted &&
           !fixture_defines(context->plan, node->text.start);
}

static bool is_in_single_quotes(Slice text) {
    return text.length == 3 && text.start[0] == '\'' && text.start[2] == '\'';
}

static bool is_fraction(const Node *node) {
    int64_t whole = 0;
    double real = 0;
    return !text_to_integer(node->text.start, &whole) && strpbrk(node->text.start, ".0123456789") &&
           parse_yaml_real(node->text.start, &real);
}

static bool read_real(const PlaceReader *context, const Node *node, SymbolicValue *value) {
    FloatFormat format = context->place->unit == UNIT_DOUBLE ? FORMAT_DOUBLE : FORMAT_SINGLE;
    int64_t bits = 0;
    double real = 0;
    if (strncasecmp(node->text.start, "0x", 2) == 0 && text_to_integer(node->text.start, &bits)) {
        value->bits = bits;
    } else if (parse_yaml_real(node->text.start, &real)) {
        value->bits = float_bits(format, real);
    } else {
        return mistake(context->reader, node, "this must be a number, such as 2.5");
    }
    return true;
}

static bool read_value(const PlaceReader *context, const Node *node, SymbolicValue *value) {
    const char *text = node->text.start;
    Unit unit = context->place->unit;
    int truth = node->is_quoted ? -1 : find_word("false true", node->text);
    if (unit_is_real(unit)) {
        return read_real(context, node, value);
    }
    if (truth >= 0) {
        value->bits = truth;
    } else if (is_character(context, node) ||
               (node->text.length == 1 && !isalnum((unsigned char)*text))) {
        value->bits = (uint8_t)*text;
    } else if (is_in_single_quotes(node->text)) {
        value->bits = (uint8_t)text[1];
    } else if (!parse_address(context->reader->arena, text, value)) {
        return mistake(context->reader, node,
                       "this must be a 32-bit whole number, a character in quotes or a label");
    }
    int64_t range = (int64_t)1 << 8 * unit_size(unit);
    return ((int64_t)value->bits >= -range / 2 && (int64_t)value->bits < range) ||
           mistake(context->reader, node, "%s does not fit in %u bits", text, 8 * unit_size(unit));
}

static void read_values(const PlaceReader *context, const Node *node) {
    PlaceValue *place = context->place;
    if (place->unit == UNIT_STRING) {
        read_yaml_text(context->reader, node, &place->text);
        return;
    }
    list_allocate(context->reader->arena, &place->values, item_count(node));
    for (size_t i = 0; i < item_count(node); i++) {
        read_value(context, item_at(node, i), &place->values.items[place->values.count++]);
    }
}

// ---- Telling what was meant ----

static bool is_float_register(const PlaceValue *place) {
    return !place->in_memory && place->base >= REGISTER_F0 && place->base < REGISTER_HI;
}

static Unit guess_unit(const PlaceReader *context, const Node *node) {
    const PlaceValue *place = context->place;
    int declared = declared_unit(context->plan, place->address.label);
    if (is_float_register(place) || declared >= 0) {
        return declared >= 0 ? declared : UNIT_FLOAT;
    }
    Unit unit = UNIT_WORD;
    for (size_t i = 0; (place->in_memory || node->kind == NODE_LIST) && i < item_count(node); i++) {
        const Node *item = item_at(node, i);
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
static bool is_string(const PlaceReader *context, const Node *node) {
    PlaceValue *place = context->place;
    if (node->kind != NODE_SCALAR || is_float_register(place) ||
        (!node->is_quoted && (is_fraction(node) || find_word("false true", node->text) >= 0))) {
        return false;
    }
    SymbolicValue value = {0};
    bool is_address = parse_address(context->reader->arena, node->text.start, &value);
    int declared = declared_unit(context->plan, place->address.label);
    bool holds_numbers = declared >= 0 && declared != UNIT_BYTE;
    if (holds_numbers || node->is_character || is_in_single_quotes(node->text) ||
        (!place->in_memory && (!node->is_quoted || node->text.length == 1))) {
        return false;
    }
    if (place->in_memory && node->is_quoted) {
        return true;
    }
    if (is_address && value.label && !fixture_defines(context->plan, value.label)) {
        place->may_be_label = true;
        list_allocate(context->reader->arena, &place->values, 1);
        place->values.items[place->values.count++] = value;
        return true;
    }
    // Digits that are too many for a word are a mistake, not a string.
    int64_t number = 0;
    return !is_address && !text_to_integer(node->text.start, &number);
}

// {halves: [1, 2]} or {double: 0.1, tolerance: 0.001}. Returns the node of the values.
static const Node *read_stated_unit(const PlaceReader *context, const Node *node) {
    Reader *reader = context->reader;
    const Node *values = NULL;
    size_t count = 0;
    size_t errors = reader->diagnostics->error_count;
    read_yaml_keys(reader, node, "a value", UNIT_KEYS " halfword halfwords value tolerance");
    read_yaml_amount(reader, node_find(node, "tolerance"), &context->place->tolerance);
    for (size_t i = 0; i < node->count; i++) {
        Slice key = node->keys[i]->text;
        int unit = find_word(UNIT_KEYS, key);
        if (!slice_is(key, "tolerance")) {
            values = node->items[i];
            count++;
            context->place->unit = unit >= 0                ? (Unit)(unit % UNIT_COUNT)
                                   : slice_is(key, "value") ? guess_unit(context, values)
                                                            : UNIT_HALF;
        }
    }
    if (count != 1) {
        mistake(reader, node, "this must have one kind of value, as in {bytes: [1, 2]}");
    }
    return reader->diagnostics->error_count == errors ? values : NULL;
}

static const char *as_written(Arena *arena, const Node *node, Unit unit) {
    Buffer text = {0};
    if (unit == UNIT_STRING) {
        quote_text(&text, node->text);
    }
    for (size_t i = 0; unit != UNIT_STRING && i < item_count(node); i++) {
        const Node *item = item_at(node, i);
        buffer_append_text(&text, i ? ", " : "");
        if (i == MOST_VALUES_SHOWN) {
            buffer_append_text(&text, "...");
            break;
        }
        if (item->is_quoted && item->text.length == 1) {
            quote_character(&text, item->text.start[0]);
        } else {
            buffer_append_printable(&text, item->text);
        }
    }
    const char *written =
        arena_format(arena, node->kind == NODE_LIST ? "[%s]" : "%s", buffer_text(&text));
    buffer_free(&text);
    return written;
}

static void read_contents(const PlaceReader *context, const Node *node) {
    PlaceValue *place = context->place;
    if (node->kind == NODE_MAP) {
        node = read_stated_unit(context, node);
    } else {
        place->unit = is_string(context, node) ? UNIT_STRING : guess_unit(context, node);
    }
    if (!node) {
        return;
    }
    if (node->kind == NODE_SCALAR && !node->is_quoted && node->text.length == 0) {
        mistake(context->reader, node, "a value is missing here");
    }
    read_values(context, node);
    place->written = as_written(context->reader->arena, node, place->unit);
    place->is_pointer =
        !place->in_memory && (place->unit == UNIT_STRING || node->kind == NODE_LIST);
    if (!place->in_memory && !place->is_pointer && place->unit == UNIT_DOUBLE &&
        (!is_float_register(place) || place->base % 2 != 0)) {
        mistake(context->reader, node, "a double needs an even register, such as $f0 or $f12");
    }
}

// ---- The keys ----

static PlaceReader add_place(Reader *reader, const Plan *plan, PlaceValues *places) {
    PlaceValue *place = &places->items[places->count++];
    *place = (PlaceValue){.base = REGISTER_NONE, .tolerance = -1};
    read_yaml_amount(reader, setting(reader, "tolerance"), &place->tolerance);
    return (PlaceReader){reader, plan, place};
}

static void read_places(Reader *reader, const Plan *plan, const Node *node, PlaceValues *places) {
    if (node && node->kind != NODE_MAP) {
        mistake(reader, node, "this must be places with their values, as in {$v0: 5}");
        return;
    }
    for (size_t i = 0; node && i < node->count; i++) {
        PlaceReader context = add_place(reader, plan, places);
        if (read_place(&context, node->keys[i])) {
            read_contents(&context, node->items[i]);
        }
    }
}

// The first `in_registers` go to $a0 and on. Each of the rest has the place on the stack that it
// would have if all were there, as in the o32 convention.
static void read_arguments(Reader *reader, Plan *plan, const Node *node, size_t in_registers) {
    size_t offset = 0;
    for (size_t i = 0; i < item_count(node); i++) {
        PlaceReader context = add_place(reader, plan, &plan->set);
        PlaceValue *place = context.place;
        place->base = REGISTER_A0 + (i < in_registers ? i : 0);
        const Node *item = item_at(node, i);
        read_contents(&context, item); // As for a register, so that a list is passed by address.
        place->name = register_name(place->base);
        if (i >= in_registers) {
            place->name = arena_format(reader->arena, "%zu($sp)", offset);
            place->base = REGISTER_SP;
            place->address.bits = offset;
            place->in_memory = true;
        }
        offset += 4;
    }
}

static void note_passed_labels(Reader *reader, Plan *plan) {
    for (size_t i = 0; i < plan->set.count; i++) {
        const PlaceValue *place = &plan->set.items[i];
        for (size_t j = 0; j < place->values.count; j++) {
            const char *label = place->values.items[j].label;
            if (label && fixture_defines(plan, label)) {
                plan->passes_data = true;
                map_set(&reader->suite->passed_labels, slice_of(label), 0);
            }
        }
    }
}

void read_place_values(Reader *reader, Plan *plan) {
    const Node *set = node_find(reader->test, "set");
    const Node *stack = node_find(reader->test, "stack");
    const Node *arguments = plan->call ? node_find(reader->test, "args") : NULL;
    const Node *expect = node_find(reader->test, "expect");
    if (stack && !plan->call) {
        mistake(reader, stack, "stack holds a procedure's arguments, so the test needs 'call:'");
    } else if (stack && item_count(arguments) > ARGUMENT_REGISTERS) {
        mistake(reader, stack, "args puts all but its first four on the stack already");
    }
    list_allocate(reader->arena, &plan->set,
                  (set ? set->count : 0) + item_count(stack) + item_count(arguments));
    read_arguments(reader, plan, arguments, ARGUMENT_REGISTERS);
    read_arguments(reader, plan, stack, 0);
    read_places(reader, plan, set, &plan->set);
    note_passed_labels(reader, plan);
    list_allocate(reader->arena, &plan->expect, expect ? expect->count : 0);
    read_places(reader, plan, expect, &plan->expect);
}
