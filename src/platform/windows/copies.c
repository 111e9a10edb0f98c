// Copies of this process. Windows has no fork, so a copy is hilo started again with the same
// command line, and with its output thrown away. An environment variable tells it which pipes lead
// to its parent. It does all that the parent did until it too calls copy_start, which then never
// returns.

#include "platform/windows/win32.h"

static const char VARIABLE[] = "HILO_PARENT";

// Windows cannot wait for pipes, so a copy sets this event whenever it has sent something.
static HANDLE doorbell;
static bool is_copy;

bool peer_send(Peer *peer, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        DWORD count = 0;
        if (!WriteFile(as_handle(peer->writing), (const char *)bytes + done,
                       least(size - done, LARGEST_TRANSFER), &count, NULL)) {
            return false;
        }
        done += count;
    }
    return !is_copy || SetEvent(doorbell);
}

bool peer_receive(Peer *peer, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        DWORD count = 0;
        if (!ReadFile(as_handle(peer->reading), (char *)bytes + done,
                      least(size - done, LARGEST_TRANSFER), &count, NULL)) {
            return false;
        }
        done += count;
    }
    return true;
}

// ---- Starting ----

static _Noreturn void become_copy(const char *handles, CopyMain *main, void *context,
                                  uint64_t fingerprint) {
    char *next = NULL;
    Peer parent = {.reading = strtoll(handles, &next, 10)};
    parent.writing = strtoll(next, &next, 10);
    doorbell = as_handle(strtoll(next, &next, 10));
    _dup2(_open_osfhandle(strtoll(next, &next, 10), 0), HANDLE_ERRORS); // Now it may speak.
    is_copy = true;
    if (peer_send(&parent, &fingerprint, sizeof fingerprint)) {
        main(context, &parent);
    }
    exit(0);
}

static HANDLE inheritable(HANDLE handle) {
    HANDLE copy = NULL;
    DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, TRUE,
                    DUPLICATE_SAME_ACCESS);
    return copy;
}

// Returns the process, or NULL. What it inherits is closed here at once, so no other copy gets it.
static HANDLE start_again(HANDLE reading, HANDLE writing) {
    HANDLE nothing = open_handle("NUL", GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, 0);
    HANDLE given[] = {inheritable(reading), inheritable(writing), inheritable(doorbell),
                      inheritable(handle_of(HANDLE_ERRORS)), inheritable(nothing)};
    Buffer handles = {0};
    for (size_t i = 0; i < COUNT_OF(given); i++) {
        buffer_format(&handles, "%lld ", (long long)given[i]);
    }
    SetEnvironmentVariableA(VARIABLE, buffer_text(&handles));
    STARTUPINFOW startup = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES};
    startup.hStdInput = startup.hStdOutput = startup.hStdError = given[COUNT_OF(given) - 1];
    wchar_t *program = wide_executable_path();
    wchar_t *line = wcsdup(GetCommandLineW());
    PROCESS_INFORMATION process = {0};
    if (CreateProcessW(program, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &process)) {
        CloseHandle(process.hThread);
    }
    SetEnvironmentVariableA(VARIABLE, NULL);
    for (size_t i = 0; i < COUNT_OF(given); i++) {
        CloseHandle(given[i]);
    }
    CloseHandle(nothing);
    free(line);
    free(program);
    buffer_free(&handles);
    return process.hProcess;
}

bool copy_start(Peer *copy, CopyMain *main, void *context, uint64_t fingerprint) {
    enum { PIPE_BYTES = 1 << 16 };
    const char *handles = environment_value(VARIABLE);
    if (handles) {
        become_copy(handles, main, context, fingerprint);
    }
    if (!doorbell) {
        doorbell = CreateEventW(NULL, FALSE, FALSE, NULL);
    }
    HANDLE down[2] = {0};
    HANDLE up[2] = {0};
    bool has_pipes = CreatePipe(&down[0], &down[1], NULL, PIPE_BYTES) &&
                     CreatePipe(&up[0], &up[1], NULL, PIPE_BYTES);
    HANDLE process = has_pipes ? start_again(down[0], up[1]) : NULL;
    CloseHandle(down[0]);
    CloseHandle(up[1]);
    *copy = (Peer){(intptr_t)process, (intptr_t)up[0], (intptr_t)down[1]};
    uint64_t theirs = 0;
    if (!process || !peer_receive(copy, &theirs, sizeof theirs) || theirs != fingerprint) {
        copy_stop(copy);
        return false;
    }
    return true;
}

// ---- Waiting ----

void await_copies(Peer *const *copies, size_t count, bool *is_ready) {
    enum { MILLISECONDS_BETWEEN_LOOKS = 100 }; // A copy that dies rings no bell.
    for (;;) {
        bool is_any_ready = false;
        for (size_t i = 0; i < count; i++) {
            DWORD size = 0;
            is_ready[i] = copies[i] && (!PeekNamedPipe(as_handle(copies[i]->reading), NULL, 0, NULL,
                                                       &size, NULL) ||
                                        size > 0);
            is_any_ready |= is_ready[i];
        }
        if (is_any_ready) {
            return;
        }
        WaitForSingleObject(doorbell, MILLISECONDS_BETWEEN_LOOKS);
    }
}

int copy_stop(Peer *copy) {
    HANDLE process = as_handle(copy->process);
    DWORD status = 0;
    CloseHandle(as_handle(copy->writing));
    CloseHandle(as_handle(copy->reading));
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    *copy = (Peer){0};
    if (status == STATUS_NO_MEMORY || status == STATUS_CONTROL_C_EXIT) {
        return COPY_WAS_KILLED;
    }
    return status > UINT8_MAX ? COPY_CRASHED : (int)status;
}
