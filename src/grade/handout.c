// Makes a handout. It writes the visible tests as a suite of their own, and then reads that suite
// as a student's page will. The files that this reading opens are the only ones that it takes.

#include "hilo/handout.h"

#include "grade/secrets.h"
#include "hilo/asm.h"

#include <stdlib.h>

#define SUITE_NAME "suite.yaml"

typedef struct {
    Handout *handout;
    const Suite *suite;
    Sources *sources;
    Diagnostics *diagnostics;
    const Test *first; // Of the visible tests.
} Maker;

static void hand_out(Handout *handout, const char *name, Slice contents, HandoutRole role) {
    Arena *arena = &handout->arena;
    contents.start = arena_copy(arena, contents.start, contents.length);
    array_push(&handout->files, (HandoutFile){arena_copy_text(arena, name), contents, role});
}

static Slice contents_of(const Source *file) {
    return (Slice){file->bytes, file->length};
}

// ---- The teacher's code ----

static bool is_code_public(const Maker *maker, const Test *test) {
    static const char *const KEYS[] = {"files", "archive", "shared", "stubs", "handler"};
    for (size_t i = 0; !test->plan->is_public && i < COUNT_OF(KEYS); i++) {
        const Node *code = setting_of(maker->suite, test, KEYS[i]);
        if (code && (code->count || code->text.length)) {
            report_error(maker->diagnostics, code->position,
                         "the test '%s' needs the code in '%s', which anyone who has the page "
                         "could read",
                         test->name, KEYS[i]);
            report_note(maker->diagnostics,
                        "if students may see that code, add 'public: true'; if not, give the test "
                        "'hidden: true'");
            return false;
        }
    }
    return true;
}

static bool passes_every_test(const Maker *maker) {
    Session *session = allocate(sizeof *session);
    session_open(session, ENGINE_AUTO);
    Submission own = {maker->sources, .folder = maker->suite->folder};
    Marks marks = grade_submission(&(Grader){.session = session}, maker->suite, &own);
    bool passes = marks.failures == 0;
    marks_free(&marks);
    session_close(session);
    free(session);
    return passes;
}

static const HandoutFile *find_copy(const Maker *maker, const Node *name) {
    Source *answer = open_beside_suite(maker->suite, maker->sources, name->text.start);
    const HandoutFile *copy = NULL;
    for (size_t i = 0; answer && !copy && i < maker->handout->files.count; i++) {
        const HandoutFile *file = &maker->handout->files.items[i];
        Sources scratch = {0};
        if (have_same_text(answer, sources_add(&scratch, file->name, file->contents.start,
                                               file->contents.length))) {
            copy = file;
        }
        sources_free(&scratch);
    }
    return copy;
}

// An answer in several files may share some with the starter. All of them would give it away.
static const HandoutFile *find_answer(const Maker *maker, const Node *names) {
    const HandoutFile *copy = NULL;
    bool are_all_there = true;
    for (size_t i = 0; i < item_count(names); i++) {
        const HandoutFile *found = find_copy(maker, item_at(names, i));
        if (found && found->role > HANDED_INCLUDE) {
            return found;
        }
        are_all_there &= found != NULL;
        copy = found;
    }
    return are_all_there ? copy : NULL;
}

// The program beside the suite may be the starter itself, but then it does not pass yet.
static bool keeps_answers_secret(const Maker *maker) {
    static const char *const KEYS[] = {"reference", "program"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        const Node *previous = NULL;
        for (size_t j = 0; j < maker->suite->tests.count; j++) {
            const Node *names = setting_of(maker->suite, &maker->suite->tests.items[j], KEYS[i]);
            const HandoutFile *copy = names == previous ? NULL : find_answer(maker, names);
            previous = names;
            if (copy && (i == 0 || copy->role != HANDED_STARTER || passes_every_test(maker))) {
                report_error(maker->diagnostics, names->position,
                             "the page would hold %s, which has the same text as the %s",
                             copy->name, KEYS[i]);
                report_note(maker->diagnostics, "hand out a copy that has the answers taken out");
                return false;
            }
        }
    }
    return true;
}

