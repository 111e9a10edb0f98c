// Any bytes from an editor. They go to the reader as they are, in two pieces. Chance would seldom
// get a length right, so each line is then tried as a whole message. Last, the bytes are a source,
// about which every question is asked.

#include "cli/lsp/server.h"
#include "fuzz.h"

static void take_messages(LanguageServer *server, MessageReader *reader, Slice bytes) {
    reader_add(reader, bytes);
    for (Message message; (message = reader_take(reader)).status != MESSAGE_NONE;) {
        server_receive(server, message);
    }
    server_send_diagnostics(server);
}

static void send_body(LanguageServer *server, Slice body) {
    MessageReader reader = {0};
    Buffer message = {0};
    buffer_format(&message, "Content-Length: %zu\r\n\r\n", body.length);
    buffer_append(&message, body.start, body.length);
    take_messages(server, &reader, (Slice){message.bytes, message.length});
    buffer_free(&message);
    reader_free(&reader);
}

static void check_replies(const LanguageServer *server) {
    MessageReader reader = {0};
    reader_add(&reader, (Slice){server->out.bytes, server->out.length});
    for (Message reply; (reply = reader_take(&reader)).status != MESSAGE_NONE;) {
        require(reply.status == MESSAGE_GOOD, "every reply is well formed");
        json_decref(reply.json);
    }
    reader_free(&reader);
}

static void ask_about(Workspace *workspace, Position place) {
    Buffer text = {0};
    Position typed;
    Edits edits = {0};
    editor_hover(workspace, place, &text);
    editor_definition(workspace, place);
    editor_rename(workspace, place, "renamed", &edits, &text);
    Terms terms = editor_complete(workspace, place, &typed);
    array_free(&terms);
    array_free(&edits);
    buffer_free(&text);
}

static void check_formatting(Workspace *workspace, uint32_t line_count) {
    Edits edits = editor_format(workspace, "/a.s");
    Buffer tidy = {0};
    size_t next = 0;
    for (uint32_t line = 1; line <= line_count; line++) {
        Slice text = workspace_line(workspace, "/a.s", line);
        if (next < edits.count && edits.items[next].position.line == line) {
            text = slice_of(edits.items[next++].text);
        }
        buffer_append_text(&tidy, line > 1 ? "\n" : "");
        buffer_append(&tidy, text.start, text.length);
    }
    workspace_set_text(workspace, "/tidy.s", (Slice){tidy.bytes, tidy.length});
    Edits more = editor_format(workspace, "/tidy.s");
    require(more.count == 0, "formatting twice changes nothing more");
    array_free(&more);
    array_free(&edits);
    buffer_free(&tidy);
}

static void use_as_source(Workspace *workspace, Slice text) {
    uint32_t line_count = 1;
    for (size_t i = 0; i < text.length; i++) {
        line_count += text.start[i] == '\n' || text.start[i] == '\r';
    }
    workspace_set_text(workspace, "/a.s", text);
    editor_problems(workspace, "/a.s");
    Outline outline = editor_outline(workspace, "/a.s");
    array_free(&outline);
    for (uint32_t i = 0; i < 8; i++) {
        uint32_t line = 1 + (text.length + i) % line_count;
        size_t length = workspace_line(workspace, "/a.s", line).length;
        ask_about(workspace, (Position){"/a.s", line, 1 + length * i / 8, 0});
    }
    check_formatting(workspace, line_count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    BuildOptions options = {.assembly.memory_limit = 1 << 20, .link.layout = DEFAULT_LAYOUT};
    LanguageServer server = {.workspace = workspace_new((FileAccess){0}, &options)};
    const char *bytes = (const char *)data;
    MessageReader reader = {0};
    take_messages(&server, &reader, (Slice){bytes, size / 2});
    take_messages(&server, &reader, (Slice){bytes + size / 2, size - size / 2});
    for (size_t start = 0, end = 0; end <= size; end++) {
        if (end == size || bytes[end] == '\n') {
            send_body(&server, (Slice){bytes + start, end - start});
            start = end + 1;
        }
    }
    check_replies(&server);
    use_as_source(server.workspace, (Slice){bytes, size});
    reader_free(&reader);
    server_free(&server);
    workspace_free(server.workspace);
    return 0;
}
