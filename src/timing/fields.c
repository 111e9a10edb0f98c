// Reads the value of a setting, field by field.

#include "timing/settings.h"

bool refuse_setting(Buffer *problem, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(problem, format, arguments);
    va_end(arguments);
    return false;
}

Slice next_field(FieldReader *reader) {
    const char *start = reader->rest ? reader->rest : "";
    size_t length = strcspn(start, ":=,");
    reader->rest = start[length] ? start + length + 1 : NULL;
    return (Slice){start, length};
}

bool field_choice(FieldReader *reader, const char *choices, unsigned *choice) {
    int place = place_among(next_field(reader), choices);
    if (place < 0) {
        return refuse_setting(reader->problem, "the choices are %s", choices);
    }
    *choice = (unsigned)place;
    return true;
}

bool field_is_none(FieldReader *reader) {
    bool is_none = place_among(slice_of(reader->rest), "none|off|0") >= 0;
    if (is_none) {
        reader->rest = NULL;
    }
    return is_none;
}

bool field_count(FieldReader *reader, const char *what, uint32_t lowest, uint32_t highest,
                 uint32_t *count) {
    Slice field = next_field(reader);
    char text[32] = "";
    uint64_t value = 0;
    memcpy(text, field.start, field.length < sizeof text ? field.length : 0);
    if (!text_to_size(text, &value)) {
        return field.length
                   ? refuse_setting(reader->problem, "%s must be a whole number, not '%.*s'", what,
                                    (int)field.length, field.start)
                   : refuse_setting(reader->problem, "%s is missing", what);
    }
    if (value < lowest || value > highest) {
        return refuse_setting(reader->problem, "%s must be from %u to %u", what, lowest, highest);
    }
    *count = (uint32_t)value;
    return true;
}

bool field_switch(FieldReader *reader, bool *is_on) {
    int place = place_among(next_field(reader), "off|on|false|true|no|yes");
    *is_on = place % 2 == 1;
    return place >= 0 || refuse_setting(reader->problem, "the choices are on|off");
}
