// Labels and constants.
//
// A name that is not yet defined is taken for an address, which a relocation will fill in. Where
// that will not do, its definition is looked for in the previous pass, and the file is read again
// until those answers stop changing.

#include "asm/pseudo.h"

Symbol *symbol_at(const Assembler *assembler, uint32_t index) {
    return &assembler->object->symbols.items[index];
}

static bool is_defined(const Symbol *symbol) {
    return symbol->section != SYMBOL_UNDEFINED;
}

static bool is_compiler_label(Slice name) {
    return name.length > 2 && (name.start[0] == '$' || name.start[0] == '.') &&
           name.start[1] == 'L';
}

uint32_t symbol_named(Assembler *assembler, Slice name) {
    uint32_t index = 0;
    if (!map_find(&assembler->symbol_names, name, &index)) {
        index = object_add_symbol(assembler->object, name);
        Symbol *symbol = symbol_at(assembler, index);
        symbol->type = is_compiler_label(name) ? SYMBOL_INTERNAL : SYMBOL_LABEL;
        map_set(&assembler->symbol_names, (Slice){symbol->name, name.length}, index);
        array_push(&assembler->symbols, (SymbolState){0});
    }
    return index;
}

// ---- Looking ahead ----

static const Symbol *previous_definition(const Assembler *assembler, const Symbol *symbol) {
    const Assembler *previous = assembler->previous;
    uint32_t index = 0;
    if (previous && map_find(&previous->symbol_names, slice_of(symbol->name), &index) &&
        is_defined(symbol_at(previous, index))) {
        return symbol_at(previous, index);
    }
    return NULL;
}

static void look_ahead(Assembler *assembler, uint32_t index) {
    assembler->symbols.items[index].was_looked_for = assembler->has_looked_ahead = true;
}

const Symbol *find_definition(Assembler *assembler, uint32_t index) {
    const Symbol *symbol = symbol_at(assembler, index);
    if (is_defined(symbol)) {
        return symbol;
    }
    look_ahead(assembler, index);
    return previous_definition(assembler, symbol);
}

bool is_defined_here(Assembler *assembler, Slice name) {
    uint32_t index = 0;
    bool is_known = map_find(&assembler->symbol_names, name, &index);
    if (is_known && (is_defined(symbol_at(assembler, index)) ||
                     symbol_at(assembler, index)->binding != BINDING_LOCAL)) {
        return true;
    }
    // No symbol is made for the name, because it may turn out to be a register.
    const Assembler *previous = assembler->previous;
    bool is_ahead = previous && map_find(&previous->symbol_names, name, &index) &&
                    is_defined(symbol_at(previous, index));
    if (!is_ahead) {
        if (!map_find(&assembler->names_not_ahead, name, &index)) {
            index = assembler->uses_not_ahead.count;
            array_push(&assembler->uses_not_ahead, 0);
            map_set(&assembler->names_not_ahead,
                    slice_of(arena_copy(&assembler->arena, name.start, name.length)), index);
        }
        assembler->uses_not_ahead.items[index]++;
    }
    return is_ahead;
}

// A name like v0 was only counted, unless the file's registers have no $. A count can be put right
// without another pass.
static void take_back_as_register(Assembler *assembler, uint32_t index) {
    Slice name = slice_of(symbol_at(assembler, index)->name);
    uint32_t place = 0;
    if (!map_find(&assembler->names_not_ahead, name, &place)) {
        return;
    }
    if (name.start[0] == '$' || assembler->takes_plain_registers) {
        look_ahead(assembler, index);
    } else {
        assembler->plain_register_count -= assembler->uses_not_ahead.items[place];
        assembler->uses_not_ahead.items[place] = 0;
    }
}

// The definition may lie ahead, and so may a .globl.
bool is_private_to_file(Assembler *assembler, uint32_t index) {
    const Symbol *symbol = symbol_at(assembler, index);
    const Symbol *before = previous_definition(assembler, symbol);
    bool is_private = symbol_is_local_definition(before ? before : symbol);
    assembler->symbols.items[index].was_taken_for_private |= is_private;
    assembler->symbols.items[index].was_taken_for_public |= !is_private;
    assembler->has_looked_ahead = true;
    return is_private;
}

