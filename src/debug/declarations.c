// What `label[2]` and `*label` mean, which depends on how the label was declared. A compiler says
// so in its debugging information, and a line of assembly in its directive.

#include "debug/debugger.h"

#include <ctype.h>

static const struct {
    const char *directives;
    ElementType element;
} DIRECTIVES[] = {
    {".word|.4byte|.long|.int", ELEMENT_INT},
    {".half|.short|.hword|.2byte", ELEMENT_SHORT},
    {".byte|.ascii|.asciiz|.asciz|.string", ELEMENT_CHAR},
    {".float|.single", ELEMENT_FLOAT},
    {".double", ELEMENT_DOUBLE},
};

static Slice take_word(Slice *line) {
    size_t length = 0;
    while (length < line->length && !isspace((unsigned char)line->start[length]) &&
           !strchr(":;\"", line->start[length])) {
        length++;
    }
    Slice word = {line->start, length};
    size_t taken = least(length + 1, line->length);
    *line = (Slice){line->start + taken, line->length - taken};
    return word;
}

static const Object *space_of(const Scope *scope, const Symbol *label) {
    bool is_code =
        label->section >= 0 && section_is_code(&scope->image->sections.items[label->section]);
    return is_code ? scope->image : image_data(scope->image);
}

// By the first directive after the label, on the line that made its first byte.
static ElementType find_directive(const Scope *scope, const Symbol *label, Slice *operands) {
    Position position = image_position(space_of(scope, label), label->value);
    if (!position.file) {
        return ELEMENT_UNKNOWN;
    }
    Slice line = sources_line(scope->sources, position.file, position.line);
    bool is_past_label = label->line != position.line;
    while (line.length && line.start[0] != '#') {
        Slice word = take_word(&line);
        for (size_t i = 0; is_past_label && word.length && i < COUNT_OF(DIRECTIVES); i++) {
            if (place_among(word, DIRECTIVES[i].directives) >= 0) {
                *operands = line;
                return DIRECTIVES[i].element;
            }
        }
        is_past_label |= slice_is(word, label->name);
    }
    return ELEMENT_UNKNOWN;
}

static ElementType find_element(const Scope *scope, const Symbol *label, bool is_indexed) {
    bool is_variable = label->type == SYMBOL_VARIABLE;
    ElementType element = label->element;
    if (!element && (is_variable || is_indexed)) {
        element = find_directive(scope, label, &(Slice){0});
    }
    if (element) {
        return element;
    }
    if (is_variable && is_indexed) {
        return ELEMENT_UNKNOWN;
    }
    if (is_variable && (label->size == 1 || label->size == 2)) {
        return label->size == 1 ? ELEMENT_CHAR : ELEMENT_SHORT;
    }
    return ELEMENT_INT;
}

const char *declared_type(const Scope *scope, const Symbol *label, bool is_indexed,
                          ValueType *type) {
    static const ValueType TYPES[] = {
        [ELEMENT_INT] = TYPE_INT,          [ELEMENT_UNSIGNED] = TYPE_UNSIGNED,
        [ELEMENT_CHAR] = TYPE_CHAR,        [ELEMENT_UNSIGNED_CHAR] = TYPE_UNSIGNED_CHAR,
        [ELEMENT_SHORT] = TYPE_SHORT,      [ELEMENT_UNSIGNED_SHORT] = TYPE_UNSIGNED_SHORT,
        [ELEMENT_FLOAT] = TYPE_FLOAT,      [ELEMENT_DOUBLE] = TYPE_DOUBLE,
        [ELEMENT_POINTER] = TYPE_UNSIGNED, [ELEMENT_OTHER] = TYPE_INT};
    ElementType element = find_element(scope, label, is_indexed);
    *type = TYPES[element];
    if (element == ELEMENT_UNKNOWN) {
        return "has no type that hilo can see (gcc -g records one)";
    }
    if (element == ELEMENT_POINTER && is_indexed) {
        return "is a pointer, and here its name means the address of that pointer";
    }
    return element == ELEMENT_OTHER ? "is neither a number of a size that hilo can show, nor a "
                                      "simple array of them"
                                    : NULL;
}

// Where a label's data ends: at its size if it has one, or else at the next label.
static uint64_t end_of_label(const Object *image, const Symbol *label) {
    const Section *section = &image->sections.items[label->section];
    uint64_t end = (uint64_t)section->address + section->size;
    if (label->size || label->type == SYMBOL_BUFFER) {
        return least((uint64_t)label->value + label->size, end);
    }
    for (const Symbol *next = label; next <= array_last(&image->symbols); next++) {
        if (next->section == label->section && next->value > label->value) {
            return next->value;
        }
    }
    return end;
}

// The image does not tell a line's data from the padding that aligns what comes next. But a plain
// list has no more elements than words. Returns 0 for any other line.
static uint32_t most_elements(const Scope *scope, const Symbol *label, uint32_t last_byte) {
    Position first = image_position(space_of(scope, label), label->value);
    Position last = image_position(space_of(scope, label), last_byte);
    Slice operands = {0};
    if (first.file == last.file && first.line == last.line) {
        find_directive(scope, label, &operands);
    }
    uint32_t words = 0;
    for (size_t i = 0; i < operands.length && operands.start[i] != '#'; i++) {
        if (strchr("\"':;", operands.start[i])) {
            return 0;
        }
        words +=
            !strchr(" \t,", operands.start[i]) && (i == 0 || strchr(" \t,", operands.start[i - 1]));
    }
    return words;
}

Place debugger_label_place(const Debugger *debugger, const Symbol *label) {
    Scope scope = debugger_scope(debugger);
    uint64_t end = end_of_label(scope.image, label);
    Place place = {PLACE_MEMORY, label->value, .size = end - least(label->value, end)};
    declared_type(&scope, label, label->element != ELEMENT_POINTER, &place.type);
    uint64_t count = most_elements(&scope, label, end - 1);
    if (count) {
        place.size = least(place.size, count * type_size(place.type));
    }
    bool is_ragged = label->type == SYMBOL_BUFFER && (place.number | place.size) % 4 != 0;
    if (place.size < type_size(place.type) || (is_ragged && place.type == TYPE_INT)) {
        place.type = TYPE_CHAR;
    }
    return place;
}
