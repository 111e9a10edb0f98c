// Reads commands: through readline from a terminal, with history and completion, and plainly from
// anything else.

#include "cli/debugger/debugging.h"

#include <stdlib.h>
#include <unistd.h>

#include <readline/history.h>
#include <readline/readline.h>

// readline's callbacks take no context.
static Shell *completing;
static Names candidates;

// readline gives all the lines of a paste as one. They are handed out one at a time.
static char *pasted;
static size_t pasted_taken;

static char *next_candidate(const char *word, int is_later) {
    static size_t next;
    (void)word;
    if (is_later) {
        next++;
    } else {
        next = 0;
    }
    return next < candidates.count ? strdup(candidates.items[next]) : NULL;
}

static char **complete(const char *word, int start, int end) {
    Arena arena = {0};
    Slice before = {rl_line_buffer, start};
    char **matches = NULL;
    if (!shell_complete(completing, before, (Slice){word, end - start}, &candidates, &arena)) {
        rl_attempted_completion_over = true;
        matches = rl_completion_matches(word, next_candidate);
    }
    // A file's name is followed by a line number.
    rl_completion_suppress_append = matches && !matches[1] && strchr(matches[0], ':');
    array_free(&candidates);
    arena_free(&arena);
    return matches;
}

// Ctrl-C abandons the line being typed.
static int handle_signal(void) {
    if (pending_interruption()) {
        clear_interruption();
        rl_replace_line("", true);
        rl_crlf();
        rl_on_new_line();
        rl_redisplay();
    }
    return 0;
}

void line_editor_start(Shell *shell) {
    static char word_breaks[] = " \t\"()[]*+=<>&|!~,";
    catch_interruptions(0);
    completing = shell;
    rl_readline_name = "hilo";
    rl_completer_word_break_characters = word_breaks;
    rl_attempted_completion_function = shell ? complete : NULL;
    rl_signal_event_hook = handle_signal;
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
    char *line = strndup(start, length);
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
    if (!isatty(STDIN_FILENO)) {
        return read_plainly();
    }
    clear_interruption();
    bool is_later_line = pasted != NULL;
    if (!is_later_line) {
        pasted = readline(prompt);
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
    HIST_ENTRY *latest = history_get(history_length);
    if (*line && !(latest && strcmp(latest->line, line) == 0)) {
        add_history(line);
    }
    return line;
}
