// Finds a test's places in the machine, puts values into them, and saves what is there.

#include "grade/trial.h"

// Above $sp at a call, for arguments and for the four words that a callee may use.
enum { ARGUMENT_ROOM = 64 };

// ---- Names ----

static bool lacks_label(const Trial *trial, const char *label, Buffer *problem) {
    Suggestion suggestion = {.misspelt = slice_of(label)};
    for (size_t i = 0; i < trial->image->symbols.count; i++) {
        suggestion_offer(&suggestion, trial->image->symbols.items[i].name);
    }
    buffer_format(problem, "the test needs a label called %s, but the program has none", label);
    if (suggestion.best) {
        buffer_append_text(problem, "; it has ");
        buffer_append_printable(problem, slice_of(suggestion.best));
    }
    buffer_append_byte(problem, '\n');
    return false;
}

bool has_labels(const Trial *trial, Buffer *problem) {
    for (size_t i = 0; i < trial->plan->labels.count; i++) {
        NeededLabel label = trial->plan->labels.items[i];
        if (!label.may_be_letter && !find_test_label(trial, label.name)) {
            return lacks_label(trial, label.name, problem);
        }
    }
    return true;
}

// A saved name comes before a label. A letter that is neither is a character.
uint64_t bits_of(const Trial *trial, SymbolicValue value) {
    uint32_t named = 0;
    if (value.label && !map_find(&trial->saved, slice_of(value.label), &named)) {
        const Symbol *symbol = find_test_label(trial, value.label);
        named = symbol ? symbol->value : (uint8_t)*value.label;
    }
    return value.bits + named;
}

TestValue as_label_if_defined(const Trial *trial, const TestValue *value) {
    TestValue settled = *value;
    if (value->may_be_label && find_test_label(trial, value->values.items[0].label)) {
        settled.unit = UNIT_WORD;
        settled.is_pointer = false;
        settled.written = value->text.start;
    }
    return settled;
}

// ---- Looking ----

bool peek(const Trial *trial, uint32_t address, unsigned size, uint64_t *bits) {
    Machine *machine = trial->process->machine;
    *bits = 0;
    return memory_extent(machine->memory, address, size, MAY_READ) == size &&
           machine_read(machine, address, size, bits);
}

void peek_string(const Trial *trial, uint32_t address, size_t longest, Buffer *text) {
    uint64_t byte = 0;
    for (size_t i = 0; i < longest && peek(trial, address + i, 1, &byte) && byte; i++) {
        buffer_append_byte(text, (int)byte);
    }
}

uint64_t register_bits(const Trial *trial, const TestPlace *place) {
    const uint32_t *registers = trial->process->machine->processor.registers;
    return place->base == REGISTER_NONE ? bits_of(trial, place->address)
                                        : read_number(&registers[place->base], 8, false);
}

// In 0(8(4($v0))), the pointer that is followed after `hops` others is 4($v0), and then 8(4($v0)).
static Slice name_of_pointer(const TestPlace *place, size_t hops) {
    Slice name = slice_of(place->name);
    for (size_t i = hops; i < place->hops.count; i++) {
        const char *open = strchr(name.start, '(');
        name = (Slice){open + 1, name.start + name.length - open - 2};
    }
    return name;
}

bool find_address(const Trial *trial, const TestPlace *place, uint32_t *address, Buffer *problem) {
    const uint32_t *registers = trial->process->machine->processor.registers;
    *address = bits_of(trial, place->address) +
               (place->base == REGISTER_NONE ? 0 : registers[place->base]);
    for (size_t i = 0; i < place->hops.count; i++) {
        uint64_t pointer = 0;
        Slice name = name_of_pointer(place, i);
        if (!peek(trial, *address, 4, &pointer)) {
            buffer_format(problem, "%.*s is at 0x%08x, where there is no memory", (int)name.length,
                          name.start, *address);
            return false;
        }
        *address = pointer + bits_of(trial, place->hops.items[i]);
        if (pointer == 0 && !peek(trial, *address, 1, &pointer)) {
            buffer_format(problem, "the pointer at %.*s is null", (int)name.length, name.start);
            return false;
        }
    }
    return true;
}

bool save_places(Trial *trial, Buffer *problem) {
    const TestStep *step = trial->step;
    Array(uint32_t) values = {0}; // One name may be used to find the next value of another.
    Buffer reason = {0};
    for (size_t i = 0; i < step->savings.count && reason.length == 0; i++) {
        const TestPlace *place = &step->savings.items[i].place;
        uint32_t address = 0;
        uint64_t bits = place->in_memory ? 0 : register_bits(trial, place);
        if (place->in_memory && find_address(trial, place, &address, &reason) &&
            !peek(trial, address, 4, &bits)) {
            buffer_format(&reason, "it is at 0x%08x, where there is no memory", address);
        }
        if (reason.length) {
            buffer_format(problem, "the test needs %s, but %s\n", place->name,
                          buffer_text(&reason));
        }
        array_push(&values, bits);
    }
    for (size_t i = 0; i < values.count; i++) {
        map_set(&trial->saved, slice_of(step->savings.items[i].name), values.items[i]);
    }
    bool is_saved = reason.length == 0;
    array_free(&values);
    buffer_free(&reason);
    return is_saved;
}

// ---- Setting ----

uint32_t size_of(const TestValue *value) {
    return value->unit == UNIT_STRING ? value->text.length + 1
                                      : value->values.count * unit_size(value->unit);
}

