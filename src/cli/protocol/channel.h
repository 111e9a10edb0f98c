// JSON messages to and from an editor, on standard input and output.

#ifndef HILO_CLI_CHANNEL_H
#define HILO_CLI_CHANNEL_H

#include "cli/protocol/framing.h"

// It is ready to use when zeroed.
typedef struct {
    MessageReader reader;
    Message next;   // Taken from the reader, to answer channel_has_message.
    bool has_ended; // The editor has closed its end.
} Channel;

// Waits for the next message. MESSAGE_NONE means that no more will come.
Message channel_receive(Channel *channel);
// Whether channel_receive would return at once. It waits up to `milliseconds` for each read.
bool channel_has_message(Channel *channel, int milliseconds);
void channel_send(Channel *channel, json_t *json);    // Frees `json`.
void channel_write(Channel *channel, Buffer *framed); // From frame_message. Empties the buffer.
void channel_free(Channel *channel);

#endif
