// Reads how a test's program is built, and assembles all of it that is the teacher's. That is done
// once, however many submissions there are, and its errors are mistakes in the suite.

#include "grade/reader.h"

void teacher_code_free(TeacherCode *code) {
    program_parts_free(&code->plain);
    program_parts_free(&code->delayed);
}

// ---- The teacher's files ----

static SourceList read_file_names(Reader *reader, const char *key) {
    const Node *node = setting(reader, key);
    SourceList files = {0};
    for (size_t i = 0; i < item_count(node); i++) {
        Source *file = read_file_name(reader, item_at(node, i));
        if (file) {
            array_push(&files, file);
        }
    }
    return files;
}

static void make_shared_libraries(Reader *reader, Objects *libraries, AssemblyOptions assembly,
                                  Diagnostics *diagnostics) {
    BuildOptions options = {.product = PRODUCT_SHARED_LIBRARY, .assembly = assembly};
    SourceList files = read_file_names(reader, "shared");
    for (size_t i = 0; i < files.count; i++) {
        SourceList one = {.items = &files.items[i], .count = 1};
        Object *library = program_build(&one, reader->sources, &options, diagnostics);
        if (library) {
            library->name = arena_copy_text(&library->arena, files.items[i]->name);
            array_push(libraries, library);
        }
    }
    array_free(&files);
}

// Returns how many of the members come from the key `archive`.
static size_t assemble_files(Reader *reader, ProgramParts *parts, AssemblyOptions assembly,
                             Diagnostics *diagnostics) {
    BuildOptions options = {.assembly = assembly};
    SourceList files = read_file_names(reader, "archive");
    program_assemble(parts, &files, reader->sources, &options, diagnostics);
    for (size_t i = 0; i < parts->objects.count; i++) {
        array_push(&parts->members, parts->objects.items[i]);
    }
    parts->objects.count = 0;
    size_t archive_count = parts->members.count;
    array_free(&files);

    files = read_file_names(reader, "files");
    options.handlers = read_file_names(reader, "handler");
    program_assemble(parts, &files, reader->sources, &options, diagnostics);
    array_free(&files);
    array_free(&options.handlers);
    make_shared_libraries(reader, &parts->libraries, assembly, diagnostics);
    return archive_count;
}

static AssemblyOptions with_delay_slots(AssemblyOptions options) {
    options.slots = options.slots == SLOTS_AS_WRITTEN ? SLOTS_AS_WRITTEN : SLOTS_FILLED;
    return options;
}

static Build *read_build(Reader *reader, AssemblyOptions options) {
    Build *build = arena_allocate(reader->arena, sizeof *build);
    array_push(&reader->suite->builds, build);
    build->suite = reader->suite;
    build->program = read_yaml_words(reader, setting(reader, "program"));
    for (size_t i = 0; i < build->program.count; i++) {
        map_set(&reader->suite->program_names, slice_of(build->program.items[i]), 0);
    }
    SourceList reference = read_file_names(reader, "reference");
    for (size_t i = 0; i < reference.count; i++) {
        array_push(&build->reference, arena_copy_text(reader->arena, reference.items[i]->name));
    }
    array_free(&reference);
    build->options = options;
    build->options.indexes = &reader->suite->indexes;
    build->options.bare = false; // That is a rule for the submission alone.

    Diagnostics errors = {0};
    build->options.relocates_branches = true;
    build->archive_count = assemble_files(reader, &build->files.plain, build->options, &errors);
    if (errors.error_count) {
        diagnostics_append(reader->diagnostics, &errors);
    } else {
        assemble_files(reader, &build->files.delayed, with_delay_slots(build->options), &errors);
    }
    diagnostics_free(&errors);
    build->options.bare = options.bare;
    return build;
}

static Build *choose_build(Reader *reader, AssemblyOptions options) {
    bool is_own = test_changes_assembly(reader);
    for (size_t i = 0; i < reader->test->count; i++) {
        is_own |= find_word("program reference files archive shared handler",
                            reader->test->keys[i]->text) >= 0;
    }
    if (is_own) {
        return read_build(reader, options);
    }
    if (!reader->common_build) {
        reader->common_build = read_build(reader, options);
        reader->common_build->is_common = true;
    }
    return reader->common_build;
}

