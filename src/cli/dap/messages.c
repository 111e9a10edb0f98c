// Reads the members of requests, and writes replies, events and output.

#include "cli/dap/adapter_parts.h"

// ---- Reading ----

static bool has_type(const json_t *value, char type) {
    const json_int_t largest = (json_int_t)1 << 53; // JavaScript's. Sums of these cannot overflow.
    if (type == 'S' || type == 'O') {
        for (size_t i = 0; i < json_array_size(value); i++) {
            if (!has_type(json_array_get(value, i), type == 'S' ? 's' : 'o')) {
                return false;
            }
        }
        return json_is_array(value);
    }
    switch (type) {
    case 's':
        return json_is_string(value) &&
               strlen(json_string_value(value)) == json_string_length(value);
    case 'i':
        return json_is_integer(value) && json_integer_value(value) >= -largest &&
               json_integer_value(value) <= largest;
    case 'b':
        return json_is_boolean(value);
    default:
        return json_is_object(value);
    }
}

const char *check_shape(Adapter *adapter, const json_t *object, const char *shape) {
    static const char TYPES[] = "siboSO";
    static const char *const WORDS[] = {"a string",  "a whole number",    "true or false",
                                        "an object", "a list of strings", "a list of objects"};
    while (*shape) {
        const char *colon = strchr(shape, ':');
        const char *key = arena_copy(&adapter->arena, shape, colon - shape);
        const json_t *value = json_object_get(object, key);
        bool is_missing = !value || json_is_null(value);
        if (is_missing && colon[2] == '!') {
            return arena_format(&adapter->arena, "'%s' is missing", key);
        }
        if (!is_missing && !has_type(value, colon[1])) {
            return arena_format(&adapter->arena, "'%s' must be %s", key,
                                WORDS[strchr(TYPES, colon[1]) - TYPES]);
        }
        shape = colon + 2 + strspn(colon + 2, "! ");
    }
    return NULL;
}

const char *text_in(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

int64_t number_in(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

bool flag_in(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

// ---- Writing ----

void put_text(json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, json_text(text));
}

void put_buffer(json_t *object, const char *key, Buffer *text) {
    put_text(object, key, buffer_text(text));
    buffer_free(text);
}

void put_number(json_t *object, const char *key, int64_t number) {
    json_object_set_new(object, key, json_integer(number));
}

void put_flag(json_t *object, const char *key, bool flag) {
    json_object_set_new(object, key, json_boolean(flag));
}

void put_address(json_t *object, const char *key, uint32_t address) {
    json_object_set_new(object, key, json_sprintf("0x%08x", address));
}

json_t *put_list(json_t *object, const char *key) {
    json_t *list = json_array();
    json_object_set_new(object, key, list);
    return list;
}

static void send_message(Adapter *adapter, json_t *message) {
    put_number(message, "seq", ++adapter->messages_sent);
    frame_message(adapter->out, message);
}

void send_reply(Adapter *adapter, const json_t *request, json_t *body, const char *problem) {
    const char *command = text_in(request, "command");
    json_t *reply = json_pack("{s:s, s:I, s:s, s:b, s:o}", "type", "response", "request_seq",
                              (json_int_t)number_in(request, "seq"), "command",
                              command ? command : "", "success", !problem, "body", body);
    if (problem) {
        json_object_clear(body);
        put_text(reply, "message", problem);
    }
    send_message(adapter, reply);
}

static json_t *make_event(const char *name, json_t *body) {
    return json_pack("{s:s, s:s, s:o*}", "type", "event", "event", name, "body", body);
}

// An editor expects the reply to a request before it hears of what the request caused.
void send_event(Adapter *adapter, const char *name, json_t *body) {
    send_output(adapter);
    json_array_append_new(adapter->events, make_event(name, body));
    if (!adapter->request) {
        send_waiting_events(adapter);
    }
}

void send_waiting_events(Adapter *adapter) {
    for (size_t i = 0; i < json_array_size(adapter->events); i++) {
        send_message(adapter, json_incref(json_array_get(adapter->events, i)));
    }
    json_array_clear(adapter->events);
}

// ---- Output ----

static void send_text(Adapter *adapter, const char *category, Slice text) {
    if (text.length) {
        json_t *body =
            json_pack("{s:s, s:o}", "category", category, "output", json_slice_text(text));
        send_message(adapter, make_event("output", body));
        adapter->line_is_open = text.start[text.length - 1] != '\n';
    }
}

// A program may print a character of UTF-8 one byte at a time, but JSON can only carry it whole.
static size_t length_of_whole_characters(const Buffer *text) {
    for (size_t tail = 1; tail < 4 && tail <= text->length; tail++) {
        uint8_t byte = text->bytes[text->length - tail];
        if ((byte & 0xc0) != 0x80) {
            size_t needed = 1 + (byte >= 0xc0) + (byte >= 0xe0) + (byte >= 0xf0);
            return needed > tail ? text->length - tail : text->length;
        }
    }
    return text->length;
}

static void send_printed(Adapter *adapter, size_t length) {
    Buffer *printed = &adapter->printed;
    if (length) {
        send_text(adapter, adapter->printed_to == HANDLE_ERRORS ? "stderr" : "stdout",
                  (Slice){printed->bytes, length});
        printed->length -= length;
        memmove(printed->bytes, printed->bytes + length, printed->length);
    }
}

void send_output(Adapter *adapter) {
    Buffer *notes = &adapter->notes;
    send_printed(adapter, length_of_whole_characters(&adapter->printed));
    if (notes->length && adapter->line_is_open) {
        send_text(adapter, "console", slice_of("\n"));
    }
    send_text(adapter, "console", (Slice){notes->bytes, notes->length});
    notes->length = 0;
}

void finish_output(Adapter *adapter) {
    send_printed(adapter, adapter->printed.length);
    send_output(adapter);
}

void add_program_output(Adapter *adapter, int handle, Slice bytes) {
    if (handle != adapter->printed_to) {
        finish_output(adapter);
    } else if (adapter->notes.length) {
        send_output(adapter);
    }
    adapter->printed_to = handle;
    buffer_append(&adapter->printed, bytes.start, bytes.length);
}
