// What a submission's feedback says apart from the tests' verdicts. Many tests meet the same thing,
// and it is said once.

#include "grade/trial.h"

enum { MOST_NOTES = 20 };

void add_note(Notes *notes, const char *format, ...) {
    if (notes->lines.count == MOST_NOTES) {
        return;
    }
    Buffer text = {0};
    Buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    buffer_append_printable(&line, buffer_slice(&text));
    if (!has_word(&(Words){notes->lines.items, notes->lines.count}, buffer_text(&line))) {
        array_push(&notes->lines, arena_copy_text(&notes->arena, buffer_text(&line)));
    }
    buffer_free(&text);
    buffer_free(&line);
}

void notes_format(Buffer *out, const Notes *notes) {
    for (size_t i = 0; i < notes->lines.count; i++) {
        buffer_format(out, "note: %s\n", notes->lines.items[i]);
    }
}

void notes_free(Notes *notes) {
    array_free(&notes->lines);
    arena_free(&notes->arena);
}

void feedback_format(Buffer *out, const Feedback *feedback) {
    notes_format(out, &feedback->guesses);
    notes_format(out, &feedback->clashes);
    notes_format(out, &feedback->hints);
}

void feedback_free(Feedback *feedback) {
    notes_free(&feedback->guesses);
    notes_free(&feedback->clashes);
    notes_free(&feedback->hints);
}
