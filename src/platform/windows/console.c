// The console's modes: UTF-8, escape sequences for colours, and single keys. They belong to the
// window and not to hilo, so they are always put back. Lines are edited by the console itself.

#include "platform/windows/win32.h"

enum { CONTROL_D = 4, CONTROL_Z = 26 };

static struct {
    HANDLE console;
    DWORD mode;
} outputs_before[2];
static UINT code_page_before;
static bool is_divided;

static HANDLE keyboard; // NULL unless keys come singly.
static DWORD by_lines;
static bool echoes_keys;

// Not isatty, to which NUL is a terminal too.
bool is_terminal(int descriptor) {
    return GetConsoleMode(handle_of(descriptor), &(DWORD){0});
}

// Only the console's output has a size.
bool measure_terminal(int descriptor, uint16_t *rows, uint16_t *columns) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    HANDLE output = handle_of(descriptor == HANDLE_INPUT ? HANDLE_OUTPUT : descriptor);
    if (!GetConsoleScreenBufferInfo(output, &screen)) {
        return fail_with(ENOTTY);
    }
    *rows = screen.srWindow.Bottom - screen.srWindow.Top + 1;
    *columns = screen.srWindow.Right - screen.srWindow.Left + 1;
    return true;
}

bool terminal_takes_escapes(int descriptor) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(descriptor), &mode) &&
           mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING;
}

void prepare_console(void) {
    for (size_t i = 0; i < COUNT_OF(outputs_before); i++) {
        HANDLE console = handle_of(HANDLE_OUTPUT + (int)i);
        if (GetConsoleMode(console, &outputs_before[i].mode)) {
            outputs_before[i].console = console;
        }
    }
    for (size_t i = 0; i < COUNT_OF(outputs_before); i++) {
        if (outputs_before[i].console) {
            DWORD mode = outputs_before[i].mode & ~DISABLE_NEWLINE_AUTO_RETURN;
            SetConsoleMode(outputs_before[i].console,
                           mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
        }
    }
    if (outputs_before[0].console || outputs_before[1].console) {
        code_page_before = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
    }
    atexit(restore_console);
}

bool divide_screen(void) {
    bool is_new = !is_divided;
    is_divided = true;
    return is_new;
}

void join_screen(void) {
    if (is_divided) {
        is_divided = false;
        write_standard_output(slice_of(JOINING_ESCAPES));
    }
}

void restore_console(void) {
    join_screen();
    restore_terminal();
    for (size_t i = 0; i < COUNT_OF(outputs_before); i++) {
        if (outputs_before[i].console) {
            SetConsoleMode(outputs_before[i].console, outputs_before[i].mode);
        }
    }
    if (code_page_before) {
        SetConsoleOutputCP(code_page_before);
    }
}

// ---- Single keys ----

bool read_single_keys(int descriptor, bool echoes) {
    echoes_keys = echoes;
    if (keyboard) {
        return true;
    }
    if (!GetConsoleMode(handle_of(descriptor), &by_lines)) {
        return false;
    }
    stop_reading_line();
    keyboard = handle_of(descriptor);
    // The arrow keys then come as escape sequences, as they do on other systems.
    SetConsoleMode(keyboard, (by_lines & ~(ENABLE_LINE_INPUT | ENABLE_ECHO_INPUT)) |
                                 ENABLE_VIRTUAL_TERMINAL_INPUT);
    return true;
}

void restore_terminal(void) {
    if (keyboard) {
        SetConsoleMode(keyboard, by_lines);
        keyboard = NULL;
    }
}

bool keys_come_singly(void) {
    return keyboard != NULL;
}

bool is_end_of_input_key(char key) {
    return key == CONTROL_Z || key == CONTROL_D;
}

// The console echoes only whole lines.
static void echo(const wchar_t *keys, size_t count) {
    HANDLE screen = open_handle("//./CONOUT$", GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, 0);
    for (size_t i = 0; i < count; i++) {
        if (keys[i] >= L' ' || keys[i] == L'\n' || keys[i] == L'\t') {
            WriteConsoleW(screen, &keys[i], 1, &(DWORD){0}, NULL);
        }
    }
    CloseHandle(screen);
}

// The console also reports the mouse, keys going up, and keys such as Shift.
void take_pressed_keys(Buffer *out) {
    Array(wchar_t) keys = {0};
    INPUT_RECORD event;
    for (DWORD count = 0; GetNumberOfConsoleInputEvents(keyboard, &count) && count > 0 &&
                          ReadConsoleInputW(keyboard, &event, 1, &count);) {
        const KEY_EVENT_RECORD *key = &event.Event.KeyEvent;
        if (event.EventType == KEY_EVENT && key->bKeyDown && key->uChar.UnicodeChar) {
            array_push(&keys, key->uChar.UnicodeChar == L'\r' ? L'\n' : key->uChar.UnicodeChar);
        }
    }
    if (keys.count > 0) {
        append_narrowed(out, keys.items, keys.count);
        if (echoes_keys) {
            echo(keys.items, keys.count);
        }
    }
    array_free(&keys);
}

// ---- Lines. The console keeps their history, and cannot complete them ----

void terminal_complete_with(Completer *completer) {
    (void)completer;
}

void terminal_remember_line(const char *line) {
    (void)line;
}

char *terminal_read_line(const char *prompt) {
    Buffer line = {0};
    fputs(prompt, stdout);
    fflush(stdout);
    for (char byte = 0; byte != '\n';) {
        int64_t count = descriptor_read(HANDLE_INPUT, &byte, 1);
        if (count > 0) {
            buffer_append_byte(&line, byte);
        } else if (count == 0 || errno != EAGAIN) {
            buffer_free(&line);
            return NULL;
        } else if (pending_interruption()) {
            clear_interruption();
            line.length = 0;
            printf("\n%s", prompt);
            fflush(stdout);
        }
    }
    line.length--; // Its newline.
    buffer_text(&line);
    return line.bytes;
}
