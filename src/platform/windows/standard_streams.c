// Standard input and output as plain bytes, with no buffering.

#include "hilo/platform.h"

#include <windows.h>

// Windows cannot wait for a pipe, so this looks at it again and again. What is not an open pipe is
// always ready: a read gives its bytes, or its end.
bool standard_input_is_ready(int milliseconds) {
    ULONGLONG start = GetTickCount64();
    DWORD count = 0;
    while (PeekNamedPipe(GetStdHandle(STD_INPUT_HANDLE), NULL, 0, NULL, &count, NULL) && !count) {
        if (GetTickCount64() - start >= (ULONGLONG)milliseconds) {
            return false;
        }
        Sleep(1);
    }
    return true;
}

size_t read_standard_input(void *bytes, size_t size) {
    DWORD count = 0;
    return ReadFile(GetStdHandle(STD_INPUT_HANDLE), bytes, (DWORD)size, &count, NULL) ? count : 0;
}

bool write_standard_output(Slice bytes) {
    DWORD count = 0;
    for (size_t done = 0; done < bytes.length; done += count) {
        if (!WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), bytes.start + done,
                       (DWORD)(bytes.length - done), &count, NULL)) {
            return false;
        }
    }
    return true;
}
