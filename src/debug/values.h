// Values of C's types, and the places in a machine that hold them.

#ifndef HILO_DEBUG_VALUES_H
#define HILO_DEBUG_VALUES_H

#include "hilo/debug.h"

unsigned type_size(ValueType type);
const char *type_name(ValueType type);

static inline bool type_is_float(ValueType type) {
    return type == TYPE_FLOAT || type == TYPE_DOUBLE;
}

Value value_of_bits(ValueType type, uint64_t bits); // Cuts or extends them to suit the type.
Value value_of_real(ValueType type, double real);
int64_t value_integer(Value value);
double value_real(Value value);
Value value_convert(Value value, ValueType type); // As a cast does.

Place register_place(Register number);
bool place_named(Slice name,
                 Place *place);      // "$t0", "$f2.d", "$w1.h[3]", "$pc", "$cause" and so on.
const char *place_name(Place place); // Of any but memory.
const char *special_place_name(size_t index); // Those that are not Registers; NULL past the last.

static inline bool place_is_in_vector(Place place) {
    return place.kind == PLACE_REGISTER && place.number >= REGISTER_W0;
}

// A whole one is too wide for a Value, so only format_register can show it. The size of its type is
// that of its lanes.
static inline bool place_is_vector(Place place) {
    return place_is_in_vector(place) && place.size;
}

ValueType lane_type(char suffix); // Of 'b', 'h' or 'd'; any other gives words.
char lane_suffix(ValueType type);

uint32_t place_size(Place place);
bool place_overlaps(Place place, Place other);
// False if there is no such memory. What is longer than a value is read as a digest of its bytes.
bool place_read(Machine *machine, Place place, Value *value);
void place_write(Machine *machine, Place place, Value value);

#endif
