// Parses the text of a row of pseudoinstructions.def, the first time that a file needs it.

#include "asm/templates.h"

#include <ctype.h>
#include <stdlib.h>

// ---- What the table's words mean ----

typedef struct {
    const char *name;
    Takes takes;
    bool is_special; // A later row takes all that this does.
} ParameterName;

static const ParameterName PARAMETER_NAMES[] = {
    {"rd", TAKES_GENERAL_REGISTER, false},
    {"rs", TAKES_GENERAL_REGISTER, false},
    {"rt", TAKES_GENERAL_REGISTER, false},
    {"fd", TAKES_FLOAT_REGISTER, false},
    {"fs", TAKES_FLOAT_REGISTER, false},
    {"ft", TAKES_FLOAT_REGISTER, false},
    {"signed", TAKES_SIGNED, true},
    {"unsigned", TAKES_UNSIGNED, true},
    {"negatable", TAKES_NEGATABLE, true},
    {"upper", TAKES_UPPER, true},
    {"below_most", TAKES_BELOW_MOST, true},
    {"near", TAKES_NEAR, true},
    {"half", TAKES_HALF, true},
    {"shift", TAKES_SHIFT, false},
    {"number", TAKES_NUMBER, false},
    {"constant", TAKES_NUMBER, true},
    {"immediate", TAKES_IMMEDIATE, false},
    {"label", TAKES_LABEL, false},
    {"offset", TAKES_LABEL, false},
    {"name", TAKES_SYMBOL, false},
    {"lone_name", TAKES_LONE_SYMBOL, true},
    {"private", TAKES_PRIVATE, true},
    {"unknown", TAKES_UNKNOWN, true},
    {"aligned", TAKES_ALIGNED, true},
    {"near_gp", TAKES_NEAR_GP, true},
    {"address", TAKES_ADDRESS, false},
    {"real", TAKES_REAL, false},
    {"zero_real", TAKES_ZERO_REAL, true},
    {"short_real", TAKES_SHORT_REAL, true},
};

static const char *const FUNCTION_NAMES[] = {
    "", "%shift", "%single", "%low_word", "%high_word", "%far", "%symbol", "%got_entry", "%addend"};

// ---- Parsing ----

static Slice take_name(const char **next) {
    Slice name = {*next, (**next == '%') + name_length(*next + (**next == '%'))};
    *next += name.length;
    return name;
}

static const ParameterName *parameter_named(Slice name) {
    for (size_t i = 0; i < COUNT_OF(PARAMETER_NAMES); i++) {
        if (name.start[0] == PARAMETER_NAMES[i].name[0] &&
            slice_is(name, PARAMETER_NAMES[i].name)) {
            return &PARAMETER_NAMES[i];
        }
    }
    return NULL;
}

static Term term_named(const Step *pattern, Slice name) {
    for (unsigned i = 0; name.start[0] >= 'a' && i < pattern->count; i++) {
        const Piece *piece = &pattern->pieces[i];
        if (slices_equal(piece->name, name) || (piece->has_base && slice_is(name, "base"))) {
            return (Term){.argument = (int8_t)i, .is_base = !slices_equal(piece->name, name)};
        }
    }
    return (Term){.argument = NONE, .reg = register_parse(name)};
}

static Piece parse_piece(const char **next, const Step *pattern) {
    Piece piece = {0};
    bool has_function = **next == '%';
    if (has_function) {
        Slice name = take_name(next);
        piece.part = part_named(name);
        for (size_t i = 0; i < COUNT_OF(FUNCTION_NAMES); i++) {
            if (slice_is(name, FUNCTION_NAMES[i])) {
                piece.function = i;
            }
        }
        ++*next;
    }
    bool is_number = isdigit((uint8_t)(*next)[**next == '-']);
    piece.is_negated = **next == '-' && !is_number;
    *next += piece.is_negated;
    piece.name = is_number ? (Slice){*next, 0} : take_name(next);
    piece.term = term_named(pattern, piece.name);
    if (slice_is(piece.name, ".")) {
        piece.part = PART_DISTANCE;
    }
    if (is_number || **next == '+') {
        piece.number = (int32_t)strtoll(*next, (char **)next, 10);
    }
    *next += has_function;
    piece.has_base = **next == '(';
    if (piece.has_base) {
        ++*next;
        piece.base = term_named(pattern, take_name(next));
        ++*next;
    }
    const ParameterName *parameter = parameter_named(piece.name);
    piece.takes = parameter                  ? parameter->takes
                  : *piece.name.start == '(' ? TAKES_BASE_ALONE
                                             : TAKES_EXACTLY;
    return piece;
}

// Parses up to the end of one instruction. `step` may be the pattern itself.
static void parse_pieces(const char **next, const Step *pattern, Step *step) {
    for (*next += **next == ' '; **next && **next != ';'; *next += **next == ',' ? 2 : 0) {
        step->pieces[step->count] = parse_piece(next, pattern);
        step->count++;
    }
}

Template *template_of(Assembler *assembler, PseudoForm *form) {
    if (!form->template) {
        form->template = arena_allocate(mnemonics_arena(assembler->mnemonics), sizeof(Template));
        const char *next = form->row->operands;
        parse_pieces(&next, &form->template->pattern, &form->template->pattern);
    }
    return form->template;
}

void parse_steps(Assembler *assembler, PseudoForm *form) {
    Template *template = form->template;
    Step steps[MAX_STEPS];
    for (const char *next = form->row->expansion; *next; next += *next == ';' ? 2 : 0) {
        Step *step = &steps[template->step_count++];
        Slice name = take_name(&next);
        *step = (Step){.mnemonic = mnemonic_named(assembler->mnemonics,
                                                  slice_is(name, "op") ? form->partner : name)};
        parse_pieces(&next, &template->pattern, step);
    }
    size_t size = template->step_count * sizeof steps[0];
    template->steps =
        memcpy(arena_allocate(mnemonics_arena(assembler->mnemonics), size), steps, size);
}

// ---- Describing ----

bool is_special_case(const PseudoRow *row) {
    Step pattern = {0};
    const char *next = row->operands;
    parse_pieces(&next, &pattern, &pattern);
    for (const Piece *piece = pattern.pieces; piece < pattern.pieces + pattern.count; piece++) {
        const ParameterName *parameter = parameter_named(piece->name);
        if (!parameter || parameter->is_special || piece->term.argument != NONE ||
            (piece->has_base && piece->base.reg != REGISTER_NONE)) {
            return true;
        }
    }
    return false;
}

void write_expansion(Buffer *out, const PseudoForm *form) {
    for (const char *text = form->row->expansion; *text;) {
        Slice word = take_name(&text);
        if (slice_is(word, "op")) {
            word = form->partner;
        } else if (word.length == 0) {
            word = (Slice){text++, 1};
        }
        buffer_append(out, word.start, word.length);
    }
}
