// Reads commands: with editing from a terminal, and plainly from anything else.

#include "cli/debugger/debugging.h"

#include <stdlib.h>

static Shell *completing; // A Completer takes no context.

// A terminal may give all the lines of a paste as one. They are handed out one at a time.
static char *pasted;
static size_t pasted_taken;

static bool complete(Slice before, Slice word, Names *candidates, Arena *arena) {
    return shell_complete(completing, before, word, candidates, arena);
}

void line_editor_start(Shell *shell) {
    catch_interruptions(0);
    completing = shell;
    terminal_complete_with(shell ? complete : NULL);
}

static char *read_plainly(void) {
    enum { ROOM = 64 << 10 };
    char *line = allocate(ROOM);
    line[ROOM - 1] = '?'; // fgets puts its NUL here only if the line fills the room.
    bool has_line = fgets(line, ROOM, stdin) != NULL;
    if (has_line && line[ROOM - 1] == '\0') {
        complain("a command is longer than the limit of 64 KiB");
        has_line = false;
    }
    if (!has_line) {
        free(line);
        return NULL;
    }
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    size_t start = strncmp(line, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    line[strcspn(line, "\r\n")] = '\0';
    return memmove(line, line + start, strlen(line + start) + 1);
}

static char *take_pasted_line(void) {
    const char *start = pasted + pasted_taken;
    size_t length = strcspn(start, "\r\n");
    char *line = memcpy(allocate(length + 1), start, length);
    pasted_taken += length + strspn(start + length, "\r\n"); // A blank line would repeat one.
    if (!pasted[pasted_taken]) {
        line_editor_forget_paste();
    }
    return line;
}

void line_editor_forget_paste(void) {
    free(pasted);
    pasted = NULL;
}

char *line_editor_read(const char *prompt) {
    if (!is_terminal(HANDLE_INPUT)) {
        return read_plainly();
    }
    clear_interruption();
    bool is_later_line = pasted != NULL;
    if (!is_later_line) {
        pasted = terminal_read_line(prompt);
        if (!pasted) {
            return NULL;
        }
        pasted_taken = strspn(pasted, "\r\n");
    }
    char *line = take_pasted_line();
    if (is_later_line) { // So that each answer follows its command.
        Buffer echo = {0};
        buffer_append_text(&echo, prompt);
        buffer_append_printable(&echo, slice_of(line));
        buffer_append_byte(&echo, '\n');
        print_buffer(&echo);
    }
    terminal_remember_line(line);
    return line;
}
