// Writes a suite as YAML again, from the nodes of its cases. Those have no random value, name no
// file of text, and hold the reference's results, so the new suite needs none of these.

#include "grade/secrets.h"

#include <yaml.h>

// ---- YAML ----

static int append_output(void *out, unsigned char *bytes, size_t size) {
    buffer_append(out, bytes, size);
    return 1;
}

static void encode_base64(Buffer *out, Slice bytes) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < bytes.length; i += 3) {
        uint8_t group[4] = {0};
        size_t count = least(bytes.length - i, 3);
        memcpy(group, bytes.start + i, count);
        uint32_t bits = read_number(group, 4, true);
        for (size_t digit = 0; digit < 4; digit++) {
            buffer_append_byte(out, digit <= count ? DIGITS[bits >> (26 - 6 * digit) & 63] : '=');
        }
    }
}

// Quotes tell a string from a label, so each scalar keeps its kind of them.
static void emit_scalar(yaml_emitter_t *emitter, const Node *node) {
    yaml_scalar_style_t style = node->is_character ? YAML_SINGLE_QUOTED_SCALAR_STYLE
                                : node->is_block   ? YAML_LITERAL_SCALAR_STYLE
                                : node->is_quoted  ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
                                                   : YAML_PLAIN_SCALAR_STYLE;
    yaml_event_t event;
    if (!yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)node->text.start,
                                      (int)node->text.length, true, true, style)) {
        Buffer digits = {0}; // It is not UTF-8.
        encode_base64(&digits, node->text);
        yaml_scalar_event_initialize(&event, NULL, (yaml_char_t *)"tag:yaml.org,2002:binary",
                                     (yaml_char_t *)digits.bytes, (int)digits.length, false, false,
                                     YAML_DOUBLE_QUOTED_SCALAR_STYLE);
        buffer_free(&digits);
    }
    yaml_emitter_emit(emitter, &event);
}

// Between brackets, a scalar with no quotes cannot have these characters.
static bool fits_on_a_line(const Node *node) {
    bool fits = node->kind != NODE_MAP && !node->is_block &&
                (node->is_quoted || !strpbrk(node->text.start, ",[]{}?:#"));
    for (size_t i = 0; fits && i < node->count; i++) {
        fits = fits_on_a_line(node->items[i]);
    }
    return fits;
}

static void emit(yaml_emitter_t *emitter, const Node *node) {
    yaml_event_t event;
    if (node->kind == NODE_SCALAR) {
        emit_scalar(emitter, node);
        return;
    }
    if (node->kind == NODE_MAP) {
        yaml_mapping_start_event_initialize(&event, NULL, NULL, true, YAML_BLOCK_MAPPING_STYLE);
    } else {
        yaml_sequence_start_event_initialize(&event, NULL, NULL, true,
                                             fits_on_a_line(node) ? YAML_FLOW_SEQUENCE_STYLE
                                                                  : YAML_BLOCK_SEQUENCE_STYLE);
    }
    yaml_emitter_emit(emitter, &event);
    for (size_t i = 0; i < node->count; i++) {
        if (node->kind == NODE_MAP) {
            emit(emitter, node->keys[i]);
        }
        emit(emitter, node->items[i]);
    }
    (node->kind == NODE_MAP ? yaml_mapping_end_event_initialize
                            : yaml_sequence_end_event_initialize)(&event);
    yaml_emitter_emit(emitter, &event);
}

static void emit_document(Buffer *out, const Node *root) {
    enum { WIDTH = 100 };
    yaml_emitter_t emitter;
    yaml_event_t event;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append_output, out);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_width(&emitter, WIDTH);
    yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING);
    yaml_emitter_emit(&emitter, &event);
    yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true);
    yaml_emitter_emit(&emitter, &event);
    emit(&emitter, root);
    yaml_document_end_event_initialize(&event, true);
    yaml_emitter_emit(&emitter, &event);
    yaml_stream_end_event_initialize(&event);
    yaml_emitter_emit(&emitter, &event);
    yaml_emitter_delete(&emitter);
}

// ---- Tests ----

static const Node *filter_keys(Arena *arena, const Node *map, const char *keys, bool are_kept) {
    const Node *result = map;
    for (size_t i = 0; i < map->count; i++) {
        if ((find_word(keys, map->keys[i]->text) >= 0) != are_kept) {
            result = node_with(arena, result, map->keys[i]->text.start, NULL);
        }
    }
    return result;
}

// It is named, since its number changes when hidden tests are left out.
static const Node *node_of_test(Reader *reader, const Test *test) {
    Arena *arena = reader->arena;
    const Plan *plan = test->plan;
    const Node *node = plan->cases.items[0].node;
    if (plan->cases.count > 1) {
        Node *cases = node_list(arena, node, plan->cases.count);
        for (size_t i = 0; i < plan->cases.count; i++) {
            node_append(cases, filter_keys(arena, plan->cases.items[i].node,
                                           keys_of(reader, MAP_CASE), true));
        }
        node = node_with(arena, filter_keys(arena, node, keys_of(reader, MAP_CASE), false), "cases",
                         cases);
    }
    const Node *name =
        node_pair(arena, node, "name", node_quoted(arena, node, slice_of(test->name)));
    return node_merged(arena, name, filter_keys(arena, node, "name reference seed", false));
}

void suite_write(Buffer *out, const Suite *suite, Sources *sources, SuiteWriting writing,
                 Diagnostics *warnings) {
    bool with_hidden_tests = writing == WRITE_EVERY_TEST;
    Arena arena = {0};
    Reader reader = {.arena = &arena};
    Node *tests = node_list(&arena, suite->document, suite->tests.count);
    for (size_t i = 0; i < suite->tests.count; i++) {
        if (with_hidden_tests || !suite->tests.items[i].is_hidden) {
            node_append(tests, node_of_test(&reader, &suite->tests.items[i]));
        }
    }
    const Node *top =
        with_hidden_tests ? suite->document : top_without_secrets(&arena, suite, sources, warnings);
    top =
        node_with(&arena, filter_keys(&arena, top, "reference seed tests", false), "tests", tests);
    if (writing == WRITE_FOR_PAGE) {
        top = node_with(&arena, top, "starter", NULL);
    }
    emit_document(out, with_hidden_tests ? top : without_descriptions(&arena, top));
    arena_free(&arena);
}
