// Each request goes to the world once, and its answer is kept. When the program is run over the
// same stretch again it makes the same requests in the same order, and is given the same answers.
//
//     request                     the first time                   every later time
//     0  read the console         the user types "42\n"; kept      "42\n", from the record
//     1  any key yet?             no; not kept                     no, as there is no Answer 1
//     2  write "42" to a file     it is written; "2 bytes" kept    "2 bytes"; nothing is written
//
// A program may ask millions of times only to hear that nothing has happened, which is why that
// answer is not kept. Console output is cut into requests wherever a run happened to stop, so it is
// counted in bytes instead.

#include "hilo/record.h"

#include <errno.h>

bool is_console_output(const HostRequest *request) {
    return request->service == HOST_WRITE && request->handle == HANDLE_OUTPUT;
}

bool is_asked_again(const HostRequest *request, int64_t result) {
    return request->service == HOST_READ && request->handle == HANDLE_INPUT && result == -EAGAIN;
}

// ---- The first time ----

static bool is_nothing_new(const Record *record, const RecordPosition *now,
                           const HostRequest *request, int64_t result) {
    switch (request->service) {
    case HOST_TIME:
        return (uint64_t)result - now->time < record->clock_tick;
    case HOST_POLL:
    case HOST_NOTE:
        return result <= 0;
    case HOST_READ:
    case HOST_SLEEP:
    case HOST_AWAIT_INPUT:
        return result == 0;
    default:
        return false;
    }
}

void record_add(Record *record, const RecordPosition *now, const HostRequest *request,
                int64_t result) {
    if (is_console_output(request) || is_nothing_new(record, now, request, result)) {
        return;
    }
    bool has_data = request->into && result > 0;
    array_push(&record->answers,
               (Answer){now->requests, result, request->handle, request->service, has_data});
    if (has_data) {
        buffer_append(&record->data, request->into, result);
    }
}

// ---- Digests ----

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

// Bytes wait in `tail` until there are eight, so it does not matter how they were cut into
// requests.
static void digest_bytes(Digest *digest, const void *start, size_t length) {
    const uint8_t *bytes = start;
    for (size_t i = 0; bytes && i < length;) {
        if (digest->length % 8 == 0 && length - i >= 8) {
            digest->tail = read_number(bytes + i, 8, false);
            digest->length += 8;
            i += 8;
        } else {
            digest->tail |= (uint64_t)bytes[i++] << 8 * (digest->length++ % 8);
        }
        if (digest->length % 8 == 0) {
            digest->hash = mix(digest->hash, digest->tail);
            digest->tail = 0;
        }
    }
}

static void digest_request(Digest *digest, const HostRequest *request) {
    const uint64_t numbers[] = {request->service, request->handle, request->size, request->number,
                                request->flags};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        digest->hash = mix(digest->hash, numbers[i]);
    }
    digest_bytes(digest, request->path, request->path ? strlen(request->path) : 0);
    digest_bytes(digest, request->new_path, request->new_path ? strlen(request->new_path) : 0);
    digest_bytes(digest, request->from, request->size);
}

static void add_to_digests(RecordPosition *now, const HostRequest *request) {
    now->written += request->from ? request->size : 0;
    if (now->written > MOST_DIGESTED) {
        return;
    }
    if (is_console_output(request)) {
        digest_bytes(&now->printed, request->from, request->size);
    } else {
        digest_request(&now->asked, request);
    }
}

bool record_positions_agree(const RecordPosition *a, const RecordPosition *b) {
    return !a->has_strayed && !b->has_strayed && a->requests == b->requests &&
           a->written == b->written && a->written <= MOST_DIGESTED &&
           memcmp(&a->printed, &b->printed, sizeof(Digest)) == 0 &&
           memcmp(&a->asked, &b->asked, sizeof(Digest)) == 0;
}

// ---- Every time ----

int64_t record_replay(const Record *record, RecordPosition *now, const HostRequest *request) {
    if (record->has_digests) {
        add_to_digests(now, request);
    }
    if (is_console_output(request)) {
        now->output += request->size;
        return (int64_t)request->size;
    }
    uint64_t number = now->requests++;
    if (now->answers == record->answers.count ||
        record->answers.items[now->answers].request != number) {
        return request->service == HOST_TIME   ? now->time
               : request->service == HOST_POLL ? -EAGAIN
                                               : 0;
    }
    const Answer *answer = &record->answers.items[now->answers++];
    bool is_count = answer->has_data || request->from;
    if (answer->service != request->service ||
        (is_count && answer->result > (int64_t)request->size)) {
        now->has_strayed = true;
    }
    if (now->has_strayed) {
        return -EIO;
    }
    if (answer->has_data) {
        memcpy(request->into, record->data.bytes + now->data, answer->result);
        now->data += answer->result;
    }
    if (request->service == HOST_TIME) {
        now->time = answer->result;
    }
    return answer->result;
}

static int64_t serve(void *context, const HostRequest *request) {
    Playback *playback = context;
    return record_replay(playback->record, &playback->now, request);
}

Host playback_host(Playback *playback) {
    return (Host){serve, playback};
}

size_t record_size(const Record *record) {
    return record->data.length + record->answers.count * sizeof(Answer);
}

void record_free(Record *record) {
    array_free(&record->answers);
    buffer_free(&record->data);
}
