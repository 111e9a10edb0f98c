// hilo spim: takes the place of SPIM 9 in a script, with its flags, messages and statuses.

#include "cli/drop_in.h"
#include "cli/spim/spim.h"

#include <stdlib.h>

static int spim_main(int argc, char **argv);

const Command SPIM_COMMAND = {"spim", "[FLAG...] [-file] FILE [ARGUMENT...]",
                              "Stand in for SPIM, with its flags and output",
                              "hilo spim -file hello.s", spim_main};

typedef enum {
    FLAG_ASM,
    FLAG_BARE,
    FLAG_DELAYED_BRANCHES,
    FLAG_DELAYED_LOADS,
    FLAG_HANDLER,
    FLAG_NO_HANDLER,
    FLAG_HANDLER_FILE,
    FLAG_PSEUDO,
    FLAG_NO_PSEUDO,
    FLAG_QUIET,
    FLAG_NO_QUIET,
    FLAG_DATA_SIZE,
    FLAG_STACK_SIZE,
    FLAG_NEEDLESS,
    FLAG_FILE,
    FLAG_ASSEMBLE,
    FLAG_DUMP,
    FLAG_FULL_DUMP
} FlagKind;

typedef struct {
    const char *spellings; // Each has a blank on both sides.
    const char *placeholder;
    FlagKind kind;
    const char *help;
} Flag;

static const Flag FLAGS[] = {
    {" -file -f ", "FILE", FLAG_FILE, "The program; the words after it are its arguments"},
    {" -asm -a ", NULL, FLAG_ASM, "Pseudoinstructions, and no delays (the default)"},
    {" -bare -b ", NULL, FLAG_BARE, "No pseudoinstructions, both delays, and quiet"},
    {" -delayed_branches -db ", NULL, FLAG_DELAYED_BRANCHES, "Run each branch's delay slot"},
    {" -delayed_loads -dl ", NULL, FLAG_DELAYED_LOADS, "A load's value comes one step late"},
    {" -exception -e -trap -t ", NULL, FLAG_HANDLER, "Load the handler (the default)"},
    {" -noexception -ne -notrap -nt ", NULL, FLAG_NO_HANDLER, "Load no handler or startup code"},
    {" -exception_file -ef -trap_file -tf ", "FILE", FLAG_HANDLER_FILE, "Load this handler"},
    {" -pseudo -p ", NULL, FLAG_PSEUDO, "Accept pseudoinstructions (the default)"},
    {" -nopseudo -np ", NULL, FLAG_NO_PSEUDO, "Refuse them"},
    {" -quiet -q ", NULL, FLAG_QUIET, "No Loaded line, and no reports of exceptions"},
    {" -noquiet -nq ", NULL, FLAG_NO_QUIET, "Print those (the default)"},
    {" -mapped_io -mio -nomapped_io -nmio ", NULL, FLAG_NEEDLESS, "The devices always work"},
    {" -sdata -sd ", "BYTES", FLAG_DATA_SIZE, "The size of the data below the heap"},
    {" -sstack -ss -lstack -ls ", "BYTES", FLAG_STACK_SIZE, "A stack larger than 8 MiB"},
    {" -stext -st -sktext -skt -skdata -skd ", "BYTES", FLAG_NEEDLESS, "These grow as needed"},
    {" -ldata -ld -lkdata -lkd ", "BYTES", FLAG_NEEDLESS, "So do these"},
    {" -assemble ", NULL, FLAG_ASSEMBLE, "Write the words to FILE.out, and do not run"},
    {" -dump ", NULL, FLAG_DUMP, "Write text.asm and data.asm, and do not run"},
    {" -full_dump ", NULL, FLAG_FULL_DUMP, "The same, with the kernel and the stack"},
};

typedef struct {
    SpimSettings settings;
    SpimSettings for_reading; // As they stood when the file was named.
    bool assembles, dumps, dumps_all;
    bool has_unknown_flag;
} Request;

static void format_usage(Buffer *out) {
    buffer_format(out, "Usage: spim %s\n\n%s.\n\n", SPIM_COMMAND.operands, SPIM_COMMAND.summary);
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
        size_t line_start = out->length;
        buffer_format(out, " %s%s", FLAGS[i].spellings,
                      FLAGS[i].placeholder ? FLAGS[i].placeholder : "");
        pad_to_column(out, line_start, 46);
        buffer_format(out, "%s\n", FLAGS[i].help);
    }
    buffer_format(out, "\nWith no file, it opens SPIM's prompt.\n\nExample:\n  %s\n",
                  SPIM_COMMAND.example);
}

static const Flag *flag_named(const char *word) {
    for (size_t i = 0; word[0] == '-' && !strchr(word, ' ') && i < COUNT_OF(FLAGS); i++) {
        for (const char *at = FLAGS[i].spellings; (at = strstr(at, word)); at++) {
            if (at[-1] == ' ' && at[strlen(word)] == ' ') {
                return &FLAGS[i];
            }
        }
    }
    return NULL;
}

