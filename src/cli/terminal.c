// hilo's own words: messages on standard error, and a command's product on standard output.

#include "cli/cli.h"
#include "hilo/process.h"

#include <errno.h>
#include <stdlib.h>

static Buffer *diverted;

void divert_messages(Buffer *buffer) {
    diverted = buffer;
}

void show_message(Buffer *text) {
    if (diverted) {
        buffer_append(diverted, buffer_text(text), text->length);
    } else {
        fwrite(buffer_text(text), 1, text->length, stderr);
    }
    buffer_free(text);
}

bool wants_colour(FILE *stream) {
    const char *no_colour = environment_value("NO_COLOR");
    const char *terminal = environment_value("TERM");
    return !diverted && terminal_takes_escapes(fileno(stream)) && !(no_colour && *no_colour) &&
           !(terminal && strcmp(terminal, "dumb") == 0);
}

void show_diagnostics(Diagnostics *diagnostics, Sources *sources) {
    if (diagnostics->list.count) {
        Buffer text = {0};
        diagnostics_format(&text, diagnostics, sources, wants_colour(stderr));
        show_message(&text);
    }
    diagnostics_free(diagnostics);
}

void complain(const char *format, ...) {
    Diagnostics diagnostics = {0};
    va_list arguments;
    va_start(arguments, format);
    report_v(&diagnostics, SEVERITY_ERROR, NULL, (Position){0}, format, arguments);
    va_end(arguments);
    show_diagnostics(&diagnostics, NULL);
}

void out_of_memory(void) {
    fputs("hilo: error: this computer will not give hilo any more memory\n", stderr);
    exit(STATUS_LIMIT);
}

bool print_buffer(Buffer *text) {
    bool written = fwrite(buffer_text(text), 1, text->length, stdout) == text->length &&
                   fflush(stdout) == 0 && !ferror(stdout);
    if (!written) {
        complain("cannot write to standard output: %s", error_text(errno));
    }
    buffer_free(text);
    return written;
}
