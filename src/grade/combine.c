// Links a submission with the teacher's files and a test's own data and stubs.
//
// Students rarely write .globl, and they choose the same names as their teachers do. So each object
// is linked through a view with its own copy of the symbols, in which a label is made global just
// where another party needs it, and the teacher's win every clash.

#include "grade/trial.h"
#include "system/built_in.h"

typedef enum { PARTY_TEST, PARTY_STUDENT, PARTY_TEACHER } Party; // By whose label is preferred.

typedef struct {
    Object *object;
    Party party;
} View;

typedef struct {
    ProgramParts parts; // Borrows its objects.
    Array(View) views;
    Map globals;
    Objects made;
    Arena arena;
} Combination;

// ---- Who sees which label ----

static void add_views(Combination *combination, const Objects *objects, Party party) {
    for (size_t i = 0; i < objects->count; i++) {
        const Object *object = objects->items[i];
        Object *view = (Object *)arena_copy(&combination->arena, object, sizeof *object);
        view->symbols.items = (Symbol *)arena_copy(&combination->arena, object->symbols.items,
                                                   object->symbols.count * sizeof(Symbol));
        array_push(&combination->views, (View){view, party});
        array_push(&combination->parts.objects, view);
    }
}

static bool is_global(const Combination *combination, const char *name) {
    uint32_t unused = 0;
    return map_find(&combination->globals, slice_of(name), &unused);
}

static void settle_globals(Combination *combination, Party party) {
    for (size_t i = 0; i < combination->views.count; i++) {
        const View *view = &combination->views.items[i];
        for (size_t j = 0; view->party == party && j < view->object->symbols.count; j++) {
            Symbol *symbol = &view->object->symbols.items[j];
            uint32_t owner = party;
            map_find(&combination->globals, slice_of(symbol->name), &owner);
            if (symbol->section < 0) {
                continue;
            }
            if (party == PARTY_TEST || owner != party) {
                symbol->binding = BINDING_LOCAL;
            } else if (party == PARTY_TEACHER && strcmp(symbol->name, "main") == 0) {
                symbol->binding = BINDING_GLOBAL;
            }
            if (symbol->binding != BINDING_LOCAL) {
                map_set(&combination->globals, slice_of(symbol->name), party);
            }
        }
    }
}

// Makes global each label of `party` that another party uses and nobody offers.
static void export_wanted(Combination *combination, Party party) {
    Map wanted = {0};
    for (size_t i = 0; i < combination->views.count; i++) {
        const View *view = &combination->views.items[i];
        for (size_t j = 0; view->party != party && j < view->object->symbols.count; j++) {
            if (view->object->symbols.items[j].section == SYMBOL_UNDEFINED) {
                map_set(&wanted, slice_of(view->object->symbols.items[j].name), 0);
            }
        }
    }
    for (size_t i = 0; wanted.count && i < combination->views.count; i++) {
        const View *view = &combination->views.items[i];
        for (size_t j = 0; view->party == party && j < view->object->symbols.count; j++) {
            Symbol *symbol = &view->object->symbols.items[j];
            uint32_t unused = 0;
            if (symbol->section >= 0 && map_find(&wanted, slice_of(symbol->name), &unused) &&
                !is_global(combination, symbol->name)) {
                symbol->binding = BINDING_GLOBAL;
                map_set(&combination->globals, slice_of(symbol->name), party);
            }
        }
    }
    map_free(&wanted);
}

// ---- Code that is added ----

// An exit that changes no register.
static Object *make_exit(Combination *combination, const char *label, bool big_endian) {
    Object *object = make_end_of_text(big_endian);
    object->symbols.items[0].name = label;
    array_push(&combination->made, object);
    return object;
}

// It lies just below the text, if there is room, so that it moves none of it.
static void add_return_point(Combination *combination, uint32_t text_base, bool big_endian) {
    Object *object = make_exit(combination, RETURN_LABEL, big_endian);
    Section *section = &object->sections.items[0];
    section->has_address = text_base > section->size;
    section->address = text_base - section->size;
    array_push(&combination->parts.handlers, object);
}

