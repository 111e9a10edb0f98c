// Collects errors as data, so that a stage can go on after one, and each front end can show them
// in its own way.

#include "hilo/base.h"

static Position copy_position(Diagnostics *diagnostics, Position position) {
    position.file = position.file ? arena_copy_text(&diagnostics->arena, position.file) : NULL;
    return position;
}

// A name can be as long as its file, so a long message loses its middle.
static const char *format_message(Diagnostics *diagnostics, const char *format, va_list arguments) {
    enum { KEPT_AT_EACH_END = 500 };
    Buffer text = {0};
    buffer_vformat(&text, format, arguments);
    const char *whole = buffer_text(&text);
    const char *message = text.length <= 4 * KEPT_AT_EACH_END
                              ? arena_copy_text(&diagnostics->arena, whole)
                              : arena_format(&diagnostics->arena, "%.*s...%s", KEPT_AT_EACH_END,
                                             whole, whole + text.length - KEPT_AT_EACH_END);
    buffer_free(&text);
    return message;
}

void report_v(Diagnostics *diagnostics, Severity severity, const char *kind, Position position,
              const char *format, va_list arguments) {
    size_t *count =
        severity == SEVERITY_ERROR ? &diagnostics->error_count : &diagnostics->warning_count;
    diagnostics->dropping = ++*count > MAX_DIAGNOSTICS;
    if (!diagnostics->dropping) {
        array_push(&diagnostics->list,
                   (Diagnostic){.severity = severity,
                                .kind = kind,
                                .position = copy_position(diagnostics, position),
                                .message = format_message(diagnostics, format, arguments)});
    }
}

void report_error(Diagnostics *diagnostics, Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_v(diagnostics, SEVERITY_ERROR, NULL, position, format, arguments);
    va_end(arguments);
}

void report_warning(Diagnostics *diagnostics, Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_v(diagnostics, SEVERITY_WARNING, NULL, position, format, arguments);
    va_end(arguments);
}

static void add_note(Diagnostics *diagnostics, Position position, const char *format,
                     va_list arguments) {
    if (!diagnostics->dropping) {
        Note note = {copy_position(diagnostics, position),
                     format_message(diagnostics, format, arguments)};
        array_push(&array_last(&diagnostics->list)->notes, note);
    }
}

void report_note(Diagnostics *diagnostics, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_note(diagnostics, (Position){0}, format, arguments);
    va_end(arguments);
}

void report_note_at(Diagnostics *diagnostics, Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_note(diagnostics, position, format, arguments);
    va_end(arguments);
}

void report_call(Diagnostics *diagnostics, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!diagnostics->dropping) {
        array_push(&array_last(&diagnostics->list)->calls,
                   format_message(diagnostics, format, arguments));
    }
    va_end(arguments);
}

PRINTF_LIKE(3)
static void report_like(Diagnostics *diagnostics, const Diagnostic *model, const char *format,
                        ...) {
    va_list arguments;
    va_start(arguments, format);
    report_v(diagnostics, model->severity, model->kind, model->position, format, arguments);
    va_end(arguments);
}

static size_t number_dropped(size_t count) {
    return count > MAX_DIAGNOSTICS ? count - MAX_DIAGNOSTICS : 0;
}

void diagnostics_append(Diagnostics *diagnostics, const Diagnostics *from) {
    for (size_t i = 0; i < from->list.count; i++) {
        const Diagnostic *diagnostic = &from->list.items[i];
        report_like(diagnostics, diagnostic, "%s", diagnostic->message);
        for (size_t j = 0; j < diagnostic->notes.count; j++) {
            const Note *note = &diagnostic->notes.items[j];
            report_note_at(diagnostics, note->position, "%s", note->text);
        }
        for (size_t j = 0; j < diagnostic->calls.count; j++) {
            report_call(diagnostics, "%s", diagnostic->calls.items[j]);
        }
    }
    diagnostics->error_count += number_dropped(from->error_count);
    diagnostics->warning_count += number_dropped(from->warning_count);
}

void diagnostics_free(Diagnostics *diagnostics) {
    for (size_t i = 0; i < diagnostics->list.count; i++) {
        array_free(&diagnostics->list.items[i].notes);
        array_free(&diagnostics->list.items[i].calls);
    }
    array_free(&diagnostics->list);
    arena_free(&diagnostics->arena);
    *diagnostics = (Diagnostics){0};
}