// ---- A test's data and stubs ----

// They are assembled as one file, so that a stub can use the data.
typedef struct {
    Buffer text;
    Array(uint32_t) origins; // The suite's line for each of its own.
} Fixture;

static void add_lines(Fixture *fixture, const Node *origin, const char *text) {
    uint32_t line = origin->position.line + (origin->is_block && text == origin->text.start);
    while (*text) {
        size_t length = strcspn(text, "\n");
        buffer_format(&fixture->text, "%.*s\n", (int)length, text);
        array_push(&fixture->origins, line);
        line += origin->is_block;
        text += length + (text[length] == '\n');
    }
}

static void add_data(Reader *reader, Fixture *fixture, const Node *data) {
    if (data && data->kind == NODE_MAP) {
        NamedTexts lines = read_named_texts(reader, data);
        for (size_t i = 0; i < lines.count; i++) {
            add_lines(fixture, data->keys[i],
                      arena_format(reader->arena, ".data\n%s: %s", lines.items[i].name,
                                   lines.items[i].text.start));
        }
        return;
    }
    for (size_t i = 0; i < item_count(data); i++) {
        Slice text = {0};
        if (read_yaml_text(reader, item_at(data, i), &text)) {
            add_lines(fixture, data, ".data");
            add_lines(fixture, item_at(data, i), text.start);
        }
    }
}

// A stub is its instructions, or just the number that it returns.
static void add_stubs(Reader *reader, Fixture *fixture, Plan *plan) {
    const Node *node = setting(reader, "stubs");
    NamedTexts stubs = read_named_texts(reader, node);
    list_allocate(reader->arena, &plan->stubs, stubs.count);
    for (size_t i = 0; i < stubs.count; i++) {
        const char *code = stubs.items[i].text.start;
        int64_t result = 0;
        if (text_to_integer(code, &result)) {
            code = arena_format(reader->arena, "li $v0, %d", (int32_t)result);
        }
        add_lines(fixture, node->keys[i],
                  arena_format(reader->arena, ".text\n%s:", stubs.items[i].name));
        add_lines(fixture, node->items[i], code);
        add_lines(fixture, node->keys[i], ".text\njr $ra\nnop");
        plan->stubs.items[plan->stubs.count++] = stubs.items[i].name;
    }
}

// The linker seeks the first procedure, as the entry. It takes any other from an archive or the
// library only if some code uses it.
static void add_later_calls(Reader *reader, Fixture *fixture, const Plan *plan) {
    for (size_t i = 1; i < plan->calls.count; i++) {
        if (plan->build->files.plain.members.count ||
            has_word(&plan->library, plan->calls.items[i])) {
            add_lines(fixture, reader->test,
                      arena_format(reader->arena, ".text\njal %s\nnop", plan->calls.items[i]));
        }
    }
}

static void blame_suite(Reader *reader, const Fixture *fixture, Diagnostics *errors) {
    for (size_t i = 0; i < errors->list.count; i++) {
        const Diagnostic *error = &errors->list.items[i];
        size_t index =
            error->position.line - 1 < fixture->origins.count ? error->position.line - 1 : 0;
        Node place = {.position = {.file = reader->test->position.file,
                                   .line = fixture->origins.items[index]}};
        if (error->severity == SEVERITY_ERROR) {
            mistake(reader, &place, "%s", error->message);
        }
    }
}

// The directive after a label, as in `name: .half 1, 2`, gives the size of the values expected
// there.
static void read_declared_units(Plan *plan) {
    static const char DIRECTIVES[] = ".word .half .byte .float .double .asciiz .ascii";
    const char *word = plan->fixture_text;
    for (size_t length; *(word += strspn(word, " \t\n")); word += length) {
        length = strcspn(word, ": \t\n");
        if (word[length] != ':') {
            continue;
        }
        Slice label = {word, length++};
        const char *directive = word + length + strspn(word + length, " \t\n");
        int unit = find_word(DIRECTIVES, (Slice){directive, strcspn(directive, " \t\n")});
        uint32_t known = LABEL_OF_CODE;
        map_find(&plan->fixture_labels, label, &known);
        if (unit >= 0 && known == LABEL_OF_OTHER_DATA) {
            map_set(&plan->fixture_labels, label, unit >= UNIT_STRING ? UNIT_BYTE : unit);
        }
    }
}

