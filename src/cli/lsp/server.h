// The language server: it answers the Language Server Protocol from hilo/editor.h. It does no I/O
// of its own, so that it can be fuzzed.

#ifndef HILO_CLI_LSP_SERVER_H
#define HILO_CLI_LSP_SERVER_H

#include "cli/protocol/framing.h"
#include "hilo/editor.h"

// A file that the editor has open.
typedef struct {
    char *uri; // As the editor spelt it.
    const char *path;
    Buffer text; // With the editor's own line ends.
    json_int_t version;
    bool has_changed; // Since its diagnostics were last sent.
} Document;

// Zero it, and set the first fields.
typedef struct {
    Workspace *workspace;
    void (*on_open)(void *context, const char *path); // Optional.
    void *context;

    Buffer out; // Framed messages, for the caller to send.
    bool is_initialized, is_shut_down, has_exited;
    bool shows_markdown, nests_symbols;
    bool needs_diagnostics;
    Array(Document) documents;
    json_t *published; // For each URI, the diagnostics that the editor now shows.
} LanguageServer;

void server_receive(LanguageServer *server, Message message); // Frees the message.
// Sends what has changed, if anything has. Calling it once after a burst of edits saves work.
void server_send_diagnostics(LanguageServer *server);
void server_free(LanguageServer *server);

#endif
