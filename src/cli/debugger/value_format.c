// Writes values and places: numbers in the base that suits them, and addresses with their labels.

#include "cli/debugger/value_format.h"

static Machine *machine_of(const Debugger *debugger) {
    return debugger_target(debugger)->process->machine;
}

static const Object *image_of(const Debugger *debugger) {
    return debugger_target(debugger)->process->image;
}

bool is_users_symbol(const Object *image, const Symbol *symbol) {
    return symbol->section >= 0 && symbol->type != SYMBOL_INTERNAL &&
           !image->sections.items[symbol->section].is_built_in;
}

static void format_escaped(Buffer *out, uint8_t byte, char quote) {
    static const char SPECIAL[] = "\n\t\r\\", LETTERS[] = "ntr\\";
    const char *special = byte ? strchr(SPECIAL, byte) : NULL;
    if (special || byte == (uint8_t)quote) {
        buffer_format(out, "\\%c", special ? LETTERS[special - SPECIAL] : quote);
    } else if (byte < ' ' || byte > '~') {
        buffer_format(out, byte ? "\\x%02x" : "\\%x", byte);
    } else {
        buffer_append_byte(out, byte);
    }
}

static void format_character(Buffer *out, TypedValue value) {
    buffer_format(out, "%lld '", (long long)value_integer(value));
    format_escaped(out, value.bits, '\'');
    buffer_append_byte(out, '\'');
}

uint32_t format_string_at(Buffer *out, Machine *machine, uint32_t address) {
    enum { LONGEST = 200 };
    uint32_t length = 0;
    uint8_t byte = 1;
    if (!memory_read(machine->memory, address, &byte, 1)) {
        buffer_format(out, "(there is no memory at 0x%08x)", address);
        return 0;
    }
    buffer_append_byte(out, '"');
    while (length < LONGEST && memory_read(machine->memory, address + length, &byte, 1) && byte) {
        format_escaped(out, byte, '"');
        length++;
    }
    buffer_append_text(out, byte ? "\"..." : "\"");
    return length + !byte;
}

static void format_real(Buffer *out, TypedValue value) {
    FloatFormat format = value.type == TYPE_DOUBLE ? FORMAT_DOUBLE : FORMAT_SINGLE;
    format_float(out, FLOATS_LIKE_JAVA, format, value.bits);
}

void format_address(Buffer *out, const Object *image, uint32_t address) {
    buffer_format(out, "0x%08x", address);
    if (image_symbol_at(image, address)) {
        buffer_append_text(out, " <");
        image_format_address(out, image, address);
        buffer_append_byte(out, '>');
    }
}

// Small numbers are best read in decimal, addresses in hexadecimal, and the rest in both.
static void format_naturally(Buffer *out, const Debugger *debugger, TypedValue value) {
    enum { SMALL = 1 << 20 };
    int64_t number = value_integer(value);
    if (type_is_float(value.type)) {
        format_real(out, value);
    } else if (type_size(value.type) == 1) {
        format_character(out, value);
    } else if (number > -SMALL && number < SMALL) {
        buffer_append_decimal(out, number);
    } else if (memory_permissions(machine_of(debugger)->memory, number)) {
        format_address(out, image_data(image_of(debugger)), number);
    } else {
        buffer_format(out, "%lld (0x%08x)", (long long)number, (uint32_t)number);
    }
}

void format_value(Buffer *out, Debugger *debugger, TypedValue value, char format) {
    unsigned width = 8 * type_size(value.type);
    unsigned long long bits = value.bits & UINT64_MAX >> (64 - width);
    switch (format) {
    case 'd':
        buffer_append_decimal(out, width == 64 ? (int64_t)bits : sign_extend(bits, width));
        break;
    case 'u':
        buffer_format(out, "%llu", bits);
        break;
    case 'x':
        buffer_format(out, "0x%llx", bits);
        break;
    case 't':
        for (int bit = bits ? 63 - __builtin_clzll(bits) : 0; bit >= 0; bit--) {
            buffer_append_byte(out, '0' + (int)(bits >> bit & 1));
        }
        break;
    case 'c':
        format_character(out, value_of_bits(TYPE_CHAR, bits));
        break;
    case 'f':
        format_real(out, value);
        break;
    case 's':
        format_string_at(out, machine_of(debugger), bits);
        break;
    default:
        format_naturally(out, debugger, value);
    }
}

