// Editing a line at the terminal, with history and completion, through readline.

#include "platform/posix/posix.h"

#include <stdlib.h>

#include <readline/history.h>
#include <readline/readline.h>

// readline's callbacks take no context.
static Completer *completing;
static Names candidates;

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
    if (!completing(before, (Slice){word, end - start}, &candidates, &arena)) {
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
static int next_key(FILE *stream) {
    bool has_key = false;
    for (;;) {
        rl_check_signals(); // readline holds a signal back until it is asked.
        if (pending_interruption() == INTERRUPTION_CONTROL_C) {
            clear_interruption();
            rl_replace_line("", true);
            rl_crlf();
            rl_on_new_line();
            rl_redisplay();
        } else if (has_key) {
            return rl_getc(stream);
        }
        has_key = input_is_ready(fileno(stream), MILLISECONDS_BETWEEN_LOOKS);
    }
}

void terminal_complete_with(Completer *completer) {
    static char word_breaks[] = " \t\"()[]*+=<>&|!~,";
    completing = completer;
    rl_readline_name = "hilo";
    rl_completer_word_break_characters = word_breaks;
    rl_attempted_completion_function = completer ? complete : NULL;
    rl_getc_function = next_key;
}

char *terminal_read_line(const char *prompt) {
    return readline(prompt);
}

void terminal_remember_line(const char *line) {
    HIST_ENTRY *latest = history_get(history_length);
    if (*line && !(latest && strcmp(latest->line, line) == 0)) {
        add_history(line);
    }
}