uint64_t room_for(const TestValue *value) {
    uint64_t room = value->is_pointer ? align_up(size_of(value), 8) : 0;
    for (size_t i = 0; i < value->values.count; i++) {
        room += value->values.items[i].inner ? room_for(value->values.items[i].inner) : 0;
    }
    for (size_t i = 0; i < value->parts.count; i++) {
        room += align_up(size_of(&value->parts.items[i]), 8) + room_for(&value->parts.items[i]);
    }
    return room;
}

// What is passed by address goes in the caller's frame, and stays there for the later steps.
typedef struct {
    Trial *trial;
    uint32_t room; // The next free byte.
    bool has_failed;
} Setter;

static uint64_t bits_to_hold(Setter *setter, const TestValue *written);

static void store(Setter *setter, const TestValue *value, uint32_t address) {
    const Trial *trial = setter->trial;
    Machine *machine = trial->process->machine;
    if (memory_extent(machine->memory, address, size_of(value), MAY_WRITE) < size_of(value)) {
        setter->has_failed = true;
        return;
    }
    if (trial->checker) {
        checker_set_memory(trial->checker, address, size_of(value));
    }
    if (value->unit == UNIT_STRING) {
        setter->has_failed |=
            !memory_write(machine->memory, address, value->text.start, size_of(value));
        return;
    }
    unsigned size = unit_size(value->unit);
    for (uint32_t i = 0; i < value->values.count; i++) {
        SymbolicValue item = value->values.items[i];
        machine_write(machine, address + i * size, size,
                      item.inner ? bits_to_hold(setter, item.inner) : bits_of(trial, item));
    }
}

static uint32_t store_in_room(Setter *setter, const TestValue *value) {
    uint32_t address = setter->room;
    setter->room += align_up(size_of(value), 8);
    store(setter, value, address);
    return address;
}

// From the last node to the first, so that a program cannot walk the list as if it were an array.
static uint32_t store_linked(Setter *setter, const TestValue *list) {
    uint32_t next = 0;
    for (size_t i = list->parts.count; i-- > 0;) {
        uint32_t node = store_in_room(setter, &list->parts.items[i]);
        machine_write(setter->trial->process->machine, node + 4 * list->link, 4, next);
        next = node;
    }
    return next;
}

// What a register or an item of a list gets for the value. All that it points to is stored.
static uint64_t bits_to_hold(Setter *setter, const TestValue *written) {
    TestValue value = as_label_if_defined(setter->trial, written);
    if (value.kind != VALUE_DATA) {
        return value.kind == VALUE_LINKED ? store_linked(setter, &value) : 0;
    }
    return value.is_pointer ? store_in_room(setter, &value)
                            : bits_of(setter->trial, value.values.items[0]);
}

void set_test_register(Trial *trial, Register number, uint32_t value) {
    if (number != REGISTER_ZERO) {
        trial->process->machine->processor.registers[number] = value;
    }
    if (trial->checker) {
        checker_set_register(trial->checker, number);
    }
}

// Returns the place's first word.
static uint32_t set_place(Setter *setter, const PlaceValue *entry, Buffer *reason) {
    Trial *trial = setter->trial;
    const TestPlace *place = &entry->place;
    TestValue value = as_label_if_defined(trial, &entry->value);
    SymbolicValue held = {0};
    if (value.is_pointer || !place->in_memory || entry->saved_as) {
        held.bits = bits_to_hold(setter, &value);
    }
    if (value.is_pointer) {
        value = (TestValue){.unit = UNIT_WORD, .values = {&held, 1}};
    }
    uint32_t address = 0;
    if (!place->in_memory) {
        set_test_register(trial, place->base, held.bits);
        if (value.unit == UNIT_DOUBLE) {
            set_test_register(trial, place->base + 1, held.bits >> 32);
        }
    } else if (find_address(trial, place, &address, reason)) {
        store(setter, &value, address);
    }
    buffer_append_text(reason, setter->has_failed ? "that is not memory for data" : "");
    return held.bits;
}

bool set_places(Trial *trial, Buffer *problem) {
    const PlaceValues *set = &trial->step->set;
    uint64_t blocks = 0;
    for (size_t i = 0; i < set->count; i++) {
        blocks += room_for(&set->items[i].value);
    }
    trial->room_start -= least(blocks, STACK_END / 2);
    if (trial->step->call || blocks) {
        set_test_register(trial, REGISTER_SP, trial->room_start - ARGUMENT_ROOM - 8 * set->count);
    }
    Setter setter = {trial, .room = trial->room_start};
    Array(uint32_t) words = {0}; // An argument may be one of the last call's, under the same name.
    Buffer reason = {0};
    for (size_t i = 0; i < set->count && reason.length == 0; i++) {
        array_push(&words, set_place(&setter, &set->items[i], &reason));
        if (reason.length) {
            buffer_format(problem, "the test cannot set %s: %s\n", set->items[i].place.name,
                          buffer_text(&reason));
        }
        bool ends_arguments =
            set->items[i].saved_as && (i + 1 == set->count || !set->items[i + 1].saved_as);
        for (size_t j = 0; ends_arguments && j <= i; j++) {
            map_set(&trial->saved, slice_of(set->items[j].saved_as), words.items[j]);
        }
    }
    bool is_set = reason.length == 0;
    array_free(&words);
    buffer_free(&reason);
    return is_set;
}
