// Cuts a stream of bytes into JSON messages, and finds its place again after a bad one.

#include "cli/protocol/framing.h"

#include <ctype.h>
#include <stdio.h>

static const char LENGTH_FIELD[] = "content-length:";
enum { LENGTH_FIELD_SIZE = sizeof LENGTH_FIELD - 1 };

void reader_add(MessageReader *reader, Slice bytes) {
    Buffer *kept = &reader->bytes;
    if (reader->taken > kept->length / 2) {
        kept->length -= reader->taken;
        memmove(kept->bytes, kept->bytes + reader->taken, kept->length);
        reader->taken = 0;
    }
    buffer_append(kept, bytes.start, bytes.length);
}

static Slice waiting_bytes(const MessageReader *reader) {
    return (Slice){reader->bytes.bytes + reader->taken, reader->bytes.length - reader->taken};
}

static bool starts_length_field(Slice text) {
    return text.length >= LENGTH_FIELD_SIZE &&
           place_among((Slice){text.start, LENGTH_FIELD_SIZE}, LENGTH_FIELD) == 0;
}

static void skip_to_next_header(MessageReader *reader) {
    while (reader->is_lost && waiting_bytes(reader).length >= LENGTH_FIELD_SIZE) {
        if (starts_length_field(waiting_bytes(reader))) {
            reader->is_lost = false;
        } else {
            reader->taken++;
        }
    }
}

static Message malformed(const char *problem, const char *detail) {
    Message message = {.status = MESSAGE_MALFORMED};
    snprintf(message.problem, sizeof message.problem, "%s%s", problem, detail);
    for (char *at = message.problem; *at; at++) {
        if (*at < ' ' || *at > '~') {
            *at = '?';
        }
    }
    return message;
}

typedef struct {
    size_t size;       // With its empty line; 0 if it has not all arrived.
    int64_t body_size; // -1 if it does not say.
    const char *problem;
    size_t good_bytes; // Before the line that has the problem.
} Header;

static const char *read_length(Slice value, int64_t *length) {
    size_t at = 0;
    while (at < value.length && value.start[at] == ' ') {
        at++;
    }
    size_t first_digit = at;
    for (*length = 0; at < value.length && isdigit((unsigned char)value.start[at]); at++) {
        *length = *length * 10 + (value.start[at] - '0');
        if (*length > MAX_MESSAGE_SIZE) {
            return "the message is larger than the limit of 64 MiB";
        }
    }
    bool has_digits = at > first_digit;
    while (at < value.length && value.start[at] == ' ') {
        at++;
    }
    return has_digits && at == value.length ? NULL : "Content-Length is not a number of bytes";
}

static const char *read_field(Slice line, Header *header) {
    if (starts_length_field(line)) {
        Slice value = {line.start + LENGTH_FIELD_SIZE, line.length - LENGTH_FIELD_SIZE};
        return read_length(value, &header->body_size);
    }
    size_t at = 0;
    while (at < line.length && (isalnum((unsigned char)line.start[at]) || line.start[at] == '-')) {
        at++;
    }
    bool has_name = at > 0 && at < line.length && line.start[at] == ':';
    return has_name ? NULL : "a line of the header is not of the form 'Name: value'";
}

static Header read_header(Slice text) {
    Header header = {.body_size = -1};
    size_t limit = least(text.length, MAX_HEADER_SIZE);
    bool has_fields = false;
    while (!header.problem && !header.size) {
        const char *start = text.start + header.good_bytes;
        const char *end = memchr(start, '\n', limit - header.good_bytes);
        if (!end) {
            header.problem = limit == MAX_HEADER_SIZE ? "the header does not end" : NULL;
            break;
        }
        Slice line = {start, end - start - (end > start && end[-1] == '\r')};
        if (line.length) {
            has_fields = true;
            header.problem = read_field(line, &header);
        } else if (has_fields && header.body_size < 0) {
            header.problem = "the header has no Content-Length";
        } else if (has_fields) {
            header.size = end + 1 - text.start;
        }
        if (!header.problem) {
            header.good_bytes = end + 1 - text.start;
        }
    }
    return header;
}

static Message parse_body(Slice body) {
    json_error_t error;
    json_t *json = json_loadb(body.start, body.length, JSON_ALLOW_NUL | JSON_DECODE_ANY, &error);
    if (!json) {
        return malformed("the message is not JSON: ", error.text);
    }
    if (!json_is_object(json)) {
        json_decref(json);
        return malformed("the message is not a JSON object", "");
    }
    return (Message){.status = MESSAGE_GOOD, .json = json};
}

Message reader_take(MessageReader *reader) {
    if (reader->taken == reader->bytes.length) {
        return (Message){.status = MESSAGE_NONE};
    }
    skip_to_next_header(reader);
    if (reader->is_lost) {
        return (Message){.status = MESSAGE_NONE};
    }
    Slice text = waiting_bytes(reader);
    Header header = read_header(text);
    if (header.problem) {
        reader->taken += least(header.good_bytes + 1, text.length);
        reader->is_lost = true;
        return malformed(header.problem, "");
    }
    if (!header.size || text.length - header.size < (size_t)header.body_size) {
        return (Message){.status = MESSAGE_NONE};
    }
    reader->taken += header.size + header.body_size;
    return parse_body((Slice){text.start + header.size, header.body_size});
}

void reader_free(MessageReader *reader) {
    buffer_free(&reader->bytes);
    *reader = (MessageReader){0};
}

static int append_piece(const char *text, size_t length, void *buffer) {
    buffer_append(buffer, text, length);
    return 0;
}

void frame_message(Buffer *out, json_t *json) {
    Buffer body = {0};
    json_dump_callback(json, append_piece, &body, JSON_COMPACT);
    json_decref(json);
    buffer_append_text(out, "Content-Length: ");
    buffer_append_decimal(out, (int64_t)body.length);
    buffer_append_text(out, "\r\n\r\n");
    buffer_append(out, body.bytes, body.length);
    buffer_free(&body);
}
