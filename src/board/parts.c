// Reads a board's memories and devices, and sees that no two of them want one address.

#include "board/reader.h"

// ---- Memories ----

// A memory for instructions and one for data may share addresses, since no access could mean both.
static bool is_free(BoardReader *reader, const Node *node, BoardMemory wanted) {
    const Board *board = reader->board;
    if (wanted.address + wanted.size > (uint64_t)UINT32_MAX + 1) {
        refuse_node(reader, node, "this memory runs past the last address, 0xffffffff");
        return false;
    }
    bool is_taken = false;
    for (size_t i = 0; i < board->memory_count; i++) {
        const BoardMemory *other = &board->memories[i];
        is_taken |= other->permissions & wanted.permissions &&
                    ranges_overlap(other->address, other->size, wanted.address, wanted.size);
    }
    for (size_t i = 0; i < board->mirror_count; i++) {
        const Mirror *other = &board->mirrors[i];
        is_taken |= ranges_overlap(other->address, other->size, wanted.address, wanted.size);
    }
    if (is_taken) {
        refuse_node(reader, node, "this overlaps an earlier memory");
        report_note(reader->diagnostics, "two memories may share addresses only if one has "
                                         "'holds: instructions' and the other 'holds: data'");
    }
    return !is_taken;
}

static void read_mirror(BoardReader *reader, const Node *node, const BoardMemory *memory) {
    Board *board = reader->board;
    BoardMemory place = {.size = memory->size, .permissions = MAY_EXECUTE | HOLDS_DATA};
    if (!read_board_address(reader, node, &place.address)) {
        return;
    }
    if ((place.address | memory->address | memory->size) % PAGE_BYTES != 0) {
        refuse_node(reader, node,
                    "with also_at, the addresses and the size must be multiples of 4K");
    } else if (board->mirror_count == MOST_MIRRORS) {
        refuse_node(reader, node, "the limit is %d addresses under also_at", MOST_MIRRORS);
    } else if (is_free(reader, node, place)) {
        board->mirrors[board->mirror_count++] =
            (Mirror){.address = place.address, .size = place.size, .home = memory->address};
    }
}

static void read_memory(BoardReader *reader, const Node *map) {
    static const unsigned PERMISSIONS[] = {MAY_EXECUTE | HOLDS_DATA, MAY_EXECUTE, HOLDS_DATA};
    Board *board = reader->board;
    if (!check_board_keys(reader, map, "a memory", "at|size|holds|also_at")) {
        return;
    }
    unsigned holds = 0;
    read_board_choice(reader, node_find(map, "holds"), "both|instructions|data", &holds);
    BoardMemory memory = {.permissions = PERMISSIONS[holds]};
    if (!read_board_address(reader, needed_key(reader, map, "a memory", "at"), &memory.address) ||
        !read_board_size(reader, needed_key(reader, map, "a memory", "size"), &memory.size) ||
        !is_free(reader, map, memory)) {
        return;
    }
    board->memories[board->memory_count++] = memory;
    const Node *mirrors = node_find(map, "also_at");
    for (size_t i = 0; i < listed_count(mirrors); i++) {
        read_mirror(reader, listed_item(mirrors, i), &memory);
    }
}

void read_memories(BoardReader *reader, const Node *list) {
    reader->board->memory_count = reader->board->mirror_count = 0;
    if (listed_count(list) > MOST_MEMORIES) {
        refuse_node(reader, list, "the limit is %d memories", MOST_MEMORIES);
        return;
    }
    for (size_t i = 0; i < listed_count(list); i++) {
        read_memory(reader, listed_item(list, i));
    }
    if (reader->board->mirror_count && board_has_two_spaces(reader->board)) {
        refuse_node(reader, list, "also_at cannot be used where two memories share addresses");
    }
}

// ---- Devices ----

static void add_device(BoardReader *reader, const Node *map, BoardDevice device, uint64_t size) {
    Board *board = reader->board;
    device.address = board_home(board, device.address);
    device.size = size;
    if (size > UINT32_MAX - (uint64_t)device.address + 1 || size > 1 << 20) {
        refuse_node(reader, map, "a device may have up to 1M, and must end by 0xffffffff");
        return;
    }
    for (size_t i = 0; i < board->device_count; i++) {
        const BoardDevice *other = &board->devices[i];
        if (ranges_overlap(other->address, other->size, device.address, size)) {
            refuse_node(reader, map, "this overlaps the device at 0x%08x", other->address);
            return;
        }
    }
    board->devices[board->device_count++] = device;
}

static void read_device(BoardReader *reader, const Node *map) {
    static const char ALL_KEYS[] = "kind|at|line|size|value|read_only";
    unsigned kind = 0;
    if (!check_board_keys(reader, map, "a device", ALL_KEYS) ||
        !read_board_choice(reader, needed_key(reader, map, "a device", "kind"),
                           "console|exit|timer|register|acknowledge", &kind)) {
        return;
    }
    const char *keys = kind == DEVICE_REGISTER ? "kind|at|size|value|read_only"
                       : kind == DEVICE_TIMER  ? "kind|at|line"
                                               : "kind|at";
    BoardDevice device = {.kind = kind};
    uint64_t size = 4;
    if (kind == DEVICE_TIMER) {
        size = TIMER_BYTES;
        device.line = FIRST_HARDWARE_INTERRUPT;
    }
    if (check_board_keys(reader, map, "this kind of device", keys) &&
        read_board_address(reader, needed_key(reader, map, "a device", "at"), &device.address)) {
        read_board_size(reader, node_find(map, "size"), &size);
        read_board_word(reader, node_find(map, "value"), &device.value);
        read_board_switch(reader, node_find(map, "read_only"), &device.is_read_only);
        read_board_line(reader, node_find(map, "line"), &device.line);
        add_device(reader, map, device, size);
    }
}

void read_devices(BoardReader *reader, const Node *list) {
    if (listed_count(list) > MOST_DEVICES) {
        refuse_node(reader, list, "the limit is %d devices", MOST_DEVICES);
        return;
    }
    for (size_t i = 0; i < listed_count(list); i++) {
        read_device(reader, listed_item(list, i));
    }
}
