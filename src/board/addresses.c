// Says what a board has at an address, and where a program's parts go on it.

#include "hilo/board.h"

uint32_t board_home(const Board *board, uint32_t address) {
    return mirrored_address(board->mirrors, board->mirror_count, address);
}

const BoardMemory *board_memory_at(const Board *board, uint32_t address, uint64_t size,
                                   Permission needed) {
    uint32_t home = board_home(board, address);
    for (size_t i = 0; i < board->memory_count; i++) {
        const BoardMemory *memory = &board->memories[i];
        if (memory->permissions & needed && home >= memory->address &&
            home - memory->address + size <= memory->size) {
            return memory;
        }
    }
    return NULL;
}

const BoardDevice *board_device_at(const Board *board, uint32_t address) {
    uint32_t home = board_home(board, address);
    for (size_t i = 0; i < board->device_count; i++) {
        if (home - board->devices[i].address < board->devices[i].size) {
            return &board->devices[i];
        }
    }
    return NULL;
}

bool board_has_two_spaces(const Board *board) {
    for (size_t i = 0; i < board->memory_count; i++) {
        const BoardMemory *first = &board->memories[i];
        for (const BoardMemory *second = board->memories; second < first; second++) {
            if (ranges_overlap(first->address, first->size, second->address, second->size)) {
                return true;
            }
        }
    }
    return false;
}

bool board_has_short_addresses(const Board *board) {
    for (size_t i = 0; i < board->memory_count; i++) {
        if (board->memories[i].address + board->memories[i].size > INT16_MAX + 1) {
            return false;
        }
    }
    return board->mirror_count == 0;
}

// Small data comes first. If $gp cannot reach it after a reset, the program must load _gp.
Layout board_layout(const Board *board) {
    uint32_t start = board->data == AFTER_TEXT ? board->text : board->data;
    uint32_t global_pointer = board->registers[REGISTER_GP];
    if (start - global_pointer - INT16_MIN > UINT16_MAX) {
        global_pointer = start + 0x7ff0;
    }
    return (Layout){.text = board->text,
                    .small_data = board->data,
                    .data = board->data,
                    .kernel_text = board->vector ? board->vector : AFTER_TEXT,
                    .kernel_data = AFTER_DATA,
                    .global_pointer = global_pointer};
}

static void format_range(Buffer *out, const char *joint, uint32_t address, uint64_t size) {
    buffer_format(out, "%s from 0x%08x to 0x%08x", joint, address, (uint32_t)(address + size - 1));
}

void board_format_memories(Buffer *out, const Board *board, Permission needed) {
    const char *joint = needed == MAY_EXECUTE ? "memory for instructions" : "memory for data";
    size_t start = out->length;
    buffer_format(out, "the board %s has ", board->name);
    size_t empty = out->length;
    for (size_t i = 0; i < board->memory_count; i++) {
        const BoardMemory *memory = &board->memories[i];
        if (!(memory->permissions & needed)) {
            continue;
        }
        format_range(out, joint, memory->address, memory->size);
        joint = ", and";
        for (size_t j = 0; j < board->mirror_count; j++) {
            if (board->mirrors[j].home == memory->address) {
                format_range(out, joint, board->mirrors[j].address, memory->size);
            }
        }
    }
    if (out->length == empty) {
        out->length = start;
        buffer_format(out, "the board %s has no %s", board->name, joint);
    }
}
