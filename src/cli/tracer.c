// --trace: an observer that writes a line for each instruction, or for each write.

#include "cli/running.h"

#include <errno.h>
#include <stdlib.h>

struct Tracer {
    Observer observer;
    Run *run;
    OutputFile file; // It has no path if it is standard error.
    Buffer lines;
    TraceWriter writer;
    int error;
};

static void flush(Tracer *tracer) {
    if (tracer->lines.length && !tracer->error &&
        fwrite(tracer->lines.bytes, tracer->lines.length, 1, tracer->file.stream) != 1) {
        tracer->error = errno;
        tracer->run->host.output_failed = true;
        tracer->run->session.machine->stop_requested = true;
    }
    tracer->lines.length = 0;
}

static void trace_step(Observer *observer, Machine *machine, const Step *step) {
    enum { CHUNK = 1 << 16 };
    (void)machine;
    Tracer *tracer = (Tracer *)observer;
    trace_format(&tracer->lines, &tracer->run->session.process, step, tracer->run->trace_format,
                 &tracer->writer);
    if (tracer->lines.length >= CHUNK) {
        flush(tracer);
    }
}

Tracer *tracer_start(Run *run, const char *path) {
    OutputFile file = {.stream = stderr};
    if (path && !output_file_open(&file, path, OUTPUT_GROWING)) {
        return NULL;
    }
    Tracer *tracer = allocate(sizeof *tracer);
    tracer->observer.after_step = trace_step;
    tracer->run = run;
    tracer->file = file;
    run->host.pending_errors = path ? NULL : &tracer->lines;
    machine_add_observer(run->session.machine, &tracer->observer);
    return tracer;
}

void tracer_follow_session(Tracer *tracer) {
    if (tracer) {
        machine_add_observer(tracer->run->session.machine, &tracer->observer);
    }
}

bool tracer_finish(Tracer *tracer) {
    if (!tracer) {
        return true;
    }
    flush(tracer);
    errno = tracer->error;
    bool written = tracer->error == 0;
    if (tracer->file.path) {
        written = output_file_close(&tracer->file, written);
    }
    machine_remove_observer(tracer->run->session.machine, &tracer->observer);
    tracer->run->host.pending_errors = NULL;
    buffer_free(&tracer->lines);
    trace_writer_free(&tracer->writer);
    free(tracer);
    return written;
}
