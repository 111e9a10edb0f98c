// hilo workbench: opens the page in the user's browser, with the files that are named.
//
// A browser is often started in a way that drops the end of an address, or limits its length. So
// the link goes into a small private page, the launcher, and the browser is given only that file.

#include "cli/workbench/link.h"
#include "cli/workbench/page.h"
#include "hilo/document.h"

#include <errno.h>
#include <stdlib.h>

static int workbench_main(int argc, char **argv);

const Command WORKBENCH_COMMAND = {"workbench", "[SUITE] [FILE...]",
                                   "Edit, run and debug programs in your browser",
                                   "hilo workbench sort.s numbers.txt", workbench_main};

static const char LAUNCHER_PREFIX[] =
    "hilo-files-"; // src/web/page/programs/launcher.ts knows it too.

// A link that may be too long for an address is fetched by the page, through a frame. Both strings
// are percent-encoded, so neither can end its quotes or the script.
static const char LAUNCHER[] =
    "<!doctype html>\n"
    "<meta charset=\"utf-8\">\n"
    "<title>hilo workbench</title>\n"
    "<noscript>The workbench needs JavaScript.</noscript>\n"
    "<script>\n"
    "const page = \"%s\";\n"
    "const link = \"%s\";\n"
    "if (window !== parent) parent.postMessage(link, \"*\");\n"
    "else if (link.length < 60000) location.replace(page + link);\n"
    "else location.replace(page + \"#link-from=\" + encodeURIComponent(location.href));\n"
    "</script>\n";

// hilo cannot tell when the browser has read a launcher, so a later run removes it.
static void remove_old_launchers(const char *folder, Arena *arena) {
    enum { SECONDS_KEPT = 24 * 60 * 60 };
    Names names = list_folder(folder, arena);
    for (size_t i = 0; i < names.count; i++) {
        const char *path = join_path(arena, folder, names.items[i]);
        FileFacts facts;
        if (strncmp(names.items[i], LAUNCHER_PREFIX, strlen(LAUNCHER_PREFIX)) == 0 &&
            has_ending(path, "html") && examine_name(path, &facts) &&
            calendar_time() / NANOSECONDS - facts.modified > SECONDS_KEPT) {
            remove_file(path);
        }
    }
}

// Returns its path, which the caller frees, or NULL after saying why it cannot be written.
static char *write_launcher(const char *page, Buffer *link, Arena *arena) {
    NewFile wanted = {folder_for_browser(arena, page), LAUNCHER_PREFIX, .suffix = ".html"};
    remove_old_launchers(wanted.folder, arena);
    const char *path = NULL;
    FILE *file = stream_create(&wanted, arena, &path);
    if (!file) {
        complain("cannot make a file in %s: %s", wanted.folder, error_text(errno));
        return NULL;
    }
    Buffer url = {0};
    format_file_url(&url, page);
    bool is_written =
        fprintf(file, LAUNCHER, buffer_text(&url), buffer_text(link)) > 0 && fflush(file) == 0;
    buffer_free(&url);
    char *launcher = fclose(file) == 0 && is_written ? real_path(path) : NULL;
    if (!launcher) {
        complain("cannot write %s: %s", path, error_text(errno));
        remove_file(path);
    }
    return launcher;
}

static bool show_page(Buffer *link) {
    Arena arena = {0};
    char *page = find_page();
    char *launcher = page && link->length ? write_launcher(page, link, &arena) : NULL;
    const char *shown = link->length ? launcher : page;
    bool is_open = shown && open_in_browser(shown);
    if (is_open) {
        Buffer text = {0};
        buffer_append_text(&text,
                           "The workbench is opening in your browser. If it does not, open ");
        buffer_append_printable(&text, slice_of(shown));
        buffer_append_byte(&text, '\n');
        is_open = print_buffer(&text);
    } else if (shown) {
        complain("no browser could be started; open this file in one: %s", shown);
    }
    free(launcher);
    free(page);
    arena_free(&arena);
    return is_open;
}

// A YAML file may also be a board, or a program's data.
static bool is_suite(const char *path) {
    Sources sources = sources_on_disk(NULL);
    Arena arena = {0};
    Diagnostics mistakes = {0};
    Source *file =
        has_ending(path, "yaml|yml") ? sources_open_named(&sources, path, &mistakes) : NULL;
    const Node *top = file ? document_read(file, &arena, &mistakes) : NULL;
    bool has_tests = top ? node_find(top, "tests") != NULL : file && strstr(file->bytes, "tests:");
    diagnostics_free(&mistakes);
    arena_free(&arena);
    sources_free(&sources);
    return has_tests;
}

// A link that is printed may be given to anyone, so it keeps the same secrets as a page.
static bool link_operands(Buffer *link, const Names *operands, bool is_printed) {
    const char *suite = NULL;
    Names others = {0};
    for (size_t i = 0; i < operands->count; i++) {
        if (!is_suite(operands->items[i])) {
            array_push(&others, operands->items[i]);
        } else if (suite) {
            usage_error(&WORKBENCH_COMMAND, "both %s and %s are suites; name just one", suite,
                        operands->items[i]);
        } else {
            suite = operands->items[i];
        }
    }
    bool is_done = suite ? format_suite_link(link, suite, &others, !is_printed)
                         : format_link(link, &others, &(LinkExtras){0});
    array_free(&others);
    return is_done;
}

static int workbench_main(int argc, char **argv) {
    CommandLine line = {.command = &WORKBENCH_COMMAND};
    bool prints_link = false;
    add_option(&line, "link", NULL, "Open nothing, and print the end of a link to the files",
               .given = &prints_link);
    command_line_parse(&line, argc, argv);
    for (size_t i = 0; i < line.program_arguments.count; i++) {
        add_typed_paths(&line.operands, line.program_arguments.items[i]);
    }
    if (prints_link && line.operands.count == 0) {
        usage_error(&WORKBENCH_COMMAND, "no file was named");
    }
    Buffer link = {0};
    bool is_done = line.operands.count == 0 || link_operands(&link, &line.operands, prints_link);
    if (is_done && prints_link) {
        buffer_append_byte(&link, '\n');
        is_done = print_buffer(&link);
    } else if (is_done) {
        is_done = show_page(&link);
    }
    buffer_free(&link);
    command_line_free(&line);
    return is_done ? 0 : STATUS_FAILED;
}
