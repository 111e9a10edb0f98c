// Tells what kind of request it has been given, and hands it to that topic.

#include "explain/topics.h"
#include "hilo/reference.h"

#include <ctype.h>

typedef enum {
    TAKES_BITS = 1,
    TAKES_SIGN = 2,
    TAKES_WIDTH = TAKES_BITS | TAKES_SIGN,
    TAKES_ADDER = 4,
    TAKES_METHOD = 8,
    TAKES_FORMAT = 16,
    TAKES_WORDS = 32,
    TAKES_PAGES = 64,
    TAKES_CYCLE = 128
} TopicOptions;

typedef struct {
    const char *name;
    bool (*explain)(Lesson *lesson);
    unsigned takes;
} Topic;

static bool explain_instruction_set(Lesson *lesson) {
    if (lesson->words.count) {
        return refuse(lesson, "for one instruction, leave out the word 'instructions'");
    }
    reference_format_all(lesson->out);
    return true;
}

static const Topic TOPICS[] = {
    {"add", explain_addition, TAKES_WIDTH | TAKES_ADDER},
    {"sub", explain_subtraction, TAKES_WIDTH | TAKES_ADDER},
    {"subtract", explain_subtraction, TAKES_WIDTH | TAKES_ADDER},
    {"shift", explain_shift, TAKES_WIDTH},
    {"multiply", explain_multiplication, TAKES_WIDTH | TAKES_METHOD},
    {"divide", explain_division, TAKES_WIDTH},
    {"float", explain_float, TAKES_FORMAT},
    {"cache", explain_cache, TAKES_BITS | TAKES_WORDS},
    {"tlb", explain_tlb, TAKES_BITS | TAKES_PAGES},
    {"datapath", explain_datapath, TAKES_CYCLE},
    {"instructions", explain_instruction_set, 0},
};

bool refuse(Lesson *lesson, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_v(lesson->diagnostics, SEVERITY_ERROR, NULL, (Position){0}, format, arguments);
    va_end(arguments);
    return false;
}

static const Topic *topic_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(TOPICS); i++) {
        if (strcmp(name, TOPICS[i].name) == 0) {
            return &TOPICS[i];
        }
    }
    return NULL;
}

// Names options that are in use but that `takes` leaves out, or gives NULL.
static const char *stray_options(const ExplainOptions *options, unsigned takes) {
    const struct {
        bool is_given;
        TopicOptions option;
        const char *advice;
    } uses[] = {
        {options->is_unsigned, TAKES_SIGN,
         "--unsigned goes with add, sub, shift, multiply and divide"},
        {options->bits != 0, TAKES_BITS,
         "--bits goes with add, sub, shift, multiply, divide, cache and tlb"},
        {options->adder != 0, TAKES_ADDER, "--adder goes with add and sub"},
        {options->multiplier != 0, TAKES_METHOD, "--method goes with multiply"},
        {options->format || options->rounding, TAKES_FORMAT, "--double and --round go with float"},
        {options->counts_words, TAKES_WORDS, "--words goes with cache"},
        {options->page_size || options->frames || options->page_table || options->in_tlb,
         TAKES_PAGES, "--page-size, --frames, --page-table and --in-tlb go with tlb"},
        {options->is_pipelined || options->cycle || options->given || options->picture, TAKES_CYCLE,
         "--pipelined, --cycle, --given and --svg go with datapath"}};
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        if (uses[i].is_given && !(takes & uses[i].option)) {
            return uses[i].advice;
        }
    }
    return NULL;
}

// Gives the request with single spaces between its words, and with the signs that slides use for
// arithmetic made plain.
static char *tidy(Arena *arena, const char *request) {
    static const struct {
        const char *fancy;
        char plain;
    } SIGNS[] = {
        {"\u2212", '-'}, {"\u2013", '-'}, {"\u00d7", 'x'}, {"\u00f7", '/'}, {"\u00a0", ' '}};
    char *result = arena_allocate(arena, strlen(request) + 1);
    size_t length = 0;
    for (; *request; request++) {
        char next = iscntrl((unsigned char)*request) ? ' ' : *request;
        for (size_t i = 0; i < COUNT_OF(SIGNS); i++) {
            if (strncmp(request, SIGNS[i].fancy, strlen(SIGNS[i].fancy)) == 0) {
                next = SIGNS[i].plain;
                request += strlen(SIGNS[i].fancy) - 1;
                break;
            }
        }
        if (next != ' ' || (length && result[length - 1] != ' ')) {
            result[length++] = next;
        }
    }
    result[length - (length && result[length - 1] == ' ')] = '\0';
    return result;
}

