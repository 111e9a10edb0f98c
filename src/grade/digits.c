// The key `digits`: what the two seven-segment digits of the Digital Lab Sim must show.
//
//      a       Segment a is bit 0, and so on to g. Bit 7 is the point.
//    f   b
//      g       So "4" is b, c, f and g, which is 0x66.
//    e   c
//      d  .

#include "grade/reader.h"
#include "grade/trial.h"

#include <ctype.h>

enum { POINT = 0x80 };

// Textbooks differ over the tails of 6, 7 and 9, and the case of c, so those have two shapes.
static const struct {
    char name;
    uint8_t segments;
} SHAPES[] = {{'0', 0x3f}, {'1', 0x06}, {'2', 0x5b}, {'3', 0x4f}, {'4', 0x66}, {'5', 0x6d},
              {'6', 0x7d}, {'7', 0x07}, {'7', 0x27}, {'8', 0x7f}, {'9', 0x6f}, {'9', 0x67},
              {'a', 0x77}, {'b', 0x7c}, {'6', 0x7c}, {'c', 0x39}, {'c', 0x58}, {'d', 0x5e},
              {'e', 0x79}, {'f', 0x71}, {'-', 0x40}, {' ', 0x00}};

static bool is_shape(char name) {
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++) {
        if (SHAPES[i].name == name) {
            return true;
        }
    }
    return false;
}

// ---- Reading ----

// Text stands at the right, as a number does.
static bool read_shapes(Slice text, Digit *digits) {
    size_t left = text.length;
    for (int i = 1; i >= 0; i--) {
        bool has_point = left && text.start[left - 1] == '.';
        left -= has_point;
        char name = left ? (char)tolower((unsigned char)text.start[--left]) : ' ';
        digits[i] = (Digit){name, has_point ? POINT : 0};
    }
    return left == 0 && is_shape(digits[0].name) && is_shape(digits[1].name);
}

void read_digits(Reader *reader, TestStep *step) {
    const Node *node = node_find(step->node, "digits");
    step->has_digits = node != NULL;
    if (node && node->kind == NODE_LIST && node->count == COUNT_OF(step->digits)) {
        for (size_t i = 0; i < node->count; i++) {
            uint64_t segments = 0;
            read_yaml_count(reader, node->items[i], UINT8_MAX, &segments);
            step->digits[i].segments = segments;
        }
    } else if (node && (node->kind != NODE_SCALAR || !read_shapes(node->text, step->digits))) {
        mistake(reader, node,
                "this must be up to two of 0 to 9, a to f, - and space, as in \"42\" or \"1.5\"; "
                "or the segments of both digits, as in [0x66, 0x5b]");
    }
}

// ---- Judging ----

static bool shows(uint8_t segments, Digit wanted) {
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++) {
        if (SHAPES[i].name == wanted.name && (SHAPES[i].segments | wanted.segments) == segments) {
            return true;
        }
    }
    return !wanted.name && segments == wanted.segments;
}

static void describe_shape(Buffer *out, uint8_t segments) {
    char name = '?';
    for (size_t i = COUNT_OF(SHAPES); i-- > 0;) {
        if (SHAPES[i].segments == (segments & ~POINT)) {
            name = SHAPES[i].name;
        }
    }
    buffer_format(out, "%c%s", name, segments & POINT ? "." : "");
}

void judge_digits(const Trial *trial, Buffer *problems) {
    const Digit *wanted = trial->step->digits;
    const uint8_t *lit = trial->process->state.devices.lab.digits;
    if (!trial->step->has_digits || (shows(lit[0], wanted[0]) && shows(lit[1], wanted[1]))) {
        return;
    }
    buffer_append_text(problems, "expected the seven-segment digits to show ");
    if (wanted->name) {
        buffer_format(problems, "\"%c%s%c%s\"", wanted[0].name, wanted[0].segments ? "." : "",
                      wanted[1].name, wanted[1].segments ? "." : "");
    } else {
        buffer_format(problems, "[0x%02x, 0x%02x]", wanted[0].segments, wanted[1].segments);
    }
    buffer_append_text(problems, ", but they show \"");
    describe_shape(problems, lit[0]);
    describe_shape(problems, lit[1]);
    buffer_format(problems, "\", which is [0x%02x, 0x%02x]\n", lit[0], lit[1]);
}
