// MARS's command line. Its options have no dashes, so each word is tried as an option, a register,
// a file, a step limit and a range of addresses, in that order.

#include "cli/mars/mars.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

// The options that only turn something on.
typedef struct {
    const char *word;
    size_t offset; // Of its bool in MarsSettings.
    const char *help;
} Switch;

#define SETS(member) offsetof(MarsSettings, member)

static const Switch SWITCHES[] = {
    {"a", SETS(only_assembles), "Assemble, but do not run"},
    {"ad", SETS(only_assembles), NULL},
    {"da", SETS(only_assembles), NULL},
    {"b", SETS(is_brief), "Show registers and memory without names and addresses"},
    {"db", SETS(delayed_branches), "Run each branch's delay slot"},
    {"ic", SETS(counts_instructions), "Print how many instructions ran"},
    {"me", SETS(uses_standard_error), "Send all but the program's output to standard error"},
    {"nc", SETS(no_banner), "Leave out the first line"},
    {"np", SETS(no_pseudoinstructions), "Refuse pseudoinstructions (also ne)"},
    {"ne", SETS(no_pseudoinstructions), NULL},
    {"p", SETS(takes_whole_folder), "Also assemble each .asm and .s file beside the first"},
    {"sm", SETS(starts_at_main), "Start at main, if it is .globl"},
    {"smc", SETS(writable_text), "Let the program change its own instructions"},
    {"we", SETS(warnings_are_errors), "Count warnings as errors"},
};

void mars_format_options(Buffer *out) {
    for (size_t i = 0; i < COUNT_OF(SWITCHES); i++) {
        if (SWITCHES[i].help) {
            buffer_format(out, "  %-26s%s\n", SWITCHES[i].word, SWITCHES[i].help);
        }
    }
    buffer_append_text(
        out,
        "  aeN, seN                  The exit status after an assembly error; a run-time error\n"
        "  N                         Stop after N instructions (0 to 31 are registers)\n"
        "  t0, $t0, 8, f2            Show that register at the end\n"
        "  LOW-HIGH                  Show those words of memory at the end\n"
        "  hex, dec, ascii           How to show them\n"
        "  mc NAME                   Default, CompactDataAtZero or CompactTextAtZero\n"
        "  dump SEGMENT FORMAT FILE  Save .text, .data or LOW-HIGH as Binary, HexText,\n"
        "                            BinaryText, AsciiText, HEX or SegmentWindow\n"
        "  pa ARGUMENT...            The rest are the program's arguments\n");
}

// Decimal, 0x or octal, from `text` up to `end`.
static bool parse_number(const char *text, const char *end, int64_t highest, int64_t *number) {
    char *stop = NULL;
    *number = strtoll(text, &stop, 0);
    return stop != text && stop == end && !isspace((unsigned char)*text) && *number >= INT32_MIN &&
           *number <= highest;
}

static bool parse_integer(const char *text, int32_t *value) {
    int64_t number = 0;
    bool is_valid = parse_number(text, text + strlen(text), INT32_MAX, &number);
    if (is_valid) {
        *value = (int32_t)number;
    }
    return is_valid;
}

static bool looks_like_range(const char *word) {
    const char *dash = strchr(word, '-');
    return dash && dash > word && dash[1];
}

bool mars_parse_range(const char *word, AddressRange *range) {
    const char *dash = strchr(word, '-');
    int64_t first = 0;
    int64_t last = 0;
    if (!dash || !parse_number(word, dash, UINT32_MAX, &first) ||
        !parse_number(dash + 1, word + strlen(word), UINT32_MAX, &last)) {
        return false;
    }
    *range = (AddressRange){first, last};
    return range->first <= range->last && first % 4 == 0 && last % 4 == 0;
}

static bool take_simple_option(MarsSettings *settings, const char *word) {
    static const char *const DISPLAYS[] = {"hex", "dec", "ascii"};
    for (size_t i = 0; i < COUNT_OF(SWITCHES); i++) {
        if (strcasecmp(word, SWITCHES[i].word) == 0) {
            *((bool *)((char *)settings + SWITCHES[i].offset)) = true;
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(DISPLAYS); i++) {
        if (strcasecmp(word, DISPLAYS[i]) == 0) {
            settings->display = i;
            return true;
        }
    }
    return strcasecmp(word, "d") == 0 || // A trace of MARS's own workings.
           (!strncasecmp(word, "ae", 2) &&
            parse_integer(word + 2, &settings->assembly_error_status)) ||
           (!strncasecmp(word, "se", 2) && parse_integer(word + 2, &settings->run_error_status));
}

static bool take_register(MarsSettings *settings, const char *word) {
    const char *name = word + (word[0] == '$');
    char spelt[8];
    snprintf(spelt, sizeof spelt, "$%s", name);
    Register number = register_parse(slice_of(spelt));
    if (number >= REGISTER_HI) {
        return false;
    }
    array_push(&settings->registers, (ShownRegister){name, number});
    return true;
}

static bool take_files(MarsSettings *settings, const char *word) {
    size_t before = settings->files.count;
    add_typed_paths(&settings->files, word);
    if (!path_exists(settings->files.items[before])) {
        settings->files.count = before;
    }
    return settings->files.count > before;
}

static bool take_word(MarsSettings *settings, const char *word, Buffer *out) {
    AddressRange range;
    if (take_simple_option(settings, word) || take_register(settings, word)) {
        return true;
    }
    if (word[0] == '$') {
        buffer_format(out, "Invalid Register Name: %s\n", word);
    } else if (take_files(settings, word)) {
        return true;
    } else if (mars_parse_range(word, &range)) {
        array_push(&settings->ranges, range);
    } else if (!parse_integer(word, &settings->step_limit)) {
        buffer_format(out, "%s: %s\n",
                      looks_like_range(word) ? "Invalid/unaligned address or invalid range"
                                             : "Invalid Command Argument",
                      word);
        return false;
    }
    return true;
}

static bool take_configuration(MarsSettings *settings, const char *name, Buffer *out) {
    for (size_t i = 0; i < MEMORY_CONFIGURATION_COUNT; i++) {
        if (strcmp(name, MEMORY_CONFIGURATIONS[i].name) == 0) {
            settings->memory = &MEMORY_CONFIGURATIONS[i];
            return true;
        }
    }
    buffer_format(out, "Invalid memory configuration: %s\n", name);
    return false;
}

bool mars_parse(MarsSettings *settings, int argc, char **argv, Buffer *out) {
    *settings = (MarsSettings){.memory = &MEMORY_CONFIGURATIONS[0]};
    bool is_valid = true;
    int i = 1;
    for (; i < argc && strcasecmp(argv[i], "pa") != 0; i++) {
        if (strcasecmp(argv[i], "mc") == 0) {
            is_valid &= take_configuration(settings, i + 1 < argc ? argv[++i] : "", out);
        } else if (strcasecmp(argv[i], "dump") != 0) {
            is_valid &= take_word(settings, argv[i], out);
        } else if (i + 3 < argc) {
            array_push(&settings->dumps, (DumpRequest){argv[i + 1], argv[i + 2], argv[i + 3]});
            i += 3;
        } else {
            buffer_append_text(
                out, "Dump command line argument requires a segment, format and file name.\n");
            is_valid = false;
        }
    }
    while (++i < argc) {
        array_push(&settings->arguments, argv[i]);
    }
    return is_valid;
}

void mars_settings_free(MarsSettings *settings) {
    array_free(&settings->files);
    array_free(&settings->arguments);
    array_free(&settings->registers);
    array_free(&settings->ranges);
    array_free(&settings->dumps);
}
