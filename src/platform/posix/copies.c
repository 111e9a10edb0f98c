// Copies of this process, made by fork. Each talks to its parent through a pair of sockets.

#include "platform/posix/posix.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// The parent's ends. A new copy must close them, or the older copies would never see them end.
static Array(int) open_sockets;

bool copy_start(Peer *copy, CopyMain *main, void *context, uint64_t fingerprint) {
    (void)fingerprint;
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) != 0) {
        return false;
    }
    fflush(NULL); // Or the copy would write what is buffered a second time.
    pid_t process = fork();
    if (process == 0) {
        close(sockets[0]);
        for (size_t i = 0; i < open_sockets.count; i++) {
            close(open_sockets.items[i]);
        }
        main(context, &(Peer){getppid(), sockets[1], sockets[1]});
        exit(0);
    }
    close(sockets[1]);
    if (process < 0) {
        close(sockets[0]);
        return false;
    }
    array_push(&open_sockets, sockets[0]);
    *copy = (Peer){process, sockets[0], sockets[0]};
    return true;
}

static bool transfer(const Peer *peer, char *bytes, size_t size, bool is_sending) {
    for (size_t done = 0; done < size;) {
        ssize_t count = is_sending ? write((int)peer->writing, bytes + done, size - done)
                                   : read((int)peer->reading, bytes + done, size - done);
        if (count > 0) {
            done += count;
        } else if (count == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}

bool peer_send(Peer *peer, const void *bytes, size_t size) {
    return transfer(peer, (char *)bytes, size, true);
}

bool peer_receive(Peer *peer, void *bytes, size_t size) {
    return transfer(peer, bytes, size, false);
}

void await_copies(Peer *const *copies, size_t count, bool *is_ready) {
    struct pollfd *waits = allocate(count * sizeof *waits);
    for (size_t i = 0; i < count; i++) {
        waits[i] = (struct pollfd){copies[i] ? (int)copies[i]->reading : -1, POLLIN, 0};
    }
    bool has_failed = poll(waits, count, -1) < 0; // Then the caller waits for each in turn.
    for (size_t i = 0; i < count; i++) {
        is_ready[i] = copies[i] && (has_failed || waits[i].revents);
    }
    free(waits);
}

int copy_stop(Peer *copy) {
    for (size_t i = 0; i < open_sockets.count; i++) {
        if (open_sockets.items[i] == copy->reading) {
            open_sockets.items[i] = open_sockets.items[--open_sockets.count];
        }
    }
    close((int)copy->reading);
    int status = 0;
    while (waitpid((pid_t)copy->process, &status, 0) < 0 && errno == EINTR) {
    }
    *copy = (Peer){0};
    if (!WIFSIGNALED(status)) {
        return WEXITSTATUS(status);
    }
    return WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGXCPU ? COPY_WAS_KILLED
                                                                      : COPY_CRASHED;
}
