// The table of typed commands, and what reads it: finding a command, help, and completion.

#include "cli/debugger/shell_parts.h"
#include "hilo/reference.h"

#define MOVES(kind) .motion = (kind), .repeats = true
#define STAYS(function) .action = (function), .suits_editors = true

static const ShellCommand COMMANDS[] = {
    {"run", "r", "", "Start the program again, and run it", .action = run_program,
     .heading = "Forward"},
    {"continue", "c", "", "Run until something stops it", MOVES(MOTION_CONTINUE)},
    {"step", "s", "[N]", "Run N source lines, going into calls", MOVES(MOTION_STEP)},
    {"stepi", "si", "[N]", "Run N instructions", MOVES(MOTION_STEP_INSTRUCTION)},
    {"next", "n", "[N]", "Run N source lines, going over calls", MOVES(MOTION_NEXT)},
    {"nexti", "ni", "[N]", "Run N instructions, going over calls", MOVES(MOTION_NEXT_INSTRUCTION),
     .is_rare = true},
    {"finish", "", "", "Run until this procedure returns", MOVES(MOTION_FINISH)},
    {"until", "u advance", "LOCATION", "Run until it gets there", .action = go_until,
     .completer = COMPLETE_LOCATIONS, .repeats = true},

    {"back", "reverse-step", "[N]", "Go back N source lines", MOVES(MOTION_BACK),
     .heading = "Backward"},
    {"backi", "bi reverse-stepi", "[N]", "Go back N instructions", MOVES(MOTION_BACK_INSTRUCTION)},
    {"reverse-continue", "rc", "", "Go back to the latest breakpoint or watched change",
     MOVES(MOTION_REVERSE_CONTINUE)},
    {"goto", "", "N", "Go to when N instructions had run",
     "Every stop shows that count. N may be in the past or the future.", .action = go_to_time},
    {"who", "", "PLACE", "Show the line that last wrote it",
     "The program stays where it is. Examples: who $t0, who *total, who *($sp + 4)", STAYS(ask_who),
     .completer = COMPLETE_PLACES},

    {"break", "b breakpoint", "[LOCATION] [if EXPR]", "Stop there, if the condition holds",
     "Examples: break loop, break 12, break sort.s:12 if $t0 == 4, break *0x400024",
     .action = add_breakpoint, .completer = COMPLETE_LOCATIONS, .heading = "Stops"},
    {"watch", "", "PLACE [if EXPR]", "Stop when its value changes",
     "An address is worked out once, now. Examples: watch $s0, watch *total if *total > 9",
     .action = add_watchpoint, .completer = COMPLETE_PLACES},
    {"delete", "d", "[N...|LOCATION]", "Remove those breakpoints, or all",
     .action = delete_breakpoints, .completer = COMPLETE_LOCATIONS},
    {"disable", "", "[N...]", "Turn them off for now", .action = disable_breakpoints,
     .is_rare = true},
    {"enable", "", "[N...]", "Turn them on again", .action = enable_breakpoints},
    {"info", "i", "TOPIC", "List the breakpoints, displays, findings or history",
     STAYS(show_information), .completer = COMPLETE_INFO},

    {"print", "p", "[/F] EXPR", "Show a value",
     "F is d (decimal), x (hexadecimal), u (unsigned), c (character), t (binary), f (floating\n"
     "point) or s (the string at that address). Examples: print/x $sp, print values[2]",
     STAYS(print_value), .completer = COMPLETE_PLACES, .repeats = true, .heading = "Look"},
    {"x", "", "[/NFU] EXPR", "Show N units of memory at that address",
     "F is as for print, or i (instructions). U is b (bytes), h (halves), w (words) or g\n"
     "(doubles). An empty line shows the next N. Examples: x/8dw values, x/s prompt, x/4i $pc",
     STAYS(examine_memory), .completer = COMPLETE_PLACES, .repeats = true},
    {"registers", "print_all_regs", "[all|float|NAME...]", "Show the registers",
     STAYS(show_registers), .completer = COMPLETE_PLACES},
    {"stack", "", "[N]", "Draw the N innermost frames, with their saved registers",
     STAYS(show_stack)},
    {"backtrace", "bt where", "[N]", "Show the calls that led here", STAYS(show_backtrace)},
    {"list", "l", "[LOCATION]", "Show the source", STAYS(list_source),
     .completer = COMPLETE_LOCATIONS, .repeats = true},
    {"disassemble", "", "[LOCATION]", "Show the instructions", STAYS(show_disassembly),
     .completer = COMPLETE_LOCATIONS},
    {"symbols", "print_symbols", "[TEXT]", "List the labels, or those that contain TEXT",
     STAYS(show_symbols), .completer = COMPLETE_PLACES},
    {"display", "", "[/F] [EXPR]", "Show a value at every stop", .action = add_display,
     .completer = COMPLETE_PLACES},
    {"undisplay", "", "[N]", "Stop showing it, or any", .action = remove_displays, .is_rare = true},
    {"pipeline", "", "[N]", "Chart the latest N instructions, cycle by cycle",
     "It needs a timing option, such as --model pipeline.", STAYS(show_pipeline)},
    {"tables", "", "[CYCLE]", "Show the stations, registers and reorder buffer in a cycle",
     "It needs --model scoreboard, tomasulo or speculative. Without CYCLE, it shows the cycle in\n"
     "which the latest instruction was issued.",
     STAYS(show_tables)},
    {"cache", "", "", "Show the caches and their latest accesses",
     "It needs a cache option, such as --dcache 1K:16:2.", STAYS(show_caches)},

    {"set", "", "PLACE = EXPR", "Change a register or memory",
     "In the past this starts a new future. The program's files go back to how they were then,\n"
     "and input that was already typed is offered again.",
     STAYS(set_place), .completer = COMPLETE_PLACES, .heading = "Change"},
    {"reload", "", "", "Build the edited files again, keeping the breakpoints",
     .action = reload_program},
    {"load", "read file", "FILE", "Debug another program", .action = load_program,
     .completer = COMPLETE_FILES},
    {"reinitialize", "start", "", "Start the program again, and stay at its first line",
     .action = restart_program},
    {"help", "h ?", "[COMMAND|INSTRUCTION]", "Explain a command or an instruction",
     STAYS(show_help), .completer = COMPLETE_TOPICS},
    {"quit", "q exit", "", "Leave", .action = quit_shell},
};

