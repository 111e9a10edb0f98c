// Values and places: converting, reading and writing them.

#include "hilo/debug_values.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

static const struct {
    const char *name;
    uint8_t size;
    bool is_signed;
} TYPES[] = {
    [TYPE_INT] = {"int", 4, true},      [TYPE_UNSIGNED] = {"unsigned", 4, false},
    [TYPE_CHAR] = {"char", 1, true},    [TYPE_UNSIGNED_CHAR] = {"unsigned char", 1, false},
    [TYPE_SHORT] = {"short", 2, true},  [TYPE_UNSIGNED_SHORT] = {"unsigned short", 2, false},
    [TYPE_FLOAT] = {"float", 4, false}, [TYPE_DOUBLE] = {"double", 8, false},
};

static const struct {
    const char *name;
    Place place;
} SPECIAL_PLACES[] = {
    {"$pc", {.kind = PLACE_PC, .type = TYPE_UNSIGNED}},
    {"$status", {PLACE_CONTROL, CP0_STATUS, .type = TYPE_UNSIGNED}},
    {"$cause", {PLACE_CONTROL, CP0_CAUSE, .type = TYPE_UNSIGNED}},
    {"$epc", {PLACE_CONTROL, CP0_EPC, .type = TYPE_UNSIGNED}},
    {"$badvaddr", {PLACE_CONTROL, CP0_BAD_ADDRESS, .type = TYPE_UNSIGNED}},
    {"$count", {PLACE_CONTROL, CP0_COUNT, .type = TYPE_UNSIGNED}},
    {"$compare", {PLACE_CONTROL, CP0_COMPARE, .type = TYPE_UNSIGNED}},
    {"$fcsr", {PLACE_FLOAT_CONTROL, FLOAT_CONTROL_STATUS, .type = TYPE_UNSIGNED}},
};

// ---- Values ----

unsigned type_size(ValueType type) {
    return TYPES[type].size;
}

const char *type_name(ValueType type) {
    return TYPES[type].name;
}

static FloatFormat format_of(ValueType type) {
    return type == TYPE_DOUBLE ? FORMAT_DOUBLE : FORMAT_SINGLE;
}

TypedValue value_of_bits(ValueType type, uint64_t bits) {
    unsigned width = 8 * type_size(type);
    if (TYPES[type].is_signed) {
        return (TypedValue){type, (uint32_t)sign_extend(bits, width)};
    }
    return (TypedValue){type, bits & UINT64_MAX >> (64 - width)};
}

TypedValue value_of_real(ValueType type, double real) {
    if (type_is_float(type)) {
        return (TypedValue){type, float_bits(format_of(type), real)};
    }
    return value_of_bits(type, fabs(real) < 0x1p63 ? (uint64_t)(int64_t)real : INT32_MAX);
}

int64_t value_integer(TypedValue value) {
    return TYPES[value.type].is_signed ? (int32_t)value.bits : (int64_t)value.bits;
}

double value_real(TypedValue value) {
    return type_is_float(value.type) ? float_value(format_of(value.type), value.bits)
                                     : (double)value_integer(value);
}

TypedValue value_convert(TypedValue value, ValueType type) {
    if (value.type == type) {
        return value;
    }
    return type_is_float(value.type) || type_is_float(type) ? value_of_real(type, value_real(value))
                                                            : value_of_bits(type, value.bits);
}

// ---- Places ----

ValueType lane_type(char suffix) {
    return suffix == 'b'   ? TYPE_CHAR
           : suffix == 'h' ? TYPE_SHORT
           : suffix == 'd' ? TYPE_DOUBLE
                           : TYPE_INT;
}

char lane_suffix(ValueType type) {
    return "bhwd"[__builtin_ctz(type_size(type))];
}

Place register_place(Register number) {
    if (number >= REGISTER_W0) {
        return (Place){PLACE_REGISTER, number, .type = TYPE_INT, .size = VECTOR_BYTES};
    }
    bool is_float = number >= REGISTER_F0 && number < REGISTER_F0 + 32;
    return (Place){PLACE_REGISTER, number, .type = is_float ? TYPE_FLOAT : TYPE_INT};
}

// What may follow a vector register's name: ".h" or ".h[3]". No TypedValue holds a 64-bit integer.
static bool choose_lanes(Slice suffix, Place *place) {
    if (suffix.length < 2 || !strchr("bhwd", suffix.start[1])) {
        return suffix.length == 0;
    }
    place->type = lane_type(suffix.start[1]);
    if (suffix.length == 2) {
        return true;
    }
    char *end = NULL;
    unsigned long lane = suffix.start[2] == '[' ? strtoul(suffix.start + 3, &end, 10) : ULONG_MAX;
    place->size = 0;
    place->lane = lane;
    return lane < VECTOR_BYTES / type_size(place->type) && place->type != TYPE_DOUBLE &&
           end > suffix.start + 3 && end == suffix.start + suffix.length - 1 && *end == ']';
}

