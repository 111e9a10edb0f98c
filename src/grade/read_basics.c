// Reads the plain values of a suite: words, numbers, text and lists of them.

#include "grade/reader.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

const Node *setting(const Reader *reader, const char *key) {
    const Node *own = node_find(reader->test, key);
    return own ? own : node_find(reader->top, key);
}

bool mistake(Reader *reader, const Node *node, const char *format, ...) {
    for (size_t i = 0; i < reader->diagnostics->list.count; i++) {
        const Diagnostic *earlier = &reader->diagnostics->list.items[i];
        if (earlier->severity == SEVERITY_ERROR && earlier->position.line == node->position.line &&
            earlier->position.column == node->position.column) {
            reader->repeated_mistakes++;
            return false;
        }
    }
    va_list arguments;
    va_start(arguments, format);
    report_v(reader->diagnostics, SEVERITY_ERROR, NULL, node->position, format, arguments);
    va_end(arguments);
    return false;
}

size_t mistakes_met(const Reader *reader) {
    return reader->diagnostics->error_count + reader->repeated_mistakes;
}

// ---- Words from a fixed set ----

static Slice next_word(const char **words) {
    Slice word = {*words, strcspn(*words, " ")};
    *words += word.length + (word.start[word.length] == ' ');
    return word;
}

int find_word(const char *choices, Slice word) {
    for (int i = 0; *choices; i++) {
        if (slices_equal(next_word(&choices), word)) {
            return i;
        }
    }
    return -1;
}

int read_yaml_choice(Reader *reader, const Node *node, const char *what, const char *choices) {
    enum { MOST_LISTED = 20 };
    int found = node ? find_word(choices, node->text) : -1;
    if (!node || found >= 0) {
        return found;
    }
    Suggestion suggestion = {.misspelt = node->text};
    Buffer advice = {0};
    size_t count = 0;
    for (; *choices; count++) {
        Slice word = next_word(&choices);
        const char *choice = arena_copy(reader->arena, word.start, word.length);
        suggestion_offer(&suggestion, choice);
        buffer_format(&advice, "%s%s", !count ? "use " : *choices ? ", " : " or ", choice);
    }
    if (suggestion.best) {
        advice.length = 0;
        buffer_format(&advice, "did you mean %s?", suggestion.best);
    }
    mistake(reader, node, "'%s' is not %s; %s", node->text.start, what,
            suggestion.best || count <= MOST_LISTED ? buffer_text(&advice)
                                                    : "docs/grading.md lists them");
    buffer_free(&advice);
    return -1;
}

bool read_yaml_keys(Reader *reader, const Node *node, const char *what, const char *keys) {
    if (node && node->kind != NODE_MAP) {
        return mistake(reader, node, "%s must be keys with values, as in {%.*s: ...}", what,
                       (int)strcspn(keys, " "), keys);
    }
    for (size_t i = 0; node && i < node->count; i++) {
        if (find_word(keys, node->keys[i]->text) < 0) {
            read_yaml_choice(reader, node->keys[i],
                             arena_format(reader->arena, "a key of %s", what), keys);
        }
    }
    return node != NULL;
}

// ---- Numbers ----

bool parse_yaml_real(const char *text, double *value) {
    // YAML writes .inf and .nan.
    const char *word = text + (*text == '-' || *text == '+');
    word += word[0] == '.' && isalpha((unsigned char)word[1]);
    char *end = NULL;
    *value = strtod(word, &end) * (*text == '-' ? -1 : 1);
    return end != word && !*end;
}

void read_yaml_count(Reader *reader, const Node *node, uint64_t largest, uint64_t *count) {
    uint64_t whole = 0;
    if (!node) {
        return;
    }
    if (!text_to_count(node->text.start, &whole)) {
        mistake(reader, node, "this must be a whole number, and not a negative one");
    } else if (whole > largest) {
        mistake(reader, node, "this can be at most %" PRIu64, largest);
    } else {
        *count = whole;
    }
}

void read_yaml_amount(Reader *reader, const Node *node, double *amount) {
    double real = 0;
    if (!node) {
        return;
    }
    if (parse_yaml_real(node->text.start, &real) && real >= 0 && real < 1e9) {
        *amount = real;
    } else {
        mistake(reader, node, "this must be a number from 0 to a billion, such as 2 or 0.5");
    }
}

// ---- Text ----

void read_yaml_flag(Reader *reader, const Node *node, bool *flag) {
    if (node && !text_to_switch(node->text.start, flag)) {
        mistake(reader, node, "this must be true or false");
    }
}

bool read_yaml_text(Reader *reader, const Node *node, Slice *text) {
    if (!node) {
        return false;
    }
    if (node->kind != NODE_SCALAR) {
        return mistake(reader, node, "this must be text; put it in quotes");
    }
    *text = node->text;
    return true;
}

const char *read_yaml_name(Reader *reader, const Node *node) {
    Slice name = {0};
    if (read_yaml_text(reader, node, &name) && name.length == 0) {
        mistake(reader, node, "a name is missing here");
    }
    return name.length ? name.start : NULL;
}

Words read_yaml_words(Reader *reader, const Node *node) {
    Words words = {0};
    list_allocate(reader->arena, &words, item_count(node));
    for (size_t i = 0; i < item_count(node); i++) {
        Slice word = {0};
        if (read_yaml_text(reader, item_at(node, i), &word)) {
            words.items[words.count++] = word.start;
        }
    }
    return words;
}

void read_yaml_lines(Reader *reader, const Node *node, Slice *text) {
    if (!node || node->kind != NODE_LIST) {
        read_yaml_text(reader, node, text);
        return;
    }
    Buffer joined = {0};
    for (size_t i = 0; i < node->count; i++) {
        Slice line = slice_of("");
        read_yaml_text(reader, node->items[i], &line);
        buffer_append(&joined, line.start, line.length);
        buffer_append_byte(&joined, '\n');
    }
    *text = (Slice){arena_copy(reader->arena, joined.bytes, joined.length), joined.length};
    buffer_free(&joined);
}

NamedTexts read_named_texts(Reader *reader, const Node *node) {
    NamedTexts texts = {0};
    if (node && node->kind != NODE_MAP) {
        mistake(reader, node, "this must be names, each with its text, as in {name: \"text\"}");
    } else if (node) {
        list_allocate(reader->arena, &texts, node->count);
        for (; texts.count < node->count; texts.count++) {
            texts.items[texts.count] = (NamedText){node->keys[texts.count]->text.start, {"", 0}};
            read_yaml_text(reader, node->items[texts.count], &texts.items[texts.count].text);
        }
    }
    return texts;
}
