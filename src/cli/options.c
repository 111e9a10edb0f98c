// Reads a command line against a list of options, and writes --help from the same list.

#include "cli/cli.h"

#include <getopt.h>
#include <stdlib.h>

// What getopt_long returns for an operand, and for the first option of the list.
enum { OPERAND_FOUND = 1, FIRST_OPTION = 256 };

void usage_error(const Command *command, const char *format, ...) {
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);
    complain("%s", buffer_text(&message));
    buffer_free(&message);
    fprintf(stderr, "usage: hilo %s [OPTION...] %s\n'hilo %s --help' lists the options.\n",
            command->name, command->operands, command->name);
    exit(STATUS_USAGE);
}

bool command_line_refuse(CommandLine *line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&line->problem, format, arguments);
    va_end(arguments);
    return false;
}

static void format_option(Buffer *out, const Option *option) {
    enum { HELP_COLUMN = 28 };
    size_t start = out->length;
    buffer_append_text(out, "  ");
    if (option->letter) {
        buffer_format(out, "-%c, ", option->letter);
    }
    buffer_format(out, "--%s", option->name);
    if (option->placeholder) {
        buffer_format(out, option->value_is_optional ? "[=%s]" : " %s", option->placeholder);
    }
    if (out->length - start + 2 > HELP_COLUMN) {
        buffer_append_byte(out, '\n');
        start = out->length;
    }
    buffer_format(out, "%*s%s\n", (int)(HELP_COLUMN - (out->length - start)), "", option->help);
}

static _Noreturn void show_help(const CommandLine *line) {
    const Command *command = line->command;
    Buffer help = {0};
    buffer_format(&help, "usage: hilo %s [OPTION...] %s\n\n%s.\n\n", command->name,
                  command->operands, command->summary);
    for (size_t i = 0; i < line->options.count; i++) {
        format_option(&help, &line->options.items[i]);
    }
    buffer_format(&help, "\nExample:\n  %s\n", command->example);
    exit(print_buffer(&help) ? 0 : STATUS_FAILED);
}

// Returns NULL, or the kind of value that the option needs.
static const char *store_value(const Option *option, const char *text) {
    char *rest = NULL;
    if (option->text) {
        *option->text = text;
    } else if (option->list) {
        array_push(option->list, text);
    } else if (option->number) {
        return text_to_count(text, option->number) ? NULL : "a whole number";
    } else if (option->seconds) {
        *option->seconds = strtod(text, &rest);
        return *option->seconds > 0 && *option->seconds < 1e9 && !*rest
                   ? NULL
                   : "a number of seconds above 0";
    } else if (option->choice) {
        int place = place_among(slice_of(text), option->placeholder);
        *option->choice = place;
        return place >= 0 ? NULL : option->placeholder;
    }
    return NULL;
}

static void apply_setting(CommandLine *line, const Option *option, const char *text) {
    Setting setting;
    Buffer problem = {0};
    if (find_setting(option->name, &setting) &&
        !settings_set(option->settings, &setting, text, &problem)) {
        command_line_refuse(line, "--%s %s: %s", option->name, text, buffer_text(&problem));
    }
    buffer_free(&problem);
}

static void apply(CommandLine *line, const Option *option, const char *text) {
    if (option->given) {
        *option->given = true;
    }
    if (option->settings) {
        apply_setting(line, option, text ? text : "on");
        return;
    }
    if (text && option->placeholder &&
        place_among(slice_of(option->placeholder), "FILE|DIR|PATH") >= 0) {
        text = typed_path(text);
    }
    const char *needed = text ? store_value(option, text) : NULL;
    if (needed) {
        command_line_refuse(line, "--%s takes %s, not '%s'", option->name, needed, text);
    }
}

static bool refuse_option(CommandLine *line, const char *word) {
    if (optopt >= FIRST_OPTION) {
        return command_line_refuse(line, "--%s takes no value",
                                   line->options.items[optopt - FIRST_OPTION].name);
    }
    const char *name = word + strspn(word, "-");
    Suggestion suggestion = {.misspelt = {name, strcspn(name, "=")}};
    for (size_t i = 0; i < line->options.count; i++) {
        if (slice_is(suggestion.misspelt, line->options.items[i].name)) {
            suggestion.best = line->options.items[i].name; // Only a dash was missing.
            break;
        }
        suggestion_offer(&suggestion, line->options.items[i].name);
    }
    if (suggestion.best) {
        return command_line_refuse(line, "there is no option %s; did you mean --%s?", word,
                                   suggestion.best);
    }
    return command_line_refuse(line, "there is no option %s", word);
}

static const Option *option_for(const CommandLine *line, int code) {
    size_t i = 0;
    while (code != FIRST_OPTION + (int)i && code != line->options.items[i].letter) {
        i++;
    }
    return &line->options.items[i];
}

