// The places that results go. A file's results gather in a temporary one, so that a run that is cut
// short leaves the last run's marks as they were.

#include "cli/grading/grading.h"

#include <errno.h>

static bool cannot_write(const char *path) {
    complain("cannot write %s: %s", path ? path : "to standard output", error_text(errno));
    return false;
}

bool add_output(Outputs *outputs, const Format *format, const char *option, const char *path) {
    if (path && !claim_output_file(path, option, OUTPUT_RESULTS)) {
        return false;
    }
    FILE *file = path ? stream_open_nameless() : stdout;
    if (!file) {
        return cannot_write(path);
    }
    outputs->items[outputs->count++] = (Output){format, path, file};
    return true;
}

void write_output(const Output *output, Buffer *text) {
    fwrite(buffer_text(text), 1, text->length, output->file);
    buffer_free(text);
}

void begin_outputs(const Outputs *outputs, const Work *work) {
    for (size_t i = 0; i < outputs->count; i++) {
        Buffer text = {0};
        if (outputs->items[i].format->open) {
            outputs->items[i].format->open(&text, work);
        }
        write_output(&outputs->items[i], &text);
    }
}

static bool deliver(const Output *output) {
    if (fflush(output->file) != 0 || ferror(output->file)) {
        return cannot_write(output->path);
    }
    OutputFile file;
    if (!output->path || !output_file_open(&file, output->path, OUTPUT_RESULTS)) {
        return !output->path;
    }
    char bytes[BUFSIZ];
    bool is_copied = fseek(output->file, 0, SEEK_SET) == 0;
    while (is_copied && !feof(output->file)) {
        size_t count = fread(bytes, 1, sizeof bytes, output->file);
        is_copied = !ferror(output->file) && fwrite(bytes, 1, count, file.stream) == count;
    }
    return output_file_close(&file, is_copied);
}

bool finish_outputs(const Outputs *outputs, const Work *work, const Totals *totals) {
    bool are_written = true;
    for (size_t i = 0; i < outputs->count; i++) {
        Buffer text = {0};
        if (outputs->items[i].format->close) {
            outputs->items[i].format->close(&text, work, totals);
        }
        write_output(&outputs->items[i], &text);
        are_written &= deliver(&outputs->items[i]);
    }
    return are_written;
}

void close_outputs(const Outputs *outputs) {
    for (size_t i = 0; i < outputs->count; i++) {
        if (outputs->items[i].path) {
            fclose(outputs->items[i].file);
        }
    }
}
