// What the parts of the language server share.

#ifndef HILO_CLI_LSP_SERVER_PARTS_H
#define HILO_CLI_LSP_SERVER_PARTS_H

#include "cli/lsp/server.h"
#include "cli/running.h"

// The numbers are those of JSON-RPC and LSP.
typedef enum {
    ERROR_PARSE = -32700,
    ERROR_INVALID_REQUEST = -32600,
    ERROR_NO_SUCH_METHOD = -32601,
    ERROR_INVALID_PARAMETERS = -32602,
    ERROR_NOT_INITIALIZED = -32002,
    ERROR_REQUEST_FAILED = -32803
} ErrorCode;

typedef struct {
    LanguageServer *server;
    Workspace *workspace;
    json_t *parameters;
    const char *uri; // Of the document that it is about, if its method needs one,
    Position place;  // and that file, with the position if its method needs one.
    Buffer problem;
} Request;

// Returns the result, or NULL after appending the reason to `problem`.
typedef json_t *Handler(Request *request);

// ---- documents.c ----

const char *path_of_uri(LanguageServer *server, const char *uri);
json_t *uri_of_path(const LanguageServer *server, const char *path);
Document *find_document(const LanguageServer *server, const char *path); // Or NULL.
bool read_position(LanguageServer *server, json_t *position, Position *place);
json_t *json_range(LanguageServer *server, Position position);
json_t *json_location(LanguageServer *server, Position position);
Handler open_document, change_document, close_document, notice_change_on_disk;

// ---- diagnostics.c and requests.c ----

json_t *json_workspace_edit(LanguageServer *server, const Edit *edits, size_t count);
Handler answer_code_action, answer_hover, answer_completion, answer_definition, answer_references,
    answer_highlight, answer_prepare_rename, answer_rename, answer_outline, answer_formatting,
    answer_program;

#endif
