// Sections: choosing one, adding to it, and resolving the branches within it.

#include "asm/directives.h"

Section *current_section(Assembler *assembler) {
    return &assembler->object->sections.items[assembler->section];
}

// ---- Choosing a section ----

static int32_t add_section(Assembler *assembler, Slice name, SectionKind kind) {
    uint32_t index = object_add_section(assembler->object, name, kind);
    map_set(&assembler->section_names, slice_of(assembler->object->sections.items[index].name),
            index);
    return (int32_t)index;
}

int32_t section_named(Assembler *assembler, Slice name, SectionKind kind) {
    uint32_t index = 0;
    return map_find(&assembler->section_names, name, &index) ? (int32_t)index
                                                             : add_section(assembler, name, kind);
}

void enter_section(Assembler *assembler, int32_t section) {
    assembler->previous_section = assembler->section;
    assembler->section = section;
    assembler->labels.count = 0;
    assembler->is_packed = assembler->was_misplaced = false;
}

bool enter_section_at(Assembler *assembler, Slice name, SectionKind kind, Slice place,
                      Value address) {
    if (!narrow_to_word(assembler, place, &address)) {
        return false;
    }
    enter_section(assembler, add_section(assembler, name, kind));
    Section *section = current_section(assembler);
    section->has_address = true;
    section->address = address.number;
    section->alignment = 1;
    return !section_is_code(section) || section->address % 4 == 0 ||
           error_at(assembler, place, "instructions need an address that is a multiple of 4");
}

bool enter_standard_section(Assembler *assembler, const Directive *directive) {
    Slice name = slice_of(directive->help.name);
    SectionKind kind = directive->detail;
    if (kind == SECTION_READ_ONLY || kind == SECTION_SMALL_DATA) {
        bool is_distinct = assembler->syntax->has_named_sections;
        name = !is_distinct                ? slice_of(".data")
               : kind == SECTION_READ_ONLY ? slice_of(".rodata")
                                           : name;
        if (!is_distinct) {
            kind = SECTION_DATA;
        }
    }
    // MARS ignores whatever follows, unless it is a number.
    const Token *next = assembler->token;
    uint32_t index = 0;
    bool is_constant = map_find(&assembler->symbol_names, next->text, &index) &&
                       symbol_at(assembler, index)->section == SYMBOL_ABSOLUTE;
    bool is_stray = next->kind == ':' || (next->kind == TOKEN_NAME && !is_constant);
    if (!at_end(assembler) && !is_stray) {
        Value address = {0};
        return parse_number(assembler, &address.number) &&
               enter_section_at(assembler, name, kind, place_since(assembler, next), address);
    }
    enter_section(assembler, section_named(assembler, name, kind));
    if (is_stray) {
        note_evidence(assembler, DIALECT_MARS);
        if (next->kind != ':' || next[1].kind != TOKEN_END) {
            warning_at(assembler, next->place, "what follows %s on its line is ignored",
                       directive->help.name);
        }
    }
    return skip_statement(assembler);
}

enum { NOT_LOADED = SECTION_KIND_COUNT, NO_KIND };

static bool has_flag(const Token *flags, char letter) {
    return flags->kind == TOKEN_STRING && memchr(flags->text.start, letter, flags->text.length);
}

// NO_KIND stands for data that turns into code if an instruction is put in it.
static int kind_of_section(Slice name, const Token *flags) {
    static const struct {
        const char *prefix;
        int kind;
    } KINDS[] = {
        {".text", SECTION_TEXT},
        {".data", SECTION_DATA},
        {".rodata", SECTION_READ_ONLY},
        {".rdata", SECTION_READ_ONLY},
        {".bss", SECTION_ZEROED},
        {".sdata", SECTION_SMALL_DATA},
        {".sbss", SECTION_SMALL_DATA},
        {".ktext", SECTION_KERNEL_TEXT},
        {".kdata", SECTION_KERNEL_DATA},
        {".debug", NOT_LOADED},
        {".mdebug", NOT_LOADED},
        {".note", NOT_LOADED},
        {".comment", NOT_LOADED},
        {".eh_frame", NOT_LOADED},
        {".gcc_except_table", NOT_LOADED},
        {".gnu.linkonce.t", SECTION_TEXT},
        {".gnu.linkonce.s", SECTION_SMALL_DATA},
        {".gnu.linkonce.sb", SECTION_SMALL_DATA},
    };
    // .text.hot is text whatever its flags say, but .textures only if they say nothing.
    bool is_loaded = has_flag(flags, 'a');
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        size_t length = strlen(KINDS[i].prefix);
        if (name.length >= length && memcmp(name.start, KINDS[i].prefix, length) == 0 &&
            (!is_loaded || name.length == length || name.start[length] == '.')) {
            return KINDS[i].kind;
        }
    }
    if (flags->kind != TOKEN_STRING || (has_flag(flags, 'w') && has_flag(flags, 'x'))) {
        return NO_KIND;
    }
    if (has_flag(flags, 'w')) {
        return SECTION_DATA;
    }
    return has_flag(flags, 'x') ? SECTION_TEXT : SECTION_READ_ONLY;
}

