// The table of a suite's keys. The reader refuses any other key, and `hilo test --schema` tells
// editors about these. Each setting in session/settings.c is a key too, and needs no row here.

#include "grade/reader.h"

#define SHARED (MAP_SUITE | MAP_TEST)
#define CASE (MAP_TEST | MAP_CASE)
#define STEP (MAP_TEST | MAP_CASE | MAP_STEP)

// A message about a map gives its first key as an example.
// clang-format off
static const SuiteKey KEYS[] = {
    {"tests", MAP_SUITE, .help = "The list of tests", .holds = MAP_TEST},
    {"name", SHARED | MAP_STEP, .help = "The name in the results"},
    {"description", SHARED | MAP_STEP, .help = "Text for people who read the suite"},
    {"includes", MAP_SUITE, .help = "Files in the suite's folder that any submission may .include"},
    {"starter", MAP_SUITE, .help = "The files that students begin with"},

    {"call", STEP, .help = "Call this procedure instead of running the program"},
    {"args", STEP, .help = "The arguments of the program, or of the procedure in 'call'"},
    {"stdin", STEP, .help = "The input: text, a list of lines, or {file: NAME}"},
    {"set", STEP, .help = "Places and values to set before the run, as in {$a0: 5}"},
    {"stack", STEP, .help = "With 'call', the words to put at 0($sp), 4($sp) and so on"},
    {"at", STEP, .help = "Look at a game when it has run this long, as in 500ms"},
    {"stdout", STEP, .help = "All that the program must print: text, lines, or {file: NAME}"},
    {"stdout_matches", STEP, .help = "A regular expression that must match in the output"},
    {"stderr", STEP, .help = "All that the program must write to standard error"},
    {"expect", STEP, .help = "Places, and the values that they must hold at the end"},
    {"output_files", STEP, .help = "{name: text} for each file that must be there at the end"},
    {"pixels", STEP, .help = "[column, row, colour] for units of the bitmap display"},
    {"picture", STEP, .help = "What the display must show, with a character for each unit"},
    {"digits", STEP, .help = "What the two seven-segment digits must show, as in 42"},
    {"compare", STEP, .help = "The results that must be the reference's, as in [$v0, stdout]"},
    {"hint", STEP, .help = "Advice to show if it fails"},
    {"save", MAP_STEP, .help = "Names for later steps to use, as in {first: $v0}"},

    {"steps", CASE, .help = "Calls or times, one after another on one machine", .holds = MAP_STEP},
    {"keys", CASE, .help = "The keys to press at given times, as in {100ms: w}"},
    {"status", CASE, .help = "The exit status that is expected"},
    {"let", CASE, .help = "Names for random values, as in {n: {random: [1, 8]}}"},
    {"repeat", CASE, .help = "How many random inputs to try"},
    {"cases", MAP_TEST, .help = "Several inputs, which must all pass", .holds = MAP_CASE},
    {"pairs", MAP_TEST, .help = "A folder. Each NAME.in and NAME.out in it make a test"},
    {"fault", MAP_TEST, .help = "The program must stop this way", .holds = MAP_DIAGNOSTIC},
    {"findings", MAP_TEST, .help = "The checker must find just these", .holds = MAP_DIAGNOSTIC},

    {"program", SHARED, .help = "The files to build"},
    {"reference", SHARED, .help = "The teacher's answer, which must pass every test"},
    {"seed", SHARED, .help = "Another number gives other random inputs"},
    {"files", SHARED, .help = "The teacher's own sources, objects, archives or shared libraries"},
    {"archive", SHARED, .help = "Sources that are linked only if they are needed"},
    {"shared", SHARED, .help = "Sources that are each made into a shared library"},
    {"handler", SHARED, .help = "An exception handler"},
    {"public", SHARED, .help = "Students may read the teacher's code, so a page may hold it"},
    {"library", SHARED, .help = "The built-in routines that the submission may call"},
    {"forbid", SHARED, .help = "Instructions, registers or recursion that it must not use"},
    {"require", SHARED, .help = "Instructions, or recursion, that the submission must use"},
    {"unfinished", SHARED, .help = "An undefined label fails only the tests that reach it"},
    {"data", SHARED, .help = "Assembly for .data, which is linked in for the test"},
    {"stubs", SHARED, .help = "{procedure: code} replaces a procedure, or supplies a missing one"},
    {"limits", SHARED, .help = "The limits for each test", .holds = MAP_LIMITS},
    {"budget", SHARED, .help = "The test fails if the program needs more", .holds = MAP_BUDGET},
    {"weights", SHARED, .help = "What each class of instruction costs, as in {load: 2}"},
    {"timing", SHARED, .help = "The options of 'hilo sim' for counting cycles", .holds = MAP_TIMING},
    {"whitespace", SHARED, .help = "How spaces are compared", .choices = WHITESPACE_CHOICES},
    {"tolerance", SHARED, .help = "How far a floating-point result may be from the expected one"},
    {"colours", SHARED, .help = "The colour that each character of a picture stands for"},
    {"input_files", SHARED | MAP_CASE, .help = "{name: text} for each file that the program can open"},
    {"points", SHARED, .help = "What the test is worth"},
    {"hidden", SHARED, .help = "The feedback says only whether the test passed"},

    {"seconds", MAP_LIMITS, .help = "Stop after this much counted time"},

    {"instructions", MAP_BUDGET, .help = "The most instructions that the program may run"},
    {"cycles", MAP_BUDGET, .help = "The most cycles that the program may take"},
    {"cost", MAP_BUDGET, .help = "The most that its instructions may cost, by 'weights'"},

    {"kind", MAP_DIAGNOSTIC, .help = "The kind of fault or finding, such as alignment"},
    {"line", MAP_DIAGNOSTIC, .help = "The line of the program where it must be"},
    {"message", MAP_DIAGNOSTIC, .help = "Text that hilo's message must contain"},
};
// clang-format on

SuiteKey key_of_setting(const Setting *row) {
    static const char LIMITS[] = "limits.";
    static const char CHECK[] = "check.";
    if (strncmp(row->key, LIMITS, strlen(LIMITS)) == 0) {
        return (SuiteKey){row->key + strlen(LIMITS), MAP_LIMITS, .help = row->help};
    }
    if (strncmp(row->key, CHECK, strlen(CHECK)) == 0) {
        return (SuiteKey){row->key + strlen(CHECK), MAP_CHECK, .help = row->help};
    }
    if (strcmp(row->key, "check") == 0) {
        return (SuiteKey){row->key, SHARED, MAP_CHECK, .help = row->help};
    }
    return (SuiteKey){row->key, row->step == STEP_TIME ? MAP_TIMING : SHARED, .help = row->help};
}

size_t suite_key_count(void) {
    return COUNT_OF(KEYS) + setting_count();
}

SuiteKey suite_key_at(size_t index) {
    if (index < COUNT_OF(KEYS)) {
        return KEYS[index];
    }
    Setting row = setting_at(index - COUNT_OF(KEYS));
    return key_of_setting(&row);
}

const char *keys_of(Reader *reader, SuiteMap map) {
    const char **joined = &reader->keys[__builtin_ctz(map)];
    if (*joined) {
        return *joined;
    }
    Buffer names = {0};
    for (size_t i = 0; i < suite_key_count(); i++) {
        SuiteKey key = suite_key_at(i);
        if (key.maps & map) {
            buffer_format(&names, "%s%s", names.length ? " " : "", key.name);
        }
    }
    *joined = arena_copy_text(reader->arena, buffer_text(&names));
    buffer_free(&names);
    return *joined;
}