bool may_be_in_another_file(const Assembler *assembler, uint32_t index) {
    Slice name = slice_of(symbol_at(assembler, index)->name);
    return assembler->syntax->has_named_sections && register_without_dollar(name) == REGISTER_NONE;
}

// gcc -G8 reaches a small variable through $gp, and leaves the assembler to put it near enough.
// The uses may come after the variable, and then only the next pass can know.
int32_t section_for_variable(Assembler *assembler, uint32_t index) {
    const Assembler *previous = assembler->previous;
    SymbolState *state = &assembler->symbols.items[index];
    uint32_t before = 0;
    if (state->is_used_through_gp ||
        (previous &&
         map_find(&previous->symbol_names, slice_of(symbol_at(assembler, index)->name), &before) &&
         previous->symbols.items[before].is_used_through_gp)) {
        return section_named(assembler, slice_of(".sbss"), SECTION_SMALL_DATA);
    }
    state->is_far_from_gp = assembler->has_looked_ahead = true;
    return section_named(assembler, slice_of(".bss"), SECTION_ZEROED);
}

bool look_ahead_was_right(const Assembler *assembler) {
    for (size_t i = 0; assembler->has_looked_ahead && i < assembler->symbols.count; i++) {
        const SymbolState *state = &assembler->symbols.items[i];
        if (state->is_far_from_gp && state->is_used_through_gp) {
            return false;
        }
        const Symbol *now = symbol_at(assembler, i);
        if (symbol_is_local_definition(now) ? state->was_taken_for_public
                                            : state->was_taken_for_private) {
            return false;
        }
        if (!state->was_looked_for) {
            continue;
        }
        const Symbol *before = previous_definition(assembler, now);
        if (before ? before->section != now->section || before->value != now->value
                   : is_defined(now)) {
            return false;
        }
    }
    return true;
}

// ---- Definitions ----

static void place_symbol(Assembler *assembler, uint32_t index, int32_t section, uint32_t value) {
    const Input *input = assembler->input->user ? assembler->input->user : assembler->input;
    Symbol *symbol = symbol_at(assembler, index);
    symbol->section = section;
    symbol->value = value;
    symbol->file = input->file;
    symbol->line = input->line;
    if (assembler->names_not_ahead.count > 0) {
        take_back_as_register(assembler, index);
    }
    if (UNLIKELY(assembler->options->cross_reference)) {
        record_symbol(assembler, index);
    }
}

bool define_symbol(Assembler *assembler, const Token *name, uint32_t index, int32_t section,
                   uint32_t value) {
    Symbol *symbol = symbol_at(assembler, index);
    SymbolState *state = &assembler->symbols.items[index];
    if (state->is_extern) {
        state->is_extern = false;
        symbol->binding = BINDING_GLOBAL;
        symbol->type = SYMBOL_LABEL;
        symbol->size = 0;
    } else if (is_defined(symbol)) {
        bool was_stopped = assembler->is_stopped;
        error_at(assembler, name->place, "%s is already defined", shown(assembler, name->text));
        report_note_at(&assembler->diagnostics, symbol_position(assembler->object, symbol),
                       "it was first defined here");
        assembler->is_stopped = was_stopped; // Even SPIM reads on.
        return false;
    }
    place_symbol(assembler, index, section, value);
    return true;
}

// The symbol for a definition of the label `number`: the latest plus `ahead`.
static uint32_t numbered_label(Assembler *assembler, int64_t number, uint32_t ahead, bool is_new) {
    Buffer *name = &assembler->scratch;
    name->length = 0;
    buffer_append_text(name, ".L");
    buffer_append_decimal(name, number);
    size_t key_length = name->length;
    uint32_t count = 0;
    map_find(&assembler->numbered_labels, (Slice){name->bytes, key_length}, &count);
    buffer_append_byte(name, '^');
    buffer_append_decimal(name, count + ahead);
    uint32_t index = symbol_named(assembler, (Slice){name->bytes, name->length});
    if (is_new) {
        Slice key = {symbol_at(assembler, index)->name, key_length};
        map_set(&assembler->numbered_labels, key, count + 1);
    }
    return index;
}

