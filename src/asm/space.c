// The directives that reserve space, skip it, or align what follows.

#include "asm/directives.h"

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

// .fill count, size, value. As in GNU as, the value has 32 bits, and zeros follow them.
bool fill_space(Assembler *assembler, const Directive *directive) {
    (void)directive;
    int64_t count = 0;
    int64_t size = 1;
    int64_t value = 0;
    if (!parse_size(assembler, &count)) {
        return false;
    }
    const Token *second = assembler->token;
    if ((!at_end(assembler) && !second->extra_commas && !parse_size(assembler, &size)) ||
        (!at_end(assembler) && !parse_number(assembler, &value))) {
        return false;
    }
    char bytes[sizeof value] = {0};
    if (size > (int64_t)sizeof bytes) {
        return error_at(assembler, second->place, "each value of .fill has at most 8 bytes");
    }
    write_number(bytes, least(size, 4), assembler->options->big_endian, value);
    return emit_copies(assembler, bytes, size, count > UINT32_MAX ? UINT32_MAX : count);
}

// A number is a distance from the start of the section, or an address if it is large enough.
bool advance_to(Assembler *assembler) {
    enum { LOWEST_ADDRESS = 0x400000 };
    const Token *first = assembler->token;
    Value target;
    int64_t filler = 0;
    if (!parse_expression(assembler, &target)) {
        return false;
    }
    Slice place = place_since(assembler, first);
    if (!at_end(assembler) && !parse_number(assembler, &filler)) {
        return false;
    }
    const Section *section = current_section(assembler);
    if (!value_is_number(target)) {
        const Symbol *symbol = target.has_symbol ? find_definition(assembler, target.symbol) : NULL;
        if (target.has_symbol && !symbol) {
            return undefined_name(assembler, place, target.symbol);
        }
        if (!symbol || symbol->section != assembler->section || target.part != PART_WHOLE) {
            return error_at(assembler, place, "this is not a place in the %s section",
                            section->name);
        }
        target.number = (int64_t)((uint64_t)target.number + symbol->value);
    } else if (target.number >= LOWEST_ADDRESS && !assembler->syntax->has_named_sections) {
        return enter_section_at(assembler, slice_of(section->name), section->kind, place, target);
    }
    if (target.number < section->size) {
        return error_at(assembler, place,
                        "this place is %lld bytes into the section, which already has %u",
                        (long long)target.number, (unsigned)section->size);
    }
    return emit_numbers(assembler, filler, 1, target.number - section->size);
}

bool set_origin(Assembler *assembler, const Directive *directive) {
    (void)directive;
    return advance_to(assembler);
}

// ---- Alignment ----

// GNU's directives may go on with a filler of `size` bytes, and the most bytes to skip.
static bool align_with_options(Assembler *assembler, uint32_t alignment, unsigned size) {
    int64_t filler = 0;
    int64_t most = 0;
    if (assembler->syntax->has_named_sections &&
        ((!at_end(assembler) && !assembler->token->extra_commas &&
          !parse_number(assembler, &filler)) ||
         (!at_end(assembler) && !parse_size(assembler, &most)))) {
        return false;
    }
    const Section *section = current_section(assembler);
    uint32_t padding = -(section->address + section->size) & (alignment - 1);
    if (most > 0 && padding > most) {
        return true;
    }
    if (filler != 0 && !(emit_zeros(assembler, padding % size) &&
                         emit_numbers(assembler, filler, size, padding / size))) {
        return false;
    }
    return align_section(assembler, alignment) && skip_statement(assembler);
}

static bool check_alignment(Assembler *assembler, const Token *first, int64_t bytes) {
    return (bytes > 0 && bytes <= 1 << MAX_ALIGNMENT_POWER && (bytes & (bytes - 1)) == 0) ||
           error_at(assembler, place_since(assembler, first),
                    "an alignment must be a power of two, up to 2 to the power %d",
                    MAX_ALIGNMENT_POWER);
}

// For these two, the directive's detail is the size of the filler.
bool align_to_power(Assembler *assembler, const Directive *directive) {
    const Token *first = assembler->token;
    int64_t power = 0;
    if (!parse_size(assembler, &power) ||
        !check_alignment(assembler, first, power < 32 ? (int64_t)1 << power : 0)) {
        return false;
    }
    assembler->is_packed =
        power == 0 || (assembler->is_packed && !assembler->syntax->has_named_sections);
    return align_with_options(assembler, 1U << power, directive->detail);
}

bool align_to_bytes(Assembler *assembler, const Directive *directive) {
    const Token *first = assembler->token;
    int64_t bytes = 0;
    return parse_size(assembler, &bytes) && check_alignment(assembler, first, bytes) &&
           align_with_options(assembler, bytes, directive->detail);
}

// ---- Variables ----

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
    symbol_at(assembler, index)->size = symbol_at(assembler, index)->extent = size;
    symbol_at(assembler, index)->contents = CONTENTS_SPACE;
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
        symbol->size = symbol->extent = size;
    }
    symbol->contents = CONTENTS_SPACE;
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
