// Keeps the editor's open files, and converts its names for places to hilo's and back.

#include "cli/lsp/server_parts.h"

#include <ctype.h>
#include <stdlib.h>

// ---- URIs ----

static void append_unescaped(Buffer *out, const char *text) {
    for (; *text; text++) {
        if (*text == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            buffer_append_byte(out, (int)strtol((char[]){text[1], text[2], '\0'}, NULL, 16));
            text += 2;
        } else {
            buffer_append_byte(out, *text);
        }
    }
}

// file:///home/a%20b.s is /home/a b.s, file:///c%3A/a.s is C:/a.s, and file://server/share/a.s is
// //server/share/a.s. Any other URI, such as untitled:1, is a name that is on no disk.
const char *path_of_uri(LanguageServer *server, const char *uri) {
    static const char *const STARTS[] = {"file://localhost/", "file:///", "file:/"};
    Buffer path = {0};
    for (size_t i = 0; i < COUNT_OF(STARTS) && !path.length; i++) {
        if (strncmp(uri, STARTS[i], strlen(STARTS[i])) == 0) {
            append_unescaped(&path, uri + strlen(STARTS[i]) - 1);
        }
    }
    const char *text = path.length ? buffer_text(&path) : uri;
    if (path.length > 3 && isalpha((unsigned char)text[1]) && strncmp(text + 2, ":/", 2) == 0) {
        path.bytes[1] = (char)toupper((unsigned char)text[1]);
        text++;
    }
    text = workspace_path(server->workspace, text);
    buffer_free(&path);
    return text;
}

Document *find_document(const LanguageServer *server, const char *path) {
    for (size_t i = 0; i < server->documents.count; i++) {
        if (strcmp(server->documents.items[i].path, path) == 0) {
            return &server->documents.items[i];
        }
    }
    return NULL;
}

json_t *uri_of_path(const LanguageServer *server, const char *path) {
    const Document *document = find_document(server, path);
    if (document) {
        return json_text(document->uri);
    }
    // An unsaved file's includes are found from the working folder.
    char *resolved = is_absolute_path(path) ? NULL : real_path(path);
    Buffer url = {0};
    format_file_url(&url, resolved ? resolved : path);
    json_t *uri = json_text(buffer_text(&url));
    buffer_free(&url);
    free(resolved);
    return uri;
}

// ---- Positions ----

// Both count from 0.
static bool read_line_and_units(json_t *position, uint32_t *line, uint32_t *units) {
    json_int_t numbers[2] = {-1, -1};
    json_unpack(position, "{s:I, s:I}", "line", &numbers[0], "character", &numbers[1]);
    *line = least(numbers[0], INT32_MAX);
    *units = least(numbers[1], INT32_MAX);
    return numbers[0] >= 0 && numbers[1] >= 0;
}

bool read_position(LanguageServer *server, json_t *position, Position *place) {
    uint32_t line = 0;
    uint32_t units = 0;
    if (!read_line_and_units(position, &line, &units)) {
        return false;
    }
    place->line = line + 1;
    place->column =
        column_from_utf16(workspace_line(server->workspace, place->file, place->line), units);
    return true;
}

json_t *json_range(LanguageServer *server, Position position) {
    Slice text = workspace_line(server->workspace, position.file, position.line);
    json_int_t line = position.line ? position.line - 1 : 0;
    uint32_t end = position.column ? position.column + position.length : text.length + 1;
    return json_pack("{s:{s:I, s:I}, s:{s:I, s:I}}", "start", "line", line, "character",
                     (json_int_t)column_to_utf16(text, position.column), "end", "line", line,
                     "character", (json_int_t)column_to_utf16(text, end));
}

json_t *json_location(LanguageServer *server, Position position) {
    position.file = workspace_path(server->workspace, position.file);
    return json_pack("{s:o, s:o}", "uri", uri_of_path(server, position.file), "range",
                     json_range(server, position));
}