static bool only_mars_takes_label(const Assembler *assembler, Slice name) {
    if (name.start[0] != '$' && memchr(name.start, '$', name.length)) {
        return true;
    }
    // SPIM reserves the mnemonics that it has.
    const Mnemonic *mnemonic = mnemonic_named(assembler->mnemonics, name);
    return mnemonic && !mnemonic->is_extension && mnemonic->operation != OP_PAUSE &&
           mnemonic->operation != OP_WAIT;
}

bool define_label(Assembler *assembler, const Token *name) {
    uint32_t index = name->kind == TOKEN_NUMBER ? numbered_label(assembler, name->number, 1, true)
                                                : symbol_named(assembler, name->text);
    if (assembler->evidence < DIALECT_MARS && only_mars_takes_label(assembler, name->text)) {
        note_evidence(assembler, DIALECT_MARS);
    }
    if (!define_symbol(assembler, name, index, assembler->section,
                       current_section(assembler)->size)) {
        return false;
    }
    array_push(&assembler->labels, index);
    return true;
}

bool define_constant(Assembler *assembler, const Token *name) {
    const Token *first = assembler->token;
    if (slice_is(name->text, ".")) {
        return advance_to(assembler);
    }
    if (first->kind == TOKEN_REGISTER && first[1].kind == TOKEN_END &&
        !assembler->syntax->refuses_extensions) {
        return define_replacement_of(assembler, name);
    }
    Value value;
    if (!parse_expression(assembler, &value)) {
        return false;
    }
    Slice place = place_since(assembler, first);
    if (value.part != PART_WHOLE) {
        return error_at(assembler, place, "%s cannot be given this value",
                        shown(assembler, name->text));
    }
    Symbol base = {.section = SYMBOL_ABSOLUTE};
    if (value.has_symbol) {
        const Symbol *definition = find_definition(assembler, value.symbol);
        if (!definition || definition->section == SYMBOL_COMMON) {
            return undefined_name(assembler, place, value.symbol);
        }
        base = *definition;
    }
    bool is_negative = value.number < 0;
    if (!narrow_to_word(assembler, place, &value)) {
        return false;
    }
    is_negative &= value.number < 0;
    uint32_t index = symbol_named(assembler, name->text);
    SymbolState *state = &assembler->symbols.items[index];
    if (state->is_constant) {
        symbol_at(assembler, index)->section = SYMBOL_UNDEFINED;
    }
    if (!define_symbol(assembler, name, index, base.section, base.value + value.number)) {
        return false;
    }
    state->is_constant = true;
    state->is_negative = is_negative;
    if (state->is_used && base.section == SYMBOL_ABSOLUTE) {
        look_ahead(assembler, index); // It was wrongly taken for an address.
    }
    return true;
}

// ---- Uses ----

static uint32_t internal_symbol(Assembler *assembler, Slice name, int32_t section) {
    uint32_t index = symbol_named(assembler, name);
    symbol_at(assembler, index)->section = section;
    return index;
}

uint32_t absolute_zero(Assembler *assembler) {
    return internal_symbol(assembler, slice_of(".L^zero"), SYMBOL_ABSOLUTE);
}

static Value current_place(Assembler *assembler) {
    Buffer *name = &assembler->scratch;
    name->length = 0;
    buffer_append_text(name, ".L^section");
    buffer_append_decimal(name, assembler->section);
    uint32_t start =
        internal_symbol(assembler, (Slice){name->bytes, name->length}, assembler->section);
    return (Value){current_section(assembler)->size, start, .has_symbol = true};
}

static bool value_of_numbered_label(Assembler *assembler, const Token *name, Value *value) {
    bool is_ahead = name->text.start[name->text.length - 1] == 'f';
    *value = (Value){.symbol = numbered_label(assembler, name->number, is_ahead, false),
                     .has_symbol = true};
    return is_ahead || is_defined(symbol_at(assembler, value->symbol)) ||
           error_at(assembler, name->place, "there is no label %lld: above this line",
                    (long long)name->number);
}

static Value value_of_constant(const Assembler *pass, const Symbol *constant) {
    bool is_negative = pass->symbols.items[constant - pass->object->symbols.items].is_negative;
    return (Value){.number = is_negative ? (int32_t)constant->value : (int64_t)constant->value};
}

