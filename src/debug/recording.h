// A Host that remembers the world's answers, so that the past can be run again without the world.

#ifndef HILO_DEBUG_RECORDING_H
#define HILO_DEBUG_RECORDING_H

#include "debug/file_log.h"
#include "hilo/record.h"

typedef struct {
    Host world;
    bool world_repeats_input;
    RecordPosition now; // Set this to go to another time.
    uint64_t requests_made, output_shown;
    Record record;
    FileLog files;
    Buffer typed_ahead; // Input from a future that was given up,
    size_t typed_taken; // and how much of it has been used again.
} Recording;

Host recording_host(Recording *recording);
// Forgets all that happened after now, and takes the files back. `note` names any that stay.
void recording_drop_future(Recording *recording, Buffer *note);
void recording_free(Recording *recording); // Closes the files.

#endif
