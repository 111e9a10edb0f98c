// Reads a board's file. The built-in boards are the YAML files beside this one.

#include "board/reader.h"

#include <stdio.h>

static const char TEXTBOOK[] = {
#include "board/textbook.yaml.bytes"
    0};
static const char COMPACT[] = {
#include "board/compact.yaml.bytes"
    0};
static const char MIPS32[] = {
#include "board/mips32.yaml.bytes"
    0};

static const char *const BUILT_IN[] = {TEXTBOOK, COMPACT, MIPS32}; // As in BUILT_IN_BOARDS.

static const char KEYS[] = "memories|like|text|data|vector|delay_slots|big_endian|dialect|reset|"
                           "status_writable|interrupt_line|instructions|devices";

// ---- Where the program goes ----

// Text starts the first memory that can hold it, and data the first that holds nothing else.
static void choose_bases(Board *board) {
    board->data = AFTER_TEXT;
    for (size_t i = board->memory_count; i-- > 0;) {
        const BoardMemory *memory = &board->memories[i];
        if (memory->permissions & MAY_EXECUTE) {
            board->text = memory->address;
        } else {
            board->data = memory->address;
        }
    }
}

static void read_vector(BoardReader *reader, const Node *node) {
    Board *board = reader->board;
    if (!node) {
        return;
    }
    int place = place_among(node->text, "none|architecture");
    int64_t number = 0;
    board->has_boot_vector = place == 1;
    board->vector = board->has_boot_vector ? BOOT_EXCEPTION_VECTOR : 0;
    if (place >= 0) {
        return;
    }
    if (!text_to_integer(node->text.start, &number) || number == 0) {
        refuse_node(reader, node,
                    "the vector is an address other than 0, 'architecture' or 'none'");
    } else {
        read_board_address(reader, node, &board->vector);
    }
}

static void check_place(BoardReader *reader, const Node *top, const char *key, uint32_t address,
                        Permission needed) {
    if (board_memory_at(reader->board, address, 4, needed)) {
        return;
    }
    Buffer memories = {0};
    board_format_memories(&memories, reader->board, needed);
    refuse_node(reader, node_find(top, key) ? node_find(top, key) : top,
                "'%s' is 0x%08x, but there is no memory for it there", key, address);
    report_note(reader->diagnostics, "%s", buffer_text(&memories));
    buffer_free(&memories);
}

static void check_places(BoardReader *reader, const Node *top) {
    const Board *board = reader->board;
    check_place(reader, top, "text", board->text, MAY_EXECUTE);
    if (board->data != AFTER_TEXT) {
        check_place(reader, top, "data", board->data, MAY_WRITE);
    }
    if (board->vector) {
        check_place(reader, top, "vector", board->vector, MAY_EXECUTE);
    }
}

// ---- The processor ----

static void read_reset(BoardReader *reader, const Node *map) {
    Board *board = reader->board;
    if (map && map->kind != NODE_MAP) {
        refuse_node(reader, map, "reset gives registers their values, as in {$sp: 0x2ffc}");
        return;
    }
    for (size_t i = 0; map && i < map->count; i++) {
        Slice name = map->keys[i]->text;
        Register number = register_parse(name);
        if (place_among(name, "status") == 0) {
            read_board_word(reader, map->items[i], &board->status);
        } else if (number != REGISTER_ZERO && number < COUNT_OF(board->registers)) {
            read_board_word(reader, map->items[i], &board->registers[number]);
        } else {
            refuse_node(reader, map->keys[i],
                        "reset can set status and the registers $1 to $31, such as $sp; not '%s'",
                        name.start);
        }
    }
}

static void read_instructions(BoardReader *reader, const Node *list) {
    Board *board = reader->board;
    if (!list) {
        return;
    }
    bool has[OPERATION_COUNT] = {[OP_NOP] = true};
    for (size_t i = 0; i < listed_count(list); i++) {
        const Node *item = listed_item(list, i);
        Buffer problem = {0};
        if (!operations_parse(item->text, has, &problem)) {
            refuse_node(reader, item, "%s", buffer_text(&problem));
        }
        buffer_free(&problem);
    }
    board->lists_instructions = true;
    for (Operation operation = 0; operation < OPERATION_COUNT; operation++) {
        board->lacks[operation] = !has[operation];
    }
}

static void read_processor(BoardReader *reader, const Node *top) {
    Board *board = reader->board;
    read_vector(reader, node_find(top, "vector"));
    read_board_switch(reader, node_find(top, "delay_slots"), &board->delay_slots);
    read_board_switch(reader, node_find(top, "big_endian"), &board->big_endian);
    read_board_choice(reader, node_find(top, "dialect"), "spim|mars|gnu", &board->dialect);
    read_reset(reader, node_find(top, "reset"));
    read_board_word(reader, node_find(top, "status_writable"), &board->status_writable);
    read_board_line(reader, node_find(top, "interrupt_line"), &board->interrupt_line);
    read_instructions(reader, node_find(top, "instructions"));
}

// ---- The whole file ----

static void read_built_in(BoardReader *reader, unsigned place);

static void read_top(BoardReader *reader, const Node *top) {
    Board *board = reader->board;
    size_t errors = reader->diagnostics->error_count;
    unsigned like = 0;
    if (read_board_choice(reader, node_find(top, "like"), BUILT_IN_BOARDS, &like)) {
        read_built_in(reader, like);
    } else if (!node_find(top, "like") && !node_find(top, "memories")) {
        refuse_node(reader, top, "a board needs 'memories', or 'like' and a built-in board's name");
    }
    if (node_find(top, "memories")) {
        read_memories(reader, node_find(top, "memories"));
        choose_bases(board);
    }
    read_board_address(reader, node_find(top, "text"), &board->text);
    read_board_address(reader, node_find(top, "data"), &board->data);
    read_processor(reader, top);
    read_devices(reader, node_find(top, "devices"));
    if (reader->diagnostics->error_count == errors) {
        check_places(reader, top);
    }
}

static void read_source(BoardReader *reader, Source *file) {
    Arena arena = {0};
    const Node *top = document_read(file, &arena, reader->diagnostics);
    if (top && check_board_keys(reader, top, "a board", KEYS)) {
        read_top(reader, top);
    }
    arena_free(&arena);
}

static void read_built_in(BoardReader *reader, unsigned place) {
    Sources sources = {0};
    read_source(reader, sources_add(&sources, "<board>", BUILT_IN[place], strlen(BUILT_IN[place])));
    sources_free(&sources);
}

const Board *board_open(const char *name, const char *folder, Sources *sources,
                        Diagnostics *diagnostics) {
    size_t errors = diagnostics->error_count;
    BoardReader reader = {arena_allocate(&sources->arena, sizeof(Board)), diagnostics};
    snprintf(reader.board->name, sizeof reader.board->name, "%s", base_name(name));
    int place = place_among(slice_of(name), BUILT_IN_BOARDS);
    if (place >= 0) {
        read_built_in(&reader, place);
    } else {
        const char *path =
            arena_format(&sources->arena, "%s%s", is_absolute_path(name) ? "" : folder, name);
        Source *file = sources_open_named(sources, path, diagnostics);
        if (file) {
            read_source(&reader, file);
        }
    }
    return diagnostics->error_count == errors ? reader.board : NULL;
}

bool is_board_file(Source *file) {
    Arena arena = {0};
    Diagnostics ignored = {0};
    const Node *top = document_read(file, &arena, &ignored);
    bool is_board =
        top && !node_find(top, "tests") && (node_find(top, "memories") || node_find(top, "like"));
    diagnostics_free(&ignored);
    arena_free(&arena);
    return is_board;
}
