// Standard input and output as plain bytes, with no buffering.

#include "hilo/platform.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

bool standard_input_is_ready(int milliseconds) {
    return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, milliseconds) > 0;
}

size_t read_standard_input(void *bytes, size_t size) {
    ssize_t count = read(STDIN_FILENO, bytes, size);
    while (count < 0 && (errno == EINTR || errno == EAGAIN)) {
        standard_input_is_ready(-1);
        count = read(STDIN_FILENO, bytes, size);
    }
    return count < 0 ? 0 : (size_t)count;
}

bool write_standard_output(Slice bytes) {
    for (size_t done = 0; done < bytes.length;) {
        ssize_t count = write(STDOUT_FILENO, bytes.start + done, bytes.length - done);
        if (count >= 0) {
            done += count;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}
