// The directives that store values or reserve space.

#include "asm/directives.h"

// ---- Lists of values ----

static bool begin_list(Assembler *assembler, const Directive *directive, unsigned size) {
    bool is_instruction = directive->handler == store_integers && size == 4;
    if (section_is_code(current_section(assembler)) && !is_instruction &&
        !assembler->syntax->expects_data_in_text && !assembler->was_misplaced) {
        warning_at(assembler, assembler->first_word,
                   "this data is among the instructions, where it cannot be changed; put .data "
                   "above it");
        assembler->was_misplaced = true;
    }
    if (at_end(assembler)) {
        note_evidence(assembler, DIALECT_MARS);
    }
    return assembler->is_packed || (directive->flags & IS_UNALIGNED) ||
           align_section(assembler, size);
}

static bool parse_size(Assembler *assembler, int64_t *size) {
    const Token *first = assembler->token;
    return parse_number(assembler, size) &&
           (*size >= 0 ||
            error_at(assembler, place_since(assembler, first),
                     "a size cannot be negative, but this is %lld", (long long)*size));
}

// Takes the `: count` that may follow an item.
static bool parse_repetition(Assembler *assembler, int64_t *count) {
    *count = 1;
    bool is_parsed = !accept(assembler, ':') || parse_size(assembler, count);
    if (*count > UINT32_MAX) {
        *count = UINT32_MAX; // Past the limit, but safe to multiply.
    }
    return is_parsed;
}

static bool emit_copies(Assembler *assembler, const char *bytes, size_t size, int64_t count) {
    if (size == 0 || (count > 1 && bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0)) {
        return emit_zeros(assembler, size * count);
    }
    char *out = emit_bytes(assembler, size * count);
    for (int64_t i = 0; out && i < count; i++) {
        memcpy(out + i * size, bytes, size);
    }
    return out != NULL;
}

static bool emit_numbers(Assembler *assembler, uint64_t number, unsigned size, int64_t count) {
    char bytes[sizeof number];
    write_number(bytes, size, assembler->options->big_endian, number);
    return emit_copies(assembler, bytes, size, count);
}

static bool emit_addresses(Assembler *assembler, Value address, unsigned size, RelocationType type,
                           int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        if ((i > 0 && !spend_expansion(assembler, size)) || !emit_numbers(assembler, 0, size, 1)) {
            return false;
        }
        relocate_last(assembler, size, type, address);
    }
    return true;
}

static bool store_integer(Assembler *assembler, const Directive *directive) {
    unsigned size = directive->detail;
    const Token *first = assembler->token;
    if (first->kind == TOKEN_STRING || at_real(assembler)) {
        error_at(assembler, first->place, "%s stores whole numbers", directive->help.name);
        report_note(&assembler->diagnostics, "use %s",
                    at_real(assembler) ? ".float or .double" : ".asciiz for a string");
        return false;
    }
    Value value;
    int64_t count = 0;
    if (!parse_list_item(assembler, &value)) {
        return false;
    }
    Slice place = place_since(assembler, first);
    if ((size < 8 && !narrow_to_word(assembler, place, &value)) ||
        !parse_repetition(assembler, &count)) {
        return false;
    }
    if (!value_is_number(value)) {
        if (value.part == PART_WHOLE && size == 4) {
            return emit_addresses(assembler, value, size, RELOCATION_WORD, count);
        }
        if (value.has_symbol && !find_definition(assembler, value.symbol)) {
            return undefined_name(assembler, place, value.symbol);
        }
        return error_at(assembler, place, "only .word can store an address, and only a whole one");
    }
    int64_t span = size < 4 ? 1 << 8 * size : 0;
    if (span && (value.number >= span || value.number < -span / 2)) {
        warning_at(assembler, place, "%lld does not fit in %u bits, so %lld is stored",
                   (long long)value.number, 8 * size, (long long)(value.number & (span - 1)));
    }
    if (span && (value.number >= span / 2 || value.number < -span / 2)) {
        syntax_warning_at(assembler, place, assembler->syntax->signed_range_warning);
    }
    return emit_numbers(assembler, value.number, size, count);
}

static bool store_real(Assembler *assembler, const Directive *directive) {
    unsigned size = directive->detail;
    double real = 0;
    int64_t count = 0;
    if (!parse_real(assembler, size == 4, &real)) {
        return false;
    }
    if (assembler->token->kind == ':') {
        note_evidence(assembler, DIALECT_MARS);
    }
    float single = (float)real;
    uint64_t bits = size == 4 ? read_number(&single, 4, false) : read_number(&real, 8, false);
    return parse_repetition(assembler, &count) && emit_numbers(assembler, bits, size, count);
}

// The directive's detail says whether a NUL follows.
static bool store_string(Assembler *assembler, const Directive *directive) {
    const Token *string = assembler->token;
    int64_t count = 0;
    if (!accept(assembler, TOKEN_STRING)) {
        return expected(assembler, "a string in double quotes");
    }
    if (!parse_repetition(assembler, &count)) {
        return false;
    }
    Buffer *bytes = &assembler->scratch;
    bytes->length = 0;
    decode_string(assembler, string, bytes);
    return emit_copies(assembler, buffer_text(bytes), bytes->length + directive->detail, count);
}

static bool store_gp_word(Assembler *assembler, const Directive *directive) {
    Value address;
    return parse_list_item(assembler, &address) &&
           emit_addresses(assembler, address, directive->detail, RELOCATION_GP_WORD, 1);
}

static bool store_list(Assembler *assembler, const Directive *directive, unsigned size,
                       DirectiveHandler *store_item) {
    bool is_stored = begin_list(assembler, directive, size);
    while (is_stored && !at_end(assembler)) {
        is_stored = store_item(assembler, directive);
    }
    return is_stored;
}

