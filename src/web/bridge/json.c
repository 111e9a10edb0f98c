// A JSON writer small enough for the page, where jansson is not to be had.

#include "web/bridge/json.h"

static void begin_value(Buffer *json, const char *key) {
    if (json->length && !strchr("[{", json->bytes[json->length - 1])) {
        buffer_append_byte(json, ',');
    }
    if (key) {
        buffer_format(json, "\"%s\":", key);
    }
}

void json_open(Buffer *json, const char *key, char bracket) {
    begin_value(json, key);
    buffer_append_byte(json, bracket);
}

void json_close(Buffer *json, char bracket) {
    buffer_append_byte(json, bracket);
}

void json_number(Buffer *json, const char *key, int64_t value) {
    begin_value(json, key);
    buffer_append_decimal(json, value);
}

void json_flag(Buffer *json, const char *key, bool value) {
    begin_value(json, key);
    buffer_append_text(json, value ? "true" : "false");
}

static void write_string(Buffer *json, const char *key, Slice text, uint8_t last_plain) {
    json_open(json, key, '"');
    for (size_t i = 0; i < text.length; i++) {
        uint8_t byte = text.start[i];
        if (byte < ' ' || byte > last_plain || byte == '"' || byte == '\\') {
            buffer_append_text(json, "\\u");
            buffer_append_hex(json, byte, 4);
        } else {
            buffer_append_byte(json, byte);
        }
    }
    json_close(json, '"');
}

void json_slice(Buffer *json, const char *key, Slice text) {
    write_string(json, key, text, UINT8_MAX);
}

void json_text(Buffer *json, const char *key, const char *text) {
    if (text) {
        json_slice(json, key, slice_of(text));
    }
}

void json_bytes(Buffer *json, const char *key, Slice bytes) {
    write_string(json, key, bytes, INT8_MAX);
}

void json_take(Buffer *json, const char *key, Buffer *text) {
    json_text(json, key, buffer_text(text));
    buffer_free(text);
}

void json_place(Buffer *json, const char *key, Position position) {
    if (position.file) {
        json_open(json, key, '{');
        json_text(json, "file", position.file);
        json_number(json, "line", position.line);
        json_number(json, "column", position.column);
        json_number(json, "length", position.length);
        json_close(json, '}');
    }
}

static void write_note(Buffer *json, Note note) {
    json_open(json, NULL, '{');
    json_place(json, "place", note.position);
    json_text(json, "text", note.text);
    json_close(json, '}');
}

void json_problems(Buffer *json, const Diagnostics *diagnostics) {
    static const char *const SEVERITIES[] = {
        [SEVERITY_ERROR] = "error", [SEVERITY_WARNING] = "warning", [SEVERITY_NOTE] = "note"};
    for (size_t i = 0; i < diagnostics->list.count; i++) {
        const Diagnostic *problem = &diagnostics->list.items[i];
        json_open(json, NULL, '{');
        json_text(json, "severity", SEVERITIES[problem->severity]);
        json_text(json, "kind", problem->kind);
        json_place(json, "place", problem->position);
        json_text(json, "text", problem->message);
        json_open(json, "notes", '[');
        for (size_t j = 0; j < problem->notes.count; j++) {
            write_note(json, problem->notes.items[j]);
        }
        for (size_t j = 0; j < problem->calls.count; j++) {
            write_note(json, (Note){.text = problem->calls.items[j]});
        }
        json_close(json, ']');
        json_close(json, '}');
    }
}
