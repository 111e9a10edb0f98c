// Standard input and output as plain bytes, with no buffering.

#include "hilo/platform.h"

#include <errno.h>

bool standard_input_is_ready(int milliseconds) {
    return input_is_ready(HANDLE_INPUT, milliseconds);
}

size_t read_standard_input(void *bytes, size_t size) {
    int64_t count = 0;
    do {
        count = descriptor_read(HANDLE_INPUT, bytes, size);
    } while (count < 0 && errno == EAGAIN && !pending_interruption());
    return count < 0 ? 0 : (size_t)count;
}

bool write_standard_output(Slice bytes) {
    for (size_t done = 0; done < bytes.length;) {
        int64_t count = descriptor_write(HANDLE_OUTPUT, bytes.start + done, bytes.length - done);
        if (count >= 0) {
            done += count;
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}