bool value_of_name(Assembler *assembler, const Token *name, Value *value) {
    if (name->kind == TOKEN_NUMBERED_LABEL) {
        return value_of_numbered_label(assembler, name, value);
    }
    if (slice_is(name->text, ".")) {
        *value = current_place(assembler);
        return true;
    }
    uint32_t index = symbol_named(assembler, name->text);
    const Symbol *symbol = symbol_at(assembler, index);
    if (name->text.start[0] == '$' && !is_compiler_label(name->text) &&
        !assembler->syntax->runs_despite_errors && symbol->binding == BINDING_LOCAL &&
        !find_definition(assembler, index)) {
        return unknown_register(assembler, name);
    }
    if (!is_defined(symbol)) {
        const Symbol *ahead = previous_definition(assembler, symbol);
        assembler->symbols.items[index].is_used = true;
        if (ahead && ahead->section == SYMBOL_ABSOLUTE) {
            look_ahead(assembler, index);
            *value = value_of_constant(assembler->previous, ahead);
            return true;
        }
    }
    *value = symbol->section == SYMBOL_ABSOLUTE ? value_of_constant(assembler, symbol)
                                                : (Value){.symbol = index, .has_symbol = true};
    return true;
}

// To the assembler, a line for C's preprocessor is a comment.
static bool is_defined_for_cpp(Assembler *assembler, const char *name) {
    const char *problem = NULL;
    const Source *file = sources_open(assembler->sources, assembler->object->name, false, &problem);
    static const char DEFINE[] = "#define";
    size_t length = strlen(name);
    for (const char *next = file ? strstr(file->bytes, DEFINE) : NULL; next;
         next = strstr(next, DEFINE)) {
        next += strlen(DEFINE);
        next += strspn(next, " \t");
        if (strncmp(next, name, length) == 0 && (next[length] == ' ' || next[length] == '\t')) {
            return true;
        }
    }
    return false;
}

bool undefined_name(Assembler *assembler, Slice place, uint32_t index) {
    const char *name = symbol_at(assembler, index)->name;
    error_at(assembler, place, "%s is not defined", shown(assembler, slice_of(name)));
    if (assembler->diagnostics.dropping) {
        return false;
    }
    if (is_defined_for_cpp(assembler, name)) {
        report_note(
            &assembler->diagnostics,
            "#define is only a comment here; write %s = VALUE, or run cpp on the file first",
            shown(assembler, slice_of(name)));
        return false;
    }
    Suggestion suggestion = {.misspelt = slice_of(name)};
    const char *with_dollar = arena_format(&assembler->arena, "$%.8s", name);
    if (register_parse(slice_of(with_dollar)) != REGISTER_NONE) {
        suggestion.best = with_dollar;
    }
    for (size_t i = 0; i < assembler->symbols.count; i++) {
        if (is_defined(symbol_at(assembler, i))) {
            suggestion_offer(&suggestion, symbol_at(assembler, i)->name);
        }
    }
    note_suggestion(assembler, &suggestion);
    return false;
}

// ---- The end of the file ----

static void report_missing_numbered_labels(Assembler *assembler, const Section *section) {
    for (size_t i = 0; i < section->relocations.count; i++) {
        const Relocation *relocation = &section->relocations.items[i];
        const Symbol *symbol = symbol_at(assembler, relocation->symbol);
        if (!is_defined(symbol) && strchr(symbol->name, '^')) {
            report_error(&assembler->diagnostics,
                         section_position(assembler->object, section, relocation->offset),
                         "there is no label %.*s: below this line",
                         (int)strcspn(symbol->name + 2, "^"), symbol->name + 2);
        }
    }
}

void finish_symbols(Assembler *assembler) {
    Object *object = assembler->object;
    for (size_t i = 0; i < object->sections.count; i++) {
        report_missing_numbered_labels(assembler, &object->sections.items[i]);
    }
    for (size_t i = 0; i < object->symbols.count; i++) {
        Symbol *symbol = &object->symbols.items[i];
        if (!is_defined(symbol) && symbol->binding == BINDING_LOCAL) {
            symbol->binding = BINDING_GLOBAL;
        }
    }
}