// Data and stack must both fit between the data segment's base and the kernel.
static uint32_t segment_size(const char *text) {
    enum { LARGEST_SEGMENT = 768 << 20 };
    long size = strtol(text, NULL, 10);
    return size < 0 ? 0 : size < LARGEST_SEGMENT ? size : LARGEST_SEGMENT;
}

static void apply_flag(Request *request, FlagKind kind, const char *value) {
    SpimSettings *settings = &request->settings;
    switch (kind) {
    case FLAG_ASM:
    case FLAG_BARE:
        settings->bare = settings->delayed_branches = settings->delayed_loads = kind == FLAG_BARE;
        settings->quiet |= kind == FLAG_BARE;
        break;
    case FLAG_DELAYED_BRANCHES:
        settings->delayed_branches = true;
        break;
    case FLAG_DELAYED_LOADS:
        settings->delayed_loads = true;
        break;
    case FLAG_HANDLER:
    case FLAG_NO_HANDLER:
    case FLAG_HANDLER_FILE:
        settings->no_handler = kind == FLAG_NO_HANDLER;
        if (kind == FLAG_HANDLER_FILE) {
            settings->handler_files = value;
        }
        break;
    case FLAG_PSEUDO:
    case FLAG_NO_PSEUDO:
        settings->no_pseudoinstructions = kind == FLAG_NO_PSEUDO;
        break;
    case FLAG_QUIET:
    case FLAG_NO_QUIET:
        settings->quiet = kind == FLAG_QUIET;
        break;
    case FLAG_DATA_SIZE:
        settings->data_bytes = segment_size(value);
        break;
    case FLAG_STACK_SIZE:
        if (segment_size(value) > settings->stack_bytes) {
            settings->stack_bytes = segment_size(value);
        }
        break;
    default:
        request->assembles |= kind == FLAG_ASSEMBLE;
        request->dumps |= kind == FLAG_DUMP;
        request->dumps_all |= kind == FLAG_FULL_DUMP;
    }
}

// Every word from the file on is one of the program's arguments. SPIM heeds flags among them too.
static void parse_flags(Request *request, int argc, char **argv) {
    Names *arguments = &request->settings.arguments;
    for (int i = 1; i < argc; i++) {
        const Flag *flag = flag_named(argv[i]);
        if (flag && flag->placeholder && i + 1 == argc) {
            flag = NULL; // Without its value, SPIM does not know it.
        }
        bool is_file = flag ? flag->kind == FLAG_FILE : argv[i][0] != '-';
        i += flag && flag->placeholder;
        if (is_file && arguments->count == 0) {
            for (int j = i; j < argc; j++) {
                array_push(arguments, argv[j]);
            }
            request->for_reading = request->settings;
        } else if (flag) {
            apply_flag(request, flag->kind, argv[i]);
        } else if (arguments->count == 0) {
            fprintf(stderr, "\nUnknown argument: %s (ignored)\n", argv[i]);
            request->has_unknown_flag = true;
        }
    }
}

static int carry_out(Spim *spim, const Request *request) {
    spim->settings.quiet = request->settings.quiet;
    spim->settings.delayed_loads = request->settings.delayed_loads;
    bool is_loaded = spim_load(spim);
    if (request->assembles) {
        const char *program = request->settings.arguments.items[0];
        return is_loaded && !spim->had_errors && spim_save_assembled(spim, program) ? 0
                                                                                    : STATUS_FAILED;
    }
    if (!is_loaded) {
        return 0;
    }
    if (request->dumps || request->dumps_all) {
        return spim_save_segments(spim, !request->dumps) ? 0 : STATUS_FAILED;
    }
    spim_list_undefined(spim);
    drop_in_run(&spim->run);
    return spim_report_stop(spim);
}

// A file that cannot be opened leads to the prompt, as in SPIM.
static int run_file(Request *request) {
    Spim spim;
    bool is_open = spim_open(&spim, &request->for_reading);
    bool is_read = is_open && spim_read(&spim, request->settings.arguments.items[0]);
    int status = is_read ? carry_out(&spim, request) : STATUS_NO_HANDLER;
    spim_close(&spim);
    return is_open && !is_read ? spim_prompt(&request->settings) : status;
}

static int spim_main(int argc, char **argv) {
    Buffer usage = {0};
    if (asks_for_help(argc, argv)) {
        format_usage(&usage);
        return print_buffer(&usage) ? 0 : STATUS_FAILED;
    }
    Request request = {.settings.handler_files = environment_value("SPIM_EXCEPTION_HANDLER")};
    parse_flags(&request, argc, argv);
    if (request.has_unknown_flag) {
        format_usage(&usage);
        fputs(buffer_text(&usage), stderr);
        buffer_free(&usage);
    }
    int status =
        request.settings.arguments.count ? run_file(&request) : spim_prompt(&request.settings);
    array_free(&request.settings.arguments);
    return status;
}