// ---- Open files ----

static size_t line_length(const Buffer *text, size_t start) {
    size_t end = start + strcspn(text->bytes + start, "\r\n");
    while (end < text->length && text->bytes[end] == '\0') {
        end += 1 + strcspn(text->bytes + end + 1, "\r\n");
    }
    return end - start;
}

// A position past the end of a line, or of the text, means that end.
static bool read_offset(Buffer *text, json_t *position, size_t *offset) {
    uint32_t line = 0;
    uint32_t units = 0;
    if (!read_line_and_units(position, &line, &units)) {
        return false;
    }
    const char *bytes = buffer_text(text);
    size_t start = 0;
    for (; line > 0 && start < text->length; line--) {
        start += line_length(text, start);
        start += bytes[start] == '\r' && bytes[start + 1] == '\n' ? 2 : start < text->length;
    }
    *offset =
        start + column_from_utf16((Slice){bytes + start, line_length(text, start)}, units) - 1;
    return true;
}

static bool apply_change(Buffer *text, json_t *change) {
    json_t *range = json_object_get(change, "range");
    json_t *added = json_object_get(change, "text");
    size_t start = 0;
    size_t end = text->length;
    if (!json_is_string(added) ||
        (json_is_object(range) && (!read_offset(text, json_object_get(range, "start"), &start) ||
                                   !read_offset(text, json_object_get(range, "end"), &end))) ||
        end < start) {
        return false;
    }
    size_t length = json_string_length(added);
    size_t rest = text->length - end;
    buffer_extend(text, length);
    memmove(text->bytes + start + length, text->bytes + end, rest);
    memcpy(text->bytes + start, json_string_value(added), length);
    text->length = start + length + rest;
    return true;
}

static void take_new_text(Request *request, Document *document) {
    // The assembler would drop a byte-order mark, and so shift the first line's columns. A
    // zero-width space is as long, and is a blank to it.
    if (strncmp(buffer_text(&document->text), "\ufeff", 3) == 0) {
        memcpy(document->text.bytes, "\u200b", 3);
    }
    json_t *about = json_object_get(request->parameters, "textDocument");
    document->version = json_integer_value(json_object_get(about, "version"));
    document->has_changed = request->server->needs_diagnostics = true;
    workspace_set_text(request->workspace, document->path,
                       (Slice){document->text.bytes, document->text.length});
}

json_t *open_document(Request *request) {
    LanguageServer *server = request->server;
    Document *document = find_document(server, request->place.file);
    if (!document) {
        Buffer uri = {0};
        buffer_append_text(&uri, request->uri);
        buffer_text(&uri);
        array_push(&server->documents, (Document){.uri = uri.bytes, .path = request->place.file});
        document = array_last(&server->documents);
    }
    if (server->on_open) {
        server->on_open(server->context, document->path);
    }
    workspace_refresh(request->workspace);
    apply_change(&document->text, json_object_get(request->parameters, "textDocument"));
    take_new_text(request, document);
    return json_null();
}

json_t *change_document(Request *request) {
    Document *document = find_document(request->server, request->place.file);
    json_t *changes = json_object_get(request->parameters, "contentChanges");
    if (document) {
        for (size_t i = 0; i < json_array_size(changes); i++) {
            apply_change(&document->text, json_array_get(changes, i));
        }
        take_new_text(request, document);
    }
    return json_null();
}

json_t *close_document(Request *request) {
    LanguageServer *server = request->server;
    Document *document = find_document(server, request->place.file);
    if (document) {
        workspace_close(request->workspace, document->path);
        free(document->uri);
        buffer_free(&document->text);
        *document = server->documents.items[--server->documents.count];
    }
    return notice_change_on_disk(request);
}

json_t *notice_change_on_disk(Request *request) {
    workspace_refresh(request->workspace);
    request->server->needs_diagnostics = true;
    return json_null();
}
