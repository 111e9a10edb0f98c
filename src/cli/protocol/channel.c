// Reads and writes an editor's messages.

#include "cli/protocol/channel.h"

#include "hilo/platform.h"

static bool is_ready(Channel *channel) {
    if (channel->next.status == MESSAGE_NONE) {
        channel->next = reader_take(&channel->reader);
    }
    return channel->next.status != MESSAGE_NONE || channel->has_ended;
}

static void read_more(Channel *channel) {
    char bytes[1 << 16];
    size_t count = read_standard_input(bytes, sizeof bytes);
    reader_add(&channel->reader, (Slice){bytes, count});
    channel->has_ended = count == 0;
}

bool channel_has_message(Channel *channel, int milliseconds) {
    while (!is_ready(channel)) {
        if (!standard_input_is_ready(milliseconds)) {
            return false;
        }
        read_more(channel);
    }
    return true;
}

Message channel_receive(Channel *channel) {
    while (!is_ready(channel)) {
        read_more(channel);
    }
    Message message = channel->next;
    channel->next = (Message){.status = MESSAGE_NONE};
    return message;
}

void channel_write(Channel *channel, Buffer *framed) {
    if (!write_standard_output((Slice){framed->bytes, framed->length})) {
        channel->has_ended = true;
    }
    framed->length = 0;
}

void channel_send(Channel *channel, json_t *json) {
    Buffer framed = {0};
    frame_message(&framed, json);
    channel_write(channel, &framed);
    buffer_free(&framed);
}

void channel_free(Channel *channel) {
    json_decref(channel->next.json);
    reader_free(&channel->reader);
}