// ---- What the student edits ----

// The length of the folder that all the starter's files are in.
static size_t starter_folder(const SourceList *starter) {
    const char *first = starter->items[0]->name;
    size_t length = base_name(first) - first;
    for (size_t i = 0; i < starter->count; i++) {
        while (length > 0 &&
               (first[length - 1] != '/' || strncmp(first, starter->items[i]->name, length) != 0)) {
            length--;
        }
    }
    return length;
}

static const char *name_of_starter(const Maker *maker, const Source *file) {
    const SourceList *starter = &maker->suite->starter;
    const Words *program = &maker->first->plan->build->program;
    for (size_t i = 0; i < program->count; i++) {
        if ((starter->count == 1 && program->count == 1) ||
            strcmp(base_name(program->items[i]), base_name(file->name)) == 0) {
            return program->items[i];
        }
    }
    return file->name + starter_folder(starter);
}

static void add_starter(Maker *maker, bool is_private) {
    static const char BLANK[] = "# Write your program here.\n";
    const SourceList *starter = &maker->suite->starter;
    const Words *program = &maker->first->plan->build->program;
    for (size_t i = 0; i < starter->count; i++) {
        hand_out(maker->handout, name_of_starter(maker, starter->items[i]),
                 contents_of(starter->items[i]), HANDED_STARTER);
    }
    for (size_t i = 0; starter->count == 0 && i < program->count; i++) {
        const Source *own =
            is_private ? open_beside_suite(maker->suite, maker->sources, program->items[i]) : NULL;
        hand_out(maker->handout, program->items[i], own ? contents_of(own) : slice_of(BLANK),
                 HANDED_STARTER);
    }
    if (maker->handout->files.count == 0) {
        hand_out(maker->handout, "main.s", slice_of(BLANK), HANDED_STARTER);
    }
    for (size_t i = 0; i < maker->suite->includes.count; i++) {
        const char *problem = NULL;
        const Source *file =
            sources_open(maker->sources, maker->suite->includes.items[i], false, &problem);
        hand_out(maker->handout, base_name(file->name), contents_of(file), HANDED_INCLUDE);
    }
}

static const char *read_for_starter(void *context, const char *path, bool is_include,
                                    Buffer *contents) {
    (void)is_include;
    const Maker *maker = context;
    for (size_t i = 0; i < maker->handout->files.count; i++) {
        const HandoutFile *file = &maker->handout->files.items[i];
        if (strcmp(base_name(file->name), base_name(path)) == 0) {
            buffer_append(contents, file->contents.start, file->contents.length);
            return NULL;
        }
    }
    report_warning(maker->diagnostics, (Position){0},
                   "the starter includes %s, which is not handed out; name it in 'includes'", path);
    return "it is not handed out";
}

// A starter need not assemble, but students cannot supply a file that they were never given.
static void warn_of_missing_includes(Maker *maker) {
    Sources sources = {.read = read_for_starter, .context = maker};
    Diagnostics ignored = {0};
    for (size_t i = 0; i < maker->suite->starter.count; i++) {
        const HandoutFile *handed = &maker->handout->files.items[i];
        Source *file =
            sources_add(&sources, handed->name, handed->contents.start, handed->contents.length);
        object_free(assemble(file, &sources, &maker->first->plan->build->options, &ignored));
    }
    diagnostics_free(&ignored);
    sources_free(&sources);
}

// A board's file goes among the program's own, where a run looks for it.
static const char *value_for_page(Maker *maker, const Setting *row, const char *value) {
    bool is_on = false;
    if (!row->form) {
        return text_to_switch(value, &is_on) && is_on ? "on" : NULL;
    }
    const Source *board = strcmp(row->name, "board") == 0
                              ? open_beside_suite(maker->suite, maker->sources, value)
                              : NULL;
    if (board) {
        value = base_name(value);
        hand_out(maker->handout, value, contents_of(board), HANDED_INCLUDE);
    }
    return strcmp(value, "auto") == 0 ? NULL : arena_copy_text(&maker->handout->arena, value);
}

