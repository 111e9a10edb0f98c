// A YAML document as a tree, in which every node knows where it was written.

#ifndef HILO_DOCUMENT_H
#define HILO_DOCUMENT_H

#include "hilo/base.h"

typedef enum { NODE_SCALAR, NODE_LIST, NODE_MAP } NodeKind;

typedef struct Node {
    NodeKind kind;
    Position position;
    Slice text;        // A scalar's, followed by a NUL. Empty for the other kinds.
    bool is_quoted;    // Or a block: either way, it was meant as text.
    bool is_character; // One byte, in single quotes.
    bool is_block;     // Its text starts on the line after its position.
    const struct Node **items;
    const struct Node **keys; // A map has one for each item, and no two alike.
    size_t count;
    size_t weight; // Its size with every alias written out.
} Node;

// Returns NULL after reporting what is wrong. The tree belongs to `arena`.
const Node *document_read(Source *file, Arena *arena, Diagnostics *diagnostics);
const Node *node_find(const Node *map, const char *key); // Or NULL.

#endif