bool place_named(Slice name, Place *place) {
    for (size_t i = 0; i < COUNT_OF(SPECIAL_PLACES); i++) {
        if (slice_is(name, SPECIAL_PLACES[i].name)) {
            *place = SPECIAL_PLACES[i].place;
            return true;
        }
    }
    const char *end = name.start + name.length;
    const char *dot = memchr(name.start, '.', name.length);
    Slice suffix = dot ? (Slice){dot, end - dot} : (Slice){end, 0};
    Register number = register_parse((Slice){name.start, name.length - suffix.length});
    if (number == REGISTER_NONE) {
        return false;
    }
    *place = register_place(number);
    if (place_is_vector(*place)) {
        return choose_lanes(suffix, place);
    }
    bool is_pair = slice_is(suffix, ".d") && place->type == TYPE_FLOAT && number % 2 == 0;
    if (is_pair) {
        place->type = TYPE_DOUBLE;
    }
    return is_pair || suffix.length == 0;
}

const char *place_name(Place place) {
    for (size_t i = 0; i < COUNT_OF(SPECIAL_PLACES); i++) {
        if (SPECIAL_PLACES[i].place.kind == place.kind &&
            SPECIAL_PLACES[i].place.number == place.number) {
            return SPECIAL_PLACES[i].name;
        }
    }
    return register_name(place.number);
}

const char *special_place_name(size_t index) {
    return index < COUNT_OF(SPECIAL_PLACES) ? SPECIAL_PLACES[index].name : NULL;
}

uint32_t place_size(Place place) {
    return place.size ? place.size : type_size(place.type);
}

// In bytes of memory, or in registers.
static uint32_t place_span(Place place) {
    return place.kind == PLACE_MEMORY ? place_size(place)
                                      : 1U + (place.type == TYPE_DOUBLE && !place.size);
}

bool place_overlaps(Place place, Place other) {
    return place.kind == other.kind && (place.number - other.number < place_span(other) ||
                                        other.number - place.number < place_span(place));
}

static bool read_digest(Machine *machine, Place place, uint64_t *digest) {
    for (uint32_t i = 0; i < place.size; i++) {
        uint8_t byte = 0;
        if (place.kind == PLACE_REGISTER) {
            byte = machine->processor.vectors[place.number - REGISTER_W0][i];
        } else if (!memory_read(machine->memory, place.number + i, &byte, 1)) {
            return false;
        }
        *digest = (*digest ^ byte) * 0x100000001b3U;
    }
    return true;
}

static void *register_bytes(Machine *machine, Place place) {
    Processor *processor = &machine->processor;
    if (place_is_in_vector(place)) {
        return processor->vectors[place.number - REGISTER_W0] + place.lane * type_size(place.type);
    }
    return &processor->registers[place.number];
}

bool place_read(Machine *machine, Place place, TypedValue *value) {
    if (place.size) {
        *value = (TypedValue){place.type, 0};
        return read_digest(machine, place, &value->bits);
    }
    const Processor *processor = &machine->processor;
    uint64_t bits = 0;
    bool exists = true;
    switch (place.kind) {
    case PLACE_REGISTER:
        // A condition may read one a billion times, and a copy of a known size is far quicker.
        bits = type_size(place.type) == 4
                   ? read_number(register_bytes(machine, place), 4, false)
                   : read_number(register_bytes(machine, place), type_size(place.type), false);
        break;
    case PLACE_MEMORY:
        exists = machine_read(machine, place.number, type_size(place.type), &bits);
        break;
    case PLACE_PC:
        bits = processor->pc;
        break;
    case PLACE_CONTROL:
        bits = machine_control_register(machine, place.number);
        break;
    case PLACE_FLOAT_CONTROL:
        bits = machine_float_control(machine, place.number);
        break;
    }
    *value = value_of_bits(place.type, bits);
    return exists;
}

void place_write(Machine *machine, Place place, TypedValue value) {
    uint8_t bytes[8];
    unsigned size = type_size(place.type);
    switch (place.kind) {
    case PLACE_REGISTER:
        write_number(register_bytes(machine, place), size, false, value.bits);
        break;
    case PLACE_MEMORY:
        write_number(bytes, size, machine->big_endian, value.bits);
        memory_poke(machine->memory, place.number, bytes, size);
        break;
    case PLACE_PC:
        machine_jump(machine, value.bits);
        break;
    case PLACE_CONTROL:
        machine_set_control_register(machine, place.number, value.bits);
        break;
    case PLACE_FLOAT_CONTROL:
        machine_set_float_control(machine, place.number, value.bits);
        break;
    }
}