// The name before `comdat`, as in `.section .text.f, "axG", @progbits, f, comdat`; or NULL.
static const char *take_group(Assembler *assembler) {
    const Token *flags = assembler->token;
    for (; !at_end(assembler); assembler->token++) {
        if (assembler->token > flags && slice_is(assembler->token->text, "comdat")) {
            uint32_t symbol = symbol_named(assembler, assembler->token[-1].text);
            return symbol_at(assembler, symbol)->name;
        }
    }
    return NULL;
}

// Sections may have the same name if they are in different groups.
static int32_t section_in_group(Assembler *assembler, Slice name, SectionKind kind,
                                const char *group) {
    if (!group) {
        int32_t index = section_named(assembler, name, kind);
        Section *section = &assembler->object->sections.items[index];
        section->group = group_from_name(section->name);
        return index;
    }
    Slice key =
        slice_of(arena_format(&assembler->arena, "%.*s\n%s", (int)name.length, name.start, group));
    uint32_t index = 0;
    if (!map_find(&assembler->section_names, key, &index)) {
        index = object_add_section(assembler->object, name, kind);
        assembler->object->sections.items[index].group = group;
        map_set(&assembler->section_names, key, index);
    }
    return (int32_t)index;
}

// A compiler names its ABI by an empty section.
static bool names_another_abi(Slice name) {
    return place_among(
               name, ".mdebug.abin32|.mdebug.abi64|.mdebug.abio64|.mdebug.eabi32|.mdebug.eabi64") >=
           0;
}

// The directive's detail says whether to remember the section that is left.
bool enter_named_section(Assembler *assembler, const Directive *directive) {
    const Token *first = assembler->token;
    Slice name = first->text;
    if (accept(assembler, TOKEN_STRING)) {
        name.start += first->quote_length[0];
        name.length -= first->quote_length[0] + first->quote_length[1];
    } else if (!accept(assembler, TOKEN_NAME)) {
        return expected(assembler, "the name of a section");
    }
    // A name may have other signs in it, as .text.set-up has.
    for (; first->kind == TOKEN_NAME && !at_end(assembler) &&
           assembler->token->text.start == name.start + name.length;
         assembler->token++) {
        name.length += assembler->token->text.length;
    }
    if (names_another_abi(name)) {
        error_at(assembler, first->place, OTHER_ABI_MESSAGE);
        assembler->is_stopped = true; // The errors that would follow have this one cause.
        return false;
    }
    if (directive->detail) {
        array_push(&assembler->section_stack, assembler->section);
    }
    int kind = kind_of_section(name, assembler->token);
    int32_t section = SKIPPED_SECTION;
    if (kind != NOT_LOADED) {
        section = section_in_group(assembler, name, kind == NO_KIND ? SECTION_DATA : kind,
                                   take_group(assembler));
    }
    enter_section(assembler, section);
    if (kind == NO_KIND) {
        map_set(&assembler->open_sections, slice_of(current_section(assembler)->name), 0);
    }
    return skip_statement(assembler);
}

bool make_section_code(Assembler *assembler) {
    Section *section = current_section(assembler);
    uint32_t unused = 0;
    if (map_find(&assembler->open_sections, slice_of(section->name), &unused)) {
        section->kind = SECTION_TEXT;
    }
    return section_is_code(section);
}

// A subsection is another section of the same name, which the linker puts after the first.
bool enter_subsection(Assembler *assembler, const Directive *directive) {
    (void)directive;
    int64_t number = 0;
    if (!parse_size(assembler, &number)) {
        return false;
    }
    Section current = *current_section(assembler);
    Slice key = slice_of(current.name);
    if (number > 0) {
        key =
            slice_of(arena_format(&assembler->arena, "%s\t%lld", current.name, (long long)number));
    }
    uint32_t index = 0;
    if (!map_find(&assembler->section_names, key, &index)) {
        index = object_add_section(assembler->object, slice_of(current.name), current.kind);
        map_set(&assembler->section_names, key, index);
    }
    enter_section(assembler, (int32_t)index);
    return true;
}

bool enter_previous_section(Assembler *assembler, const Directive *directive) {
    (void)directive;
    enter_section(assembler, assembler->previous_section);
    return true;
}

