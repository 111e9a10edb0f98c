// What the files for Windows share. They call its wide functions, whose text is UTF-16, so that no
// name depends on the computer's code page.

#ifndef HILO_PLATFORM_WIN32_H
#define HILO_PLATFORM_WIN32_H

#include "platform/common.h"

#include <errno.h>
#include <io.h>
#include <stdlib.h>

#include <winsock2.h> // It must come before windows.h.

#include <windows.h>

// ---- text.c ----

// The caller frees both.
wchar_t *widen(const char *text);
char *narrow(const wchar_t *text);
void append_narrowed(Buffer *out, const wchar_t *text, size_t length);

bool fail_with(int error);     // Sets errno, and returns false.
bool fail_as_system_did(void); // The same, with the errno nearest to GetLastError.

// ---- paths.c ----

// The absolute form of a path, as the system takes it. The caller frees it.
wchar_t *system_path(const char *path);
bool names_device(const char *path);
int standard_descriptor_named(const char *path); // 1 for /dev/stdout, and so on; or -1.

// ---- files.c ----

// A handle is really a number, which the C library and other processes pass as one.
static inline HANDLE as_handle(intptr_t number) {
    return (HANDLE)number; // NOLINT(performance-no-int-to-ptr)
}

static inline HANDLE handle_of(int descriptor) {
    return as_handle(_get_osfhandle(descriptor));
}

enum { LARGEST_TRANSFER = 1 << 24 }; // In one call, whose count has only 32 bits.

const char *temporary_folder(Arena *arena);
// Returns INVALID_HANDLE_VALUE if it fails. With no `access`, the file can only be examined.
HANDLE open_handle(const char *path, DWORD access, DWORD disposition, DWORD flags);

// ---- process.c ----

wchar_t *wide_executable_path(void); // The caller frees it.
int64_t nanoseconds_since_1970(FILETIME time);

// ---- console.c, input.c, interruptions.c ----

void prepare_console(void);
void restore_console(void);
bool keys_come_singly(void);
void take_pressed_keys(Buffer *out); // Does not wait.
void stop_reading_line(void);        // Before keys come singly.
void prepare_interruptions(void);
HANDLE interruption_event(void); // It is set while one is pending.

#endif
