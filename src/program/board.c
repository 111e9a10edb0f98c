// Builds a program for a board: no startup routine and no library, and every part inside one of the
// board's memories.

#include "program/board.h"
#include "program/library.h"

void build_for_board(BuildOptions *options, const Board *board) {
    AssemblyOptions *assembly = &options->assembly;
    assembly->board = board;
    assembly->least_dialect = board->dialect;
    assembly->big_endian |= board->big_endian;
    assembly->compact_addresses = board_has_short_addresses(board);
    if (board->delay_slots) {
        assembly->slots = SLOTS_AS_WRITTEN;
    }
    Layout chosen = options->link.layout;
    Layout *layout = &options->link.layout;
    *layout = board_layout(board);
    if (chosen.text != DEFAULT_LAYOUT.text) {
        layout->text = chosen.text;
    }
    if (chosen.data != DEFAULT_LAYOUT.data) {
        layout->data = layout->small_data = chosen.data;
    }
    options->link.has_two_spaces = board_has_two_spaces(board);
}

// ---- Linking ----

static bool is_end_of_text(const Object *object) {
    const Section *text = object->sections.items;
    return object->sections.count == 1 && text->size == 4 &&
           section_word(object, text, 0) == END_OF_TEXT_WORD;
}

// A processor starts at its reset address, whatever labels the program has.
static void choose_start(Object *image, const BuildOptions *options, Diagnostics *diagnostics) {
    uint32_t start = options->link.layout.text;
    const Section *there = image_section_at(image, start);
    const Section *first = image_section_at(image, image->entry);
    if (there && section_is_code(there) && !there->is_built_in) {
        image->entry = start;
    } else if (first && section_is_code(first) && !first->is_built_in) {
        report_warning(diagnostics, image_position(image, image->entry),
                       "the board starts at 0x%08x, where the program has no instruction; hilo "
                       "starts here, at 0x%08x",
                       start, image->entry);
    } else {
        report_error(diagnostics, (Position){0},
                     "the program has no instructions to run at 0x%08x, where the board starts",
                     start);
    }
}

Object *link_for_board(const ProgramParts *parts, const BuildOptions *options,
                       Diagnostics *diagnostics) {
    if (parts->libraries.count) {
        report_error(diagnostics, (Position){.file = parts->libraries.items[0]->name},
                     "a board has no loader, so it cannot use a shared library");
        return NULL;
    }
    bool big_endian = parts->objects.count ? parts->objects.items[0]->needs.big_endian
                                           : options->assembly.big_endian;
    Object *end_of_text = make_end_of_text(big_endian);
    LinkInputs inputs = {0};
    add_link_inputs(&inputs, &parts->objects, (LinkInput){0});
    array_push(&inputs,
               (LinkInput){.object = end_of_text, .is_built_in = true, .is_replaceable = true});
    add_link_inputs(&inputs, &parts->members, (LinkInput){.is_optional = true});
    for (size_t i = 0; i < parts->handlers.count; i++) {
        const Object *handler = parts->handlers.items[i];
        array_push(&inputs, (LinkInput){.object = handler, .is_built_in = is_end_of_text(handler)});
    }
    size_t errors = diagnostics->error_count;
    Object *image = link_objects(inputs.items, inputs.count, &options->link, diagnostics);
    if (image && !options->link.entry) {
        choose_start(image, options, diagnostics);
    }
    if (diagnostics->error_count > errors) {
        object_free(image);
        image = NULL;
    }
    array_free(&inputs);
    object_free(end_of_text);
    return image;
}

// ---- Fitting ----

// An executable needs no table of sections, and may have been stripped of it.
static void make_sections_of_segments(Object *image) {
    for (size_t i = 0; i < image->segments.count; i++) {
        const Segment *segment = &image->segments.items[i];
        SectionKind kind = segment->executable ? SECTION_TEXT : SECTION_DATA;
        if (i > 0 && segment->address < (uint64_t)segment[-1].address + segment[-1].size) {
            return;
        }
        object_add_section(image, slice_of(section_kind_name(kind)), kind);
        Section *section = array_last(&image->sections);
        section->has_address = true;
        section->address = segment->address;
        section->size = segment->size;
        buffer_append(&section->bytes, segment->bytes.start, segment->bytes.length);
    }
}

// How many of its first bytes lie in memories that can hold them.
static uint64_t room_for(const Section *section, const Board *board, Permission needed) {
    uint64_t room = 0;
    while (room < section->size) {
        uint32_t address = section->address + room;
        const BoardMemory *memory = board_memory_at(board, address, 1, needed);
        if (!memory) {
            break;
        }
        room += memory->address + memory->size - board_home(board, address);
    }
    return room;
}

static bool fits(const Object *image, const Section *section, const Board *board,
                 Diagnostics *diagnostics) {
    Permission needed = section_is_code(section) ? MAY_EXECUTE : MAY_WRITE;
    uint64_t room = room_for(section, board, needed);
    if (section->is_built_in || room >= section->size) {
        return true;
    }
    Position position = section_position(image, section, room);
    if (!position.file && image->is_linux) {
        position.file = image->name;
    }
    if (room > 0) {
        report_error(
            diagnostics, position,
            "%s does not fit in the board's memory: it has %u bytes from 0x%08x, and there "
            "is room for %u",
            section->name, section->size, section->address, (uint32_t)room);
    } else {
        report_error(diagnostics, position, "%s is at 0x%08x, where the board has no memory for it",
                     section->name, section->address);
    }
    Buffer memories = {0};
    board_format_memories(&memories, board, needed);
    report_note(diagnostics, "%s", buffer_text(&memories));
    buffer_free(&memories);
    return false;
}

static bool suits_board(const Object *image, const Board *board, Diagnostics *diagnostics) {
    if (image->data_view && !(board && board_has_two_spaces(board))) {
        report_error(diagnostics, (Position){.file = image->name},
                     "this program has instructions and data at the same addresses, so it needs a "
                     "board with a memory for each, such as --board textbook");
        return false;
    }
    for (size_t i = 0; board && i < image->sections.count; i++) {
        if (!fits(image, &image->sections.items[i], board, diagnostics)) {
            return false;
        }
    }
    return true;
}

// The hardware is what it is, whatever the program was made for.
static void take_delay_slots(Object *image, const BuildOptions *options, Diagnostics *diagnostics) {
    bool has_slots = options->assembly.slots == SLOTS_AS_WRITTEN;
    if (!has_slots && image->needs.delay_slots == DELAY_SLOTS_ON) {
        report_warning(diagnostics, (Position){0},
                       "the program was made for delay slots, but the board %s has none",
                       image->board->name);
        report_note(diagnostics, "if your processor has them, add --delay-slots");
    }
    image->needs.delay_slots = has_slots ? DELAY_SLOTS_ON : DELAY_SLOTS_OFF;
}

Object *fit_to_board(Object *image, const BuildOptions *options, Diagnostics *diagnostics) {
    const Board *board = options->assembly.board;
    if (image && board && image->sections.count == 0) {
        make_sections_of_segments(image);
    }
    if (image && !suits_board(image, board, diagnostics)) {
        object_free(image);
        return NULL;
    }
    if (!image || !board) {
        return image;
    }
    image->board = memcpy(arena_allocate(&image->arena, sizeof *board), board, sizeof *board);
    image->is_linux = false;
    take_delay_slots(image, options, diagnostics);
    if (board_has_two_spaces(board)) {
        image_separate_spaces(image);
    }
    return image;
}
