// This process: its arguments, its clocks, and the programs that it starts.

#define _CRT_RAND_S // NOLINT: it makes stdlib.h declare rand_s.

#include "platform/windows/win32.h"

#include <fcntl.h>
#include <shellapi.h>

const char LIST_SEPARATOR = ';';

// The C library's arguments are in the local code page, which cannot spell every name.
static void read_arguments(int *argc, char ***argv) {
    wchar_t **words = CommandLineToArgvW(GetCommandLineW(), argc);
    if (!words) {
        out_of_memory();
    }
    *argv = allocate((*argc + 1) * sizeof **argv);
    for (int i = 0; i < *argc; i++) {
        (*argv)[i] = narrow(words[i]);
    }
    LocalFree(words);
}

void platform_start(int *argc, char ***argv) {
    for (int descriptor = HANDLE_INPUT; descriptor <= HANDLE_ERRORS; descriptor++) {
        _setmode(descriptor, _O_BINARY);
    }
    setvbuf(stderr, NULL, _IONBF, 0);
    SetErrorMode(SEM_FAILCRITICALERRORS |
                 SEM_NOGPFAULTERRORBOX); // A dialog would stop the marking.
    read_arguments(argc, argv);
    prepare_interruptions();
    prepare_console();
}

const char *started_as(const char *first_argument) {
    char *name = strdup(base_name(typed_path(first_argument)));
    strlwr(name);
    char *ending = strrchr(name, '.');
    if (ending && strcmp(ending, ".exe") == 0) {
        *ending = '\0';
    }
    return name;
}

wchar_t *wide_executable_path(void) {
    enum { LONGEST_PATH = 32768 };
    wchar_t *path = allocate(LONGEST_PATH * sizeof *path);
    GetModuleFileNameW(NULL, path, LONGEST_PATH);
    return path;
}

char *executable_path(void) {
    wchar_t *wide = wide_executable_path();
    char *path = narrow(wide);
    char *real = real_path(typed_path(path));
    free(path);
    free(wide);
    return real;
}

const char *environment_value(const char *name) {
    wchar_t *wide = widen(name);
    const wchar_t *value = _wgetenv(wide);
    free(wide);
    return value ? narrow(value) : NULL;
}

unsigned count_cores(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

uint64_t random_seed(void) {
    unsigned high = 0;
    unsigned low = 0;
    rand_s(&high);
    rand_s(&low);
    return (uint64_t)high << 32 | low;
}

// ---- Clocks ----

static uint64_t nanoseconds_in(FILETIME time) {
    return ((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) * 100;
}

int64_t nanoseconds_since_1970(FILETIME time) {
    const uint64_t seconds_from_1601 = 11644473600;
    return (int64_t)(nanoseconds_in(time) - seconds_from_1601 * NANOSECONDS);
}

int64_t calendar_time(void) {
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return nanoseconds_since_1970(now);
}

int64_t steady_time(void) {
    LARGE_INTEGER ticks;
    LARGE_INTEGER per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (int64_t)((double)ticks.QuadPart * NANOSECONDS / (double)per_second.QuadPart);
}

// Not `clock`, which on Windows counts the time spent waiting for a core too.
double processor_time(void) {
    FILETIME created;
    FILETIME ended;
    FILETIME kernel;
    FILETIME user;
    GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user);
    return (double)(nanoseconds_in(kernel) + nanoseconds_in(user)) / NANOSECONDS;
}

// ---- Other programs ----

bool start_program(const char *const *words) {
    Buffer line = {0};
    for (size_t i = 0; words[i]; i++) {
        buffer_format(&line, i ? " \"%s\"" : "\"%s\"", words[i]);
    }
    wchar_t *wide = widen(buffer_text(&line));
    PROCESS_INFORMATION process;
    DWORD status = EXIT_FAILURE;
    if (CreateProcessW(NULL, wide, NULL, NULL, FALSE, CREATE_NO_WINDOW, NULL, NULL,
                       &(STARTUPINFOW){.cb = sizeof(STARTUPINFOW)}, &process)) {
        WaitForSingleObject(process.hProcess, LAUNCH_PATIENCE_MILLISECONDS);
        GetExitCodeProcess(process.hProcess, &status);
        CloseHandle(process.hThread);
        CloseHandle(process.hProcess);
    }
    free(wide);
    buffer_free(&line);
    return status == 0 || status == STILL_ACTIVE;
}

bool open_in_usual_browser(const char *path, const char *url) {
    (void)url;
    wchar_t *wide = widen(path);
    for (wchar_t *slash = wide; (slash = wcschr(slash, L'/'));) {
        *slash = L'\\';
    }
    SHELLEXECUTEINFOW request = {.cbSize = sizeof request,
                                 .fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
                                 .lpFile = wide,
                                 .nShow = SW_SHOWNORMAL};
    bool is_open = ShellExecuteExW(&request);
    free(wide);
    return is_open;
}

const char *folder_for_browser(Arena *arena, const char *page) {
    (void)page;
    return temporary_folder(arena);
}
