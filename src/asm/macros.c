// Text that stands for other text: .eqv, macros and .rept.
//
// A macro is expanded by rewriting its body and reading the result. MARS's macros have parameters
// such as %x, and each use gets its own copy of their labels. GNU's write \x, even within a word.
//
//     .macro wait (%n)                  the first use, `wait ($t0)`, is read as
//     again: addi %n, %n, -1            again_M0: addi $t0, $t0, -1
//            bnez %n, again                       bnez $t0, again_M0
//     .end_macro

#include "asm/directives.h"

// Whole lines of an input.
typedef struct {
    Slice text;
    uint32_t file, line;
} Block;

typedef struct {
    Slice name, fallback;
} MacroParameter;

typedef struct Macro {
    const char *name;
    uint32_t line; // Of its heading.
    Block body;
    bool is_gnu;
    unsigned parameter_count;
    MacroParameter *parameters;
    struct Macro *overload; // An earlier macro of the same name.
} Macro;

bool spend_expansion(Assembler *assembler, size_t length) {
    enum { OVERHEAD = 16 }; // So that even empty expansions add up.
    assembler->expansion_budget -= (int64_t)length + OVERHEAD;
    return assembler->expansion_budget >= 0 ||
           limit_error(assembler,
                       "macros and repetitions have passed the limit of %d MiB of expanded text",
                       MAX_EXPANSION_MIB);
}

static Slice keep(Assembler *assembler, Slice text) {
    return (Slice){arena_copy(&assembler->arena, text.start, text.length), text.length};
}

// Appends the text of the tokens from the next one up to `end`.
static void take_text(Assembler *assembler, const Token *end, Buffer *out) {
    for (const Token *first = assembler->token; assembler->token < end; assembler->token++) {
        const Token *token = assembler->token;
        if (token != first && token->after_space) {
            buffer_append_byte(out, token->after_comma ? ',' : ' ');
        }
        buffer_append(out, token->text.start, token->text.length);
    }
}

static Slice keep_text(Assembler *assembler, const Token *end) {
    assembler->scratch.length = 0;
    take_text(assembler, end, &assembler->scratch);
    return keep(assembler, (Slice){assembler->scratch.bytes, assembler->scratch.length});
}

bool define_replacement(Assembler *assembler, const Directive *directive) {
    (void)directive;
    const Token *name = NULL;
    if (!take_name(assembler, &name)) {
        return false;
    }
    if (at_end(assembler)) {
        return expected(assembler, "the text that the name stands for");
    }
    Slice text = keep_text(assembler, array_last(&assembler->tokens));
    uint32_t index = array_push(&assembler->replacements, text);
    map_set(&assembler->replacement_names, keep(assembler, name->text), index);
    record_definition(assembler, name->text,
                      (NameDefinition){.kind = DEFINES_REPLACEMENT, .text = text.start});
    return true;
}

// ---- Blocks ----

static const char *next_line(const char *text, const char *end) {
    const char *newline = memchr(text, '\n', end - text);
    return newline ? newline + 1 : end;
}

// The first name on a line from `text` on, whatever kind of blanks come before it.
static Slice first_name(const char *text) {
    while (*text && !strchr("\n#\"'", *text) && name_length(text) == 0) {
        text += character_length(text);
    }
    return (Slice){text, name_length(text)};
}

static bool is_label(Slice name) {
    const char *after = name.start + name.length;
    return name.length > 0 && after[strspn(after, " \t")] == ':';
}

// Takes the lines up to the directive that closes `opener`. Returns that directive, or NULL.
static const Directive *take_block(Assembler *assembler, const Directive *opener, Block *block) {
    Input *input = assembler->input;
    bool is_mid_line = input->next[-1] == ';';
    *block = (Block){{input->next, 0}, input->file, input->line + !is_mid_line};
    uint32_t line = block->line;
    unsigned depth = 0;
    for (const char *next = input->next; next < input->end; line++) {
        Slice word = first_name(next);
        if (is_label(word)) {
            word = first_name(word.start + word.length);
        }
        const Directive *directive = word.start[0] == '.' ? directive_named(word) : NULL;
        next = next_line(next, input->end);
        if (directive && directive->handler == opener->handler) {
            depth++;
        } else if (directive && directive->handler == unopened_end &&
                   directive->detail == opener->detail && depth-- == 0) {
            block->text.length = word.start - block->text.start;
            input->next = next;
            input->line = line;
            return directive;
        }
    }
    error_at(assembler, assembler->first_word, "this %s has no %s", opener->help.name,
             opener->handler == define_macro ? ".end_macro" : ".endr");
    input->next = input->end;
    return NULL;
}

