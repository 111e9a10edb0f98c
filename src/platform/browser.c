// Shows a page in the user's browser.
//
// BROWSER is a list of commands to try in turn, as for xdg-open and Python. The page's address
// takes the place of %s in a command, or else goes at its end.

#include "platform/common.h"

#include <ctype.h>

void format_file_url(Buffer *out, const char *resolved_path) {
    // A path may start as in /home, //server/share or C:/Users.
    bool has_server = strncmp(resolved_path, "//", 2) == 0;
    buffer_append_text(out, has_server ? "file:" : *resolved_path == '/' ? "file://" : "file:///");
    for (const char *next = resolved_path; *next; next++) {
        if (isalnum((unsigned char)*next) || strchr("/:.-_~", *next)) {
            buffer_append_byte(out, *next);
        } else {
            buffer_format(out, "%%%02X", (unsigned char)*next);
        }
    }
}

// Spaces part the words, except within quotes.
static void split_command(const char *command, Names *words, Arena *arena) {
    for (const char *next = command; *(next += strspn(next, " "));) {
        char *word = arena_allocate(arena, strlen(next) + 1);
        array_push(words, word);
        for (char quote = 0; *next && (quote || *next != ' '); next++) {
            if (*next == quote) {
                quote = 0;
            } else if (!quote && (*next == '"' || *next == '\'')) {
                quote = *next;
            } else {
                *word++ = *next;
            }
        }
    }
}

static bool run_browser(const char *command, const char *url, Arena *arena) {
    Names words = {0};
    if (is_ordinary_file(command)) { // Its path may have spaces.
        array_push(&words, command);
    } else {
        split_command(command, &words, arena);
    }
    bool has_url = false;
    for (size_t i = 1; i < words.count; i++) {
        const char *word = words.items[i];
        const char *mark = strstr(word, "%s");
        if (mark) {
            words.items[i] =
                arena_format(arena, "%.*s%s%s", (int)(mark - word), word, url, mark + 2);
            has_url = true;
        }
    }
    bool has_program = words.count > 0;
    array_push(&words, has_url ? NULL : url);
    array_push(&words, NULL);
    bool has_started = has_program && start_program(words.items);
    array_free(&words);
    return has_started;
}

bool open_in_browser(const char *resolved_path) {
    Arena arena = {0};
    Buffer url = {0};
    format_file_url(&url, resolved_path);
    const char *commands = environment_value("BROWSER");
    bool is_open = false;
    if (!commands || !*commands) {
        is_open = open_in_usual_browser(resolved_path, buffer_text(&url));
    }
    while (!is_open && commands && *commands) {
        size_t length = strcspn(commands, (char[]){LIST_SEPARATOR, '\0'});
        is_open = run_browser(arena_copy(&arena, commands, length), buffer_text(&url), &arena);
        commands += length + (commands[length] != '\0');
    }
    buffer_free(&url);
    arena_free(&arena);
    return is_open;
}
