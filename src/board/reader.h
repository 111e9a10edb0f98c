// What the files that read a board's YAML share.

#ifndef HILO_BOARD_READER_H
#define HILO_BOARD_READER_H

#include "hilo/board.h"
#include "hilo/document.h"

typedef struct {
    Board *board;
    Diagnostics *diagnostics;
} BoardReader;

// ---- values.c. A node is NULL if its key was left out; the value then stays as it was ----

void refuse_node(BoardReader *reader, const Node *node, const char *format, ...) PRINTF_LIKE(3);
// Whether it is a map with none but `keys`, which are given as "one|two".
bool check_board_keys(BoardReader *reader, const Node *map, const char *what, const char *keys);
const Node *needed_key(BoardReader *reader, const Node *map, const char *what, const char *key);
// One item may be written with no list around it.
size_t listed_count(const Node *node);
const Node *listed_item(const Node *node, size_t index);

bool read_board_word(BoardReader *reader, const Node *node, uint32_t *word);
bool read_board_address(BoardReader *reader, const Node *node, uint32_t *address);
bool read_board_size(BoardReader *reader, const Node *node, uint64_t *size);
void read_board_switch(BoardReader *reader, const Node *node, bool *is_on);
bool read_board_choice(BoardReader *reader, const Node *node, const char *choices, unsigned *place);
void read_board_line(BoardReader *reader, const Node *node, uint32_t *cause_bit);

// ---- parts.c ----

void read_memories(BoardReader *reader, const Node *list);
void read_devices(BoardReader *reader, const Node *list);

#endif
