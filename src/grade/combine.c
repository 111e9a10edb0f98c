// Links a submission with the teacher's files and a test's own data and stubs. The text is laid out
// as: the exit that a call returns to, the submission, another exit, the teacher's files, the
// stubs.

#include "grade/labels.h"
#include "hilo/runtime.h"

// ---- Code that is added ----

// An exit that changes no register.
static Object *make_exit(TestLink *link, const char *label, bool big_endian) {
    Object *object = make_end_of_text(big_endian);
    object->symbols.items[0].name = label;
    array_push(&link->made, object);
    return object;
}

// It lies just below the text, if there is room, so that it moves none of it.
static void add_return_point(TestLink *link, uint32_t text_base, bool big_endian) {
    Object *object = make_exit(link, RETURN_LABEL, big_endian);
    Section *section = &object->sections.items[0];
    section->has_address = text_base > section->size;
    section->address = text_base - section->size;
    array_push(&link->parts.handlers, object);
}

// A submission may move the location counter back with `.data ADDRESS`. An empty section then moves
// it on again, so that the teacher's data does not land on the submission's.
static void step_past_data(TestLink *link, const Objects *student, uint64_t base) {
    uint64_t next = base;
    uint64_t highest = 0;
    for (size_t i = 0; i < student->count; i++) {
        for (size_t j = 0; j < student->items[i]->sections.count; j++) {
            const Section *section = &student->items[i]->sections.items[j];
            if (section->kind == SECTION_DATA) {
                uint32_t alignment = section->alignment ? section->alignment : 1;
                next = section->size +
                       (section->has_address ? section->address : align_up(next, alignment));
                if (next > highest) {
                    highest = next;
                }
            }
        }
    }
    if (next < highest) {
        Object *marker = object_new("<end of data>", OBJECT_RELOCATABLE);
        object_add_section(marker, slice_of(".data"), SECTION_DATA);
        marker->needs = student->items[0]->needs;
        marker->sections.items[0].has_address = true;
        marker->sections.items[0].address = highest;
        array_push(&link->made, marker);
        array_push(&link->parts.objects, marker);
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

static void add_view(TestLink *link, const Object *object, Owner owner, bool is_member) {
    Object *view = (Object *)arena_copy(&link->arena, object, sizeof *object);
    memset(&view->symbols, 0, sizeof view->symbols);
    array_reserve(&view->symbols, object->symbols.count);
    for (size_t i = 0; i < object->symbols.count; i++) {
        array_push(&view->symbols, object->symbols.items[i]);
    }
    array_push(&link->views, (View){view, owner, is_member});
    array_push(is_member ? &link->parts.members : &link->parts.objects, view);
}

static void add_views(TestLink *link, const Objects *objects, Owner owner, bool are_members) {
    for (size_t i = 0; i < objects->count; i++) {
        add_view(link, objects->items[i], owner, are_members);
    }
}

static bool is_at_vector(const Section *section) {
    return section->has_address && EXCEPTION_VECTOR - section->address < section->size;
}

// The exception vector is an entry point too. A submission's own kernel text gives up its address,
// and so goes after the teacher's.
static void move_kernel_text(TestLink *link, Object *view) {
    view->sections.items = (Section *)arena_copy(&link->arena, view->sections.items,
                                                 view->sections.count * sizeof(Section));
    for (size_t i = 0; i < view->sections.count; i++) {
        Section *section = &view->sections.items[i];
        if (is_at_vector(section)) {
            section->has_address = false;
            add_note(&link->feedback->guesses,
                     "exceptions go to the teacher's handler, and not to the one in %s",
                     view->name);
        }
    }
}

static bool handles_exceptions(const Objects *objects) {
    for (size_t i = 0; i < objects->count; i++) {
        for (size_t j = 0; j < objects->items[i]->sections.count; j++) {
            if (is_at_vector(&objects->items[i]->sections.items[j])) {
                return true;
            }
        }
    }
    return false;
}

static void gather(TestLink *link, const Attempt *attempt) {
    const Plan *plan = link->plan;
    const TeacherCode *files = &plan->build->files;
    const ProgramParts *teacher = attempt->has_delay_slots ? &files->delayed : &files->plain;
    const ProgramParts *test =
        attempt->has_delay_slots ? &plan->fixture.delayed : &plan->fixture.plain;
    const Objects *student = &attempt->parts.objects;
    bool big_endian =
        student->count ? student->items[0]->needs.big_endian : plan->build->options.big_endian;

    if (plan->call) {
        add_return_point(link, plan->settings.build.link.layout.text, big_endian);
    }
    add_all(&link->parts.handlers, &teacher->handlers);
    add_views(link, student, OWNER_STUDENT, false);
    for (size_t i = 0; handles_exceptions(&teacher->handlers) && i < link->views.count; i++) {
        move_kernel_text(link, link->views.items[i].object);
    }
    if (has_text(&teacher->objects) || has_text(&test->objects)) {
        // A program with no exit of its own must not run on into the teacher's code.
        array_push(&link->parts.objects, make_exit(link, "__end_of_submission", big_endian));
    }
    if (teacher->objects.count || test->objects.count) {
        step_past_data(link, student, plan->settings.build.link.layout.data);
    }
    add_views(link, &teacher->objects, OWNER_TEACHER, false);
    add_views(link, &test->objects, OWNER_TEST, false);
    for (size_t i = 0; i < teacher->members.count; i++) {
        add_view(link, teacher->members.items[i],
                 i < plan->build->archive_count ? OWNER_TEACHER_ARCHIVE : OWNER_TEACHER, true);
    }
    add_views(link, &attempt->parts.members, OWNER_STUDENT, true);
    add_all(&link->parts.libraries, &teacher->libraries);
    add_all(&link->parts.libraries, &attempt->parts.libraries);
}

static void test_link_free(TestLink *link) {
    for (size_t i = 0; i < link->made.count; i++) {
        object_free(link->made.items[i]);
    }
    array_free(&link->made);
    array_free(&link->parts.handlers);
    array_free(&link->parts.objects);
    array_free(&link->parts.members);
    array_free(&link->parts.libraries);
    for (size_t i = 0; i < link->views.count; i++) {
        array_free(&link->views.items[i].object->symbols);
    }
    array_free(&link->views);
    arena_free(&link->arena);
}

// ---- The image ----

static bool is_tests_own(const Trial *trial, const Symbol *symbol) {
    const char *file = symbol_position(trial->image, symbol).file;
    return file && strcmp(file, FIXTURE_NAME) == 0 && fixture_defines(trial->plan, symbol->name);
}

// A name means the test's own label, or else the global one, or else the first.
static void index_labels(Trial *trial) {
    const Symbol *symbols = trial->image->symbols.items;
    for (size_t i = 0; i < trial->image->symbols.count; i++) {
        if (symbols[i].section == SYMBOL_UNDEFINED) {
            continue;
        }
        const Symbol *earlier = find_test_label(trial, symbols[i].name);
        if (!earlier || is_tests_own(trial, &symbols[i]) ||
            (symbol_is_exported(&symbols[i]) && !symbol_is_exported(earlier) &&
             !is_tests_own(trial, earlier))) {
            map_set(&trial->labels, slice_of(symbols[i].name), i);
        }
    }
}

const Symbol *find_test_label(const Trial *trial, const char *name) {
    uint32_t index = 0;
    bool is_known = map_find(&trial->labels, slice_of(name), &index);
    return is_known ? &trial->image->symbols.items[index] : NULL;
}

// The procedure that takes this one's place, or NULL.
static const Symbol *replacement_for(const Trial *trial, const Symbol *symbol) {
    Slice name = slice_of(symbol->name);
    const char *dot = strrchr(symbol->name, '.');
    if (dot && strcmp(dot, REPLACED_SUFFIX) == 0) {
        name.length = dot - symbol->name;
    } else if (!has_word(&trial->plan->stubs, symbol->name)) {
        return NULL;
    }
    uint32_t index = 0;
    return map_find(&trial->labels, name, &index) ? &trial->image->symbols.items[index] : NULL;
}

// Whether another procedure may start in the `size` bytes at a symbol, as it does when an empty
// `inner:` stands directly above `outer:`. The symbols are in the order of their addresses.
static bool shares_its_start(const Object *image, size_t index, uint32_t size) {
    const Symbol *symbols = image->symbols.items;
    size_t first = index;
    while (first > 0 && symbols[first - 1].value == symbols[index].value) {
        first--;
    }
    for (size_t i = first;
         i < image->symbols.count && symbols[i].value - symbols[index].value < size; i++) {
        if (symbols[i].section >= 0 && symbols[i].type != SYMBOL_INTERNAL &&
            strcmp(symbols[i].name, symbols[index].name) != 0) {
            return true;
        }
    }
    return false;
}

// Uses of a replaced procedure by name already go to its replacement. A jump at its start catches
// the rest: falling into it, and calls inside a shared library or another assembler's object.
static void divert_replaced_procedures(const Trial *trial) {
    Object *image = trial->image;
    uint32_t size = image->needs.delay_slots == DELAY_SLOTS_ON ? 8 : 4;
    for (size_t i = 0; image->symbols.items && i < image->symbols.count; i++) {
        const Symbol *symbol = &image->symbols.items[i];
        const Symbol *target = symbol->section >= 0 ? replacement_for(trial, symbol) : NULL;
        if (!target || target->value == symbol->value || (target->value ^ symbol->value) >> 28) {
            continue;
        }
        Section *section = &image->sections.items[symbol->section];
        uint32_t offset = symbol->value - section->address;
        if (section_is_code(section) && (uint64_t)offset + size <= section->bytes.length &&
            !shares_its_start(image, i, size)) {
            const int32_t operands[MAX_OPERANDS] = {(int32_t)(target->value % (1 << 28))};
            memset(section->bytes.bytes + offset, 0, size);
            write_number(section->bytes.bytes + offset, 4, image->needs.big_endian,
                         instruction_encode(OP_J, operands));
        }
    }
}

static Object *link_parts(const Attempt *attempt, Trial *trial, BuildOptions options,
                          Feedback *feedback, Diagnostics *diagnostics) {
    const Plan *plan = trial->plan;
    TestLink link = {.plan = plan, .entry = plan->settings.build.link.entry, .feedback = feedback};
    gather(&link, attempt);
    bool is_settled = settle_labels(&link, diagnostics);
    options.link.entry = link.entry;
    // The linker must seek the procedure only if it could be in an archive. If it is missing, the
    // test has better words for that than the linker has.
    if (plan->call && !link.parts.members.count && !plan->library.count) {
        options.link.entry = RETURN_LABEL;
    }
    Object *image = is_settled ? program_link(&link.parts, &options, diagnostics) : NULL;
    if (is_settled && !image && plan->allows_undefined) {
        image = link_unfinished(&link, options, trial);
    }
    if (image && trial->undefined.count) {
        trial->unlinked = *diagnostics;
        *diagnostics = (Diagnostics){0};
    }
    test_link_free(&link);
    if (image && plan->library.count) {
        add_library_sources(image, attempt->submission->sources);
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
    if (size > plan->settings.load.limits.memory) {
        report_error(diagnostics, (Position){0},
                     "the program declares %llu bytes, but its limit is %llu bytes of memory", size,
                     (unsigned long long)plan->settings.load.limits.memory);
    }
    return size > plan->settings.load.limits.memory;
}

static Object *make_image(const Attempt *attempt, Trial *trial, Feedback *feedback,
                          Diagnostics *diagnostics) {
    const Plan *plan = trial->plan;
    BuildOptions options = {
        .assembly = plan->build->options,
        .link = plan->settings.build.link,
        .sysroot = plan->settings.build.sysroot,
        .library_path = plan->settings.build.library_path,
        .defers_constructors = plan->call != NULL,
        .limits_library = true,
        .library = {.items = plan->library.items, .count = plan->library.count}};
    if (!attempt->is_executable) {
        return is_too_large(attempt, plan, diagnostics)
                   ? NULL
                   : link_parts(attempt, trial, options, feedback, diagnostics);
    }
    if (plan->call || plan->fixture_text || has_rules(&plan->rules) ||
        plan->build->files.plain.objects.count) {
        report_error(diagnostics, (Position){.file = attempt->files.items[0]->name},
                     "this is a finished executable, but the test needs source or objects");
        return NULL;
    }
    return program_build(&attempt->files, attempt->submission->sources, &options, diagnostics);
}

// With no label to start at, the order of the files decides which of them runs.
static void note_first_file(const Trial *trial, const Attempt *attempt, Feedback *feedback) {
    const char *file = image_position(trial->image, trial->image->entry).file;
    if (file && attempt->files.count > 1 && !trial->plan->build->program.count &&
        starts_at_first_instruction(trial)) {
        add_note(&feedback->guesses, "no file has a main, so the program starts in %s", file);
    }
}

bool starts_at_first_instruction(const Trial *trial) {
    return !trial->plan->settings.build.link.entry && !find_test_label(trial, "main") &&
           !find_test_label(trial, "__start") && !find_test_label(trial, "_start");
}

bool link_test(Trial *trial, const Attempt *attempt, Feedback *feedback, Diagnostics *diagnostics) {
    const Plan *plan = trial->plan;
    trial->image = make_image(attempt, trial, feedback, diagnostics);
    if (!trial->image) {
        return false;
    }
    index_labels(trial);
    const Symbol *procedure = plan->call ? find_test_label(trial, plan->call) : NULL;
    if (procedure) {
        trial->image->entry = procedure->value;
    }
    if (!attempt->is_executable) {
        divert_replaced_procedures(trial);
    }
    note_first_file(trial, attempt, feedback);
    return true;
}
