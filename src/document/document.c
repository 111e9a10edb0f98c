// Turns libyaml's events into a tree. Aliases and `<<` are followed here, so that tests can share
// their parts and the readers of suites and boards need not know.

#include "hilo/document.h"

#include <ctype.h>
#include <yaml.h>

enum { DEEPEST_NESTING = 32, HEAVIEST_MIB = 64 };

typedef Array(const Node *) Nodes;

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    Source *file;
    Arena *arena;
    Diagnostics *diagnostics;
    Map anchors;
    Nodes anchored;
    bool failed;
} Parser;

static Position position_of(const Parser *parser, yaml_mark_t mark) {
    return (Position){parser->file->name, mark.line + 1, mark.column + 1, 0};
}

PRINTF_LIKE(3) static void fail(Parser *parser, Position position, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_v(parser->diagnostics, SEVERITY_ERROR, NULL, position, format, arguments);
    va_end(arguments);
    parser->failed = true;
}

static void report_syntax(Parser *parser) {
    const yaml_parser_t *yaml = &parser->parser;
    Position position = position_of(parser, yaml->problem_mark);
    if (yaml->error == YAML_READER_ERROR) {
        position = (Position){.file = parser->file->name, .line = 1};
        for (size_t i = 0; i < yaml->problem_offset; i++) {
            position.line += parser->file->bytes[i] == '\n';
        }
        fail(parser, position, "%s; save the file as UTF-8", yaml->problem);
        return;
    }
    fail(parser, position, "this is not YAML: %s", yaml->problem);
    Slice line = source_line(parser->file, position.line);
    if (memchr(line.start, '\t', line.length)) {
        report_note(parser->diagnostics, "YAML is indented with spaces, never with tabs");
    } else if (yaml->context && yaml->context_mark.line != yaml->problem_mark.line) {
        report_note_at(parser->diagnostics, position_of(parser, yaml->context_mark),
                       "that was %s, which starts here", yaml->context);
    }
}

// Moves to the next event, and returns whether there is one before `end`.
static bool advance(Parser *parser, yaml_event_type_t end) {
    yaml_event_delete(&parser->event);
    if (!parser->failed && !yaml_parser_parse(&parser->parser, &parser->event)) {
        report_syntax(parser);
    }
    return !parser->failed && parser->event.type != end;
}

static const Node **keep_nodes(Parser *parser, Nodes *nodes) {
    size_t size = nodes->count * sizeof(Node *);
    const Node **kept = (const Node **)arena_copy(parser->arena, nodes->items, size);
    array_free(nodes);
    return kept;
}

// A map while it is being read.
typedef struct {
    Nodes keys, items;
    Map seen;
} Entries;

static bool add_entry(Entries *entries, const Node *key, const Node *item) {
    uint32_t index = 0;
    if (map_find(&entries->seen, key->text, &index)) {
        return false;
    }
    map_set(&entries->seen, key->text, 0);
    array_push(&entries->keys, key);
    array_push(&entries->items, item);
    return true;
}

static void merge(Parser *parser, Entries *entries, const Node *from) {
    if (from->kind == NODE_SCALAR) {
        fail(parser, from->position, "<< takes an alias of a map, as in <<: *common");
    }
    for (size_t i = 0; i < from->count; i++) {
        if (from->kind == NODE_LIST) {
            merge(parser, entries, from->items[i]);
        } else {
            add_entry(entries, from->keys[i], from->items[i]);
        }
    }
}

static const Node *read_node(Parser *parser, unsigned depth);

static void read_map(Parser *parser, Node *map, unsigned depth) {
    Entries entries = {0};
    const Node *merged = NULL;
    while (advance(parser, YAML_MAPPING_END_EVENT)) {
        const Node *key = read_node(parser, depth + 1);
        if (!advance(parser, YAML_NO_EVENT)) {
            break;
        }
        const Node *item = read_node(parser, depth + 1);
        map->weight += key->weight + item->weight;
        if (key->kind != NODE_SCALAR) {
            fail(parser, key->position, "a key must be a plain name");
        } else if (slice_is(key->text, "<<") && !merged) {
            merged = item;
        } else if (!add_entry(&entries, key, item)) {
            fail(parser, key->position, "%s is given twice", key->text.start);
        }
    }
    if (merged && !parser->failed) {
        merge(parser, &entries, merged);
    }
    map->kind = NODE_MAP;
    map->count = entries.keys.count;
    map->keys = keep_nodes(parser, &entries.keys);
    map->items = keep_nodes(parser, &entries.items);
    map_free(&entries.seen);
}

static void read_list(Parser *parser, Node *list, unsigned depth) {
    Nodes items = {0};
    while (advance(parser, YAML_SEQUENCE_END_EVENT)) {
        const Node *item = read_node(parser, depth + 1);
        array_push(&items, item);
        list->weight += item->weight;
    }
    list->kind = NODE_LIST;
    list->count = items.count;
    list->items = keep_nodes(parser, &items);
}

