// How the language server and the debug adapter cut a stream of bytes into JSON messages. There is
// no I/O here. Each message has a header, as in HTTP:
//
//     Content-Length: 17\r\n
//     \r\n
//     {"method":"exit"}

#ifndef HILO_CLI_FRAMING_H
#define HILO_CLI_FRAMING_H

#include "hilo/base.h"

#include <jansson.h>

enum { MAX_MESSAGE_SIZE = 64 << 20, MAX_HEADER_SIZE = 1024 };

// What has arrived and is not yet taken. It is ready to use when zeroed.
typedef struct {
    Buffer bytes;
    size_t taken;
    bool is_lost; // After a bad header, all is skipped until the next Content-Length.
} MessageReader;

typedef enum { MESSAGE_NONE, MESSAGE_GOOD, MESSAGE_MALFORMED } MessageStatus;

typedef struct {
    MessageStatus status;
    json_t *json;      // If it is good: an object, which the caller must json_decref.
    char problem[256]; // If it is malformed: why, in ASCII, for the error reply.
} Message;

void reader_add(MessageReader *reader, Slice bytes);
Message reader_take(MessageReader *reader); // MESSAGE_NONE until a whole message has arrived.
void reader_free(MessageReader *reader);

// Appends the header and the message, and frees `json`.
void frame_message(Buffer *out, json_t *json);

#endif
