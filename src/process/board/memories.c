// Wires a board's memories to the processor, and puts the program in them.
//
// A page that is all plain data memory is mapped as it would be for any program. Any other page
// that the board uses IS_DIVIDED: each load or store there asks reach(). So a memory of 256 bytes
// ends exactly, a device may lie beside data, and a load cannot read an instruction memory.
//
// Every fetch asks fetch(). Where instructions and data share addresses, the machine's memory holds
// only the data. No store can change the instructions then, so they are read from the image.

#include "hilo/runtime.h"
#include "process/board/board.h"

// ---- Fetching ----

static bool is_own_code(const Section *section) {
    return section && section_is_code(section) && !section->is_built_in;
}

static uint32_t stored_word(const Process *process, uint32_t address) {
    const Object *image = process->image;
    if (!image->data_view) {
        return machine_peek_data(process->machine, address);
    }
    const Section *section = image_section_at(image, address);
    return is_own_code(section) ? section_word(image, section, address - section->address) : 0;
}

// Hardware runs through the nops in a gap. So only the last text, or the last before the handler,
// has an end.
static bool is_past_last_instruction(const Process *process, uint32_t address) {
    const Object *image = process->image;
    const Board *board = board_of(process);
    const Section *here = image_section_at(image, address);
    if (here && here->is_built_in) {
        return true;
    }
    const Section *before = image_section_at(image, address - 4);
    if (is_own_code(here) || !is_own_code(before) || (!here && stored_word(process, address))) {
        return false;
    }
    for (const Section *later = before + 1; later <= array_last(&image->sections); later++) {
        if (is_own_code(later) && later->kind == SECTION_TEXT && later->address != board->vector) {
            return !board_memory_at(board, address, later->address - address, MAY_EXECUTE);
        }
    }
    return true;
}

static bool fetch(void *context, uint32_t address, uint32_t *word) {
    const Process *process = context;
    if (is_past_last_instruction(process, address)) {
        *word = END_OF_TEXT_WORD;
        return true;
    }
    *word = stored_word(process, address);
    return board_memory_at(board_of(process), address, 4, MAY_EXECUTE) != NULL;
}

// The program may have copied it there. A handler can begin with a few nops.
bool has_code_at(const Process *process, uint32_t address) {
    bool has_code = is_own_code(image_section_at(process->image, address));
    for (uint32_t offset = 0; offset < 4 * 4; offset += 4) {
        has_code |= stored_word(process, address + offset) != 0;
    }
    return has_code;
}

// ---- Loading and storing ----

static unsigned reach(void *context, uint32_t address, unsigned size) {
    const Board *board = board_of(context);
    const BoardDevice *device = board_device_at(board, address);
    if (device) {
        return IS_DEVICE;
    }
    return board_memory_at(board, address, size, MAY_READ) ? HOLDS_DATA : 0;
}

// A debugger may read and change all of a divided page.
static void divide(Memory *memory, uint32_t address, uint64_t size) {
    for (uint64_t page = address & -PAGE_BYTES; page < address + size; page += PAGE_BYTES) {
        memory_map(memory, page, PAGE_BYTES,
                   memory_permissions(memory, page) | HOLDS_DATA | IS_DIVIDED);
    }
}

static void map_memories(Memory *memory, const Board *board) {
    const BoardMemory *end = board->memories + board->memory_count;
    for (const BoardMemory *part = board->memories; part < end; part++) {
        if (part->permissions == MAY_EXECUTE && !board_has_two_spaces(board)) {
            memory_map(memory, part->address, part->size, MAY_EXECUTE | HOLDS_DATA | IS_DIVIDED);
        } else if (part->permissions != MAY_EXECUTE) {
            memory_map(memory, part->address, part->size, part->permissions);
        }
    }
    for (const BoardMemory *part = board->memories; part < end; part++) {
        if (part->address % PAGE_BYTES != 0) {
            divide(memory, part->address, 1);
        }
        if ((part->address + part->size) % PAGE_BYTES != 0) {
            divide(memory, part->address + part->size, 1);
        }
    }
    for (size_t i = 0; i < board->device_count; i++) {
        divide(memory, board->devices[i].address, board->devices[i].size);
    }
}

// Startup code may copy a section from a ROM to where it belongs, so it is put in both places.
static void load_section(Process *process, const Section *section) {
    Memory *memory = process->machine->memory;
    const Buffer *bytes = &section->bytes;
    if (!claim_memory(process, section->size)) {
        return;
    }
    memory_poke(memory, section->address, bytes->bytes, bytes->length);
    for (size_t i = 0; i < process->image->segments.count; i++) {
        const Segment *segment = &process->image->segments.items[i];
        uint32_t offset = section->address - segment->address;
        if (segment->load_distance && offset < segment->bytes.length &&
            !process->image->data_view &&
            board_memory_at(board_of(process), section->address + segment->load_distance,
                            bytes->length, MAY_READ)) {
            memory_poke(memory, section->address + segment->load_distance, bytes->bytes,
                        bytes->length);
        }
    }
}

void wire_memories(Process *process) {
    const Board *board = board_of(process);
    Machine *machine = process->machine;
    machine->wiring = (Wiring){fetch, reach, process};
    memory_set_mirrors(machine->memory, board->mirrors, board->mirror_count);
    if (process->image->data_view) {
        memory_keep_code_apart(machine->memory);
    }
}

void load_memories(Process *process) {
    const Object *image = process->image;
    map_memories(process->machine->memory, board_of(process));
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        if (!section->is_built_in && !(image->data_view && section_is_code(section))) {
            load_section(process, section);
        }
    }
}