bool unopened_end(Assembler *assembler, const Directive *directive) {
    bool is_ignored_by_spim = strcmp(directive->help.name, ".endr") == 0;
    return is_ignored_by_spim || error_at(assembler, assembler->first_word, "this %s has no .macro",
                                          directive->help.name);
}

bool repeat_block(Assembler *assembler, const Directive *directive) {
    int64_t count = 0;
    bool has_count = parse_number(assembler, &count);
    Input start = *assembler->input;
    Block block;
    if (!take_block(assembler, directive, &block) || !has_count) {
        return false;
    }
    block.text = keep(assembler, block.text);
    Input end = *assembler->input;
    *assembler->input = start; // So that a limit is blamed on the .rept.
    for (; count > 0 && !assembler->is_stopped && spend_expansion(assembler, block.text.length);
         count--) {
        read_input(assembler, block.text, block.file, block.line, NULL);
    }
    *assembler->input = end;
    return true;
}

// ---- Defining macros ----

// Where the argument that starts at `token` ends: at a comma, or at a space that is not beside an
// operator.
static const Token *end_of_argument(const Token *token, const Token *end) {
    for (int depth = 0; token < end;) {
        depth += (token->kind == '(') - (token->kind == ')');
        bool wants_more = token->kind < TOKEN_NAME && token->kind != ')';
        token++;
        bool is_operator = token < end && token->kind < TOKEN_NAME && token[1].after_space;
        if (depth <= 0 &&
            (token->after_comma || (token->after_space && !wants_more && !is_operator))) {
            break;
        }
    }
    return token;
}

static bool parse_parameters(Assembler *assembler, Macro *macro) {
    MacroParameter parameters[MAX_MACRO_PARAMETERS];
    const Token *end = array_last(&assembler->tokens);
    while (!at_end(assembler)) {
        const Token *name = assembler->token;
        if (accept(assembler, '(') || accept(assembler, ')')) {
            continue;
        }
        if (macro->parameter_count == MAX_MACRO_PARAMETERS) {
            return error_at(assembler, name->place, "the limit is %d parameters to a macro",
                            MAX_MACRO_PARAMETERS);
        }
        Slice text = name->text;
        if (name->kind == '%' && name[1].kind != TOKEN_END && !name[1].after_space) {
            text.length += name[1].text.length; // %1
            assembler->token += 2;
        } else if (!accept(assembler, TOKEN_NAME) && !accept(assembler, TOKEN_PERCENT_NAME) &&
                   !accept(assembler, TOKEN_REGISTER)) {
            return expected(assembler, "a parameter, such as %value");
        }
        MacroParameter *parameter = &parameters[macro->parameter_count++];
        *parameter = (MacroParameter){keep(assembler, text), slice_of("")};
        if (accept(assembler, ':')) {
            accept(assembler, TOKEN_NAME); // GNU's :req
        }
        if (accept(assembler, '=')) {
            parameter->fallback = keep_text(assembler, end_of_argument(assembler->token, end));
        }
    }
    size_t size = macro->parameter_count * sizeof parameters[0];
    macro->parameters = memcpy(arena_allocate(&assembler->arena, size), parameters, size);
    return true;
}

bool define_macro(Assembler *assembler, const Directive *directive) {
    Macro *macro = arena_allocate(&assembler->arena, sizeof *macro);
    macro->line = assembler->input->line;
    const Token *name = NULL;
    bool has_heading = take_name(assembler, &name) && parse_parameters(assembler, macro);
    const Directive *closer = take_block(assembler, directive, &macro->body);
    if (!closer || !has_heading) {
        return false;
    }
    note_evidence(assembler, closer->evidence);
    macro->is_gnu = closer->evidence != DIALECT_MARS;
    macro->name = keep(assembler, name->text).start;
    macro->body.text = keep(assembler, macro->body.text);
    uint32_t index = 0;
    if (map_find(&assembler->macro_names, name->text, &index)) {
        macro->overload = assembler->macros.items[index];
    }
    // It replaces the one with as many parameters.
    for (Macro *kept = macro; kept && kept->overload; kept = kept->overload) {
        if (kept->overload->parameter_count == macro->parameter_count) {
            kept->overload = kept->overload->overload;
        }
    }
    map_set(&assembler->macro_names, slice_of(macro->name), array_push(&assembler->macros, macro));
    record_definition(assembler, name->text,
                      (NameDefinition){.kind = DEFINES_MACRO,
                                       .line = macro->line,
                                       .last_line = assembler->input->line,
                                       .has_own_labels = !macro->is_gnu});
    return true;
}