static void add_settings(Maker *maker) {
    for (size_t i = 0; i < setting_count(); i++) {
        Setting row = setting_at(i);
        const Node *node = row.key ? setting_of(maker->suite, maker->first, row.key) : NULL;
        bool is_wanted = node && node->kind == NODE_SCALAR && row.step != STEP_TIME &&
                         find_word("check sysroot", slice_of(row.name)) < 0;
        const char *value = is_wanted ? value_for_page(maker, &row, node->text.start) : NULL;
        if (value) {
            array_push(&maker->handout->settings, (HandoutSetting){row.name, value});
        }
    }
}

// ---- The tests ----

static bool is_linked(const Maker *maker, const char *path) {
    const Node *names = setting_of(maker->suite, maker->first, "files");
    for (size_t i = 0; i < item_count(names); i++) {
        if (slice_is(item_at(names, i)->text, path)) {
            return true;
        }
    }
    return false;
}

static const char *read_and_hand_out(void *context, const char *path, bool is_include,
                                     Buffer *contents) {
    Maker *maker = context;
    const char *problem = NULL;
    const char *whole = arena_format(&maker->handout->arena, "%s%s",
                                     is_absolute_path(path) ? "" : maker->suite->folder, path);
    const Source *file = sources_open(maker->sources, whole, is_include, &problem);
    if (file) {
        buffer_append(contents, file->bytes, file->length);
        hand_out(maker->handout, path, contents_of(file),
                 is_linked(maker, path) ? HANDED_LINKED : HANDED_OTHER);
    }
    return problem;
}

static bool add_tests(Maker *maker) {
    Buffer text = {0};
    suite_write(&text, maker->suite, maker->sources, WRITE_FOR_PAGE, maker->diagnostics);
    hand_out(maker->handout, SUITE_NAME, buffer_slice(&text), HANDED_SUITE);
    Sources sources = {.read = read_and_hand_out, .context = maker};
    Diagnostics mistakes = {0};
    Suite *written = suite_read(sources_add(&sources, SUITE_NAME, text.bytes, text.length),
                                &sources, NULL, &mistakes);
    bool is_sound = written != NULL;
    if (!is_sound) {
        report_error(maker->diagnostics, (Position){0},
                     "the visible tests cannot be written out for a page");
    }
    for (size_t i = 0; !is_sound && i < mistakes.list.count; i++) {
        report_note(maker->diagnostics, "%s", mistakes.list.items[i].message);
    }
    suite_free(written);
    diagnostics_free(&mistakes);
    sources_free(&sources);
    buffer_free(&text);
    return is_sound;
}

bool handout_make(Handout *handout, const Suite *suite, Sources *sources, bool is_private,
                  Diagnostics *diagnostics) {
    *handout = (Handout){0};
    Maker maker = {handout, suite, sources, .diagnostics = diagnostics};
    for (size_t i = 0; i < suite->tests.count; i++) {
        const Test *test = &suite->tests.items[i];
        if (!test->is_hidden && !is_private && !is_code_public(&maker, test)) {
            return false;
        }
        if (!test->is_hidden && !maker.first) {
            maker.first = test;
        }
    }
    if (!maker.first) {
        report_error(diagnostics, (Position){0}, "every test is hidden, so a page would have none");
        return false;
    }
    add_starter(&maker, is_private);
    warn_of_missing_includes(&maker);
    add_settings(&maker);
    return add_tests(&maker) && (is_private || keeps_answers_secret(&maker));
}

void handout_free(Handout *handout) {
    array_free(&handout->files);
    array_free(&handout->settings);
    arena_free(&handout->arena);
}
