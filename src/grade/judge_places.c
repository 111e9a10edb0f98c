// Compares what is in a test's places with what it expects, and shows what is there instead.
//
// Both follow the shape of the expected value. For {$v0: [7, [5, 0]]}, they read two words where
// $v0 points, and two more where the second of those points.

#include "grade/text.h"
#include "grade/trial.h"

#include <inttypes.h>
#include <math.h>

enum { LONGEST_STRING_READ = 4096 };

// What a value is compared with.
typedef struct {
    bool in_memory;
    uint64_t bits; // Its address, if it is in memory.
} Subject;

// Memory that cannot be read is not even "anything but 5".
typedef enum { SAME, DIFFERENT, UNREADABLE } Likeness;

static Likeness compare(const Trial *trial, const TestValue *value, Subject subject);
static void show(Buffer *out, const Trial *trial, const TestValue *value, Subject subject);

static Subject memory_at(uint64_t address) {
    return (Subject){true, (uint32_t)address};
}

static bool read_subject(const Trial *trial, Subject subject, Unit unit, uint64_t *bits) {
    *bits = read_number(&subject.bits, unit_size(unit), false);
    return !subject.in_memory || peek(trial, subject.bits, unit_size(unit), bits);
}

static Subject item_of(const TestValue *list, Subject subject, size_t index) {
    return subject.in_memory ? memory_at(subject.bits + index * unit_size(list->unit)) : subject;
}

// Moves from a pointer to what it points to.
static bool follow(const Trial *trial, Subject *subject) {
    uint64_t pointer = 0;
    bool is_read = read_subject(trial, *subject, UNIT_WORD, &pointer);
    if (is_read) {
        *subject = memory_at(pointer);
    }
    return is_read;
}

static bool is_readable(const Trial *trial, const TestValue *value, Subject subject) {
    uint32_t size = value->unit == UNIT_STRING ? 1 : size_of(value);
    return !subject.in_memory ||
           memory_extent(trial->process->machine->memory, subject.bits, size, MAY_READ) == size;
}

// A word has a sign, unless the suite wrote one that is too large for that. A byte or a half has
// one only if the suite wrote a negative number.
static bool is_signed(const TestValue *value) {
    bool has_sign = unit_size(value->unit) == 4 || strchr(value->written, '-') != NULL;
    for (size_t i = 0; i < value->values.count; i++) {
        has_sign &= (int64_t)value->values.items[i].bits <= INT32_MAX;
    }
    return has_sign;
}

// ---- Comparing ----

static bool reals_agree(const TestValue *value, double expected, double actual) {
    double relative = value->unit == UNIT_DOUBLE ? 1e-9 : 1e-5;
    double tolerance = value->tolerance >= 0 ? value->tolerance
                       : expected == 0       ? relative
                                             : relative * fabs(expected);
    return isfinite(expected) ? fabs(actual - expected) <= tolerance
           : isnan(expected)  ? isnan(actual)
                              : actual == expected;
}

static bool numbers_agree(const TestValue *value, uint64_t expected, uint64_t actual) {
    FloatFormat format = unit_format(value->unit);
    return unit_is_real(value->unit)
               ? reals_agree(value, float_value(format, expected), float_value(format, actual))
               : (expected ^ actual) << (64 - 8 * unit_size(value->unit)) == 0;
}

static Likeness compare_item(const Trial *trial, const TestValue *list, Subject subject,
                             size_t index) {
    SymbolicValue item = list->values.items[index];
    uint64_t bits = 0;
    if (item.inner) {
        // An inner list is a pointer, and any other item lies in the list itself.
        TestValue inner = as_label_if_defined(trial, item.inner);
        return compare(trial, &inner, item_of(list, subject, index));
    }
    read_subject(trial, item_of(list, subject, index), list->unit, &bits);
    return numbers_agree(list, bits_of(trial, item), bits) ? SAME : DIFFERENT;
}

// The count of its items, if none differs.
static size_t first_difference(const Trial *trial, const TestValue *list, Subject subject) {
    size_t index = 0;
    while (index < list->values.count && compare_item(trial, list, subject, index) == SAME) {
        index++;
    }
    return index;
}

