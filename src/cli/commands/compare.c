// hilo compare: runs a program, and finds where a CPU's log of the same program first differs.

#include "hilo/compare.h"
#include "cli/running.h"

#include <errno.h>
#include <stdlib.h>

// ---- The log ----

// The comparison reads it in two places. A pipe cannot go back, so what has come is kept in a file.
typedef struct {
    int descriptor;
    FILE *kept; // NULL for an ordinary file.
    uint64_t kept_bytes;
    int error;
} LogFile;

static size_t read_some(LogFile *file, int descriptor, void *bytes, size_t size) {
    int64_t count = descriptor_read(descriptor, bytes, size);
    if (count < 0) {
        file->error = errno;
    }
    return count < 0 ? 0 : (size_t)count;
}

static size_t read_log(void *context, uint64_t offset, void *bytes, size_t size) {
    LogFile *file = context;
    int descriptor = file->kept ? fileno(file->kept) : file->descriptor;
    if (file->error || descriptor_seek(descriptor, (int64_t)offset, SEEK_SET) < 0) {
        file->error = file->error ? file->error : errno;
        return 0;
    }
    if (!file->kept || offset < file->kept_bytes) {
        return read_some(file, descriptor, bytes, size);
    }
    size_t count = read_some(file, file->descriptor, bytes, size);
    if (descriptor_write(descriptor, bytes, count) != (int64_t)count) {
        file->error = errno ? errno : ENOSPC;
    }
    file->kept_bytes += count;
    return count;
}

static bool open_log(LogFile *file, const char *path) {
    FileFacts facts = {0};
    bool is_input = strcmp(path, "-") == 0;
    file->descriptor = is_input ? HANDLE_INPUT : descriptor_open(path, OPEN_READ, 0);
    if (file->descriptor < 0 || !examine_descriptor(file->descriptor, &facts)) {
        file->error = errno;
    } else if (facts.kind == ENTRY_FOLDER) {
        file->error = EISDIR;
    } else if (facts.kind != ENTRY_FILE || is_input) {
        file->kept = stream_open_nameless();
        file->error = file->kept ? 0 : errno;
    }
    return file->error == 0;
}

static void close_log(LogFile *file) {
    if (file->kept) {
        fclose(file->kept);
    }
    if (file->descriptor > HANDLE_ERRORS) {
        descriptor_close(file->descriptor);
    }
}

// ---- Comparing ----

// The program is loaded. Returns the exit status.
static int compare_with(Run *run, LogFile *file, const char *name, CompareOptions options) {
    Diagnostics diagnostics = {0};
    Buffer summary = {0};
    int status = STATUS_USAGE;
    Comparison *comparison =
        compare_start(&run->session.process, (Log){name, read_log, file}, options, &diagnostics);
    if (comparison) {
        run_to_stop(run);
        status = run->interruption || compare_finish(comparison, &summary, &diagnostics)
                     ? 0
                     : STATUS_FAILED;
    }
    if (file->error && !run->interruption) {
        complain("cannot read %s: %s", name, error_text(file->error));
        status = STATUS_USAGE;
    } else if (status == 0) {
        // The program's own status says nothing of the CPU, but a fault or a limit leaves the rest
        // of the log unchecked.
        ProcessStatus ending = run->session.process.state.status;
        bool is_unfinished = run->interruption || ending > PROCESS_EXITED;
        int own_status = run_finish(run, NULL);
        status = !print_buffer(&summary) ? STATUS_FAILED : is_unfinished ? own_status : 0;
    } else {
        show_diagnostics(&diagnostics, &run->program.sources);
    }
    compare_free(comparison);
    diagnostics_free(&diagnostics);
    buffer_free(&summary);
    return status;
}

static const char *take_log_name(CommandLine *line) {
    Names *operands = &line->operands;
    if (operands->count < 2) {
        usage_error(&COMPARE_COMMAND, "it needs the CPU's log, and then the program");
    }
    const char *name = operands->items[0];
    if (is_assembly_name(name)) {
        usage_error(&COMPARE_COMMAND, "%s is a program; the CPU's log comes first", name);
    }
    memmove((void *)operands->items, (const void *)(operands->items + 1),
            --operands->count * sizeof *operands->items);
    return name;
}

static int compare_main(int argc, char **argv) {
    Run run;
    run_init(&run);
    CommandLine line = {.command = &COMPARE_COMMAND};
    CompareOptions options = {0};
    bool has_only = false;
    unsigned only = 0;
    add_option(&line, "only", "registers|stores", "The log has only that kind of write",
               .choice = &only, .given = &has_only);
    add_option(&line, "partial", NULL, "Let the log end before the program does",
               .given = &options.may_end_early);
    add_program_options(&line, &run.program, STEP_RUN);
    add_option(&line, "timeout", "SECONDS", "Stop after that long", .seconds = &run.timeout);
    command_line_parse(&line, argc, argv);
    const char *name = take_log_name(&line);
    finish_program_options(&line, &run.program);
    command_line_free(&line);
    options.skips_stores = has_only && only == 0;
    options.skips_registers = has_only && only == 1;

    LogFile file = {0};
    int status = STATUS_USAGE;
    if (!open_log(&file, name)) {
        complain("cannot read %s: %s", name, error_text(file.error));
    } else if (run_build(&run) && run_load(&run)) {
        status = compare_with(&run, &file, strcmp(name, "-") == 0 ? "the input" : name, options);
    }
    close_log(&file);
    run_free(&run);
    return status;
}

const Command COMPARE_COMMAND = {
    .name = "compare",
    .operands = "LOG FILE...",
    .summary = "Find where the log of your own CPU first differs from hilo's run",
    .example = "hilo compare cpu.log test.s --board textbook",
    .main = compare_main,
};
