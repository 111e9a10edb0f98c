// Makes nodes as if the suite had them. Random values, files and the reference's results are all
// written into a copy of the test, which is then read like any other.

#include "grade/reader.h"

static Node *node_new(Arena *arena, const Node *origin, NodeKind kind, Slice text) {
    Node *node = arena_allocate(arena, sizeof *node);
    *node = (Node){kind, origin->position, text, .weight = sizeof(Node *) + text.length};
    return node;
}

static const Node **copy_nodes(Arena *arena, const Node *const *nodes, size_t count, size_t room) {
    const Node **copy = (const Node **)arena_allocate(arena, room * sizeof(Node *));
    for (size_t i = 0; i < count; i++) {
        copy[i] = nodes[i];
    }
    return copy;
}

const Node *node_plain(Arena *arena, const Node *origin, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return node_new(arena, origin, NODE_SCALAR, slice_of(text));
}

const Node *node_quoted(Arena *arena, const Node *origin, Slice text) {
    Slice copy = {arena_copy(arena, text.start, text.length), text.length};
    Node *node = node_new(arena, origin, NODE_SCALAR, copy);
    node->is_quoted = true;
    return node;
}

Node *node_list(Arena *arena, const Node *origin, size_t room) {
    Node *list = node_new(arena, origin, NODE_LIST, slice_of(""));
    list->items = copy_nodes(arena, NULL, 0, room);
    return list;
}

void node_append(Node *list, const Node *item) {
    list->items[list->count++] = item;
    list->weight += item->weight;
}

const Node *node_pair(Arena *arena, const Node *origin, const char *key, const Node *item) {
    return node_with(arena, node_new(arena, origin, NODE_MAP, slice_of("")), key, item);
}

const Node *node_with(Arena *arena, const Node *map, const char *key, const Node *item) {
    Node *copy = node_new(arena, map, NODE_MAP, slice_of(""));
    copy->keys = copy_nodes(arena, NULL, 0, map->count + 1);
    copy->items = copy_nodes(arena, NULL, 0, map->count + 1);
    bool is_found = false;
    for (size_t i = 0; i < map->count; i++) {
        bool is_changed = slice_is(map->keys[i]->text, key);
        is_found |= is_changed;
        if (item || !is_changed) {
            copy->keys[copy->count] = map->keys[i];
            node_append(copy, is_changed ? item : map->items[i]);
        }
    }
    if (item && !is_found) {
        copy->keys[copy->count] = node_plain(arena, item, "%s", key);
        node_append(copy, item);
    }
    return copy;
}

const Node *node_merged(Arena *arena, const Node *map, const Node *overrides) {
    for (size_t i = 0; i < overrides->count; i++) {
        map = node_with(arena, map, overrides->keys[i]->text.start, overrides->items[i]);
    }
    return map;
}

Node *node_copy(Arena *arena, const Node *node) {
    Node *copy = (Node *)arena_copy(arena, node, sizeof *node);
    copy->items = copy_nodes(arena, node->items, node->count, node->count);
    return copy;
}