// ---- Finding a command ----

static bool starts_with(Slice text, Slice prefix) {
    return text.length >= prefix.length && slices_equal((Slice){text.start, prefix.length}, prefix);
}

static bool next_alias(const char **aliases, Slice *alias) {
    *alias = (Slice){*aliases, strcspn(*aliases, " ")};
    *aliases += alias->length + (alias->start[alias->length] == ' ');
    return alias->length > 0;
}

// The lower the better. A prefix of a command's own name wins over one of another's alias.
typedef enum { MATCH_EXACT, MATCH_NAME, MATCH_ALIAS, MATCH_NONE } Match;

static Match match(const ShellCommand *command, Slice word) {
    Match by_name = command->is_rare ? MATCH_ALIAS : MATCH_NAME;
    Match best = slice_is(word, command->name)                ? MATCH_EXACT
                 : starts_with(slice_of(command->name), word) ? by_name
                                                              : MATCH_NONE;
    Slice alias;
    for (const char *aliases = command->aliases; next_alias(&aliases, &alias);) {
        if (slices_equal(alias, word)) {
            best = MATCH_EXACT;
        } else if (best == MATCH_NONE && starts_with(alias, word)) {
            best = MATCH_ALIAS;
        }
    }
    return best;
}

static const char *explain_unknown(Shell *shell, Slice word) {
    Suggestion suggestion = {.misspelt = word};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        suggestion_offer(&suggestion, COMMANDS[i].name);
    }
    const char *advice = suggestion.best
                             ? arena_format(&shell->arena, "did you mean '%s'?", suggestion.best)
                             : "'help' lists them";
    return arena_format(&shell->arena, "there is no command called %.*s; %s", (int)word.length,
                        word.start, advice);
}

const ShellCommand *find_command(Shell *shell, Slice word, const char **problem) {
    for (Match wanted = MATCH_EXACT; wanted < MATCH_NONE; wanted++) {
        const ShellCommand *found = NULL;
        const char *names = NULL;
        for (const ShellCommand *each = COMMANDS; each < COMMANDS + COUNT_OF(COMMANDS); each++) {
            if (match(each, word) != wanted) {
                continue;
            }
            if (names) {
                found = NULL;
                names = arena_format(&shell->arena, "%s or %s", names, each->name);
            } else {
                found = each;
                names = each->name;
            }
        }
        if (names) {
            *problem = found ? NULL
                             : arena_format(&shell->arena, "%.*s could mean %s", (int)word.length,
                                            word.start, names);
            return found;
        }
    }
    *problem = explain_unknown(shell, word);
    return NULL;
}

bool is_offered(const Shell *shell, const ShellCommand *command) {
    return command->suits_editors || !shell->is_for_editor;
}

Slice command_word(const char *line) {
    return (Slice){line, *line ? strcspn(line + 1, " \t/$*(") + 1 : 0};
}

// A misspelt label should not be taken for the start of a command that would only be refused.
bool shell_knows(Shell *shell, const char *line) {
    Slice word = command_word(line + strspn(line, " \t"));
    const ShellCommand *command = find_command(shell, word, &(const char *){0});
    return command && (is_offered(shell, command) || match(command, word) == MATCH_EXACT);
}

// ---- Help ----

static const char TERMS[] =
    "\nA LOCATION is a label, a line, FILE:LINE or *ADDRESS. A PLACE is a register or *ADDRESS.\n"
    "An EXPR is C's, over numbers, registers, labels (their addresses) and *ADDRESS (a word).\n";
