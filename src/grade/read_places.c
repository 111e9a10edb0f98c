// Reads the places that a step sets, expects and saves, and its arguments.

#include "grade/reader.h"

#include <ctype.h>

enum { ARGUMENT_REGISTERS = 4 };

// ---- Names ----

// $arg1 and so on stand for a call's arguments.
static bool is_argument_name(const char *text) {
    return strncmp(text, "$arg", strlen("$arg")) == 0;
}

static size_t label_length(const char *text) {
    size_t length = is_argument_name(text);
    while (isalpha((unsigned char)text[length]) || text[length] == '_' || text[length] == '.' ||
           (length > 0 && (isdigit((unsigned char)text[length]) || text[length] == '$'))) {
        length++;
    }
    return length;
}

bool parse_address(Arena *arena, const char *text, SymbolicValue *value) {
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

bool is_saved_name(Reader *reader, const Node *node, const char *name) {
    uint32_t is_saved = false;
    bool is_known = name && map_find(&reader->saved, slice_of(name), &is_saved);
    if (is_known && !is_saved) {
        mistake(reader, node, "%s has no value yet; only the steps after its 'save' can use it",
                name);
    } else if (name && !is_known && is_argument_name(name)) {
        mistake(reader, node, "there is no %s here; $arg1 is the first of a call's 'args'", name);
    }
    return is_known;
}

int declared_unit(const Plan *plan, const char *label) {
    uint32_t unit = LABEL_OF_OTHER_DATA;
    if (label) {
        map_find(&plan->fixture_labels, slice_of(label), &unit);
    }
    return unit < LABEL_OF_OTHER_DATA ? (int)unit : -1;
}

// ---- Places ----

bool is_float_register(const TestPlace *place) {
    return !place->in_memory && place->base >= REGISTER_F0 && place->base < REGISTER_HI;
}

static bool names_register(const char *text) {
    return *text == '$' && !is_argument_name(text);
}

static bool read_register(Reader *reader, const Node *key, const char *name, TestPlace *place) {
    place->base = register_parse(slice_of(name));
    if (place->base == REGISTER_NONE) {
        return mistake(reader, key, "no register is called %s", name);
    }
    return place->base < REGISTER_W0 ||
           mistake(reader, key, "a test can reach a vector only in memory");
}

static bool read_offset(Reader *reader, const Node *key, const char *text, SymbolicValue *value) {
    if (!parse_address(reader->arena, text, value)) {
        return mistake(reader, key,
                       "'%s' is not a place; those are like $t0, values, values+4 and 8($sp)",
                       key->text.start);
    }
    is_saved_name(reader, key, value->label);
    return true;
}

// The $sp of 8($sp), or the node of 4(node), whose offset has been read already.
static bool read_base(Reader *reader, const Node *key, const char *text, TestPlace *place) {
    SymbolicValue base = {0};
    if (names_register(text)) {
        return read_register(reader, key, text, place);
    }
    if (!read_offset(reader, key, text, &base)) {
        return false;
    }
    if (base.label && !is_saved_name(reader, key, base.label) &&
        register_parse(slice_of(arena_format(reader->arena, "$%s", text))) != REGISTER_NONE) {
        return mistake(reader, key, "no register is called %s; did you mean $%s?", text, text);
    }
    if (base.label && place->address.label) {
        return mistake(reader, key, "a place cannot add two names together");
    }
    place->address.bits += base.bits;
    if (base.label) {
        place->address.label = base.label;
    }
    return true;
}

// $t0, values, values+4, 0x10010000, 8($sp), a saved name, or 0(4($v0)) to follow a pointer.
bool read_place(Reader *reader, const Node *key, TestPlace *place) {
    Arena *arena = reader->arena;
    char *text = arena_copy_text(arena, key->text.start);
    *place = (TestPlace){.name = key->text.start, .base = REGISTER_NONE};
    if (names_register(text)) {
        return read_register(reader, key, text, place);
    }
    size_t depth = 0;
    for (char *end = text + strlen(text); end > text && end[-1] == ')'; depth++) {
        *--end = '\0';
    }
    place->in_memory = depth || !has_name(&reader->saved, text);
    if (depth == 0) {
        return read_offset(reader, key, text, &place->address);
    }
    list_allocate(arena, &place->hops, depth - 1);
    place->hops.count = depth - 1;
    while (depth--) { // The outermost offset is the last to be added.
        char *open = strchr(text, '(');
        if (!open) {
            return mistake(reader, key, "the brackets of '%s' do not match", place->name);
        }
        *open = '\0';
        SymbolicValue *offset = depth ? &place->hops.items[depth - 1] : &place->address;
        if (!read_offset(reader, key, *text ? text : "0", offset)) {
            return false;
        }
        text = open + 1;
    }
    return read_base(reader, key, text, place);
}

// ---- The keys ----

static void read_places(ValueReader context, const Node *node, PlaceValues *places) {
    Reader *reader = context.reader;
    if (node && node->kind != NODE_MAP) {
        mistake(reader, node, "this must be places with their values, as in {$v0: 5}");
        return;
    }
    for (size_t i = 0; node && i < node->count; i++) {
        PlaceValue *entry = &places->items[places->count];
        context.place = &entry->place;
        if (!read_place(reader, node->keys[i], &entry->place)) {
            continue;
        }
        if (!context.is_expected && !entry->place.in_memory && entry->place.base == REGISTER_NONE) {
            mistake(reader, node->keys[i], "%s is a saved value; the word it points to is 0(%s)",
                    entry->place.name, entry->place.name);
        }
        entry->value = read_test_value(&context, node->items[i]);
        places->count++;
    }
}

// The first `in_registers` go to $a0 and on. Each of the rest has the place on the stack that it
// would have if all were there, as in the o32 convention.
static void read_arguments(ValueReader context, const Node *node, size_t in_registers,
                           PlaceValues *set) {
    Arena *arena = context.reader->arena;
    for (size_t i = 0; i < item_count(node); i++) {
        PlaceValue *entry = &set->items[set->count++];
        TestPlace *place = &entry->place;
        place->base = REGISTER_A0 + (i < in_registers ? i : 0);
        context.place = place; // As for a register, so that a list is passed by address.
        entry->value = read_test_value(&context, item_at(node, i));
        entry->saved_as = arena_format(arena, "$arg%zu", set->count);
        place->name = register_name(place->base);
        if (i >= in_registers) {
            *place = (TestPlace){arena_format(arena, "%zu($sp)", 4 * i), REGISTER_SP,
                                 .address.bits = 4 * i, .in_memory = true};
        }
    }
}

static void read_savings(Reader *reader, const Plan *plan, TestStep *step) {
    const Node *node = node_find(step->node, "save");
    if (node && node->kind != NODE_MAP) {
        mistake(reader, node, "this must be names with their places, as in {first: $v0}");
        return;
    }
    list_allocate(reader->arena, &step->savings, node ? node->count : 0);
    for (size_t i = 0; node && i < node->count; i++) {
        Saving *saving = &step->savings.items[step->savings.count++];
        const char *name = saving->name = node->keys[i]->text.start;
        if (*name == '$' || !*name || name[label_length(name)]) {
            mistake(reader, node->keys[i], "the name comes first, as in {first: $v0}");
        } else if (fixture_defines(plan, name)) {
            mistake(reader, node->keys[i], "the test has a label %s; choose another name", name);
        } else if (read_yaml_name(reader, node->items[i])) {
            read_place(reader, node->items[i], &saving->place);
        }
    }
    for (size_t i = 0; i < step->savings.count; i++) {
        map_set(&reader->saved, slice_of(step->savings.items[i].name), true);
    }
}

void read_step_places(Reader *reader, const Plan *plan, TestStep *step) {
    const Node *set = node_find(step->node, "set");
    const Node *stack = node_find(step->node, "stack");
    const Node *arguments = step->call ? node_find(step->node, "args") : NULL;
    const Node *expect = node_find(step->node, "expect");
    if (stack && !step->call) {
        mistake(reader, stack, "stack holds a procedure's arguments, so the test needs 'call:'");
    } else if (stack && item_count(arguments) > ARGUMENT_REGISTERS) {
        mistake(reader, stack, "args puts all but its first four on the stack already");
    }
    ValueReader context = {reader, plan, .is_expected = false};
    list_allocate(reader->arena, &step->set,
                  (set ? set->count : 0) + item_count(stack) + item_count(arguments));
    read_arguments(context, arguments, ARGUMENT_REGISTERS, &step->set);
    read_arguments(context, stack, 0, &step->set);
    for (size_t i = 0; i < step->set.count; i++) {
        map_set(&reader->saved, slice_of(step->set.items[i].saved_as), true);
    }
    read_places(context, set, &step->set);
    context.is_expected = true;
    list_allocate(reader->arena, &step->expect, expect ? expect->count : 0);
    read_places(context, expect, &step->expect);
    read_compared(reader, step);
    read_savings(reader, plan, step);
}
