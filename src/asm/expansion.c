// A macro is expanded by rewriting its body and reading the result. MARS's macros have parameters
// such as %x, and each use gets its own copy of their labels. GNU's write \x, even within a word.
//
//     .macro wait (%n)                  the first use, `wait ($t0)`, is read as
//     again: addi %n, %n, -1            again_M0: addi $t0, $t0, -1
//            bnez %n, again                       bnez $t0, again_M0
//     .end_macro

#include "asm/macros.h"

typedef struct {
    const Macro *macro;
    const Slice *arguments;
    uint32_t serial;
    Map labels;
    Buffer text;
} Use;

static bool append_argument(Use *use, Slice name) {
    for (unsigned i = 0; i < use->macro->parameter_count; i++) {
        const MacroParameter *parameter = &use->macro->parameters[i];
        if (slices_equal(name, parameter->name)) {
            Slice text = use->arguments[i].length ? use->arguments[i] : parameter->fallback;
            bool is_rest = use->macro->takes_the_rest && i + 1 == use->macro->parameter_count;
            bool is_unquoted =
                use->macro->is_gnu && !is_rest && text.length >= 2 && text.start[0] == '"';
            buffer_append(&use->text, text.start + is_unquoted, text.length - 2 * is_unquoted);
            return true;
        }
    }
    return false;
}

// These rewrite the piece of a body that starts at `next`, and return its length.
static size_t rewrite_gnu(Use *use, const char *next) {
    if (next[0] == '\\' && next[1] == '@') {
        buffer_append_decimal(&use->text, use->serial);
        return 2;
    }
    if (strncmp(next, "\\()", 3) == 0) {
        return 3;
    }
    Slice name = {next + 1, next[0] == '\\' ? name_length(next + 1) : 0};
    if (name.length > 0 && append_argument(use, name)) {
        return 1 + name.length;
    }
    size_t length = 1 + strcspn(next + 1, "\\");
    buffer_append(&use->text, next, length);
    return length;
}

static size_t rewrite_mars(Use *use, const char *next) {
    if (*next == '#') {
        return strcspn(next, "\n");
    }
    bool has_percent = *next == '%';
    Slice word = {next, has_percent + name_length(next + has_percent)};
    if (word.length > 0 && append_argument(use, word)) {
        return word.length;
    }
    uint32_t unused = 0;
    bool is_own_label = word.length > 0 && map_find(&use->labels, word, &unused);
    size_t length = word.length ? word.length : literal_length(next);
    if (length == 0) {
        length = character_length(next);
    }
    buffer_append(&use->text, next, length);
    if (is_own_label) {
        buffer_append_text(&use->text, "_M");
        buffer_append_decimal(&use->text, use->serial);
    }
    return length;
}

static void find_own_labels(Use *use) {
    Slice body = use->macro->body.text;
    Input input = {.end = body.start + body.length};
    for (const char *line = body.start; line < input.end; line = end_of_statement(&input, line)) {
        Slice name = first_name(line);
        if (is_label(name) && (name.start[0] < '0' || name.start[0] > '9')) {
            map_set(&use->labels, name, 0);
        }
    }
}

static void expand(Assembler *assembler, Use *use) {
    const Macro *macro = use->macro;
    Slice body = macro->body.text;
    if (!macro->is_gnu) {
        find_own_labels(use);
    }
    for (const char *next = body.start;
         *next && (int64_t)use->text.length <= assembler->expansion_budget;) {
        next += macro->is_gnu ? rewrite_gnu(use, next) : rewrite_mars(use, next);
    }
    if (spend_expansion(assembler,
                        use->text.length > body.length ? use->text.length : body.length)) {
        Slice text = {buffer_text(&use->text), use->text.length};
        read_input(assembler, text, macro->body.file, macro->body.line, macro->name);
    }
}

void expand_macro(Assembler *assembler, const Macro *macro, const Slice *arguments) {
    Use use = {.macro = macro, .arguments = arguments, .serial = assembler->expansion_count};
    if (macro->name) {
        record_expansion(assembler, macro->body.file, macro->line);
        assembler->expansion_count++;
    }
    expand(assembler, &use);
    buffer_free(&use.text);
    map_free(&use.labels);
}