static const char SHORT_CUTS[] =
    "Any unique prefix names a command, and an empty line repeats the last one.\n";

static void show_usage(Shell *shell, const ShellCommand *command) {
    enum { WIDTH = 34 };
    bool has_slash = strncmp(command->operands, "[/", 2) == 0;
    say(shell, "  %-*s%s\n", WIDTH,
        arena_format(&shell->arena, "%s%s%s", command->name, has_slash ? "" : " ",
                     command->operands),
        command->summary);
}

const char *show_help(Shell *shell, const char *operands) {
    if (!*operands) {
        for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
            if (COMMANDS[i].heading && !shell->is_for_editor) {
                say(shell, "%s\n", COMMANDS[i].heading);
            }
            if (is_offered(shell, &COMMANDS[i])) {
                show_usage(shell, &COMMANDS[i]);
            }
        }
        say(shell, "%s%s", TERMS, shell->is_for_editor ? "" : SHORT_CUTS);
        return NULL;
    }
    const char *problem = NULL;
    Slice topic = slice_of(operands);
    const ShellCommand *command = find_command(shell, topic, &problem);
    bool is_instruction = reference_has_entry(topic);
    if (command && (!is_instruction || match(command, topic) == MATCH_EXACT)) {
        show_usage(shell, command);
        say(shell, "%s%s", command->details ? command->details : "", command->details ? "\n" : "");
        if (*command->aliases) {
            say(shell, "Also typed as: %s\n", command->aliases);
        }
        say(shell, "%s", is_instruction ? "\nThere is an instruction of that name too:\n" : "");
    }
    return reference_format_entry(shell->out, topic) ? NULL : problem;
}

// ---- Completion ----

typedef struct {
    Slice word;
    Names *words;
    Arena *arena;
} Completion;

static void offer(const Completion *completion, const char *name) {
    if (starts_with(slice_of(name), completion->word)) {
        array_push(completion->words, arena_copy_text(completion->arena, name));
    }
}

static void offer_commands(const Shell *shell, const Completion *completion) {
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (is_offered(shell, &COMMANDS[i])) {
            offer(completion, COMMANDS[i].name);
        }
    }
    bool has_none = completion->words->count == 0 && !shell->is_for_editor;
    for (size_t i = 0; has_none && i < COUNT_OF(COMMANDS); i++) {
        Slice alias;
        for (const char *aliases = COMMANDS[i].aliases; next_alias(&aliases, &alias);) {
            offer(completion, arena_copy(completion->arena, alias.start, alias.length));
        }
    }
}

static void offer_mnemonics(const Completion *completion) {
    for (Operation operation = OP_INVALID + 1; operation < OPERATION_COUNT; operation++) {
        offer(completion, INSTRUCTION_FORMS[operation].mnemonic);
    }
    size_t count = 0;
    const Pseudoinstruction *list = pseudoinstruction_list(DIALECT_SPIM, completion->arena, &count);
    for (size_t i = 0; i < count; i++) {
        offer(completion, list[i].mnemonic);
    }
}

static void offer_names(const Completion *completion, const Object *image, bool with_files) {
    for (Register number = 0; completion->word.length && number < REGISTER_COUNT; number++) {
        offer(completion, register_name(number));
    }
    for (size_t i = 0; completion->word.length && special_place_name(i); i++) {
        offer(completion, special_place_name(i));
    }
    for (size_t i = 0; i < image->symbols.count; i++) {
        if (is_users_symbol(image, &image->symbols.items[i])) {
            offer(completion, image->symbols.items[i].name);
        }
    }
    for (size_t i = 0; with_files && i < image->files.count; i++) {
        const char *slash = strrchr(image->files.items[i], '/');
        offer(completion,
              arena_format(completion->arena, "%s:", slash ? slash + 1 : image->files.items[i]));
    }
}

bool shell_complete(Shell *shell, Slice before, Slice word, Names *words, Arena *arena) {
    Completion completion = {word, words, arena};
    const char *typed = trim(arena_copy(arena, before.start, before.length));
    const ShellCommand *command =
        *typed ? find_command(shell, (Slice){typed, strcspn(typed, " \t/")}, &(const char *){0})
               : NULL;
    Completer wanted = command ? command->completer : COMPLETE_NONE;
    if (!*typed || wanted == COMPLETE_TOPICS) {
        offer_commands(shell, &completion);
    }
    if (wanted == COMPLETE_TOPICS) {
        offer_mnemonics(&completion);
    }
    for (size_t i = 0; wanted == COMPLETE_INFO && information_topic(i); i++) {
        offer(&completion, information_topic(i));
    }
    if (wanted == COMPLETE_PLACES || wanted == COMPLETE_LOCATIONS) {
        offer_names(&completion, shell_process(shell)->image, wanted == COMPLETE_LOCATIONS);
    }
    return wanted == COMPLETE_FILES;
}