static Likeness compare_data(const Trial *trial, const TestValue *value, Subject subject) {
    if (value->is_pointer && !follow(trial, &subject)) {
        return UNREADABLE;
    }
    if (!is_readable(trial, value, subject)) {
        return value->is_pointer ? DIFFERENT : UNREADABLE;
    }
    if (value->unit != UNIT_STRING) {
        return first_difference(trial, value, subject) == value->values.count ? SAME : DIFFERENT;
    }
    uint64_t byte = 0;
    for (uint32_t i = 0; i < size_of(value); i++) {
        if (!peek(trial, subject.bits + i, 1, &byte) || byte != (uint8_t)value->text.start[i]) {
            return DIFFERENT;
        }
    }
    return SAME;
}

// Moves past the nodes that are as expected, and returns how many those are.
static size_t pass_right_nodes(const Trial *trial, const TestValue *list, Subject *node) {
    size_t count = 0;
    while (count < list->parts.count && node->bits &&
           compare_data(trial, &list->parts.items[count], *node) == SAME) {
        *node = memory_at(node->bits + 4 * list->link);
        follow(trial, node);
        count++;
    }
    return count;
}

static double number_of(const TestValue *value, uint64_t bits) {
    unsigned width = 8 * unit_size(value->unit);
    if (unit_is_real(value->unit)) {
        return float_value(unit_format(value->unit), bits);
    }
    return is_signed(value) ? sign_extend(bits, width)
                            : (double)(bits & (UINT64_MAX >> (64 - width)));
}

static Likeness compare_range(const Trial *trial, const TestValue *range, Subject subject) {
    uint64_t bits = 0;
    if (!read_subject(trial, subject, range->unit, &bits)) {
        return UNREADABLE;
    }
    double actual = number_of(range, bits);
    double minimum = number_of(range, bits_of(trial, range->values.items[0]));
    double maximum = number_of(range, bits_of(trial, range->values.items[1]));
    return (!range->has_minimum || actual >= minimum) && (!range->has_maximum || actual <= maximum)
               ? SAME
               : DIFFERENT;
}

// Text that may be a label passes as either.
static Likeness compare(const Trial *trial, const TestValue *value, Subject subject) {
    Likeness likeness = DIFFERENT;
    switch (value->kind) {
    case VALUE_DATA:
        likeness = compare_data(trial, value, subject);
        if (likeness != SAME && value->may_be_label) {
            TestValue settled = as_label_if_defined(trial, value);
            likeness = compare_data(trial, &settled, subject);
        }
        return likeness;
    case VALUE_LINKED:
        if (!follow(trial, &subject)) {
            return UNREADABLE;
        }
        return pass_right_nodes(trial, value, &subject) == value->parts.count && !subject.bits
                   ? SAME
                   : DIFFERENT;
    case VALUE_RANGE:
        return compare_range(trial, value, subject);
    case VALUE_NOT:
        likeness = compare(trial, value->parts.items, subject);
        return likeness == UNREADABLE ? UNREADABLE : likeness == SAME ? DIFFERENT : SAME;
    case VALUE_ALL_OF:
        likeness = compare(trial, &value->parts.items[0], subject);
        return likeness == SAME ? compare(trial, &value->parts.items[1], subject) : likeness;
    case VALUE_ONE_OF:
        for (size_t i = 0; i < value->parts.count && likeness != SAME; i++) {
            likeness = compare(trial, &value->parts.items[i], subject);
        }
        return likeness;
    default:
        return SAME;
    }
}

// ---- Showing ----

// Shows it the way that the suite wrote the expected one.
static void show_number(Buffer *out, const Trial *trial, const TestValue *value, uint64_t bits) {
    const char *style = value->written + (*value->written == '[');
    unsigned width = 8 * unit_size(value->unit);
    bool is_address = value->values.count && value->values.items[0].label;
    if (value->kind == VALUE_RANGE) {
        style = strrchr(style, ' ') + 1;
    }
    if (unit_is_real(value->unit)) {
        format_float(out, FLOATS_LIKE_JAVA, unit_format(value->unit), bits);
    } else if (is_address && image_format_address(out, image_data(trial->image), bits)) {
        return;
    } else if (*style == '\'' && bits <= UINT8_MAX) {
        quote_character(out, (char)bits);
    } else if (strncasecmp(style, "0x", 2) == 0 || (is_address && bits > UINT16_MAX)) {
        buffer_format(out, "0x%0*" PRIx64, (int)width / 4, bits);
    } else {
        buffer_append_decimal(out, is_signed(value) ? sign_extend(bits, width) : (int64_t)bits);
    }
}

