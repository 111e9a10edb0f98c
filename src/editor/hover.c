// Says what the word under the pointer means.

#include "editor/workspace.h"
#include "hilo/reference.h"

enum { MOST_LINES_SHOWN = 16 };

// ---- What a line became ----

typedef struct {
    const Section *section; // NULL if the line made no code.
    uint32_t start, end;    // Offsets.
} Code;

static bool is_from(const Scope *scope, const Object *image, const Line *line, uint32_t number) {
    return line->line == number &&
           file_named(scope->workspace, image->files.items[line->file]) == scope->file;
}

// Where the next line's code begins.
static uint32_t end_of_code(const Line *lines, size_t count, uint32_t start, uint32_t end) {
    for (size_t i = 0; i < count; i++) {
        if (lines[i].offset > start && lines[i].offset < end) {
            end = lines[i].offset;
        }
    }
    return end;
}

// A line of a macro has code for each use, and this finds one of them.
static Code code_of_line(const Scope *scope, const Object *image, uint32_t number) {
    bool is_in_macro = macro_around(scope, number) != NULL;
    for (size_t i = 0; image && i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        const Line *lines = is_in_macro ? section->expanded_lines.items : section->lines.items;
        size_t count = is_in_macro ? section->expanded_lines.count : section->lines.count;
        for (size_t j = 0; section_is_code(section) && j < count; j++) {
            if (is_from(scope, image, &lines[j], number) && lines[j].offset % 4 == 0) {
                uint32_t start = lines[j].offset;
                uint32_t end = end_of_code(lines, count, start, section->size & ~3U);
                end = end_of_code(section->lines.items, section->lines.count, start, end);
                return (Code){section, start, end};
            }
        }
    }
    return (Code){0};
}

static void describe_code(Buffer *out, const Object *image, Code code) {
    for (uint32_t offset = code.start; offset < code.end; offset += 4) {
        if (offset - code.start == 4 * MOST_LINES_SHOWN) {
            buffer_format(out, "  and %u more\n", (code.end - offset) / 4);
            break;
        }
        uint32_t address = code.section->address + offset;
        uint32_t word = section_word(image, code.section, offset);
        const Symbol *target = image_symbol_at(image, instruction_decode(word, address).immediate);
        bool is_named = target && target->value == instruction_decode(word, address).immediate;
        buffer_format(out, "  0x%08x  %08x  ", address, word);
        disassemble(out, word, address, is_named ? target->name : NULL);
        buffer_append_byte(out, '\n');
    }
}

// With semicolons, a line may have several syscalls. Each is matched with its own.
static unsigned syscalls_before(const Scope *scope, const Lexeme *word) {
    size_t count = 0;
    unsigned before = 0;
    for (const Lexeme *other = lexemes_on_line(scope->workspace, scope->file, word->line, &count);
         other < word; other++) {
        before += other->starts_statement && place_among(other->text, "syscall") == 0;
    }
    return before;
}

static void describe_what_line_does(Buffer *out, const Scope *scope, const Lexeme *word) {
    const Object *image = image_of(scope);
    Code code = code_of_line(scope, image, word->line);
    if (!code.section) {
        return;
    }
    if (place_among(word->text, "syscall") != 0) {
        buffer_append_text(out, macro_around(scope, word->line)
                                    ? "In one use of the macro, this line becomes:\n"
                                    : "This line becomes:\n");
        describe_code(out, image, code);
    }
    unsigned skipped = syscalls_before(scope, word);
    for (uint32_t offset = code.start; place_among(word->text, "syscall") == 0 && offset < code.end;
         offset += 4) {
        if (operation_of(section_word(image, code.section, offset)) == OP_SYSCALL &&
            skipped-- == 0) {
            describe_syscall(out, image, code.section->address + offset);
        }
    }
    buffer_append_byte(out, '\n');
}

// ---- The language's own words ----

static void describe_operation(Buffer *out, const Scope *scope, const Lexeme *word) {
    const DirectiveHelp *directive = help_for_directive(word->text);
    Slice mnemonic = slice_of(in_lower_case(&scope->workspace->answers, word->text));
    if (directive) {
        buffer_format(out, "%s %s\n  %s.\n", directive->name, directive->operands,
                      directive->summary ? directive->summary : "hilo accepts this and ignores it");
    } else if (reference_has_entry(mnemonic)) {
        describe_what_line_does(out, scope, word);
        reference_format_entry(out, mnemonic);
    }
}

static void describe_register(Buffer *out, Register number) {
    if (number < REGISTER_F0) {
        buffer_format(out, "%s is register %u\n", register_name(number), number);
    } else {
        buffer_format(out, "%s\n", register_name(number));
    }
    buffer_format(out, "  %s.\n", register_summary(number));
}

// ---- The program's names ----

static void describe_value(Buffer *out, const char *name, int64_t value) {
    buffer_format(out, "%s = %lld (0x%x)\n", name, (long long)value, (uint32_t)value);
}