// A submission may move the location counter back with `.data ADDRESS`. An empty section then moves
// it on again, so that the teacher's data does not land on the submission's.
static void step_past_data(Combination *combination, const Objects *student, uint64_t base) {
    uint64_t next = base;
    uint64_t highest = 0;
    for (size_t i = 0; i < student->count; i++) {
        for (size_t j = 0; j < student->items[i]->sections.count; j++) {
            const Section *section = &student->items[i]->sections.items[j];
            if (section->kind == SECTION_DATA) {
                uint32_t alignment = section->alignment ? section->alignment : 1;
                next = section->size +
                       (section->has_address ? section->address : align_up(next, alignment));
                highest = next > highest ? next : highest;
            }
        }
    }
    if (next < highest) {
        Object *marker = object_new("<end of data>", OBJECT_RELOCATABLE);
        object_add_section(marker, slice_of(".data"), SECTION_DATA);
        marker->needs = student->items[0]->needs;
        marker->sections.items[0].has_address = true;
        marker->sections.items[0].address = highest;
        array_push(&combination->made, marker);
        array_push(&combination->parts.objects, marker);
    }
}

static bool has_text(const Objects *objects) {
    for (size_t i = 0; i < objects->count; i++) {
        for (size_t j = 0; j < objects->items[i]->sections.count; j++) {
            const Section *section = &objects->items[i]->sections.items[j];
            if (section->kind == SECTION_TEXT && section->size > 0) {
                return true;
            }
        }
    }
    return false;
}

static void add_all(Objects *list, const Objects *more) {
    for (size_t i = 0; i < more->count; i++) {
        array_push(list, more->items[i]);
    }
}

static void gather(Combination *combination, const Attempt *attempt, const Plan *plan) {
    const TeacherCode *files = &plan->build->files;
    const ProgramParts *teacher = attempt->has_delay_slots ? &files->delayed : &files->plain;
    const ProgramParts *test =
        attempt->has_delay_slots ? &plan->fixture.delayed : &plan->fixture.plain;
    const Objects *student = &attempt->parts.objects;
    bool big_endian =
        student->count ? student->items[0]->needs.big_endian : plan->build->options.big_endian;

    if (plan->call) {
        add_return_point(combination, plan->link.layout.text, big_endian);
    }
    add_all(&combination->parts.handlers, &teacher->handlers);
    add_views(combination, student, PARTY_STUDENT);
    if (has_text(&teacher->objects) || has_text(&test->objects)) {
        // A program with no exit of its own must not run on into the teacher's code.
        array_push(&combination->parts.objects,
                   make_exit(combination, "__end_of_submission", big_endian));
    }
    if (teacher->objects.count || test->objects.count) {
        step_past_data(combination, student, plan->link.layout.data);
    }
    add_views(combination, &teacher->objects, PARTY_TEACHER);
    add_views(combination, &test->objects, PARTY_TEST);
    add_all(&combination->parts.members, &teacher->members);
    add_all(&combination->parts.members, &attempt->parts.members);
    add_all(&combination->parts.libraries, &teacher->libraries);
    add_all(&combination->parts.libraries, &attempt->parts.libraries);

    settle_globals(combination, PARTY_TEST);
    settle_globals(combination, PARTY_TEACHER);
    settle_globals(combination, PARTY_STUDENT);
    export_wanted(combination, PARTY_TEST);
    export_wanted(combination, PARTY_STUDENT);
}

static void combination_free(Combination *combination) {
    for (size_t i = 0; i < combination->made.count; i++) {
        object_free(combination->made.items[i]);
    }
    array_free(&combination->made);
    array_free(&combination->parts.handlers);
    array_free(&combination->parts.objects);
    array_free(&combination->parts.members);
    array_free(&combination->parts.libraries);
    array_free(&combination->views);
    map_free(&combination->globals);
    arena_free(&combination->arena);
}

// ---- The image ----