// Each character gives six bits: "Af8=" is 000000 011111 111100, which has the bytes 01 and ff.
static void decode_base64(Parser *parser, Node *scalar) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *bytes = arena_allocate(parser->arena, scalar->text.length + 1);
    size_t length = 0;
    uint32_t bits = 0;
    unsigned bit_count = 0;
    const char *next = scalar->text.start;
    for (; *next && *next != '='; next++) {
        const char *digit = strchr(DIGITS, *next);
        if (digit) {
            bits = bits << 6 | (uint32_t)(digit - DIGITS);
            bit_count += 6;
        } else if (!isspace((unsigned char)*next)) {
            break;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[length++] = (char)(bits >> bit_count);
        }
    }
    if (next[strspn(next, "= \t\n")] || bit_count == 6) {
        fail(parser, scalar->position, "!!binary needs base64, as in !!binary \"Af8=\"");
    }
    *scalar = (Node){.position = scalar->position,
                     .text = {bytes, length},
                     .is_quoted = true,
                     .weight = scalar->weight};
}

static void read_scalar(Parser *parser, Node *scalar) {
    size_t length = parser->event.data.scalar.length;
    yaml_scalar_style_t style = parser->event.data.scalar.style;
    scalar->text =
        (Slice){arena_copy(parser->arena, parser->event.data.scalar.value, length), length};
    scalar->is_quoted = style != YAML_PLAIN_SCALAR_STYLE;
    scalar->is_character = style == YAML_SINGLE_QUOTED_SCALAR_STYLE && length == 1;
    scalar->is_block = style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE;
    scalar->position.length = scalar->is_quoted ? 0 : length;
    scalar->weight += length;
    const char *tag = (const char *)parser->event.data.scalar.tag;
    if (tag && (strcmp(tag, "tag:yaml.org,2002:binary") == 0 || strcmp(tag, "!binary") == 0)) {
        decode_base64(parser, scalar);
    } else if (tag && strcmp(tag, YAML_STR_TAG) == 0) {
        scalar->is_quoted = true;
    }
}

static const char *anchor_of(Parser *parser) {
    const yaml_event_t *event = &parser->event;
    const yaml_char_t *anchor = event->type == YAML_ALIAS_EVENT    ? event->data.alias.anchor
                                : event->type == YAML_SCALAR_EVENT ? event->data.scalar.anchor
                                : event->type == YAML_MAPPING_START_EVENT
                                    ? event->data.mapping_start.anchor
                                    : event->data.sequence_start.anchor;
    return arena_copy_text(parser->arena, anchor ? (const char *)anchor : "");
}

static const Node *read_node(Parser *parser, unsigned depth) {
    Node *node = arena_allocate(parser->arena, sizeof *node);
    *node = (Node){.position = position_of(parser, parser->event.start_mark),
                   .text = slice_of(""),
                   .weight = sizeof(Node *)};
    const char *anchor = anchor_of(parser);
    uint32_t index = 0;
    if (depth > DEEPEST_NESTING) {
        fail(parser, node->position, "this is nested past the limit of %d deep", DEEPEST_NESTING);
    } else if (parser->event.type == YAML_ALIAS_EVENT) {
        if (map_find(&parser->anchors, slice_of(anchor), &index)) {
            return parser->anchored.items[index];
        }
        fail(parser, node->position, "nothing above is marked &%s", anchor);
    } else if (parser->event.type == YAML_SCALAR_EVENT) {
        read_scalar(parser, node);
    } else {
        (parser->event.type == YAML_MAPPING_START_EVENT ? read_map : read_list)(parser, node,
                                                                                depth);
    }
    if (node->weight > HEAVIEST_MIB << 20 && !parser->failed) {
        fail(parser, node->position, "this is larger than the limit of %d MiB", HEAVIEST_MIB);
    }
    if (*anchor) {
        map_set(&parser->anchors, slice_of(anchor), parser->anchored.count);
        array_push(&parser->anchored, node);
    }
    return node;
}

static const Node *read_stream(Parser *parser) {
    if (!advance(parser, YAML_NO_EVENT) || !advance(parser, YAML_STREAM_END_EVENT) ||
        !advance(parser, YAML_NO_EVENT)) {
        if (!parser->failed) {
            fail(parser, (Position){.file = parser->file->name, .line = 1}, "the file is empty");
        }
        return NULL;
    }
    const Node *root = read_node(parser, 0);
    if (advance(parser, YAML_NO_EVENT) && advance(parser, YAML_STREAM_END_EVENT)) {
        fail(parser, position_of(parser, parser->event.start_mark),
             "a second document starts here, but the file may hold only one");
    }
    return parser->failed ? NULL : root;
}

const Node *document_read(Source *file, Arena *arena, Diagnostics *diagnostics) {
    if (!source_make_text(file)) {
        report_error(diagnostics, (Position){.file = file->name}, "this is not a text file");
        return NULL;
    }
    Parser parser = {.file = file, .arena = arena, .diagnostics = diagnostics};
    yaml_parser_initialize(&parser.parser);
    yaml_parser_set_input_string(&parser.parser, (const unsigned char *)file->bytes, file->length);
    const Node *root = read_stream(&parser);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.parser);
    map_free(&parser.anchors);
    array_free(&parser.anchored);
    return root;
}

const Node *node_find(const Node *map, const char *key) {
    for (size_t i = 0; map->kind == NODE_MAP && i < map->count; i++) {
        if (slice_is(map->keys[i]->text, key)) {
            return map->items[i];
        }
    }
    return NULL;
}
