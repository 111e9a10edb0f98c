// The world's answers to a program, kept so that the past can be run again without the world.

#ifndef HILO_RECORD_H
#define HILO_RECORD_H

#include "hilo/host.h"

typedef struct {
    uint64_t request; // Which one, counted from 0.
    int64_t result;
    int handle;
    uint8_t service; // A HostService.
    bool has_data;   // `result` bytes of it.
} Answer;

typedef struct {
    Array(Answer) answers;
    Buffer data;
    uint64_t
        clock_tick;   // In nanoseconds. The clock seems to stand still until it has moved this far.
    bool has_digests; // So that record_positions_agree can be asked.
} Record;

enum { MOST_DIGESTED = 8 << 20 }; // Bytes written.

typedef struct {
    uint64_t hash, tail, length;
} Digest;

// How far the program has got in its dealings with the world.
typedef struct {
    uint64_t requests;
    size_t answers, data;
    uint64_t output;       // Bytes printed on the console.
    int64_t time;          // As it was last told.
    bool has_strayed;      // It has asked for something other than the record holds.
    uint64_t written;      // Bytes, to the console and to files.
    Digest printed, asked; // Of the console's output, and of all other requests with their bytes.
} RecordPosition;

bool is_console_output(const HostRequest *request);
// The syscall will start again, so this answer is not to be kept.
bool is_asked_again(const HostRequest *request, int64_t result);

// Keeps the world's answer. `now` is the record's end, and moves on when the answer is replayed.
void record_add(Record *record, const RecordPosition *now, const HostRequest *request,
                int64_t result);
int64_t record_replay(const Record *record, RecordPosition *now, const HostRequest *request);
// Whether two runs have done just the same to the world. False if they wrote too much to tell.
bool record_positions_agree(const RecordPosition *a, const RecordPosition *b);
size_t record_size(const Record *record); // In bytes.
void record_free(Record *record);

// A Host that only answers from a record. Nothing is printed or written.
typedef struct {
    const Record *record;
    RecordPosition now;
} Playback;

Host playback_host(Playback *playback);

#endif