bool store_integers(Assembler *assembler, const Directive *directive) {
    return store_list(assembler, directive, directive->detail, store_integer);
}

bool store_reals(Assembler *assembler, const Directive *directive) {
    return store_list(assembler, directive, directive->detail, store_real);
}

bool store_strings(Assembler *assembler, const Directive *directive) {
    return store_list(assembler, directive, 1, store_string);
}

bool store_gp_words(Assembler *assembler, const Directive *directive) {
    return store_list(assembler, directive, directive->detail, store_gp_word);
}

// ---- Space ----

bool reserve_space(Assembler *assembler, const Directive *directive) {
    (void)directive;
    int64_t size = 0;
    int64_t filler = 0;
    if (!parse_size(assembler, &size) ||
        (!at_end(assembler) && !parse_number(assembler, &filler))) {
        return false;
    }
    for (size_t i = 0; size > 0 && i < assembler->labels.count; i++) {
        Symbol *label = symbol_at(assembler, assembler->labels.items[i]);
        if (label->type == SYMBOL_LABEL && !section_is_code(current_section(assembler))) {
            label->type = SYMBOL_BUFFER;
            label->size = size;
        }
    }
    return emit_numbers(assembler, filler, 1, size);
}

static bool check_alignment(Assembler *assembler, const Token *first, int64_t bytes) {
    return (bytes > 0 && bytes <= 1 << MAX_ALIGNMENT_POWER && (bytes & (bytes - 1)) == 0) ||
           error_at(assembler, place_since(assembler, first),
                    "an alignment must be a power of two, up to 2 to the power %d",
                    MAX_ALIGNMENT_POWER);
}

bool align_to_power(Assembler *assembler, const Directive *directive) {
    (void)directive;
    const Token *first = assembler->token;
    int64_t power = 0;
    if (!parse_size(assembler, &power) ||
        !check_alignment(assembler, first, power < 32 ? (int64_t)1 << power : 0)) {
        return false;
    }
    assembler->is_packed =
        power == 0 || (assembler->is_packed && !assembler->syntax->has_named_sections);
    return align_section(assembler, 1U << power) && skip_statement(assembler);
}

bool align_to_bytes(Assembler *assembler, const Directive *directive) {
    (void)directive;
    const Token *first = assembler->token;
    int64_t bytes = 0;
    return parse_size(assembler, &bytes) && check_alignment(assembler, first, bytes) &&
           align_section(assembler, bytes) && skip_statement(assembler);
}

// Defines a variable at the end of another section than the current one.
static bool allocate_in(Assembler *assembler, int32_t section, const Token *name, int64_t size,
                        uint32_t alignment) {
    int32_t current = assembler->section;
    size_t waiting_labels = assembler->labels.count;
    assembler->section = section;
    assembler->labels.count = 0;
    uint32_t index = symbol_named(assembler, name->text);
    bool is_allocated =
        align_section(assembler, alignment) &&
        define_symbol(assembler, name, index, section, current_section(assembler)->size) &&
        emit_zeros(assembler, size);
    symbol_at(assembler, index)->type = SYMBOL_VARIABLE;
    symbol_at(assembler, index)->size = size;
    assembler->section = current;
    assembler->labels.count = waiting_labels;
    return is_allocated;
}

// The directive's detail says whether the variable is private to the file.
bool reserve_common(Assembler *assembler, const Directive *directive) {
    const Token *name = NULL;
    int64_t size = 0;
    if (!take_name(assembler, &name) || !parse_size(assembler, &size)) {
        return false;
    }
    const Token *last = assembler->token;
    int64_t alignment = size >= 8 ? 8 : 4;
    if (!at_end(assembler) &&
        (!parse_size(assembler, &alignment) || !check_alignment(assembler, last, alignment))) {
        return false;
    }
    uint32_t index = symbol_named(assembler, name->text);
    if (directive->detail || assembler->symbols.items[index].is_local ||
        size > (int64_t)MAX_OBJECT_MIB << 20) {
        return allocate_in(assembler, section_for_variable(assembler, index), name, size,
                           alignment);
    }
    Symbol *symbol = symbol_at(assembler, index);
    if (symbol->section != SYMBOL_COMMON &&
        !define_symbol(assembler, name, index, SYMBOL_COMMON, alignment)) {
        return false;
    }
    symbol->binding = BINDING_GLOBAL;
    symbol->type = SYMBOL_VARIABLE;
    if (size > symbol->size) {
        symbol->size = size;
    }
    return true;
}

// The space is a weak definition, so that a real one in any file takes its place.
bool reserve_extern(Assembler *assembler, const Directive *directive) {
    (void)directive;
    const Token *name = NULL;
    int64_t size = 0;
    if (!take_name(assembler, &name) || (!at_end(assembler) && !parse_size(assembler, &size))) {
        return false;
    }
    uint32_t index = symbol_named(assembler, name->text);
    Symbol *symbol = symbol_at(assembler, index);
    if (symbol->binding == BINDING_LOCAL) {
        symbol->binding = BINDING_GLOBAL;
    }
    bool is_only_declared = size == 0 || assembler->syntax->has_named_sections;
    if (is_only_declared || symbol->section != SYMBOL_UNDEFINED) {
        return true;
    }
    symbol->binding = BINDING_WEAK;
    int32_t small_data = section_named(assembler, slice_of(".sbss"), SECTION_SMALL_DATA);
    bool is_allocated = allocate_in(assembler, small_data, name, size, size >= 4 ? 4 : 1);
    assembler->symbols.items[index].is_extern = true;
    return is_allocated;
}
