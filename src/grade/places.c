// Puts a test's values into registers and memory, and compares what is there afterwards.

#include "grade/text.h"
#include "grade/trial.h"

#include <inttypes.h>
#include <math.h>

// Above $sp at a call, for arguments and for the four words that a callee may use.
enum { ARGUMENT_ROOM = 64, LONGEST_STRING_READ = 4096 };

// ---- Labels ----

// A letter that is no label is a character.
static bool resolve(const Trial *trial, SymbolicValue value, uint64_t *bits) {
    const Symbol *symbol = value.label ? find_test_label(trial, value.label) : NULL;
    bool is_letter = value.label && !symbol && !value.label[1] && !value.bits;
    *bits = value.bits + (symbol ? symbol->value : is_letter ? (uint8_t)*value.label : 0);
    return !value.label || symbol || is_letter;
}

static bool lacks_label(const Object *image, const char *label, Buffer *problem) {
    Suggestion suggestion = {.misspelt = slice_of(label)};
    for (size_t i = 0; i < image->symbols.count; i++) {
        suggestion_offer(&suggestion, image->symbols.items[i].name);
    }
    buffer_format(problem, "the test needs a label called %s, but the program has none", label);
    if (suggestion.best) {
        buffer_append_text(problem, "; it has ");
        buffer_append_printable(problem, slice_of(suggestion.best));
    }
    buffer_append_byte(problem, '\n');
    return false;
}

static bool place_has_labels(const Trial *trial, const PlaceValue *place, Buffer *problem) {
    if (place->address.label && !find_test_label(trial, place->address.label)) {
        return lacks_label(trial->image, place->address.label, problem);
    }
    for (size_t i = 0; !place->may_be_label && i < place->values.count; i++) {
        uint64_t bits = 0;
        if (!resolve(trial, place->values.items[i], &bits)) {
            return lacks_label(trial->image, place->values.items[i].label, problem);
        }
    }
    return true;
}

bool has_labels(const Trial *trial, Buffer *problem) {
    const Plan *plan = trial->plan;
    bool has_all = !plan->call || find_test_label(trial, plan->call) ||
                   lacks_label(trial->image, plan->call, problem);
    for (size_t i = 0; has_all && i < plan->set.count; i++) {
        has_all = place_has_labels(trial, &plan->set.items[i], problem);
    }
    for (size_t i = 0; has_all && i < plan->expect.count; i++) {
        has_all = place_has_labels(trial, &plan->expect.items[i], problem);
    }
    return has_all;
}

static uint64_t bits_of(const Trial *trial, SymbolicValue value) {
    uint64_t bits = 0;
    resolve(trial, value, &bits);
    return bits;
}

// Takes text that may be a label as one, if the program has it.
static PlaceValue as_label_if_defined(const Trial *trial, const PlaceValue *place) {
    PlaceValue settled = *place;
    if (place->may_be_label && find_test_label(trial, place->values.items[0].label)) {
        settled.unit = UNIT_WORD;
        settled.is_pointer = false;
        settled.written = place->text.start;
    }
    return settled;
}

static uint32_t address_of(const Trial *trial, const PlaceValue *place) {
    const uint32_t *registers = trial->process->machine->processor.registers;
    return bits_of(trial, place->address) +
           (place->base == REGISTER_NONE ? 0 : registers[place->base]);
}

static uint32_t size_of(const PlaceValue *place) {
    return place->unit == UNIT_STRING ? place->text.length + 1
                                      : place->values.count * unit_size(place->unit);
}

// ---- Setting ----

static bool store(Trial *trial, const PlaceValue *place, uint32_t address) {
    Machine *machine = trial->process->machine;
    if (memory_extent(machine->memory, address, size_of(place), MAY_WRITE) < size_of(place)) {
        return false;
    }
    if (trial->checker) {
        checker_set_memory(trial->checker, address, size_of(place));
    }
    if (place->unit == UNIT_STRING) {
        return memory_write(machine->memory, address, place->text.start, size_of(place));
    }
    unsigned size = unit_size(place->unit);
    for (uint32_t i = 0; i < place->values.count; i++) {
        machine_write(machine, address + i * size, size, bits_of(trial, place->values.items[i]));
    }
    return true;
}

