// Sorts the pieces by address, and deals with two that want the same bytes: an error, unless the
// earlier one is there to be replaced.

#include "link/linker.h"

#include <stdlib.h>

static uint64_t fragment_end(const Fragment *fragment) {
    return fragment->piece->address + fragment->end;
}

// Instructions and data cannot collide if each has a memory of its own.
static bool space_of(const Linker *linker, const Piece *piece) {
    return linker->options->has_two_spaces && !section_is_code(piece->section);
}

static void add_fragment(Linker *linker, const Piece *piece) {
    static const uint64_t MEMORY_SIZE = (uint64_t)1 << 32;
    const Section *section = piece->section;
    if (section->size == 0) {
        return;
    }
    if (piece->address + section->size <= MEMORY_SIZE) {
        array_push(&linker->fragments, (Fragment){.piece = piece, .end = section->size});
        return;
    }
    uint32_t room = piece->address < MEMORY_SIZE ? MEMORY_SIZE - piece->address : 0;
    report_error(linker->diagnostics, piece_position(piece, room),
                 "%s runs past the end of memory: it has %u bytes, and there is room for %u",
                 section->name, section->size, room);
}

// What is left of a fragment below `later` stays where it is in the list; what is left above is
// added to the end.
static void cut_out(Linker *linker, size_t index, const Piece *later) {
    Fragment *fragment = &linker->fragments.items[index];
    uint64_t later_end = later->address + later->section->size;
    if (space_of(linker, later) != space_of(linker, fragment->piece) ||
        later->address >= fragment_end(fragment) || later_end <= fragment_address(fragment)) {
        return;
    }
    Fragment above = *fragment;
    bool keeps_start = later->address > fragment_address(fragment);
    fragment->end = keeps_start ? later->address - fragment->piece->address : fragment->start;
    if (later_end < fragment_end(&above)) {
        above.start = later_end - above.piece->address;
        array_push(&linker->fragments, above);
    }
}

static void list_fragments(Linker *linker) {
    size_t replaceable_end = 0; // No fragment from this one on can be replaced.
    for (size_t i = 0; i < linker->modules.count; i++) {
        const Module *module = linker->modules.items[i];
        for (size_t j = 0; j < module->input.object->sections.count; j++) {
            size_t count = linker->fragments.count;
            for (size_t k = 0; module->pieces[j].section->size && k < replaceable_end; k++) {
                if (linker->fragments.items[k].piece->module->input.is_replaceable) {
                    cut_out(linker, k, &module->pieces[j]);
                }
            }
            bool was_split = linker->fragments.count > count;
            add_fragment(linker, &module->pieces[j]);
            if (was_split || module->input.is_replaceable) {
                replaceable_end = linker->fragments.count;
            }
        }
    }
}

static void drop_empty_fragments(Linker *linker) {
    size_t kept = 0;
    for (size_t i = 0; i < linker->fragments.count; i++) {
        if (linker->fragments.items[i].start < linker->fragments.items[i].end) {
            linker->fragments.items[kept++] = linker->fragments.items[i];
        }
    }
    linker->fragments.count = kept;
}

static int compare_fragments(const void *a, const void *b) {
    uint64_t first = fragment_address(a);
    uint64_t second = fragment_address(b);
    return (first > second) - (first < second);
}

static int compare_in_two_spaces(const void *a, const void *b) {
    int order = section_is_code(((const Fragment *)b)->piece->section) -
                section_is_code(((const Fragment *)a)->piece->section);
    return order ? order : compare_fragments(a, b);
}

static void report_overlap(Linker *linker, const Fragment *lower, const Fragment *upper) {
    uint32_t address = fragment_address(upper);
    report_error(linker->diagnostics, piece_position(upper->piece, upper->start),
                 "this part of %s would overlap something else at 0x%08x",
                 upper->piece->section->name, address);
    report_note_at(linker->diagnostics,
                   piece_position(lower->piece, address - lower->piece->address),
                   "this part of %s is there too; that section runs from 0x%08x to 0x%08x",
                   lower->piece->section->name, (uint32_t)fragment_address(lower),
                   (uint32_t)(fragment_end(lower) - 1));
}

void settle_overlaps(Linker *linker) {
    list_fragments(linker);
    drop_empty_fragments(linker);
    if (linker->fragments.count == 0) {
        return;
    }
    qsort(linker->fragments.items, linker->fragments.count, sizeof(Fragment),
          linker->options->has_two_spaces ? compare_in_two_spaces : compare_fragments);
    const Fragment *farthest = &linker->fragments.items[0];
    for (size_t i = 1; i < linker->fragments.count; i++) {
        const Fragment *fragment = &linker->fragments.items[i];
        if (space_of(linker, fragment->piece) != space_of(linker, farthest->piece)) {
            farthest = fragment;
        } else if (fragment_address(fragment) < fragment_end(farthest)) {
            report_overlap(linker, farthest, fragment);
        }
        if (fragment_end(fragment) > fragment_end(farthest)) {
            farthest = fragment;
        }
    }
}