void format_place(Buffer *out, const Debugger *debugger, Place place) {
    if (place_is_in_vector(place)) {
        buffer_append_text(out, place_name(place));
        if (!place.size) {
            buffer_format(out, ".%c[%u]", lane_suffix(place.type), place.lane);
        }
        return;
    }
    if (place.kind != PLACE_MEMORY) {
        buffer_format(out, "%s%s", place_name(place), place.type == TYPE_DOUBLE ? ".d" : "");
        return;
    }
    buffer_append_byte(out, '*');
    if (place.type != TYPE_INT) {
        buffer_format(out, "(%s *)", type_name(place.type));
    }
    const Object *image = image_data(image_of(debugger));
    const Symbol *symbol = image_symbol_at(image, place.number);
    if (!symbol) {
        buffer_format(out, "0x%08x", place.number);
        return;
    }
    buffer_append_text(out, symbol->value == place.number ? "" : "(");
    image_format_address(out, image, place.number);
    buffer_append_text(out, symbol->value == place.number ? "" : ")");
}

void format_instruction(Buffer *out, const Object *image, uint32_t word, uint32_t address) {
    Instruction instruction = instruction_decode(word, address);
    Buffer target = {0};
    bool has_target = operation_has_delay_slot(instruction.operation) &&
                      image_format_address(&target, image, instruction.immediate);
    disassemble(out, word, address, has_target ? buffer_text(&target) : NULL);
    buffer_free(&target);
}

void format_change(Buffer *out, Debugger *debugger, Change change) {
    format_place(out, debugger, change.place);
    if (change.place.size) {
        return; // Its values are only digests.
    }
    buffer_append_text(out, ": ");
    format_value(out, debugger, change.before, 0);
    buffer_append_text(out, " -> ");
    format_value(out, debugger, change.after, 0);
}

void format_register_pair(Buffer *out, Debugger *debugger, Place place) {
    if (place.number % 2 == 0 && machine_of(debugger)->processor.registers[place.number + 1]) {
        TypedValue value;
        place.type = TYPE_DOUBLE;
        place_read(machine_of(debugger), place, &value);
        buffer_append_text(out, " (as a double, ");
        format_real(out, value);
        buffer_append_byte(out, ')');
    }
}

void format_lanes(Buffer *out, const Debugger *debugger, Place place, char format) {
    const uint8_t *vector = machine_of(debugger)->processor.vectors[place.number - REGISTER_W0];
    unsigned bytes = type_size(place.type);
    for (unsigned lane = 0; lane < VECTOR_BYTES / bytes; lane++) {
        long long value = vector_lane(vector, bytes, lane);
        unsigned long long bits = value & UINT64_MAX >> (64 - 8 * bytes);
        buffer_append_text(out, lane ? ", " : "{");
        if (format == 'x') {
            buffer_format(out, "0x%0*llx", (int)(2 * bytes), bits);
        } else if (format == 'u') {
            buffer_format(out, "%llu", bits);
        } else {
            buffer_format(out, "%lld", value);
        }
    }
    buffer_append_byte(out, '}');
}

void format_register(Buffer *out, Debugger *debugger, Place place) {
    if (place_is_in_vector(place)) {
        buffer_format(out, "%-5s ", place_name(place));
        format_lanes(out, debugger, place, 'x');
        return;
    }
    TypedValue value;
    place_read(machine_of(debugger), place, &value);
    buffer_format(out, "%-5s 0x%08x  ", place_name(place), (uint32_t)value.bits);
    const Object *image = image_of(debugger);
    // On a board, nearly any small number is some label's address.
    bool is_number = !value.bits || (image->board && value.bits <= UINT16_MAX &&
                                     place_among(slice_of(place_name(place)), "$pc|$ra") < 0);
    if (place.type == TYPE_FLOAT) {
        format_real(out, value);
        format_register_pair(out, debugger, place);
    } else if (is_number || !image_format_address(out, image, value.bits)) {
        buffer_append_decimal(out, value_integer(value));
    }
}
