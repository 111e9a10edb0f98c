// malloc, free and pointer chasing: a search tree and a list.
#include <stdio.h>
#include <stdlib.h>

typedef struct Node {
    struct Node *left, *right;
    unsigned key;
} Node;

static void insert(Node **link, unsigned key) {
    while (*link) {
        link = key < (*link)->key ? &(*link)->left : &(*link)->right;
    }
    *link = calloc(1, sizeof(Node));
    (*link)->key = key;
}

// Copies the keys, in order, to the front of a list, and frees the tree.
static Node *flatten(Node *tree, Node *list) {
    if (!tree) {
        return list;
    }
    Node *first = malloc(sizeof(Node));
    *first = (Node){.right = flatten(tree->right, list), .key = tree->key};
    list = flatten(tree->left, first);
    free(tree);
    return list;
}

int main(void) {
    unsigned key = 1;
    unsigned sum = 0;
    for (int round = 0; round < 40; round++) {
        Node *tree = NULL;
        for (int i = 0; i < 20000; i++) {
            key = key * 1664525 + 1013904223;
            insert(&tree, key);
        }
        Node *list = flatten(tree, NULL);
        for (int pass = 0; pass < 10; pass++) {
            for (const Node *node = list; node; node = node->right) {
                sum = sum * 3 + node->key;
            }
        }
        for (Node *next; list; list = next) {
            next = list->right;
            free(list);
        }
    }
    printf("%u\n", sum);
}
