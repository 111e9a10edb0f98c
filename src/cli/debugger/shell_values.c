// The commands that show values: print, display, x and registers.

#include "cli/debugger/shell_parts.h"

#include <stdlib.h>

static const char FORMATS[] = "dxuctfs";

// ---- print and display ----

static const char *read_format(const Shell *shell, char *format) {
    *format = shell->modifiers[0];
    return *format && (shell->modifiers[1] || !strchr(FORMATS, *format))
               ? "the formats are /d, /x, /u, /c, /t, /f and /s"
               : NULL;
}

static const char *show_value(Shell *shell, const char *expression, char format) {
    Place place;
    bool is_register = place_named(slice_of(expression), &place);
    if (is_register && place_is_vector(place)) {
        say(shell, "%s = ", expression);
        format_lanes(shell->out, shell->debugger, place, format);
        say(shell, "\n");
        return NULL;
    }
    TypedValue value;
    const char *problem = debugger_evaluate(shell->debugger, expression, &value);
    if (problem) {
        return problem;
    }
    // A word of memory does not know that it holds a float, but an integer that was typed does.
    if (format == 'f' && !type_is_float(value.type) && !strpbrk(expression, "$*[")) {
        value = value_convert(value, TYPE_DOUBLE);
    }
    // A floating-point register may hold an integer, after cvt.w.s, so its bits are left alone.
    if (format && strchr("duc", format) && type_is_float(value.type) && !is_register) {
        value = value_convert(value, TYPE_INT);
    }
    column_text(shell->out, expression, 0);
    say(shell, " = ");
    format_value(shell->out, shell->debugger, value, format);
    if ((!format || format == 'f') && is_register && place.type == TYPE_FLOAT) {
        format_register_pair(shell->out, shell->debugger, place);
    }
    say(shell, "\n");
    return NULL;
}

const char *print_value(Shell *shell, const char *operands) {
    char format = 0;
    const char *problem = read_format(shell, &format);
    return problem ? problem : show_value(shell, operands, format);
}

static void show_display(Shell *shell, const Display *display) {
    say(shell, "%u: ", display->number);
    const char *problem = show_value(shell, display->expression, display->format);
    if (problem) {
        column_text(shell->out, arena_format(&shell->arena, "%s: %s", display->expression, problem),
                    0);
        say(shell, "\n");
    }
}

void show_displays(Shell *shell) {
    for (size_t i = 0; i < shell->displays.count; i++) {
        show_display(shell, &shell->displays.items[i]);
    }
}

const char *add_display(Shell *shell, const char *operands) {
    Display display = {0};
    const char *problem = read_format(shell, &display.format);
    if (!problem && !*operands) {
        show_displays(shell);
        return NULL;
    }
    // The memory that it names need not be there yet.
    if (!problem && !place_named(slice_of(operands), &(Place){0}) &&
        debugger_find_place(shell->debugger, operands, &(Place){0})) {
        problem = debugger_evaluate(shell->debugger, operands, &(TypedValue){0});
    }
    if (problem) {
        return problem;
    }
    display.number = ++shell->displays_made;
    display.expression = strdup(operands);
    array_push(&shell->displays, display);
    show_display(shell, &display);
    return NULL;
}

const char *remove_displays(Shell *shell, const char *operands) {
    uint64_t number = 0;
    const char *problem = read_count(shell, operands, 0, &number);
    size_t count = shell->displays.count;
    shell->displays.count = 0;
    for (size_t i = 0; i < count; i++) {
        Display display = shell->displays.items[i];
        if (!*operands || (!problem && display.number == number)) {
            free(display.expression);
        } else {
            array_push(&shell->displays, display);
        }
    }
    return !problem && *operands && count == shell->displays.count
               ? "there is no display with that number"
               : problem;
}

// ---- x ----

static const char *read_examination(const char *modifiers, Examination *examination) {
    enum { MOST_UNITS = 1 << 16 };
    static const char UNITS[] = "bhwg";
    char *letters = NULL;
    unsigned long count = strtoul(modifiers, &letters, 10);
    if (*modifiers == '-') {
        return "x only counts forwards; start at a lower address";
    }
    if (count > MOST_UNITS) {
        return "x shows at most 65536 units at a time";
    }
    examination->count = 1;
    if (letters != modifiers) {
        examination->count = count;
    }
    examination->size = 0;
    for (; *letters; letters++) {
        if (strchr(UNITS, *letters)) {
            examination->size = 1 << (strchr(UNITS, *letters) - UNITS);
        } else if (strchr(FORMATS, *letters) || *letters == 'i') {
            examination->format = *letters;
        } else {
            return "after x/ come a count, a format (d x u c t f s i) and a unit (b h w g)";
        }
    }
    bool is_text = examination->format == 's' || examination->format == 'i';
    if (is_text && examination->size && !strpbrk(modifiers, "si")) { // As in x/4b, after x/s.
        examination->format = 'x';
    }
    return NULL;
}

static ValueType unit_type(const Examination *examination) {
    unsigned size = examination->size ? examination->size : examination->format == 'c' ? 1 : 4;
    return size == 8                    ? TYPE_DOUBLE
           : examination->format == 'f' ? TYPE_FLOAT
           : size == 1                  ? TYPE_CHAR
           : size == 2                  ? TYPE_SHORT
                                        : TYPE_INT;
}

static void begin_row(Shell *shell, uint32_t address) {
    enum { WIDTH = 25 };
    size_t start = shell->out->length;
    format_address(shell->out, image_data(shell_process(shell)->image), address);
    say(shell, ":");
    column_end(shell->out, start, WIDTH);
}