// A replacement is only text. To learn its value, it is assembled after the other constants.
static void describe_replacement(Buffer *out, const Unit *unit, const NameDefinition *replacement) {
    Buffer text = {0};
    for (size_t i = 0; i < unit->record.definitions.count; i++) {
        const NameDefinition *other = &unit->record.definitions.items[i];
        if (other->kind == DEFINES_CONSTANT) {
            buffer_format(&text, "%s = %lld\n", other->name, (long long)other->value);
        } else if (other->kind == DEFINES_REPLACEMENT) {
            buffer_format(&text, ".eqv %s %s\n", other->name, other->text);
        }
    }
    buffer_format(&text, ".Lvalue = %s\n", replacement->text);
    Sources sources = {0};
    Diagnostics diagnostics = {0};
    CrossReference record = {0};
    object_free(assemble(sources_add(&sources, "", text.bytes, text.length), &sources,
                         &(AssemblyOptions){.cross_reference = &record}, &diagnostics));
    const NameDefinition *value = array_last(&record.definitions);
    if (diagnostics.error_count == 0 && value->kind == DEFINES_CONSTANT) {
        describe_value(out, replacement->name, value->value);
    }
    buffer_format(out, "%s stands for %s\n", replacement->name, replacement->text);
    cross_reference_free(&record);
    diagnostics_free(&diagnostics);
    sources_free(&sources);
    buffer_free(&text);
}

static void describe_label(Buffer *out, const Scope *scope, Target target) {
    const Object *image = image_of(scope);
    const char *name = target.definition->name;
    for (size_t i = 0; image && i < image->symbols.count; i++) {
        const Symbol *symbol = &image->symbols.items[i];
        Position place =
            strcmp(symbol->name, name) == 0 ? symbol_position(image, symbol) : (Position){0};
        if (symbol->section >= 0 && place.line == target.line &&
            file_named(scope->workspace, place.file) == target.file) {
            buffer_format(out, "%s is at 0x%08x, in %s\n", name, symbol->value,
                          image->sections.items[symbol->section].name);
            return;
        }
    }
    buffer_format(out, "%s is a label\n", name);
}

static bool is_comment_line(Workspace *workspace, File *file, uint32_t line) {
    size_t count = 0;
    const Lexeme *first = lexemes_on_line(workspace, file, line, &count);
    return count == 1 && first->kind == LEXEME_COMMENT;
}

// With the comment above it, which is where a procedure says what it takes.
static void quote_definition(Buffer *out, Workspace *workspace, Target target, uint32_t last) {
    uint32_t first = target.line;
    while (target.line - first < MOST_LINES_SHOWN &&
           is_comment_line(workspace, target.file, first - 1)) {
        first--;
    }
    buffer_format(out, "\n%s:%u\n", base_name(target.file->path), target.line);
    for (uint32_t line = first; line <= last && line < target.line + MOST_LINES_SHOWN; line++) {
        enum { LONGEST_LINE = 200 };
        Slice text = workspace_line(workspace, target.file->path, line);
        buffer_append(out, text.start, column_from_utf16(text, LONGEST_LINE) - 1);
        buffer_append_byte(out, '\n');
    }
}

static void describe_target(Buffer *out, const Scope *scope, const Lexeme *word, Target target) {
    const NameDefinition *definition = target.definition;
    uint32_t last_line = target.line;
    if (!definition) {
        buffer_format(out, "%.*s is defined here:", (int)word->text.length, word->text.start);
    } else if (definition->kind == DEFINES_MACRO) {
        if (word->starts_statement) {
            describe_what_line_does(out, scope, word);
        }
        buffer_format(out, "%s is a macro\n", definition->name);
        last_line = definition->last_line;
    } else if (definition->kind == DEFINES_REPLACEMENT) {
        describe_replacement(out, &target.root->unit, definition);
    } else if (definition->kind == DEFINES_CONSTANT) {
        describe_value(out, definition->name, definition->value);
    } else {
        describe_label(out, scope, target);
    }
    quote_definition(out, scope->workspace, target, last_line);
}

static void describe_word(Buffer *out, const Scope *scope, const Lexeme *word) {
    Target target = nearest_target(scope, word);
    const char *name = arena_copy(&scope->workspace->answers, word->text.start, word->text.length);
    if (target.file) {
        describe_target(out, scope, word, target);
    } else if (word->kind == LEXEME_OPERATION) {
        describe_operation(out, scope, word);
    } else if (word->kind == LEXEME_REGISTER && register_parse(word->text) != REGISTER_NONE) {
        describe_register(out, register_parse(word->text));
    } else if (word->kind == LEXEME_NAME && find_library_member(name, false)) {
        buffer_format(out, "%s is a routine of the built-in library\n", name);
    } else if (word->kind == LEXEME_NAME && register_loosely_named(word->text) != REGISTER_NONE) {
        describe_register(out, register_loosely_named(word->text));
    }
}

Position editor_hover(Workspace *workspace, Position place, Buffer *out) {
    Scope scope = scope_of(workspace, file_named(workspace, place.file));
    const Lexeme *word = lexeme_at(workspace, scope.file, place);
    size_t start = out->length;
    if (word) {
        describe_word(out, &scope, word);
    }
    Position position = out->length > start ? lexeme_position(scope.file, word) : (Position){0};
    scope_free(&scope);
    return position;
}