static void show_item(Buffer *out, const Trial *trial, const TestValue *list, Subject subject,
                      size_t index) {
    const TestValue *inner = list->values.items[index].inner;
    Subject item = item_of(list, subject, index);
    Subject target = item;
    uint64_t bits = 0;
    read_subject(trial, item, list->unit, &bits);
    if (inner && inner->is_pointer && follow(trial, &target) &&
        !is_readable(trial, inner, target)) {
        buffer_format(out, bits ? "0x%08" PRIx64 : "%" PRIu64, bits);
    } else if (inner && inner->kind != VALUE_ANY) {
        show(out, trial, inner, item);
    } else {
        show_number(out, trial, list, bits);
    }
}

static void show_list(Buffer *out, const Trial *trial, const TestValue *list, Subject subject) {
    size_t count = list->values.count;
    bool has_brackets = *list->written == '[';
    buffer_append_text(out, has_brackets ? "[" : "");
    for (size_t i = 0; i < least(count, MOST_VALUES_SHOWN); i++) {
        buffer_append_text(out, i ? ", " : "");
        show_item(out, trial, list, subject, i);
    }
    buffer_append_text(out, count > MOST_VALUES_SHOWN ? ", ...]" : has_brackets ? "]" : "");
    size_t wrong = first_difference(trial, list, subject);
    if (count > MOST_VALUES_SHOWN && wrong < count) {
        SymbolicValue expected = list->values.items[wrong];
        buffer_format(out, "; the first that differs is [%zu], which is ", wrong);
        show_item(out, trial, list, subject, wrong);
        buffer_append_text(out, " and should be ");
        if (expected.inner) {
            buffer_append_text(out, expected.inner->written);
        } else {
            show_number(out, trial, list, bits_of(trial, expected));
        }
    }
}

// Returns false if there is no node there.
static bool show_node(Buffer *out, const Trial *trial, const TestValue *list, Subject node,
                      size_t index) {
    uint32_t size = 4 * list->node_words;
    if (memory_extent(trial->process->machine->memory, node.bits, size, MAY_READ) < size) {
        buffer_format(out, node.bits ? "0x%08" PRIx64 ", where there is no memory" : "null",
                      node.bits);
        return false;
    }
    bool has_brackets = list->node_words > 2;
    const char *joint = has_brackets ? "[" : "";
    for (size_t i = 0; i < list->node_words; i++) {
        uint64_t bits = 0;
        if (i == list->link) {
            continue;
        }
        buffer_append_text(out, joint);
        joint = ", ";
        if (list->parts.count) {
            show_item(out, trial, &list->parts.items[least(index, list->parts.count - 1)], node, i);
        } else if (peek(trial, node.bits + 4 * i, 4, &bits)) {
            buffer_append_decimal(out, (int32_t)bits);
        }
    }
    buffer_append_text(out, has_brackets ? "]" : "");
    return true;
}

static void show_linked(Buffer *out, const Trial *trial, const TestValue *list, Subject first) {
    uint32_t seen[MOST_VALUES_SHOWN];
    Subject node = first;
    for (size_t i = 0; i < MOST_VALUES_SHOWN; i++) {
        for (size_t j = 0; j < i; j++) {
            if (seen[j] == node.bits) {
                buffer_format(out, "node %zu again, in a circle", j + 1);
                return;
            }
        }
        if (!show_node(out, trial, list, node, i)) {
            return;
        }
        buffer_append_text(out, " -> ");
        seen[i] = node.bits;
        node = memory_at(node.bits + 4 * list->link);
        follow(trial, &node);
    }
    buffer_append_text(out, node.bits ? "..." : "null");
    size_t right = pass_right_nodes(trial, list, &first);
    if (right >= MOST_VALUES_SHOWN && (right < list->parts.count || first.bits)) {
        buffer_format(out, "; the first %zu nodes are right, and then comes ", right);
        show_node(out, trial, list, first, right);
    }
}