static void split_words(Lesson *lesson, Arena *arena) {
    char *rest = NULL;
    char *word = strtok_r(arena_copy_text(arena, lesson->operands), " ,", &rest);
    for (; word; word = strtok_r(NULL, " ,", &rest)) {
        array_push(&lesson->words, word);
    }
}

static bool refuse_unknown(Lesson *lesson, const char *name) {
    Suggestion suggestion = {.misspelt = slice_of(name)};
    for (size_t i = 0; i < COUNT_OF(TOPICS); i++) {
        suggestion_offer(&suggestion, TOPICS[i].name);
    }
    reference_offer_mnemonics(&suggestion);
    refuse(lesson, "there is no topic or instruction called '%s'", name);
    if (suggestion.best) {
        report_note(lesson->diagnostics, "did you mean %s?", suggestion.best);
    }
    report_note(lesson->diagnostics, "the topics are add, sub, shift, multiply, divide, float, "
                                     "cache, tlb, datapath and instructions");
    return false;
}

static bool explain_mnemonic(Lesson *lesson, const char *name) {
    if (!reference_format_entry(lesson->out, slice_of(name))) {
        return refuse_unknown(lesson, name);
    }
    if (strcmp(name, "cache") == 0) {
        buffer_append_text(
            lesson->out,
            "\nTo work a cache, give its shape and some addresses: cache 64:16:2 0 4 32\n");
    } else if (topic_named(name)) {
        buffer_format(lesson->out, "\nFor the arithmetic, give two numbers: %s 5 3 --bits 4\n",
                      name);
    }
    return true;
}

// In double quotes or none, a shell takes $t0 for one of its own variables and leaves nothing.
static bool has_lost_registers(const char *operands) {
    return operands[0] == ',' || strstr(operands, ", ,") || strstr(operands, "()");
}

static bool is_word(const char *name) {
    return isdigit((unsigned char)name[0]) ||
           (strlen(name) == 8 && strspn(name, "0123456789abcdef") == 8);
}

static ExplainOutcome dispatch(Lesson *lesson, const char *request, const char *name,
                               const ExplainOptions *options) {
    const char *operands = lesson->operands;
    const Topic *topic = topic_named(name);
    bool is_mnemonic = reference_has_entry(slice_of(name));
    // add, sub and cache are mnemonics too. They are topics where numbers or their options follow.
    if (is_mnemonic && (strchr(operands, '$') || (!*operands && !stray_options(options, 0)))) {
        topic = NULL;
    }
    const char *stray = stray_options(options, topic ? topic->takes : 0);
    bool is_explained = false;
    if (has_lost_registers(operands)) {
        refuse(lesson, "the registers are missing from '%s'", request);
        report_note(lesson->diagnostics, "the shell removes names that start with $, unless they "
                                         "are in single quotes: 'add $t0, $t1, $t2'");
    } else if (topic && !stray) {
        is_explained = topic->explain(lesson);
    } else if (!topic && !is_mnemonic && !is_word(name) && !strpbrk(request, "$:")) {
        refuse_unknown(lesson, name);
    } else if (stray) {
        refuse(lesson, "%s, not with %s", stray, topic ? name : "an instruction");
    } else if (is_word(name)) {
        is_explained = explain_word(lesson, request);
    } else if (!*operands) {
        is_explained = explain_mnemonic(lesson, name);
    } else {
        return explain_instruction(lesson, request, lesson->sources) ? EXPLAINED
                                                                     : EXPLAIN_UNASSEMBLED;
    }
    if (lesson->is_unassembled) {
        return EXPLAIN_UNASSEMBLED;
    }
    return is_explained ? EXPLAINED : EXPLAIN_MISUSED;
}

ExplainOutcome explain(Buffer *out, const char *request, const ExplainOptions *options,
                       Sources *sources, Diagnostics *diagnostics) {
    Arena arena = {0};
    request = tidy(&arena, request);
    size_t length = strcspn(request, " ");
    char *name = arena_copy(&arena, request, length);
    for (size_t i = 0; i < length; i++) {
        name[i] = (char)tolower((unsigned char)name[i]);
    }
    Lesson lesson = {.out = out,
                     .options = *options,
                     .sources = sources,
                     .diagnostics = diagnostics,
                     .operands = request + length + (request[length] == ' ')};
    if (!options->bits) {
        lesson.options.bits = EXPLAIN_MOST_BITS - (options->counts_words ? 2 : 0);
    }
    split_words(&lesson, &arena);

    size_t start = out->length;
    ExplainOutcome outcome = dispatch(&lesson, request, name, options);
    if (outcome != EXPLAINED) {
        out->length = start;
    }
    array_free(&lesson.words);
    arena_free(&arena);
    return outcome;
}
