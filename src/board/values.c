// Reads the single values of a board's file, and says what is wrong with one.

#include "board/reader.h"

void refuse_node(BoardReader *reader, const Node *node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_v(reader->diagnostics, SEVERITY_ERROR, NULL, node->position, format, arguments);
    va_end(arguments);
}

// Adds a note with the choice that `word` nearly is, or else with all of them.
static void note_choices(BoardReader *reader, Slice word, const char *choices) {
    Arena arena = {0};
    Suggestion suggestion = {.misspelt = word};
    Buffer all = {0};
    while (*choices) {
        size_t length = strcspn(choices, "|");
        const char *choice = arena_copy(&arena, choices, length);
        suggestion_offer(&suggestion, choice);
        buffer_format(&all, "%s%s", all.length ? ", " : "", choice);
        choices += length + (choices[length] == '|');
    }
    if (suggestion.best) {
        report_note(reader->diagnostics, "did you mean %s?", suggestion.best);
    } else {
        report_note(reader->diagnostics, "the choices are: %s", buffer_text(&all));
    }
    buffer_free(&all);
    arena_free(&arena);
}

bool check_board_keys(BoardReader *reader, const Node *map, const char *what, const char *keys) {
    if (map->kind != NODE_MAP) {
        refuse_node(reader, map, "%s is written as keys with values, such as '%.*s: ...'", what,
                    (int)strcspn(keys, "|"), keys);
        return false;
    }
    bool are_known = true;
    for (size_t i = 0; i < map->count; i++) {
        Slice key = map->keys[i]->text;
        if (place_among(key, keys) >= 0 && slice_find(slice_of(keys), key.start)) {
            continue;
        }
        are_known = false;
        refuse_node(reader, map->keys[i], "%s has no key '%s'", what, key.start);
        if (strchr(key.start, ':')) {
            report_note(reader->diagnostics, "YAML needs a space after each colon");
        } else {
            note_choices(reader, key, keys);
        }
    }
    return are_known;
}

const Node *needed_key(BoardReader *reader, const Node *map, const char *what, const char *key) {
    const Node *node = node_find(map, key);
    if (!node) {
        refuse_node(reader, map, "%s needs the key '%s'", what, key);
    }
    return node;
}

size_t listed_count(const Node *node) {
    if (!node) {
        return 0;
    }
    return node->kind == NODE_LIST ? node->count : 1;
}

const Node *listed_item(const Node *node, size_t index) {
    return node->kind == NODE_LIST ? node->items[index] : node;
}

bool read_board_word(BoardReader *reader, const Node *node, uint32_t *word) {
    int64_t value = 0;
    if (!node) {
        return false;
    }
    if (!text_to_integer(node->text.start, &value) || value < INT32_MIN || value > UINT32_MAX) {
        refuse_node(reader, node, "this must be a number of 32 bits, such as 12 or 0x3000");
        return false;
    }
    if (node->text.length == 8 && node->text.start[0] == '0' && value > 9 &&
        strspn(node->text.start, "0123456789") == 8) {
        refuse_node(reader, node, "write 0x%s if this is hexadecimal, or drop its zeros if not",
                    node->text.start);
        return false;
    }
    *word = (uint32_t)value;
    return true;
}

bool read_board_address(BoardReader *reader, const Node *node, uint32_t *address) {
    uint32_t word = 0;
    if (!read_board_word(reader, node, &word)) {
        return false;
    }
    if (word % 4 != 0) {
        refuse_node(reader, node, "an address here must be a multiple of 4, and 0x%x is not", word);
        return false;
    }
    *address = word;
    return true;
}

bool read_board_size(BoardReader *reader, const Node *node, uint64_t *size) {
    uint64_t bytes = 0;
    if (!node) {
        return false;
    }
    if (!text_to_size(node->text.start, &bytes) || bytes == 0 || bytes % 4 != 0 ||
        bytes > (uint64_t)UINT32_MAX + 1) {
        refuse_node(reader, node,
                    "a size is a number of bytes, such as 256, 0x3000 or 64K. It must be a "
                    "multiple of 4, from 4 to 4G");
        return false;
    }
    *size = bytes;
    return true;
}

void read_board_switch(BoardReader *reader, const Node *node, bool *is_on) {
    if (node && !text_to_switch(node->text.start, is_on)) {
        refuse_node(reader, node, "this must be true or false");
    }
}

bool read_board_choice(BoardReader *reader, const Node *node, const char *choices,
                       unsigned *place) {
    if (!node) {
        return false;
    }
    int found = place_among(node->text, choices);
    if (found < 0) {
        refuse_node(reader, node, "'%s' is not a choice here", node->text.start);
        note_choices(reader, node->text, choices);
        return false;
    }
    *place = found;
    return true;
}

void read_board_line(BoardReader *reader, const Node *node, uint32_t *cause_bit) {
    uint32_t line = 0;
    if (!read_board_word(reader, node, &line)) {
        return;
    }
    if (line < 2 || line > 7) {
        refuse_node(reader, node,
                    "a hardware interrupt's line is from 2 to 7, for bits 10 to 15 of Cause");
        return;
    }
    *cause_bit = 0x100U << line;
}