static void show(Buffer *out, const Trial *trial, const TestValue *value, Subject subject) {
    uint64_t bits = 0;
    if (value->kind > VALUE_RANGE && value->parts.count) {
        show(out, trial, value->parts.items, subject);
    } else if (value->kind == VALUE_RANGE && read_subject(trial, subject, value->unit, &bits)) {
        show_number(out, trial, value, bits);
    } else if ((value->is_pointer && !follow(trial, &subject)) ||
               !is_readable(trial, value, subject)) {
        buffer_format(out, "at 0x%08" PRIx64 ", where there is no memory", subject.bits);
    } else if (value->kind == VALUE_LINKED) {
        show_linked(out, trial, value, subject);
    } else if (value->unit == UNIT_STRING) {
        Buffer text = {0};
        peek_string(trial, subject.bits, size_of(value) + LONGEST_STRING_READ, &text);
        quote_text(out, buffer_slice(&text));
        buffer_free(&text);
    } else {
        show_list(out, trial, value, subject);
    }
}

// ---- The messages ----

static bool is_right_as_a_double(const Trial *trial, const PlaceValue *entry, Subject subject) {
    const TestValue *value = &entry->value;
    const TestPlace *place = &entry->place;
    return value->kind == VALUE_DATA && value->unit == UNIT_FLOAT && !place->in_memory &&
           !value->is_pointer && place->base % 2 == 0 && place->base < REGISTER_HI &&
           reals_agree(value, float_value(FORMAT_SINGLE, bits_of(trial, value->values.items[0])),
                       float_value(FORMAT_DOUBLE, subject.bits));
}

static void show_expected(Buffer *out, const Trial *trial, const char *name,
                          const TestValue *value) {
    const char *verb = value->kind > VALUE_LINKED ? "to be"
                       : value->is_pointer        ? "to point to"
                                                  : "=";
    if (value->kind == VALUE_LINKED) {
        verb = value->parts.count ? "to point to the list" : "to be";
    }
    buffer_format(out, "expected %s %s %s", name, verb, value->written);
    const SymbolicValue *only = value->values.count == 1 ? value->values.items : NULL;
    if (only && only->label && *value->written != '[' && has_name(&trial->saved, only->label)) {
        buffer_append_text(out, ", which is ");
        show_number(out, trial, value, (uint32_t)bits_of(trial, *only));
    }
    if (value->kind == VALUE_DATA && unit_is_real(value->unit) && value->tolerance > 0) {
        buffer_format(out, " within %g", value->tolerance);
    }
}

static void judge_place(const Trial *trial, const PlaceValue *entry, Buffer *problems) {
    const TestPlace *place = &entry->place;
    Buffer reason = {0};
    uint32_t address = 0;
    bool is_found = !place->in_memory || find_address(trial, place, &address, &reason);
    Subject subject = {place->in_memory, place->in_memory ? address : register_bits(trial, place)};
    if (is_found && compare(trial, &entry->value, subject) == SAME) {
        return;
    }
    TestValue value = as_label_if_defined(trial, &entry->value);
    show_expected(problems, trial, place->name, &value);
    if (is_found) {
        buffer_format(problems, ", but %s is ",
                      value.is_pointer && value.kind == VALUE_DATA ? "that" : "it");
        show(problems, trial, &value, subject);
    } else {
        buffer_format(problems, ", but %s", buffer_text(&reason));
    }
    if (is_right_as_a_double(trial, entry, subject)) {
        buffer_append_text(problems, ". It is right as a double, but the test asks for a single");
    }
    buffer_append_byte(problems, '\n');
    buffer_free(&reason);
}

void judge_places(const Trial *trial, Buffer *problems) {
    for (size_t i = 0; i < trial->step->expect.count; i++) {
        judge_place(trial, &trial->step->expect.items[i], problems);
    }
}
