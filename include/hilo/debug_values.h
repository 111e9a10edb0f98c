// Values of C's types, and the places in a machine that hold them.

#ifndef HILO_DEBUG_VALUES_H
#define HILO_DEBUG_VALUES_H

#include "hilo/machine.h"

typedef enum {
    TYPE_INT,
    TYPE_UNSIGNED,
    TYPE_CHAR,
    TYPE_UNSIGNED_CHAR,
    TYPE_SHORT,
    TYPE_UNSIGNED_SHORT,
    TYPE_FLOAT,
    TYPE_DOUBLE
} ValueType;

typedef struct {
    ValueType type;
    uint64_t bits; // A narrow integer is extended to 32 of them.
} TypedValue;

// Something that holds a value.
typedef struct {
    enum { PLACE_REGISTER, PLACE_MEMORY, PLACE_PC, PLACE_CONTROL, PLACE_FLOAT_CONTROL } kind;
    uint32_t number; // A Register, an address or a ControlRegister.
    ValueType type;
    // Of a stretch of memory to watch or a whole vector register, which are longer than the type.
    uint32_t size;
    uint32_t lane; // Of a vector register, if `size` is 0.
} Place;

unsigned type_size(ValueType type);
const char *type_name(ValueType type);

static inline bool type_is_float(ValueType type) {
    return type == TYPE_FLOAT || type == TYPE_DOUBLE;
}

TypedValue value_of_bits(ValueType type, uint64_t bits); // Cuts or extends them to suit the type.
TypedValue value_of_real(ValueType type, double real);
int64_t value_integer(TypedValue value);
double value_real(TypedValue value);
TypedValue value_convert(TypedValue value, ValueType type); // As a cast does.

Place register_place(Register number);
bool place_named(Slice name,
                 Place *place);      // "$t0", "$f2.d", "$w1.h[3]", "$pc", "$cause" and so on.
const char *place_name(Place place); // Of any but memory.
const char *special_place_name(size_t index); // Those that are not Registers; NULL past the last.

static inline bool place_is_in_vector(Place place) {
    return place.kind == PLACE_REGISTER && place.number >= REGISTER_W0;
}

// A whole one is too wide for a TypedValue, so only format_register can show it. The size of its
// type is that of its lanes.
static inline bool place_is_vector(Place place) {
    return place_is_in_vector(place) && place.size;
}

ValueType lane_type(char suffix); // Of 'b', 'h' or 'd'; any other gives words.
char lane_suffix(ValueType type);

uint32_t place_size(Place place);
bool place_overlaps(Place place, Place other);
// False if there is no such memory. What is longer than a value is read as a digest of its bytes.
bool place_read(Machine *machine, Place place, TypedValue *value);
void place_write(Machine *machine, Place place, TypedValue value);

#endif
