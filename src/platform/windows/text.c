// Turns Windows's text and errors into hilo's.

#include "platform/windows/win32.h"

wchar_t *widen(const char *text) {
    int length = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = allocate((length + 1) * sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    return wide;
}

void append_narrowed(Buffer *out, const wchar_t *text, size_t length) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, (int)length, NULL, 0, NULL, NULL);
    WideCharToMultiByte(CP_UTF8, 0, text, (int)length, buffer_extend(out, size), size, NULL, NULL);
}

char *narrow(const wchar_t *text) {
    Buffer narrowed = {0};
    append_narrowed(&narrowed, text, wcslen(text));
    buffer_text(&narrowed);
    return narrowed.bytes;
}

// ---- Errors ----

bool fail_with(int error) {
    errno = error;
    return false;
}

bool fail_as_system_did(void) {
    static const struct {
        DWORD code;
        int error;
    } ERRORS[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},
        {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_NAME, ENOENT},
        {ERROR_BAD_PATHNAME, ENOENT},
        {ERROR_INVALID_DRIVE, ENOENT},
        {ERROR_BAD_NETPATH, ENOENT},
        {ERROR_BAD_NET_NAME, ENOENT},
        {ERROR_DIRECTORY, ENOTDIR},
        {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},
        {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_SHARING_VIOLATION, EBUSY},
        {ERROR_LOCK_VIOLATION, EBUSY},
        {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_DISK_FULL, ENOSPC},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_BROKEN_PIPE, EPIPE},
        {ERROR_NO_DATA, EPIPE},
        {ERROR_PIPE_NOT_CONNECTED, EPIPE},
        {ERROR_NOT_SAME_DEVICE, EXDEV},
        {ERROR_INVALID_HANDLE, EBADF},
        {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
        {ERROR_NEGATIVE_SEEK, EINVAL},
        {ERROR_INVALID_PARAMETER, EINVAL},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_CANT_RESOLVE_FILENAME, ELOOP},
        {WSAEADDRINUSE, EADDRINUSE},
        {WSAEACCES, EACCES},
    };
    DWORD code = GetLastError();
    for (size_t i = 0; i < COUNT_OF(ERRORS); i++) {
        if (ERRORS[i].code == code) {
            return fail_with(ERRORS[i].error);
        }
    }
    return fail_with(EIO);
}

// The C library has no words, or no helpful ones, for these.
const char *error_text(int error) {
    switch (error) {
    case EBUSY:
        return "Another program has it open";
    case ELOOP:
        return "Too many levels of symbolic links";
    case EADDRINUSE:
        return "Address already in use";
    default:
        return strerror(error);
    }
}