static void index_fixture(Plan *plan) {
    const Object *object = plan->fixture.plain.objects.items[0];
    for (size_t i = 0; i < object->symbols.count; i++) {
        const Symbol *symbol = &object->symbols.items[i];
        bool is_code =
            symbol->section >= 0 && section_is_code(&object->sections.items[symbol->section]);
        if (symbol->section != SYMBOL_UNDEFINED && symbol->type != SYMBOL_INTERNAL) {
            map_set(&plan->fixture_labels, slice_of(symbol->name),
                    is_code ? LABEL_OF_CODE : LABEL_OF_OTHER_DATA);
        }
    }
    read_declared_units(plan);
}

static void read_fixture(Reader *reader, Plan *plan) {
    Fixture fixture = {0};
    add_data(reader, &fixture, node_find(reader->top, "data"));
    add_data(reader, &fixture, node_find(reader->test, "data"));
    add_stubs(reader, &fixture, plan);
    add_later_calls(reader, &fixture, plan);
    if (fixture.text.length) {
        plan->fixture_text = arena_copy_text(reader->arena, buffer_text(&fixture.text));
        Sources sources = {0};
        Source *file = sources_add(&sources, FIXTURE_NAME, fixture.text.bytes, fixture.text.length);
        SourceList files = {&file, 1, 1};
        BuildOptions options = {.assembly = plan->build->options};
        options.assembly.bare = false;
        Diagnostics errors = {0};
        if (program_assemble(&plan->fixture.plain, &files, &sources, &options, &errors) &&
            plan->fixture.plain.objects.count) {
            index_fixture(plan);
            options.assembly = with_delay_slots(options.assembly);
            program_assemble(&plan->fixture.delayed, &files, &sources, &options, &errors);
        }
        blame_suite(reader, &fixture, &errors);
        diagnostics_free(&errors);
        sources_free(&sources);
    }
    buffer_free(&fixture.text);
    array_free(&fixture.origins);
}

// ---- What a submission may use ----

static void read_library(Reader *reader, Plan *plan) {
    const Node *node = setting(reader, "library");
    plan->library = read_yaml_words(reader, node);
    Buffer routines = {0};
    for (size_t i = 0; node && library_routine(i); i++) {
        buffer_format(&routines, "%s ", library_routine(i));
    }
    for (size_t i = 0; i < item_count(node); i++) {
        read_yaml_choice(reader, item_at(node, i), "in the built-in library",
                         buffer_text(&routines));
    }
    buffer_free(&routines);
}

// A mistake in the board's file is reported once, and not for each test.
static void read_board(Reader *reader, Settings *settings) {
    if (settings->board && mistakes_met(reader) == 0 &&
        settings_open_board(settings, reader->suite->folder, reader->sources,
                            reader->diagnostics)) {
        Board *kept = arena_allocate(reader->arena, sizeof *kept);
        *kept = *settings->build.assembly.board;
        settings->build.assembly.board = kept;
    }
}

void read_building(Reader *reader, Plan *plan) {
    read_board(reader, &plan->settings);
    Build *build = choose_build(reader, plan->settings.build.assembly);
    if (plan->settings.load.limits.memory > build->memory_limit) {
        build->memory_limit = plan->settings.load.limits.memory;
    }
    plan->build = build;
    if (plan->call) {
        plan->settings.build.link.entry = plan->call;
    }
    // The name is the same for everyone, so that $sp is too.
    plan->settings.load.name = build->program.count ? build->program.items[0] : "program";
    read_library(reader, plan);
    read_fixture(reader, plan);
    read_yaml_flag(reader, setting(reader, "public"), &plan->is_public);
    read_yaml_flag(reader, setting(reader, "unfinished"), &plan->allows_undefined);
}