static const char *show_units(Shell *shell, Examination *examination) {
    Place place = {PLACE_MEMORY, .type = unit_type(examination)};
    unsigned size = type_size(place.type);
    char format = examination->format;
    unsigned across = size == 8 || (format == 't' && size == 4) ? 2 : size == 4 ? 4 : 8;
    size_t width = format == 't' ? 8 * size + 2 : format == 'c' ? 11 : 2 * size + 4;
    size_t start = 0;
    for (uint32_t i = 0; i < examination->count; i++, examination->next += size) {
        TypedValue value;
        place.number = examination->next;
        const char *problem = debugger_read(shell->debugger, place, &value);
        if (problem) {
            say(shell, "%s", i ? "\n" : "");
            return problem;
        }
        if (i % across == 0) {
            say(shell, "%s", i ? "\n" : "");
            begin_row(shell, place.number);
        } else {
            column_end(shell->out, start, width);
        }
        start = shell->out->length;
        if (format == 'x') {
            say(shell, "0x%0*llx", (int)(2 * size),
                (unsigned long long)(value.bits & UINT64_MAX >> (64 - 8 * size)));
        } else {
            format_value(shell->out, shell->debugger, value, format);
        }
    }
    say(shell, "\n");
    return NULL;
}

static void show_strings(Shell *shell, Examination *examination) {
    for (uint32_t i = 0, length = 1; length && i < examination->count; i++) {
        begin_row(shell, examination->next);
        length = format_string_at(shell->out, shell_process(shell)->machine, examination->next);
        examination->next += length;
        say(shell, "\n");
    }
}

const char *examine_memory(Shell *shell, const char *operands) {
    Examination examination = shell->examination;
    const char *problem =
        *operands || *shell->modifiers ? read_examination(shell->modifiers, &examination) : NULL;
    TypedValue address = {TYPE_UNSIGNED, examination.next};
    if (!problem && (*operands || !examination.has_next)) {
        problem = debugger_evaluate(shell->debugger, operands, &address);
    }
    if (problem) {
        return problem;
    }
    if (type_is_float(address.type)) {
        return "an address must be an integer";
    }
    if (examination.format == 'i' && address.bits % 4 != 0) {
        return "an instruction's address is a multiple of 4";
    }
    examination.next = address.bits;
    examination.has_next = true;
    if (examination.format == 's') {
        show_strings(shell, &examination);
    } else if (examination.format == 'i') {
        for (uint32_t i = 0; i < examination.count; i++, examination.next += 4) {
            show_instruction(shell, examination.next);
        }
    } else {
        problem = show_units(shell, &examination);
    }
    shell->examination = examination;
    return problem;
}

// ---- registers ----

static void show_register_pair(Shell *shell, Place left, Place right) {
    enum { WIDTH = 38 };
    size_t start = shell->out->length;
    format_register(shell->out, shell->debugger, left);
    column_end(shell->out, start, WIDTH);
    format_register(shell->out, shell->debugger, right);
    say(shell, "\n");
}

static void show_register(Shell *shell, Place place) {
    format_register(shell->out, shell->debugger, place);
    say(shell, "\n");
}

static Place special_place(size_t index) {
    Place place;
    place_named(slice_of(special_place_name(index)), &place);
    return place;
}

static void show_integer_registers(Shell *shell) {
    for (Register number = 0; number < 16; number++) {
        show_register_pair(shell, register_place(number), register_place(number + 16));
    }
    show_register_pair(shell, register_place(REGISTER_HI), register_place(REGISTER_LO));
    show_register(shell, special_place(0));
}

static bool is_in_use(const Processor *processor, Place place) {
    static const uint8_t ZEROS[sizeof processor->vectors[0]];
    if (place_is_vector(place)) {
        return memcmp(processor->vectors[place.number - REGISTER_W0], ZEROS, sizeof ZEROS) != 0;
    }
    return processor->registers[place.number] ||
           (place.type == TYPE_FLOAT && processor->registers[place.number | 1]);
}

// Those that hold zero are left out unless they are asked for.
static void show_other_registers(Shell *shell, bool with_zeros) {
    for (Register number = REGISTER_F0; number < REGISTER_COUNT; number++) {
        Place place = register_place(number);
        if (number != REGISTER_HI && number != REGISTER_LO &&
            ((with_zeros && !place_is_vector(place)) ||
             is_in_use(&shell_process(shell)->machine->processor, place))) {
            show_register(shell, place);
        }
    }
    for (size_t i = 1; with_zeros && special_place_name(i); i++) {
        show_register(shell, special_place(i));
    }
}

const char *show_registers(Shell *shell, const char *operands) {
    bool is_all = strcmp(operands, "all") == 0, is_float = strcmp(operands, "float") == 0;
    if (!*operands || is_all || is_float || strcmp(operands, "hex") == 0) {
        if (!is_float) {
            show_integer_registers(shell);
        }
        show_other_registers(shell, is_all || is_float);
        return NULL;
    }
    while (*operands) {
        int length = (int)strcspn(operands, " ,");
        const char *name =
            arena_format(&shell->arena, "%s%.*s", *operands == '$' ? "" : "$", length, operands);
        Place place;
        if (!place_named(slice_of(name), &place)) {
            return arena_format(&shell->arena, "no register is called %s", name);
        }
        show_register(shell, place.type == TYPE_DOUBLE && !place.size ? register_place(place.number)
                                                                      : place);
        operands += length + strspn(operands + length, " ,");
    }
    return NULL;
}
