// Sockets, through Winsock. It keeps its errors where GetLastError finds them.

#include "platform/windows/win32.h"

Socket socket_listen(unsigned *port) {
    WSADATA library;
    WSAStartup(MAKEWORD(2, 2), &library);
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int size = sizeof address;
    SOCKET listener = socket(AF_INET, SOCK_STREAM, 0);
    // Otherwise another program could listen on the same port, and take the connection.
    setsockopt(listener, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, (const char *)&(int){1}, sizeof(int));
    if (bind(listener, (struct sockaddr *)&address, size) != 0 || listen(listener, 1) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0) {
        fail_as_system_did();
        closesocket(listener);
        return NO_SOCKET;
    }
    *port = ntohs(address.sin_port);
    return (Socket)listener;
}

Socket socket_accept(Socket listener) {
    SOCKET connection = accept(listener, NULL, NULL);
    if (connection == INVALID_SOCKET) {
        fail_as_system_did();
        return NO_SOCKET;
    }
    setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, (const char *)&(int){1}, sizeof(int));
    return (Socket)connection;
}

int64_t socket_receive(Socket connection, void *bytes, size_t size) {
    return recv(connection, bytes, (int)least(size, LARGEST_TRANSFER), 0);
}

int64_t socket_send(Socket connection, const void *bytes, size_t size) {
    return send(connection, bytes, (int)least(size, LARGEST_TRANSFER), 0);
}

bool socket_is_ready(Socket connection) {
    return WSAPoll(&(WSAPOLLFD){connection, POLLIN, 0}, 1, 0) > 0;
}

bool await_input_or_socket(int descriptor, Socket connection) {
    enum { MILLISECONDS_BETWEEN_LOOKS = 20 };
    while (!input_is_ready(descriptor, MILLISECONDS_BETWEEN_LOOKS)) {
        if (socket_is_ready(connection) || pending_interruption()) {
            return false;
        }
    }
    return true;
}

void socket_close(Socket socket) {
    closesocket(socket);
}