void set_test_register(Trial *trial, Register number, uint32_t value) {
    if (number != REGISTER_ZERO) {
        trial->process->machine->processor.registers[number] = value;
    }
    if (trial->checker) {
        checker_set_register(trial->checker, number);
    }
}

// What is passed by address goes at `room`, in the caller's frame.
static bool set_place(Trial *trial, PlaceValue place, uint32_t *room) {
    SymbolicValue pointer = {.bits = *room};
    if (place.is_pointer) {
        *room += align_up(size_of(&place), 8);
        if (!store(trial, &place, pointer.bits)) {
            return false;
        }
        place.unit = UNIT_WORD;
        place.values.items = &pointer;
        place.values.count = 1;
    }
    if (place.in_memory) {
        return store(trial, &place, address_of(trial, &place));
    }
    uint64_t bits = bits_of(trial, place.values.items[0]);
    set_test_register(trial, place.base, bits);
    if (place.unit == UNIT_DOUBLE) {
        set_test_register(trial, place.base + 1, bits >> 32);
    }
    return true;
}

bool set_places(Trial *trial, Buffer *problem) {
    const Plan *plan = trial->plan;
    uint32_t stack_pointer = trial->process->machine->processor.registers[REGISTER_SP];
    uint32_t blocks = 0;
    for (size_t i = 0; i < plan->set.count; i++) {
        blocks += plan->set.items[i].is_pointer ? align_up(size_of(&plan->set.items[i]), 8) : 0;
    }
    uint32_t room = (stack_pointer & ~7U) - blocks;
    if (plan->call || blocks) {
        set_test_register(trial, REGISTER_SP, room - ARGUMENT_ROOM - 8 * plan->set.count);
    }
    for (size_t i = 0; i < plan->set.count; i++) {
        if (!set_place(trial, as_label_if_defined(trial, &plan->set.items[i]), &room)) {
            buffer_format(problem, "the test cannot set %s: that is not memory for data\n",
                          plan->set.items[i].name);
            return false;
        }
    }
    return true;
}

// ---- Comparing ----

static FloatFormat format_of(Unit unit) {
    return unit == UNIT_DOUBLE ? FORMAT_DOUBLE : FORMAT_SINGLE;
}

static bool reals_agree(const PlaceValue *place, double expected, double actual) {
    double relative = place->unit == UNIT_DOUBLE ? 1e-9 : 1e-5;
    double tolerance = place->tolerance >= 0 ? place->tolerance
                       : expected == 0       ? relative
                                             : relative * fabs(expected);
    return isfinite(expected) ? fabs(actual - expected) <= tolerance
           : isnan(expected)  ? isnan(actual)
                              : actual == expected;
}

static bool values_agree(const PlaceValue *place, uint64_t expected, uint64_t actual) {
    FloatFormat format = format_of(place->unit);
    return unit_is_real(place->unit)
               ? reals_agree(place, float_value(format, expected), float_value(format, actual))
               : (expected ^ actual) << (64 - 8 * unit_size(place->unit)) == 0;
}

// Shows it the way that the suite wrote the expected one.
static void format_value(Buffer *out, const Trial *trial, const PlaceValue *place, uint64_t bits) {
    const char *style = place->written + (*place->written == '[');
    unsigned width = 8 * unit_size(place->unit);
    bool is_address = place->values.count && place->values.items[0].label;
    if (unit_is_real(place->unit)) {
        format_float(out, FLOATS_LIKE_JAVA, format_of(place->unit), bits);
    } else if (is_address && image_format_address(out, trial->image, bits)) {
        return;
    } else if (*style == '\'' && bits <= UINT8_MAX) {
        quote_character(out, (char)bits);
    } else if (strncasecmp(style, "0x", 2) == 0 || (is_address && bits > UINT16_MAX)) {
        buffer_format(out, "0x%0*" PRIx64, (int)width / 4, bits);
    } else {
        bool is_signed = strchr(style, '-') != NULL || width == 32;
        for (size_t i = 0; i < place->values.count; i++) {
            is_signed &= (int64_t)place->values.items[i].bits <= INT32_MAX;
        }
        buffer_append_decimal(out, is_signed ? sign_extend(bits, width) : (int64_t)bits);
    }
}