static void describe_to_getopt(const CommandLine *line, struct option *names, char *letters) {
    letters += sprintf(letters, "-:"); // Operands come in order, and we word the errors.
    for (size_t i = 0; i < line->options.count; i++) {
        const Option *option = &line->options.items[i];
        int takes = option->value_is_optional ? optional_argument : option->placeholder != NULL;
        names[i] = (struct option){option->name, takes, NULL, FIRST_OPTION + (int)i};
        if (option->letter) {
            letters += sprintf(letters, option->placeholder ? "%c:" : "%c", option->letter);
        }
    }
    names[line->options.count] = (struct option){0};
}

// A log and a program's input are read bit by bit, so they do not pass through read_whole_file.
static void refuse_own_output(const CommandLine *line, const char *path) {
    if (path && names_own_output(path)) {
        usage_error(line->command, "cannot read %s: it takes what hilo prints", path);
    }
}

static void claim_outputs(const CommandLine *line) {
    for (size_t i = 0; i < line->operands.count; i++) {
        refuse_own_output(line, line->operands.items[i]);
        note_input(line->operands.items[i]);
    }
    for (size_t i = 0; i < line->program_arguments.count; i++) {
        note_input(line->program_arguments.items[i]);
    }
    for (size_t i = 0; i < line->options.count; i++) {
        const Option *option = &line->options.items[i];
        char spelling[64];
        snprintf(spelling, sizeof spelling, "--%s", option->name);
        const char *path = option->text ? *option->text : NULL;
        if (!option->output) {
            refuse_own_output(line, path);
        } else if (path && !claim_output_file(path, spelling, option->output)) {
            exit(STATUS_FAILED);
        }
    }
}

static bool read_words(CommandLine *line, int argc, char **argv, const bool *wants_help) {
    struct option names[line->options.count + 1];
    char letters[2 * line->options.count + sizeof "-:"];
    describe_to_getopt(line, names, letters);
    optind = 0; // This makes getopt_long forget any earlier line.
    while (!*wants_help && !line->problem.length) {
        const char *word = argv[optind ? optind : 1];
        int code = getopt_long(argc, argv, letters, names, NULL);
        if (code == -1) {
            break;
        }
        if (code == OPERAND_FOUND && line->operands_are_text) {
            array_push(&line->operands, optarg);
        } else if (code == OPERAND_FOUND) {
            add_typed_paths(&line->operands, optarg);
        } else if (code == ':' && !strchr(word, '=')) { // BSD gives ':' for an unwanted value too.
            command_line_refuse(line, "%s needs a value", word);
        } else if (code == '?' || code == ':') {
            refuse_option(line, word);
        } else {
            apply(line, option_for(line, code), optarg);
        }
    }
    for (int i = optind; i < argc; i++) {
        array_push(&line->program_arguments, argv[i]);
    }
    return line->problem.length == 0;
}

bool command_line_read(CommandLine *line, int argc, char **argv) {
    return read_words(line, argc, argv, &(bool){false});
}

// Whether `word`, which follows the option with no `=`, was meant as its value.
static bool is_parted_value(const Option *option, const char *word) {
    if (option->output &&
        (strcmp(word, "-") == 0 || names_own_output(word) || strcmp(word, "/dev/null") == 0)) {
        return true;
    }
    return word[0] != '-' && !is_assembly_name(word) && !has_ending(word, "o|a|so") &&
           !path_exists(word);
}

// In `--trace out.txt` and `sort.s 5 3`, the last words are not meant as files.
static void refuse_stray_words(const CommandLine *line, int argc, char **argv) {
    for (int i = 2; i < argc && line->operands.count > 1 && strcmp(argv[i], "--") != 0; i++) {
        const char *word = argv[i];
        const Option *before = NULL;
        for (size_t j = 0; j < line->options.count && strncmp(argv[i - 1], "--", 2) == 0; j++) {
            if (strcmp(argv[i - 1] + 2, line->options.items[j].name) == 0) {
                before = &line->options.items[j];
            }
        }
        if (before && before->value_is_optional && is_parted_value(before, word)) {
            usage_error(line->command, "there is no program called %s; did you mean --%s=%s?", word,
                        before->name, word);
        }
    }
    uint64_t unused = 0;
    for (size_t i = 1; i < line->operands.count && strstr(line->command->operands, "ARGUMENT");
         i++) {
        const char *word = line->operands.items[i];
        if (text_to_count(word, &unused) && !path_exists(word)) {
            usage_error(line->command,
                        "there is no file called %s; a program's arguments go after --", word);
        }
    }
}

void command_line_parse(CommandLine *line, int argc, char **argv) {
    bool wants_help = false;
    add_option(line, "help", NULL, "Show this", 'h', .given = &wants_help);
    if (!read_words(line, argc, argv, &wants_help)) {
        usage_error(line->command, "%s", buffer_text(&line->problem));
    }
    if (wants_help) {
        show_help(line);
    }
    refuse_stray_words(line, argc, argv);
    claim_outputs(line);
}

void command_line_free(CommandLine *line) {
    array_free(&line->options);
    array_free(&line->operands);
    array_free(&line->program_arguments);
    buffer_free(&line->problem);
}