bool pop_section(Assembler *assembler, const Directive *directive) {
    if (assembler->section_stack.count == 0) {
        return error_at(assembler, assembler->first_word, "this %s has no .pushsection",
                        directive->help.name);
    }
    enter_section(assembler, assembler->section_stack.items[--assembler->section_stack.count]);
    return true;
}

// ---- Adding to a section ----

static bool grow_section(Assembler *assembler, Section *section, uint64_t count) {
    const uint64_t limit = (uint64_t)MAX_OBJECT_MIB << 20;
    if (count > limit - assembler->total_size) {
        return limit_error(assembler,
                           "this passes the limit of %d MiB of code and data in one file",
                           MAX_OBJECT_MIB);
    }
    assembler->total_size += count;
    section->size += count;
    return true;
}

bool align_section(Assembler *assembler, uint32_t alignment) {
    Section *section = current_section(assembler);
    if (!section->has_address && section->alignment < alignment) {
        section->alignment = alignment;
    }
    uint32_t padding = -(section->address + section->size) & (alignment - 1);
    for (size_t i = 0; padding > 0 && i < assembler->labels.count; i++) {
        symbol_at(assembler, assembler->labels.items[i])->value += padding;
    }
    return padding == 0 || grow_section(assembler, section, padding);
}

static void record_line(Assembler *assembler, Section *section) {
    const Input *input = assembler->input->user ? assembler->input->user : assembler->input;
    const Line *last = section->lines.count ? array_last(&section->lines) : NULL;
    if (!last || last->line != input->line || last->file != input->file) {
        array_push(&section->lines, (Line){section->size, input->file, input->line});
    }
}

bool emit_zeros(Assembler *assembler, uint64_t count) {
    Section *section = current_section(assembler);
    if (count > 0) {
        record_line(assembler, section);
        assembler->labels.count = 0;
    }
    return grow_section(assembler, section, count);
}

char *emit_bytes(Assembler *assembler, uint64_t count) {
    Section *section = current_section(assembler);
    size_t gap = section->size - section->bytes.length;
    unsigned long long limit = assembler->options->memory_limit;
    if (limit && section->size + count > limit) {
        limit_error(assembler, "this passes the program's limit of %llu bytes of memory", limit);
        return NULL;
    }
    if (!emit_zeros(assembler, count)) {
        return NULL;
    }
    if (gap > 0) {
        buffer_append_repeated(&section->bytes, 0, gap);
    }
    return buffer_extend(&section->bytes, count);
}

void relocate_last(Assembler *assembler, unsigned size, RelocationType type, Value value) {
    uint32_t symbol = value.has_symbol ? value.symbol : absolute_zero(assembler);
    Section *section = current_section(assembler);
    assembler->symbols.items[symbol].is_used_through_gp |= type == RELOCATION_GP_RELATIVE;
    array_push(&section->relocations,
               (Relocation){section->size - size, symbol, (int32_t)value.number, type});
}

// ---- Branches ----

static void resolve_branch(Assembler *assembler, Section *section, const Relocation *branch) {
    const Symbol *target = symbol_at(assembler, branch->symbol);
    int64_t distance = (int64_t)target->value + branch->addend - branch->offset;
    if (!operand_fits(OPERAND_BRANCH, distance)) {
        Position position = section_position(assembler->object, section, branch->offset);
        if (distance % 4 != 0) {
            report_error(&assembler->diagnostics, position,
                         "this branch leads to an address that is not a multiple of 4");
            return;
        }
        report_error(&assembler->diagnostics, position,
                     "%s is %lld instructions away, but a branch reaches only 32767", target->name,
                     (long long)(distance < 0 ? -distance : distance) / 4);
        report_note(&assembler->diagnostics, "branch on the opposite condition over a j");
        return;
    }
    uint32_t word = section_word(assembler->object, section, branch->offset);
    write_number(section->bytes.bytes + branch->offset, 4, assembler->options->big_endian,
                 word | (uint16_t)(distance / 4));
}

void resolve_branches(Assembler *assembler) {
    for (size_t index = 0; index < assembler->object->sections.count; index++) {
        Section *section = &assembler->object->sections.items[index];
        size_t kept = 0;
        for (size_t i = 0; i < section->relocations.count; i++) {
            Relocation relocation = section->relocations.items[i];
            const Symbol *target = symbol_at(assembler, relocation.symbol);
            if (relocation.type == RELOCATION_BRANCH && target->section == (int32_t)index &&
                target->binding != BINDING_WEAK && !assembler->options->relocates_branches) {
                resolve_branch(assembler, section, &relocation);
            } else {
                section->relocations.items[kept++] = relocation;
            }
        }
        section->relocations.count = kept;
    }
}