void suggest_macros(const Assembler *assembler, Suggestion *suggestion) {
    for (size_t i = 0; i < assembler->macros.count; i++) {
        suggestion_offer(suggestion, assembler->macros.items[i]->name);
    }
}

// ---- Using macros ----

typedef struct {
    const Macro *macro;
    uint32_t serial;
    unsigned count; // Of arguments.
    Buffer arguments;
    size_t starts[MAX_MACRO_PARAMETERS + 2]; // Of each in `arguments`, and of the end.
    Map labels;
    Buffer text;
} Use;

static bool is_wrapped_in_parentheses(const Token *token, const Token *end) {
    if (token->kind != '(') {
        return false;
    }
    for (int depth = 0; token < end; token++) {
        depth += (token->kind == '(') - (token->kind == ')');
        if (depth == 0) {
            break;
        }
    }
    return token >= end - 1 && end[-1].kind == ')';
}

static void take_arguments(Assembler *assembler, bool may_be_wrapped, Use *use) {
    const Token *end = array_last(&assembler->tokens);
    if (may_be_wrapped && is_wrapped_in_parentheses(assembler->token, end)) {
        assembler->token++;
        end--;
    }
    while (assembler->token < end && use->count <= MAX_MACRO_PARAMETERS) {
        take_text(assembler, end_of_argument(assembler->token, end), &use->arguments);
        use->starts[++use->count] = use->arguments.length;
    }
}

static bool append_argument(Use *use, Slice name) {
    for (unsigned i = 0; i < use->macro->parameter_count; i++) {
        const MacroParameter *parameter = &use->macro->parameters[i];
        if (slices_equal(name, parameter->name)) {
            Slice text = parameter->fallback;
            if (i < use->count) {
                text = (Slice){use->arguments.bytes + use->starts[i],
                               use->starts[i + 1] - use->starts[i]};
            }
            bool is_unquoted = use->macro->is_gnu && text.length >= 2 && text.start[0] == '"';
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
    const char *end = body.start + body.length;
    for (const char *line = body.start; line < end; line = next_line(line, end)) {
        Slice name = first_name(line);
        if (is_label(name) && (name.start[0] < '0' || name.start[0] > '9')) {
            map_set(&use->labels, name, 0);
        }
    }
}

static void expand(Assembler *assembler, Use *use) {
    const Macro *macro = use->macro;
    Slice body = macro->body.text;
    record_expansion(assembler, macro->body.file, macro->line);
    use->serial = assembler->expansion_count++;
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

// GNU's macros may be given too few arguments.
static const Macro *overload_taking(const Macro *macro, unsigned count) {
    do {
        if (macro->parameter_count == count || (macro->is_gnu && macro->parameter_count > count)) {
            return macro;
        }
        macro = macro->overload;
    } while (macro);
    return NULL;
}

bool try_macro(Assembler *assembler, bool is_also_mnemonic) {
    const Token *name = assembler->token;
    uint32_t index = 0;
    if (assembler->macros.count == 0 || !is_active(assembler) ||
        !map_find(&assembler->macro_names, name->text, &index)) {
        return false;
    }
    const Macro *latest = assembler->macros.items[index];
    Use use = {0};
    assembler->token++;
    take_arguments(assembler, !latest->is_gnu, &use);
    use.macro = overload_taking(latest, use.count);
    skip_statement(assembler);
    if (use.macro) {
        expand(assembler, &use);
    } else if (is_also_mnemonic) {
        assembler->token = name;
    } else {
        error_at(assembler, name->place, "the macro %s takes %u argument%s, but is given %u",
                 latest->name, latest->parameter_count, latest->parameter_count == 1 ? "" : "s",
                 use.count);
    }
    buffer_free(&use.arguments);
    buffer_free(&use.text);
    map_free(&use.labels);
    return use.macro || !is_also_mnemonic;
}
