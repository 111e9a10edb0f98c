// What the page's editor asks: the assembler's vocabulary, and the meaning of a word in the draft.
// Its columns count UTF-16 units from 0, as JavaScript does.

#include "hilo/editor.h"
#include "web/bridge/workbench.h"

EXPORT("words") const char *page_words(Workbench *workbench) {
    Buffer *json = begin_answer(workbench, '[');
    Arena arena = {0};
    Terms terms = language_terms(&arena);
    for (size_t i = 0; i < terms.count; i++) {
        json_open(json, NULL, '{');
        json_text(json, "name", terms.items[i].name);
        json_text(json, "operands", terms.items[i].operands);
        json_text(json, "summary", terms.items[i].summary);
        json_close(json, '}');
    }
    array_free(&terms);
    arena_free(&arena);
    return end_answer(workbench);
}

// An archive's members go after all other code, so leaving them out moves no label.
static Workspace *workspace_for(Project *project) {
    Sources sources = disk_sources(&project->disk);
    Workspace *workspace = workspace_new(
        (FileAccess){.read = sources.read, .context = sources.context}, &project->settings.build);
    for (size_t i = 0; i < project->inputs.count; i++) {
        const char *problem = NULL;
        const Source *file = sources_open(&sources, project->inputs.items[i], false, &problem);
        if (file && file_kind(file) != FILE_ARCHIVE) {
            workspace_add_to_program(workspace, project->inputs.items[i]);
        }
    }
    sources_free(&sources);
    return workspace;
}

static void describe_span(Buffer *json, const char *key, Workspace *workspace, Position span) {
    if (span.file) {
        Slice line = workspace_line(workspace, span.file, span.line);
        json_open(json, key, '{');
        json_text(json, "file", span.file);
        json_number(json, "line", span.line);
        json_number(json, "from", column_to_utf16(line, span.column));
        json_number(json, "to", column_to_utf16(line, span.column + span.length));
        json_close(json, '}');
    }
}

EXPORT("lookUp")
const char *page_look_up(Workbench *workbench, const char *file, uint32_t line, uint32_t column) {
    Workspace *workspace = workspace_for(workbench->draft);
    Position place = {file, line, column_from_utf16(workspace_line(workspace, file, line), column),
                      0};
    Buffer *json = begin_answer(workbench, '{');
    Buffer hover = {0};
    describe_span(json, "word", workspace, editor_hover(workspace, place, &hover));
    json_take(json, "hover", &hover);
    describe_span(json, "definition", workspace, editor_definition(workspace, place));
    workspace_free(workspace);
    return end_answer(workbench);
}