static void judge_register(const Trial *trial, const PlaceValue *place, Buffer *actual) {
    const uint32_t *registers = &trial->process->machine->processor.registers[place->base];
    uint64_t bits = read_number(registers, unit_size(place->unit), false);
    uint64_t expected = bits_of(trial, place->values.items[0]);
    if (values_agree(place, expected, bits)) {
        return;
    }
    format_value(actual, trial, place, bits);
    if (place->unit == UNIT_FLOAT && place->base % 2 == 0 && place->base < REGISTER_HI &&
        reals_agree(place, float_value(FORMAT_SINGLE, expected),
                    float_value(FORMAT_DOUBLE, read_number(registers, 8, false)))) {
        buffer_append_text(actual, ". It is right as a double, but the test asks for a single");
    }
}

static void judge_string(const Trial *trial, const PlaceValue *place, uint32_t address,
                         Buffer *actual) {
    Memory *memory = trial->process->machine->memory;
    Buffer bytes = {0};
    uint32_t size = memory_extent(memory, address, size_of(place) + LONGEST_STRING_READ, MAY_READ);
    memory_read(memory, address, buffer_extend(&bytes, size), size);
    if (size < size_of(place) || memcmp(bytes.bytes, place->text.start, size_of(place)) != 0) {
        quote_text(actual, slice_of(buffer_text(&bytes)));
    }
    buffer_free(&bytes);
}

static uint64_t element(const Trial *trial, const PlaceValue *place, uint32_t address,
                        size_t index) {
    uint64_t bits = 0;
    unsigned size = unit_size(place->unit);
    machine_read(trial->process->machine, address + index * size, size, &bits);
    return bits;
}

static void judge_list(const Trial *trial, const PlaceValue *place, uint32_t address,
                       Buffer *actual) {
    size_t count = place->values.count;
    size_t wrong = 0;
    while (wrong < count && values_agree(place, bits_of(trial, place->values.items[wrong]),
                                         element(trial, place, address, wrong))) {
        wrong++;
    }
    bool is_list = *place->written == '[';
    for (size_t i = 0; wrong < count && i < count && i < MOST_VALUES_SHOWN; i++) {
        buffer_append_text(actual, i ? ", " : is_list ? "[" : "");
        format_value(actual, trial, place, element(trial, place, address, i));
        buffer_append_text(actual, is_list && i + 1 == count ? "]" : "");
    }
    if (wrong < count && count > MOST_VALUES_SHOWN) {
        buffer_format(actual, ", ...]; the first that differs is [%zu], which is ", wrong);
        format_value(actual, trial, place, element(trial, place, address, wrong));
        buffer_append_text(actual, " and should be ");
        format_value(actual, trial, place, bits_of(trial, place->values.items[wrong]));
    }
}

// Appends what the place holds, if that is not what it should.
static void judge_place(const Trial *trial, const PlaceValue *place, Buffer *actual) {
    uint32_t address = address_of(trial, place);
    uint32_t size = place->unit == UNIT_STRING ? 1 : size_of(place);
    if (!place->in_memory && !place->is_pointer) {
        judge_register(trial, place, actual);
    } else if (memory_extent(trial->process->machine->memory, address, size, MAY_READ) < size) {
        buffer_format(actual, "at 0x%08x, where there is no memory", address);
    } else if (place->unit == UNIT_STRING) {
        judge_string(trial, place, address, actual);
    } else {
        judge_list(trial, place, address, actual);
    }
}

void judge_places(const Trial *trial, Buffer *problems) {
    Buffer actual = {0};
    for (size_t i = 0; i < trial->plan->expect.count; i++) {
        const PlaceValue *written = &trial->plan->expect.items[i];
        PlaceValue place = as_label_if_defined(trial, written);
        actual.length = 0;
        judge_place(trial, written, &actual);
        if (actual.length && place.unit != written->unit) {
            actual.length = 0;
            judge_place(trial, &place, &actual);
        }
        if (actual.length) {
            buffer_format(problems, "expected %s %s %s", place.name,
                          place.is_pointer ? "to point to" : "=", place.written);
            if (unit_is_real(place.unit) && place.tolerance > 0) {
                buffer_format(problems, " within %g", place.tolerance);
            }
            buffer_format(problems, ", but %s is %s\n", place.is_pointer ? "that" : "it",
                          buffer_text(&actual));
        }
    }
    buffer_free(&actual);
}
