// Checks each message, and hands it to the function for its method.

#include "cli/lsp/server_parts.h"

#include <stdlib.h>

// ---- Starting and stopping ----

static json_t *member_at(json_t *object, const char *first, const char *second) {
    return json_object_get(json_object_get(object, first), second);
}

static json_t *initialize(Request *request) {
    enum { SYNC_INCREMENTAL = 2 };
    LanguageServer *server = request->server;
    json_t *client = member_at(request->parameters, "capabilities", "textDocument");
    json_t *formats = member_at(client, "hover", "contentFormat");
    for (size_t i = 0; i < json_array_size(formats); i++) {
        const char *format = json_string_value(json_array_get(formats, i));
        server->shows_markdown |= format && strcmp(format, "markdown") == 0;
    }
    server->nests_symbols =
        json_is_true(member_at(client, "documentSymbol", "hierarchicalDocumentSymbolSupport"));
    server->is_initialized = true;
    // clang-format off
    json_t *capabilities = json_pack(
        "{s:{s:b, s:i, s:b}, s:b, s:{s:[s, s, s]}, s:b, s:b, s:b, s:{s:b}, s:b, s:b, s:{s:[s]}}",
        "textDocumentSync", "openClose", true, "change", SYNC_INCREMENTAL, "save", true,
        "hoverProvider", true,
        "completionProvider", "triggerCharacters", "$", ".", "%",
        "definitionProvider", true,
        "referencesProvider", true,
        "documentHighlightProvider", true,
        "renameProvider", "prepareProvider", true,
        "documentSymbolProvider", true,
        "documentFormattingProvider", true,
        "codeActionProvider", "codeActionKinds", "quickfix");
    // clang-format on
    return json_pack("{s:o, s:{s:s, s:s}}", "capabilities", capabilities, "serverInfo", "name",
                     "hilo", "version", HILO_VERSION);
}

static json_t *shut_down(Request *request) {
    request->server->is_shut_down = true;
    return json_null();
}

static json_t *exit_now(Request *request) {
    request->server->has_exited = true;
    return json_null();
}

void server_free(LanguageServer *server) {
    for (size_t i = 0; i < server->documents.count; i++) {
        free(server->documents.items[i].uri);
        buffer_free(&server->documents.items[i].text);
    }
    array_free(&server->documents);
    json_decref(server->published);
    buffer_free(&server->out);
}

// ---- Methods ----

typedef enum { ABOUT_NOTHING, ABOUT_DOCUMENT, ABOUT_POSITION } Subject;

typedef struct {
    const char *name;
    Handler *handler;
    Subject subject;
} Method;

static const Method METHODS[] = {
    {"initialize", initialize, ABOUT_NOTHING},
    {"shutdown", shut_down, ABOUT_NOTHING},
    {"exit", exit_now, ABOUT_NOTHING},
    {"textDocument/didOpen", open_document, ABOUT_DOCUMENT},
    {"textDocument/didChange", change_document, ABOUT_DOCUMENT},
    {"textDocument/didClose", close_document, ABOUT_DOCUMENT},
    {"textDocument/didSave", notice_change_on_disk, ABOUT_NOTHING},
    {"workspace/didChangeWatchedFiles", notice_change_on_disk, ABOUT_NOTHING},
    {"textDocument/hover", answer_hover, ABOUT_POSITION},
    {"textDocument/completion", answer_completion, ABOUT_POSITION},
    {"textDocument/definition", answer_definition, ABOUT_POSITION},
    {"textDocument/references", answer_references, ABOUT_POSITION},
    {"textDocument/documentHighlight", answer_highlight, ABOUT_POSITION},
    {"textDocument/prepareRename", answer_prepare_rename, ABOUT_POSITION},
    {"textDocument/rename", answer_rename, ABOUT_POSITION},
    {"textDocument/documentSymbol", answer_outline, ABOUT_DOCUMENT},
    {"textDocument/formatting", answer_formatting, ABOUT_DOCUMENT},
    {"textDocument/codeAction", answer_code_action, ABOUT_DOCUMENT},
    {"hilo/program", answer_program, ABOUT_DOCUMENT},
};

static const Method *method_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
        if (strcmp(METHODS[i].name, name) == 0) {
            return &METHODS[i];
        }
    }
    return NULL;
}

// ---- Messages ----

static void send_error(LanguageServer *server, json_t *id, ErrorCode code, const char *text) {
    frame_message(&server->out, json_pack("{s:s, s:O?, s:{s:i, s:o}}", "jsonrpc", "2.0", "id", id,
                                          "error", "code", code, "message", json_text(text)));
}

// A notification has no id, and gets no reply.
static void refuse(LanguageServer *server, json_t *id, ErrorCode code, const char *text) {
    if (id) {
        send_error(server, id, code, text);
    }
}

static const char *read_subject(Request *request, Subject subject) {
    if (subject == ABOUT_NOTHING) {
        return NULL;
    }
    request->uri = json_string_value(member_at(request->parameters, "textDocument", "uri"));
    if (!request->uri) {
        return "textDocument.uri must be a string";
    }
    request->place.file = path_of_uri(request->server, request->uri);
    if (subject == ABOUT_POSITION &&
        !read_position(request->server, json_object_get(request->parameters, "position"),
                       &request->place)) {
        return "position must have a line and a character, neither of them negative";
    }
    return NULL;
}

static void call_method(LanguageServer *server, const Method *method, json_t *id,
                        json_t *parameters) {
    Request request = {.server = server, .workspace = server->workspace, .parameters = parameters};
    const char *problem = read_subject(&request, method->subject);
    if (problem) {
        refuse(server, id, ERROR_INVALID_PARAMETERS, problem);
        return;
    }
    json_t *result = method->handler(&request);
    if (!result) {
        refuse(server, id, ERROR_REQUEST_FAILED, buffer_text(&request.problem));
    } else if (id) {
        frame_message(&server->out,
                      json_pack("{s:s, s:O, s:O}", "jsonrpc", "2.0", "id", id, "result", result));
    }
    json_decref(result);
    buffer_free(&request.problem);
}

static void dispatch(LanguageServer *server, json_t *message) {
    json_t *id = json_object_get(message, "id");
    const char *name = json_string_value(json_object_get(message, "method"));
    const Method *method = name ? method_named(name) : NULL;
    Handler *handler = method ? method->handler : NULL;
    if (id && !json_is_string(id) && !json_is_number(id) && !json_is_null(id)) {
        send_error(server, NULL, ERROR_INVALID_REQUEST, "an id must be a number or a string");
    } else if (!name) {
        if (!json_object_get(message, "result") && !json_object_get(message, "error")) {
            send_error(server, id, ERROR_INVALID_REQUEST, "the message has no method");
        }
    } else if (!server->is_initialized && handler != initialize && handler != exit_now) {
        refuse(server, id, ERROR_NOT_INITIALIZED, "initialize must come first");
    } else if (server->is_shut_down && handler != exit_now) {
        refuse(server, id, ERROR_INVALID_REQUEST, "only exit may follow shutdown");
    } else if (!method) {
        refuse(server, id, ERROR_NO_SUCH_METHOD, "hilo does not have this method");
    } else {
        if (id) {
            server_send_diagnostics(server); // So that they never lag behind an answer.
        }
        call_method(server, method, id, json_object_get(message, "params"));
    }
}

void server_receive(LanguageServer *server, Message message) {
    if (message.status == MESSAGE_GOOD) {
        dispatch(server, message.json);
        json_decref(message.json);
    } else {
        send_error(server, NULL, ERROR_PARSE, message.problem);
    }
}
