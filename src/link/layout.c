// Gives every section an address. Sections of one kind follow each other in the order of the
// inputs, from that kind's base. One that asks for an address gets it, and the next follows it.

#include "link/linker.h"

typedef struct {
    uint64_t next;    // The location counter.
    uint64_t highest; // Nothing that this counter placed reaches past here.
} Counter;

static bool is_in_the_way(const Linker *linker, const Piece *piece) {
    for (size_t i = 0; linker->modules.items[i] != piece->module; i++) {
        const Module *module = linker->modules.items[i];
        for (size_t j = 0; j < module->input.object->sections.count; j++) {
            const Piece *other = &module->pieces[j];
            if (!module->input.is_built_in && other->section->kind == piece->section->kind &&
                other->address < piece->address + piece->section->size &&
                piece->address < other->address + other->section->size) {
                return true;
            }
        }
    }
    return false;
}

static void place(const Linker *linker, Piece *piece, Counter *counter) {
    const Section *section = piece->section;
    uint32_t alignment = section->alignment ? section->alignment : 1;
    piece->address = section->has_address ? section->address : align_up(counter->next, alignment);
    if (piece->module->input.is_placed) {
        return;
    }
    // The user may have moved the counter back, but is not to blame for where hilo's code goes.
    if (piece->module->input.is_built_in && !section->has_address &&
        piece->address < counter->highest && is_in_the_way(linker, piece)) {
        piece->address = align_up(counter->highest, alignment);
    }
    if (section->size || section->has_address) {
        counter->next = piece->address + section->size;
    }
    if (section->size && counter->next > counter->highest) {
        counter->highest = counter->next;
    }
}

// Returns the first address past them all.
static uint64_t place_kind(const Linker *linker, SectionKind kind, uint64_t base) {
    Counter counter = {base, base};
    for (size_t i = 0; i < linker->modules.count; i++) {
        const Module *module = linker->modules.items[i];
        for (size_t j = 0; j < module->input.object->sections.count; j++) {
            if (module->pieces[j].section->kind == kind) {
                place(linker, &module->pieces[j], &counter);
            }
        }
    }
    return counter.highest;
}

static uint64_t base_or(uint32_t base, uint32_t sign, uint64_t end) {
    return base == sign ? align_up(end, 4) : base;
}

void lay_out(Linker *linker) {
    const Layout *layout = &linker->options->layout;
    uint64_t text_end = place_kind(linker, SECTION_TEXT, layout->text);
    uint64_t kernel_end =
        place_kind(linker, SECTION_KERNEL_TEXT, base_or(layout->kernel_text, AFTER_TEXT, text_end));
    if (layout->kernel_text == AFTER_TEXT) {
        text_end = kernel_end;
    }
    uint64_t small_data = base_or(layout->small_data, AFTER_TEXT, text_end);
    uint64_t data = base_or(layout->data, AFTER_TEXT, text_end);
    uint64_t end = place_kind(linker, SECTION_SMALL_DATA, small_data);
    // Small data must stay near $gp, so where both want one place, the other data moves up.
    bool collide = data >= small_data && data < end;
    end = place_kind(linker, SECTION_DATA, collide ? end : data);
    end = place_kind(linker, SECTION_READ_ONLY, end);
    end = place_kind(linker, SECTION_ZEROED, end);
    place_kind(linker, SECTION_KERNEL_DATA, base_or(layout->kernel_data, AFTER_DATA, end));
}
