// Text that stands for other text: defining .eqv names and macros, and taking a macro's arguments.

#include "asm/macros.h"

#include <ctype.h>

bool spend_expansion(Assembler *assembler, size_t length) {
    enum { OVERHEAD = 16 }; // So that even empty expansions add up.
    assembler->expansion_budget -= (int64_t)length + OVERHEAD;
    return assembler->expansion_budget >= 0 ||
           limit_error(assembler,
                       "macros and repetitions have passed the limit of %d MiB of expanded text",
                       MAX_EXPANSION_MIB);
}

Slice keep(Assembler *assembler, Slice text) {
    return (Slice){arena_copy(&assembler->arena, text.start, text.length), text.length};
}

void take_text(Assembler *assembler, const Token *end, Buffer *out) {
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

bool define_replacement_of(Assembler *assembler, const Token *name) {
    if (at_end(assembler)) {
        return expected(assembler, "the text that the name stands for");
    }
    // GNU writes a comma, and its name stands for a value: `.eqv N, 1+2` makes N*2 into 6.
    bool is_expression = assembler->syntax->has_gnu_expressions && assembler->token->after_comma &&
                         assembler->token[1].kind != TOKEN_END &&
                         assembler->token[2].kind != TOKEN_REGISTER;
    Slice text = keep_text(assembler, array_last(&assembler->tokens));
    if (is_expression) {
        text = slice_of(arena_format(&assembler->arena, "(%s)", text.start));
    }
    uint32_t index = array_push(&assembler->replacements, text);
    map_set(&assembler->replacement_names, keep(assembler, name->text), index);
    record_definition(assembler, name->text,
                      (NameDefinition){.kind = DEFINES_REPLACEMENT, .text = text.start});
    return true;
}

bool define_replacement(Assembler *assembler, const Directive *directive) {
    (void)directive;
    const Token *name = NULL;
    return take_name(assembler, &name) && define_replacement_of(assembler, name);
}

// ---- Defining macros ----

// Where the argument that starts at `token` ends: at a comma, or at a space that is not beside an
// operator.
const Token *end_of_argument(const Token *token, const Token *end) {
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
        *parameter = (MacroParameter){.name = keep(assembler, text), .fallback = slice_of("")};
        if (accept(assembler, ':') && accept(assembler, TOKEN_NAME)) {
            parameter->is_required = slice_is(assembler->token[-1].text, "req");
            macro->takes_the_rest = slice_is(assembler->token[-1].text, "vararg");
        }
        if (accept(assembler, '=')) {
            parameter->fallback = keep_text(assembler, end_of_argument(assembler->token, end));
        }
    }
    size_t size = macro->parameter_count * sizeof parameters[0];
    macro->parameters = memcpy(arena_allocate(&assembler->arena, size), parameters, size);
    return true;
}

// GNU's macros are named in any case. The result lasts until the scratch buffer is next used.
static Slice folded(Assembler *assembler, Slice name) {
    Buffer *text = &assembler->scratch;
    text->length = 0;
    for (size_t i = 0; i < name.length; i++) {
        buffer_append_byte(text, tolower((uint8_t)name.start[i]));
    }
    return (Slice){text->bytes, text->length};
}

static Macro *macro_named(Assembler *assembler, Slice name, bool is_in_any_case) {
    uint32_t index = 0;
    bool is_found = map_find(&assembler->macro_names, name, &index) ||
                    (is_in_any_case && map_find(&assembler->macro_names_in_any_case,
                                                folded(assembler, name), &index));
    return is_found && !assembler->macros.items[index]->is_purged ? assembler->macros.items[index]
                                                                  : NULL;
}

bool define_macro(Assembler *assembler, const Directive *directive) {
    Macro *macro = arena_allocate(&assembler->arena, sizeof *macro);
    macro->line = assembler->input->line;
    const Token *name = NULL;
    bool has_heading = take_name(assembler, &name) && parse_parameters(assembler, macro);
    if (has_heading) {
        check_macro_against_extensions(assembler, name->text);
    }
    const Directive *closer = take_block(assembler, directive, &macro->body);
    if (!closer || !has_heading) {
        return false;
    }
    note_evidence(assembler, closer->evidence);
    macro->is_gnu = closer->evidence != DIALECT_MARS;
    if (macro->is_gnu) {
        note_gnu_word(assembler);
    }
    macro->name = keep(assembler, name->text).start;
    macro->overload = macro_named(assembler, name->text, false);
    // It replaces the one with as many parameters.
    for (Macro *kept = macro; kept && kept->overload; kept = kept->overload) {
        if (kept->overload->parameter_count == macro->parameter_count) {
            kept->overload = kept->overload->overload;
        }
    }
    uint32_t index = array_push(&assembler->macros, macro);
    map_set(&assembler->macro_names, slice_of(macro->name), index);
    if (macro->is_gnu) {
        map_set(&assembler->macro_names_in_any_case, keep(assembler, folded(assembler, name->text)),
                index);
    }
    record_definition(assembler, name->text,
                      (NameDefinition){.kind = DEFINES_MACRO,
                                       .line = macro->line,
                                       .last_line = assembler->input->line,
                                       .has_own_labels = !macro->is_gnu});
    return true;
}

