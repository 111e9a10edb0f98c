// Puts the answers of hilo/editor.h into the protocol's forms.

#include "cli/lsp/server_parts.h"

// The protocol's SymbolKind and CompletionItemKind for each DefinitionKind and TermKind.
static const struct {
    int symbol, completion;
} KINDS[] = {
    [DEFINES_CODE] = {12, 3},         // Function
    [DEFINES_DATA] = {13, 6},         // Variable
    [DEFINES_CONSTANT] = {14, 21},    // Constant
    [DEFINES_REPLACEMENT] = {14, 21}, // Constant
    [DEFINES_MACRO] = {6, 2},         // Method
    [TERM_INSTRUCTION] = {0, 14},     // Keyword
    [TERM_DIRECTIVE] = {0, 14},       // Keyword
    [TERM_REGISTER] = {0, 6},         // Variable
};

// ---- Reading ----

// The fence is longer than any in the text, so that a user's comment stays text.
static void append_as_markdown(Buffer *out, const char *text) {
    size_t fence = 3;
    for (const char *at = strchr(text, '`'); at; at = strchr(at + strspn(at, "`"), '`')) {
        if (strspn(at, "`") >= fence) {
            fence = strspn(at, "`") + 1;
        }
    }
    buffer_append_repeated(out, '`', fence);
    buffer_format(out, "text\n%s", text);
    buffer_append_repeated(out, '`', fence);
}

json_t *answer_hover(Request *request) {
    Buffer text = {0};
    Buffer markdown = {0};
    Position word = editor_hover(request->workspace, request->place, &text);
    json_t *hover = json_null();
    if (word.file) {
        bool is_markdown = request->server->shows_markdown;
        append_as_markdown(&markdown, buffer_text(&text));
        hover = json_pack("{s:{s:s, s:o}, s:o}", "contents", "kind",
                          is_markdown ? "markdown" : "plaintext", "value",
                          json_text(buffer_text(is_markdown ? &markdown : &text)), "range",
                          json_range(request->server, word));
    }
    buffer_free(&text);
    buffer_free(&markdown);
    return hover;
}

static json_t *json_edit(LanguageServer *server, Edit edit) {
    return json_pack("{s:o, s:o}", "range", json_range(server, edit.position), "newText",
                     json_text(edit.text));
}

// Each has an edit, because editors do not agree on whether $ and . are parts of a word.
json_t *answer_completion(Request *request) {
    Position typed;
    Terms terms = editor_complete(request->workspace, request->place, &typed);
    json_t *items = json_array();
    for (size_t i = 0; i < terms.count; i++) {
        const Term *term = &terms.items[i];
        json_array_append_new(
            items, json_pack("{s:o, s:i, s:o, s:o, s:o}", "label", json_text(term->name), "kind",
                             KINDS[term->kind].completion, "detail", json_text(term->operands),
                             "documentation", json_text(term->summary), "textEdit",
                             json_edit(request->server, (Edit){typed, term->name})));
    }
    array_free(&terms);
    return items;
}

json_t *answer_definition(Request *request) {
    Position found = editor_definition(request->workspace, request->place);
    return found.file ? json_location(request->server, found) : json_null();
}

json_t *answer_references(Request *request) {
    json_t *context = json_object_get(request->parameters, "context");
    Positions uses =
        editor_references(request->workspace, request->place,
                          !json_is_false(json_object_get(context, "includeDeclaration")));
    json_t *locations = json_array();
    for (size_t i = 0; i < uses.count; i++) {
        json_array_append_new(locations, json_location(request->server, uses.items[i]));
    }
    array_free(&uses);
    return locations;
}

json_t *answer_highlight(Request *request) {
    Positions uses = editor_references(request->workspace, request->place, true);
    json_t *highlights = json_array();
    for (size_t i = 0; i < uses.count; i++) {
        if (strcmp(uses.items[i].file, request->place.file) == 0) {
            json_array_append_new(
                highlights,
                json_pack("{s:o}", "range", json_range(request->server, uses.items[i])));
        }
    }
    array_free(&uses);
    return highlights;
}

static json_t *json_symbol(Request *request, const OutlineEntry *entry) {
    LanguageServer *server = request->server;
    json_t *symbol =
        json_pack("{s:o, s:i}", "name", json_text(entry->name), "kind", KINDS[entry->kind].symbol);
    if (!server->nests_symbols) {
        json_object_set_new(symbol, "location", json_location(server, entry->position));
        return symbol;
    }
    const char *file = entry->position.file;
    json_t *whole = json_range(server, (Position){.file = file, .line = entry->position.line});
    json_t *last = json_range(server, (Position){.file = file, .line = entry->last_line});
    json_object_set(whole, "end", json_object_get(last, "end"));
    json_decref(last);
    json_object_set_new(symbol, "range", whole);
    json_object_set_new(symbol, "selectionRange", json_range(server, entry->position));
    return symbol;
}

json_t *answer_outline(Request *request) {
    Outline outline = editor_outline(request->workspace, request->place.file);
    json_t *symbols = json_array();
    for (size_t i = 0; i < outline.count; i++) {
        json_array_append_new(symbols, json_symbol(request, &outline.items[i]));
    }
    array_free(&outline);
    return symbols;
}

json_t *answer_program(Request *request) {
    workspace_refresh(request->workspace);
    Names paths = editor_program(request->workspace, request->place.file);
    json_t *list = json_array();
    for (size_t i = 0; i < paths.count; i++) {
        json_array_append_new(list, json_text(paths.items[i]));
    }
    array_free(&paths);
    return list;
}

// ---- Changing ----

json_t *json_workspace_edit(LanguageServer *server, const Edit *edits, size_t count) {
    json_t *by_uri = json_object();
    for (size_t i = 0; i < count; i++) {
        json_t *uri = uri_of_path(server, edits[i].position.file);
        const char *key = json_string_value(uri);
        if (!json_object_get(by_uri, key)) {
            json_object_set_new(by_uri, key, json_array());
        }
        json_array_append_new(json_object_get(by_uri, key), json_edit(server, edits[i]));
        json_decref(uri);
    }
    return json_pack("{s:o}", "changes", by_uri);
}

json_t *answer_prepare_rename(Request *request) {
    Position word;
    return editor_may_rename(request->workspace, request->place, &word, &request->problem)
               ? json_range(request->server, word)
               : NULL;
}

json_t *answer_rename(Request *request) {
    const char *name = json_string_value(json_object_get(request->parameters, "newName"));
    Edits edits = {0};
    workspace_refresh(request->workspace);
    json_t *result = editor_rename(request->workspace, request->place, name ? name : "", &edits,
                                   &request->problem)
                         ? json_workspace_edit(request->server, edits.items, edits.count)
                         : NULL;
    array_free(&edits);
    return result;
}

json_t *answer_formatting(Request *request) {
    Edits edits = editor_format(request->workspace, request->place.file);
    json_t *list = json_array();
    for (size_t i = 0; i < edits.count; i++) {
        json_array_append_new(list, json_edit(request->server, edits.items[i]));
    }
    array_free(&edits);
    return list;
}
