// Any bytes from an editor that is debugging. Chance would seldom get a length right, so a line
// such as `scopes {"frameId":1}` is framed as a request. One that starts with a space is sent as it
// is.

#include "cli/dap/adapter_parts.h"
#include "debugged.h"

static const char PROGRAM[] = "examples/debugging/average.s";

static void add_line(MessageReader *reader, Slice line) {
    const char *space = line.length ? memchr(line.start, ' ', line.length) : NULL;
    Buffer body = {0}, framed = {0};
    if (space == line.start) {
        buffer_append(&framed, line.start + 1, line.length - 1);
        buffer_append_text(&framed, "\r\n");
    } else {
        int name = (int)(space ? (size_t)(space - line.start) : line.length);
        buffer_format(&body,
                      "{\"seq\":1,\"type\":\"request\",\"command\":\"%.*s\",\"arguments\":", name,
                      line.start);
        buffer_append(&body, line.start + name, line.length - name);
        buffer_append_text(&body, space ? "}" : "{}}");
        buffer_format(&framed, "Content-Length: %zu\r\n\r\n", body.length);
        buffer_append(&framed, body.bytes, body.length);
    }
    reader_add(reader, (Slice){framed.bytes, framed.length});
    buffer_free(&body);
    buffer_free(&framed);
}

// Whatever is launched, it is the sample, and its options name no file in another folder.
static void keep_to_the_sample(json_t *arguments) {
    json_t *options = json_object_get(arguments, "options");
    for (size_t i = json_array_size(options); i-- > 0;) {
        const char *word = json_string_value(json_array_get(options, i));
        if (word && strchr(word, '/')) {
            json_array_remove(options, i);
        }
    }
    put_text(arguments, "program", PROGRAM);
    json_object_del(arguments, "suite");
    json_object_del(arguments, "cwd");
}

static bool deliver(Adapter *adapter, Message message) {
    json_t *arguments = json_object_get(message.json, "arguments");
    keep_to_the_sample(arguments);
    keep_to_the_sample(json_object_get(arguments, "arguments"));
    bool goes_on = adapter_receive(adapter, message);
    if (adapter->debuggee) {
        adapter->debuggee->console.world = (Host){.serve = serve_nothing};
    }
    adapter_advance(adapter, 16 * MOTION_BUDGET);
    return goes_on;
}

static size_t count_replies(const Buffer *out) {
    MessageReader reader = {0};
    reader_add(&reader, (Slice){out->bytes, out->length});
    size_t count = 0;
    for (Message message; (message = reader_take(&reader)).status != MESSAGE_NONE;) {
        require(message.status == MESSAGE_GOOD, "all that the adapter says is well formed");
        count += strcmp(text_in(message.json, "type"), "response") == 0;
        json_decref(message.json);
    }
    reader_free(&reader);
    return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    require(is_ordinary_file(PROGRAM), "this runs in the project's top folder");
    Buffer out = {0};
    MessageReader reader = {0};
    Adapter *adapter = adapter_new(&out);
    size_t delivered = 0;
    bool goes_on = true;
    for (Slice rest = {(const char *)data, size}; rest.length && goes_on;) {
        add_line(&reader, take_line(&rest));
        for (Message message; goes_on && (message = reader_take(&reader)).status != MESSAGE_NONE;) {
            goes_on = deliver(adapter, message);
            delivered++;
        }
    }
    size_t waiting = json_array_size(adapter->held_requests) + (adapter->question != NULL);
    require(count_replies(&out) + waiting == delivered, "each message gets one reply");
    adapter_free(adapter);
    reader_free(&reader);
    buffer_free(&out);
    return 0;
}