bool purge_macros(Assembler *assembler, const Directive *directive) {
    (void)directive;
    do {
        const Token *name = NULL;
        if (!take_name(assembler, &name)) {
            return false;
        }
        Macro *macro = macro_named(assembler, name->text, true);
        if (macro) {
            macro->is_purged = true;
        }
    } while (!at_end(assembler));
    return true;
}

void suggest_macros(const Assembler *assembler, Suggestion *suggestion) {
    for (size_t i = 0; i < assembler->macros.count; i++) {
        suggestion_offer(suggestion, assembler->macros.items[i]->name);
    }
}

// ---- Using macros ----

// A use's arguments, in the order of the parameters.
typedef struct {
    unsigned count;
    Buffer text;
    size_t starts[MAX_MACRO_PARAMETERS + 1], lengths[MAX_MACRO_PARAMETERS + 1]; // In `text`.
} MacroArguments;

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

// For GNU's `size=8`, takes the name and returns that parameter's index. Else returns `position`.
static unsigned take_keyword(Assembler *assembler, const Macro *macro, unsigned position) {
    const Token *name = assembler->token;
    for (unsigned i = 0; macro->is_gnu && name[1].kind == '=' && i < macro->parameter_count; i++) {
        if (slices_equal(name->text, macro->parameters[i].name)) {
            assembler->token += 2;
            return i;
        }
    }
    return position;
}

static void take_arguments(Assembler *assembler, const Macro *macro, MacroArguments *arguments) {
    const Token *end = array_last(&assembler->tokens);
    if (!macro->is_gnu && is_wrapped_in_parentheses(assembler->token, end)) {
        assembler->token++;
        end--;
    }
    bool has_empty_ones = macro->is_gnu && assembler->syntax->has_gnu_expressions;
    for (unsigned next = 0; assembler->token < end && next <= MAX_MACRO_PARAMETERS; next++) {
        if (has_empty_ones) {
            next += assembler->token->extra_commas + (next == 0 && assembler->token->after_comma);
        }
        unsigned index = take_keyword(assembler, macro, least(next, MAX_MACRO_PARAMETERS));
        bool is_rest = macro->takes_the_rest && index + 1 == macro->parameter_count;
        arguments->starts[index] = arguments->text.length;
        take_text(assembler, is_rest ? end : end_of_argument(assembler->token, end),
                  &arguments->text);
        arguments->lengths[index] = arguments->text.length - arguments->starts[index];
        if (index >= arguments->count) {
            arguments->count = index + 1;
        }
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

static void use_macro(Assembler *assembler, const Macro *macro, MacroArguments *arguments) {
    Slice texts[MAX_MACRO_PARAMETERS];
    for (unsigned i = 0; i < macro->parameter_count; i++) {
        texts[i] =
            (Slice){buffer_text(&arguments->text) + arguments->starts[i], arguments->lengths[i]};
        if (macro->parameters[i].is_required && texts[i].length == 0) {
            error_at(assembler, assembler->first_word, "the macro %s needs a value for %s",
                     macro->name, macro->parameters[i].name.start);
            return;
        }
    }
    expand_macro(assembler, macro, texts);
}

bool try_macro(Assembler *assembler, bool is_also_mnemonic) {
    const Token *name = assembler->token;
    if (assembler->macros.count == 0 || !is_active(assembler)) {
        return false;
    }
    // A macro called ADD may be made of the instruction add.
    const Macro *latest = macro_named(assembler, name->text,
                                      !is_also_mnemonic && name->text.start[0] != '.' &&
                                          assembler->syntax->has_gnu_expressions);
    if (!latest) {
        return false;
    }
    MacroArguments arguments = {0};
    assembler->token++;
    take_arguments(assembler, latest, &arguments);
    const Macro *macro = overload_taking(latest, arguments.count);
    skip_statement(assembler);
    if (macro) {
        use_macro(assembler, macro, &arguments);
    } else if (is_also_mnemonic) {
        assembler->token = name;
    } else {
        error_at(assembler, name->place, "the macro %s takes %u argument%s, but is given %u",
                 latest->name, latest->parameter_count, latest->parameter_count == 1 ? "" : "s",
                 arguments.count);
    }
    buffer_free(&arguments.text);
    return macro || !is_also_mnemonic;
}
