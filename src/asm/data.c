// The directives that store lists of values.

#include "asm/directives.h"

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

bool parse_size(Assembler *assembler, int64_t *size) {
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

bool emit_copies(Assembler *assembler, const char *bytes, size_t size, int64_t count) {
    if (size == 0 || count == 0 ||
        (count > 1 && bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0)) {
        return emit_zeros(assembler, size * count);
    }
    char *out = emit_bytes(assembler, size * count);
    for (int64_t i = 0; out && i < count; i++) {
        memcpy(out + i * size, bytes, size);
    }
    return out != NULL;
}

bool emit_numbers(Assembler *assembler, uint64_t number, unsigned size, int64_t count) {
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
    assembler->list_end = current_section(assembler)->size;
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

// DWARF's numbers: seven bits in each byte, whose top bit says that more follow. The directive's
// detail says whether they are signed.
static bool store_leb128(Assembler *assembler, const Directive *directive) {
    int64_t number = 0;
    bool has_more = parse_number(assembler, &number);
    bool is_stored = has_more;
    while (has_more && is_stored) {
        unsigned bits = number & 0x7f;
        number = directive->detail ? number >> 7 : (int64_t)((uint64_t)number >> 7);
        has_more = number != (directive->detail && (bits & 0x40) ? -1 : 0);
        is_stored = emit_numbers(assembler, bits | has_more << 7, 1, 1);
    }
    return is_stored;
}

bool store_leb128s(Assembler *assembler, const Directive *directive) {
    return store_list(assembler, directive, 1, store_leb128);
}
