// Reads an expected value that is a condition: a range, a negation or a choice.

#include "grade/read_values.h"

void read_value_range(const ValueReader *context, const Node *map, int unit, TestValue *value,
                      Buffer *written) {
    const Node *ends[] = {node_find(map, "min"), node_find(map, "max")};
    const Node *telling = ends[0] && !(ends[1] && is_fraction(ends[1])) ? ends[0] : ends[1];
    value->kind = VALUE_RANGE;
    value->unit = unit == GUESSED_UNIT ? guess_unit(context, telling) : (Unit)unit;
    value->has_minimum = ends[0] != NULL;
    value->has_maximum = ends[1] != NULL;
    list_allocate(context->reader->arena, &value->values, 2);
    value->values.count = 2;
    if (value->unit == UNIT_STRING) {
        mistake(context->reader, map, "a string has no min or max");
        return;
    }
    for (size_t i = 0; i < 2; i++) {
        if (ends[i]) {
            read_number_of(context, ends[i], value->unit, &value->values.items[i]);
            buffer_append_text(written,
                               ends[!i] ? (i ? " to " : "from ") : (i ? "at most " : "at least "));
            format_scalar(written, ends[i]);
        }
    }
    const SymbolicValue *low = value->values.items;
    FloatFormat format = unit_format(value->unit);
    if (ends[0] && ends[1] && !low[0].label && !low[1].label &&
        (unit_is_real(value->unit)
             ? float_value(format, low[0].bits) > float_value(format, low[1].bits)
             : (int64_t)low[0].bits > (int64_t)low[1].bits)) {
        mistake(context->reader, map, "min is more than max, so no value could pass");
    }
}

// {not: VALUE}, or {one_of: [VALUE, ...]}.
void read_choices(const ValueReader *context, const Node *map, int unit, TestValue *value,
                  Buffer *written) {
    const Node *excluded = node_find(map, "not");
    const Node *choices = node_find(map, "one_of");
    size_t count = excluded ? 1 : item_count(choices);
    value->kind = excluded ? VALUE_NOT : VALUE_ONE_OF;
    list_allocate(context->reader->arena, &value->parts, count);
    if (count == 0) {
        mistake(context->reader, map, "one_of needs some values, as in {one_of: [0, 1]}");
    }
    for (size_t i = 0; i < count; i++) {
        TestValue part = read_value_as(context, excluded ? excluded : item_at(choices, i), unit);
        value->parts.items[value->parts.count++] = part;
        value->unit = part.is_pointer ? UNIT_WORD : part.unit;
        buffer_format(written, "%s%s%s",
                      excluded ? "anything but "
                      : i      ? " or "
                               : "",
                      part.is_pointer ? "a pointer to " : "", part.written);
    }
}

// {min: 0, max: 9, not: 5}.
void read_range_with_gap(const ValueReader *context, const Node *map, int unit, TestValue *value,
                         Buffer *written) {
    Arena *arena = context->reader->arena;
    TestValue range = read_value_as(context, node_with(arena, map, "not", NULL), unit);
    TestValue gap = read_value_as(context, node_pair(arena, map, "not", node_find(map, "not")),
                                  (int)range.unit);
    value->kind = VALUE_ALL_OF;
    value->unit = range.unit;
    list_allocate(arena, &value->parts, 2);
    value->parts.items[value->parts.count++] = range;
    value->parts.items[value->parts.count++] = gap;
    buffer_format(written, "%s and %s", range.written, gap.written);
}
