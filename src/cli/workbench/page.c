// An assignment's page is the workbench with a link inside it. The link's files are the starter's,
// and those of the tests, whose names begin with TESTS_FOLDER.

#include "cli/workbench/page.h"

#include "cli/grading/grading.h"
#include "cli/workbench/link.h"
#include "hilo/handout.h"

#include <stdlib.h>

#define TESTS_FOLDER ".tests/" // src/web/marking.ts knows it too.

char *find_page(void) {
    static const char *const PLACES[] = {
        "workbench/index.html",               // In an archive.
        "../share/hilo/workbench/index.html", // After `make install`.
        "web/index.html",                     // In a checkout, from build/
        "../web/index.html"};                 // and from a folder in that.
    Arena arena = {0};
    char *executable = executable_path();
    const char *folder = parent_folder(&arena, executable ? executable : "");
    char *page = NULL;
    for (size_t i = 0; executable && !page && i < COUNT_OF(PLACES); i++) {
        page = real_path(join_path(&arena, folder, PLACES[i]));
    }
    free(executable);
    if (!page) {
        complain("the workbench is not at %s%s; unpack the whole of hilo's archive, or in a "
                 "checkout run 'make web'",
                 folder, PLACES[0]);
    }
    arena_free(&arena);
    return page;
}

// ---- The link ----

// The file's own name, so often suite.yaml, would not tell one assignment from another.
static const char *title_of(const Suite *suite, const char *path, Arena *arena) {
    char *real = strcmp(suite->name, base_name(path)) == 0 ? real_path(path) : NULL;
    const char *start = real ? base_name(real) - 1 : NULL;
    while (real && start > real && start[-1] != '/') {
        start--;
    }
    const char *title = arena_copy_text(arena, real ? start : suite->name);
    free(real);
    return title;
}

static LinkRole role_of(const HandoutFile *file) {
    Source source = {file->name, (char *)file->contents.start, .length = file->contents.length};
    if (file->role > HANDED_INCLUDE) {
        return file->role == HANDED_LINKED ? ROLE_LINKED : ROLE_DATA;
    }
    if (file_kind(&source) != FILE_SOURCE) {
        return ROLE_LINKED;
    }
    if (!is_assembly_name(file->name) && memchr(source.bytes, 0, source.length)) {
        return ROLE_DATA;
    }
    bool is_program = is_assembly_name(file->name) && !has_ending(file->name, "inc");
    return is_program && file->role == HANDED_STARTER ? ROLE_ASSEMBLED : ROLE_SHOWN;
}

// The page finds the student's earlier work by the setting `assignment`. Files that are named make
// a new program, as they do without a suite.
static bool format_handout(Buffer *out, Handout *handout, const char *title, const Names *paths) {
    Arena *arena = &handout->arena;
    LinkExtras extras = {.title = paths->count ? NULL : title};
    for (size_t i = 0; i < handout->files.count; i++) {
        const HandoutFile *file = &handout->files.items[i];
        const char *folder = file->role > HANDED_INCLUDE ? TESTS_FOLDER : "";
        if (file->role != HANDED_STARTER || paths->count == 0) {
            array_push(&extras.files, (LinkExtra){arena_format(arena, "%s%s", folder, file->name),
                                                  file->contents, role_of(file)});
        }
    }
    for (size_t i = 0; i < handout->settings.count; i++) {
        array_push(&extras.settings, handout->settings.items[i].name);
        array_push(&extras.settings, handout->settings.items[i].value);
    }
    if (paths->count == 0) {
        array_push(&extras.settings, "assignment");
        array_push(&extras.settings, title);
    }
    bool is_formatted = format_link(out, paths, &extras);
    array_free(&extras.files);
    array_free(&extras.settings);
    return is_formatted;
}

bool format_suite_link(Buffer *out, const char *suite_path, const Names *paths, bool is_private) {
    Confinement confinement = {0};
    confinement_allow_beside(&confinement, suite_path);
    Sources sources = sources_on_disk(&confinement);
    Diagnostics diagnostics = {0};
    Handout handout = {0};
    Source *file = sources_open_named(&sources, suite_path, &diagnostics);
    Suite *suite = file ? suite_read(file, &sources, list_suites_folder, &diagnostics) : NULL;
    bool is_made = suite && handout_make(&handout, suite, &sources, is_private, &diagnostics);
    show_diagnostics(&diagnostics, &sources);
    is_made = is_made &&
              format_handout(out, &handout, title_of(suite, suite_path, &handout.arena), paths);
    handout_free(&handout);
    suite_free(suite);
    sources_free(&sources);
    confinement_free(&confinement);
    return is_made;
}

// ---- The page ----

// A link has no character that could end the element.
static bool save_page(const char *path, Buffer *link) {
    static const char PLACE[] = "</title>";
    char *blank_path = find_page();
    Buffer blank = {0};
    const char *problem = blank_path ? read_whole_file(blank_path, &blank) : NULL;
    const char *place = strstr(buffer_text(&blank), PLACE);
    bool is_saved = false;
    if (place) {
        Buffer page = {0};
        note_input(blank_path);
        place += strlen(PLACE);
        buffer_append(&page, blank.bytes, place - blank.bytes);
        buffer_format(&page, "\n<script id=\"handout\" type=\"text/plain\">%s</script>%s",
                      buffer_text(link), place);
        is_saved = save_file(path, &page, OUTPUT_RESULTS);
        buffer_free(&page);
    } else if (blank_path) {
        complain("cannot use %s: %s", blank_path, problem ? problem : "it is not the workbench");
    }
    buffer_free(&blank);
    free(blank_path);
    return is_saved;
}

bool write_assignment_page(const char *suite_path, const char *page_path) {
    Buffer link = {0};
    bool is_written =
        format_suite_link(&link, suite_path, &(Names){0}, false) && save_page(page_path, &link);
    buffer_free(&link);
    return is_written;
}