const Symbol *find_test_label(const Object *image, const Plan *plan, const char *name) {
    for (size_t i = fixture_defines(plan, name) ? image->symbols.count : 0; i-- > 0;) {
        const Symbol *symbol = &image->symbols.items[i];
        const char *file = strcmp(symbol->name, name) ? NULL : symbol_position(image, symbol).file;
        if (file && strcmp(file, FIXTURE_NAME) == 0) {
            return symbol;
        }
    }
    return object_find_symbol(image, slice_of(name));
}

// Overwrites the start of each procedure of the stub's name with a jump to the stub. That catches
// every way in: a call, a branch or a pointer.
static void divert_to_stub(Object *image, const Symbol *stub) {
    uint32_t size = image->needs.delay_slots == DELAY_SLOTS_ON ? 8 : 4;
    const int32_t target[MAX_OPERANDS] = {(int32_t)(stub->value % (1 << 28))};
    for (size_t i = 0; i < image->symbols.count; i++) {
        const Symbol *symbol = &image->symbols.items[i];
        if (symbol->section < 0 || symbol->value == stub->value ||
            strcmp(symbol->name, stub->name) != 0) {
            continue;
        }
        Section *section = &image->sections.items[symbol->section];
        uint32_t offset = symbol->value - section->address;
        if (section_is_code(section) && (uint64_t)offset + size <= section->bytes.length) {
            memset(section->bytes.bytes + offset, 0, size);
            write_number(section->bytes.bytes + offset, 4, image->needs.big_endian,
                         instruction_encode(OP_J, target));
        }
    }
}

static Object *link_parts(const Attempt *attempt, const Plan *plan, BuildOptions options,
                          Diagnostics *diagnostics) {
    Combination combination = {0};
    gather(&combination, attempt, plan);
    // The linker must seek the procedure only if it could be in an archive. If it is missing, the
    // test has better words for that than the linker has.
    if (plan->call && !combination.parts.members.count && !plan->library.count) {
        options.link.entry = RETURN_LABEL;
    }
    Object *image = program_link(&combination.parts, &options, diagnostics);
    combination_free(&combination);
    if (image && plan->library.count) {
        add_library_sources(image, attempt->submission->sources);
    }
    const Symbol *procedure = image && plan->call ? find_test_label(image, plan, plan->call) : NULL;
    if (procedure) {
        image->entry = procedure->value;
    }
    for (size_t i = 0; image && i < plan->stubs.count; i++) {
        divert_to_stub(image, find_test_label(image, plan, plan->stubs.items[i]));
    }
    return image;
}

// Linking would copy all of it for every test, only for the loader to refuse it.
static bool is_too_large(const Attempt *attempt, const Plan *plan, Diagnostics *diagnostics) {
    unsigned long long size = 0;
    for (size_t i = 0; i < attempt->parts.objects.count; i++) {
        const Object *object = attempt->parts.objects.items[i];
        for (size_t j = 0; j < object->sections.count; j++) {
            size += object->sections.items[j].bytes.length;
        }
    }
    if (size > plan->limits.memory) {
        report_error(diagnostics, (Position){0},
                     "the program declares %llu bytes, but its limit is %llu bytes of memory", size,
                     (unsigned long long)plan->limits.memory);
    }
    return size > plan->limits.memory;
}

Object *link_test(const Attempt *attempt, const Plan *plan, Diagnostics *diagnostics) {
    BuildOptions options = {
        .assembly = plan->build->options,
        .link = plan->link,
        .limits_library = true,
        .library = {.items = plan->library.items, .count = plan->library.count}};
    if (!attempt->is_executable) {
        return is_too_large(attempt, plan, diagnostics)
                   ? NULL
                   : link_parts(attempt, plan, options, diagnostics);
    }
    if (plan->call || plan->fixture_text || plan->forbidden.count ||
        plan->build->files.plain.objects.count) {
        report_error(diagnostics, (Position){.file = attempt->files.items[0]->name},
                     "this is a finished executable, but the test needs source or objects");
        return NULL;
    }
    return program_build(&attempt->files, attempt->submission->sources, &options, diagnostics);
}
