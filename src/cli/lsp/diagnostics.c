// Tells the editor what is wrong in the programs of its open files, and how to mend it.

#include "cli/lsp/server_parts.h"

// The notes go in the message, which is all that some editors show. One about another place is a
// link as well.
static json_t *json_diagnostic(LanguageServer *server, const Problem *problem) {
    const Diagnostic *diagnostic = problem->diagnostic;
    json_t *related = json_array();
    Buffer message = {0};
    buffer_append_text(&message, diagnostic->message);
    for (size_t i = problem->first_note; i < diagnostic->notes.count; i++) {
        const Note *note = &diagnostic->notes.items[i];
        Position place = note->position;
        if (!place.line) {
            buffer_format(&message, "\n%s", note->text);
            continue;
        }
        buffer_format(&message, "\n%s (%s:%u)", note->text, base_name(place.file), place.line);
        json_array_append_new(related,
                              json_pack("{s:o, s:o}", "location", json_location(server, place),
                                        "message", json_text(note->text)));
    }
    json_t *json =
        json_pack("{s:o, s:i, s:s, s:o, s:o}", "range", json_range(server, problem->position),
                  "severity", diagnostic->severity + 1, "source", "hilo", "message",
                  json_text(buffer_text(&message)), "relatedInformation", related);
    buffer_free(&message);
    return json;
}

static json_t *diagnostics_in(LanguageServer *server, const Problems *problems, const char *path) {
    json_t *list = json_array();
    for (size_t i = 0; i < problems->count; i++) {
        if (strcmp(problems->items[i].position.file, path) == 0) {
            json_array_append_new(list, json_diagnostic(server, &problems->items[i]));
        }
    }
    return list;
}

// An open file has the diagnostics of its own program. A closed one has those of the first program
// that finds any there.
static void collect(LanguageServer *server, const Document *document, json_t *by_path) {
    const Problems *problems = editor_problems(server->workspace, document->path);
    json_object_set_new_nocheck(by_path, document->path,
                                diagnostics_in(server, problems, document->path));
    for (size_t i = 0; i < problems->count; i++) {
        const char *path = problems->items[i].position.file;
        if (!json_object_get(by_path, path) && !find_document(server, path)) {
            json_object_set_new_nocheck(by_path, path, diagnostics_in(server, problems, path));
        }
    }
}

static void publish(LanguageServer *server, const char *uri, json_t *list,
                    const Document *document) {
    json_t *version = document ? json_integer(document->version) : NULL;
    frame_message(&server->out, json_pack("{s:s, s:s, s:{s:s, s:o*, s:O}}", "jsonrpc", "2.0",
                                          "method", "textDocument/publishDiagnostics", "params",
                                          "uri", uri, "version", version, "diagnostics", list));
}

// One file may have been named by two spellings of its URI, so the old ones are cleared first.
static void clear_stale(LanguageServer *server, json_t *by_uri) {
    json_t *none = json_array();
    const char *uri = NULL;
    json_t *list = NULL;
    json_object_foreach(server->published, uri, list) {
        if (!json_object_get(by_uri, uri)) {
            publish(server, uri, none, NULL);
        }
    }
    json_decref(none);
}

void server_send_diagnostics(LanguageServer *server) {
    if (!server->needs_diagnostics || server->is_shut_down) {
        return;
    }
    server->needs_diagnostics = false;
    json_t *by_path = json_object();
    json_t *by_uri = json_object();
    for (size_t i = 0; i < server->documents.count; i++) {
        collect(server, &server->documents.items[i], by_path);
    }
    const char *key = NULL;
    json_t *list = NULL;
    json_object_foreach(by_path, key, list) {
        json_t *uri = uri_of_path(server, key);
        json_object_set(by_uri, json_string_value(uri), list);
        json_decref(uri);
    }
    clear_stale(server, by_uri);
    json_object_foreach(by_uri, key, list) {
        Document *document = find_document(server, path_of_uri(server, key));
        if ((document && document->has_changed) ||
            !json_equal(list, json_object_get(server->published, key))) {
            publish(server, key, list, document);
        }
        if (document) {
            document->has_changed = false;
        }
    }
    json_decref(server->published);
    server->published = by_uri;
    json_decref(by_path);
}

// ---- Quick fixes ----

// Those for any part of the lines in the range, since a cursor is seldom on the word itself.
json_t *answer_code_action(Request *request) {
    LanguageServer *server = request->server;
    json_t *range = json_object_get(request->parameters, "range");
    Position first = request->place;
    Position last = request->place;
    if (!read_position(server, json_object_get(range, "start"), &first) ||
        !read_position(server, json_object_get(range, "end"), &last)) {
        buffer_append_text(&request->problem, "range must have a start and an end");
        return NULL;
    }
    const Problems *problems = editor_problems(request->workspace, first.file);
    json_t *actions = json_array();
    for (size_t i = 0; i < problems->count; i++) {
        const Problem *problem = &problems->items[i];
        Position mark = problem->position;
        bool is_asked_about =
            strcmp(mark.file, first.file) == 0 && first.line <= mark.line && mark.line <= last.line;
        for (size_t j = 0; is_asked_about && j < problem->fixes.count; j++) {
            const Fix *fix = &problem->fixes.items[j];
            json_array_append_new(
                actions, json_pack("{s:o, s:s, s:b, s:[o], s:o}", "title", json_text(fix->title),
                                   "kind", "quickfix", "isPreferred", problem->fixes.count == 1,
                                   "diagnostics", json_diagnostic(server, problem), "edit",
                                   json_workspace_edit(server, &fix->edit, 1)));
        }
    }
    return actions;
}
