// Reading and writing what may keep hilo waiting: terminals, pipes and sockets.

#include "platform/posix/posix.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

bool is_terminal(int descriptor) {
    return isatty(descriptor);
}

bool terminal_takes_escapes(int descriptor) {
    return isatty(descriptor);
}

bool input_is_ready(int descriptor, int patience_milliseconds) {
    return poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, patience_milliseconds) > 0;
}

int64_t descriptor_read(int descriptor, void *bytes, size_t size) {
    while (descriptor == STDIN_FILENO && !input_is_ready(descriptor, MILLISECONDS_BETWEEN_LOOKS)) {
        if (pending_interruption()) {
            errno = EAGAIN;
            return -1;
        }
    }
    ssize_t count = read(descriptor, bytes, size);
    if (count < 0 && errno == EAGAIN) {
        input_is_ready(descriptor, -1); // Whoever opened the input made it non-blocking.
    }
    if (count < 0 && errno == EINTR) {
        errno = EAGAIN;
    }
    return count;
}

int64_t descriptor_read_at(int descriptor, void *bytes, size_t size, int64_t offset) {
    return pread(descriptor, bytes, size, offset);
}

int64_t descriptor_write(int descriptor, const void *bytes, size_t size) {
    ssize_t count = write(descriptor, bytes, size);
    if (count < 0 && errno == EAGAIN && !pending_interruption()) {
        poll(&(struct pollfd){descriptor, POLLOUT, 0}, 1, -1);
        return 0;
    }
    return count;
}

// ---- Sockets ----

Socket socket_listen(unsigned *port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0) {
        return NO_SOCKET;
    }
    setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, 1) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
        close(listener);
        return NO_SOCKET;
    }
    *port = ntohs(address.sin_port);
    return listener;
}

Socket socket_accept(Socket listener) {
    int connection = accept((int)listener, NULL, NULL);
    if (connection >= 0) {
        setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    }
    return connection;
}

int64_t socket_receive(Socket connection, void *bytes, size_t size) {
    return read((int)connection, bytes, size);
}

int64_t socket_send(Socket connection, const void *bytes, size_t size) {
    return write((int)connection, bytes, size);
}

bool socket_is_ready(Socket connection) {
    return input_is_ready((int)connection, 0);
}

bool await_input_or_socket(int descriptor, Socket connection) {
    struct pollfd waits[] = {{descriptor, POLLIN, 0}, {(int)connection, POLLIN, 0}};
    return poll(waits, COUNT_OF(waits), -1) > 0 && waits[0].revents;
}

void socket_close(Socket socket) {
    close((int)socket);
}
