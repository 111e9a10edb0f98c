// Chooses where a Linux executable's loader and libraries will be in memory, and adds their labels
// and lines to its image, so that messages and breakpoints can use them:
//
//     0x7dfa0000  ld.so.1      in the image's segments, since it runs first
//     0x7dda0000  libc.so.6    only its labels: the loader maps it, and is given this address
//     0x00400000  the program

#include "hilo/sort.h"
#include "program/linux_libraries.h"

#define LIBRARIES_END 0x7e000000U

// The loader asks for more than a library needs, so that it can align it.
enum { LIBRARY_ALIGNMENT = 64 << 10, SPARE_ROOM = 2 * LIBRARY_ALIGNMENT };

// ---- Sections and labels ----

static void take_sections(Object *image, const FoundLibrary *library, uint32_t first_file) {
    for (size_t i = 0; i < library->object->sections.count; i++) {
        Section *from = &library->object->sections.items[i];
        Section section = *from;
        *from = (Section){0};
        section.group = NULL;
        section.is_built_in = library->is_system;
        for (size_t j = 0; j < section.lines.count; j++) {
            section.lines.items[j].file += first_file;
        }
        array_push(&image->sections, section);
    }
}

// A system library names only the functions that it exports. The code between them takes the
// library's own name, so that it is not blamed on the function before it.
static void name_other_code(Object *image, const FoundLibrary *library, uint32_t first_section) {
    const Object *from = library->object;
    Symbol label = {.name = library->name, .type = SYMBOL_FUNCTION};
    for (size_t i = 0; i < from->sections.count + from->symbols.count; i++) {
        const Symbol *before = i < from->symbols.count ? &from->symbols.items[i] : NULL;
        label.value = before ? before->value + before->size
                             : from->sections.items[i - from->symbols.count].address;
        const Section *section = image_section_at(from, label.value);
        const Symbol *around = image_symbol_at(from, label.value);
        if (section && section_is_code(section) &&
            (!around || (around->size && label.value - around->value >= around->size))) {
            label.section = (int32_t)(first_section + (section - from->sections.items));
            array_push(&image->symbols, label);
        }
    }
}

// Of labels in one place the first is shown, and the shortest is the best known: printf goes before
// _IO_printf, and free before cfree.
static void take_symbols(Object *image, const FoundLibrary *library, uint32_t first_file) {
    typedef struct {
        uint32_t length, index;
    } Rank;
    Array(Rank) ranks = {0};
    for (size_t i = 0; i < library->object->symbols.count; i++) {
        const Symbol *symbol = &library->object->symbols.items[i];
        if (symbol->section >= 0) {
            array_push(&ranks, (Rank){strlen(symbol->name), i});
        }
    }
    array_sort_by(&ranks, Rank, length);
    for (size_t i = 0; i < ranks.count; i++) {
        Symbol symbol = library->object->symbols.items[ranks.items[i].index];
        symbol.section += (int32_t)image->sections.count;
        symbol.file += symbol.line ? first_file : 0;
        if (library->is_system) { // So the program's own label of that name is found first.
            symbol.binding = BINDING_LOCAL;
        }
        array_push(&image->symbols, symbol);
    }
    array_free(&ranks);
}

static void take_library(Object *image, const FoundLibrary *library) {
    arena_adopt(&image->arena, &library->object->arena); // Its names and its bytes are there.
    uint32_t first_file = image->files.count;
    for (size_t i = 0; i < library->object->files.count; i++) {
        array_push(&image->files, library->object->files.items[i]);
    }
    take_symbols(image, library, first_file);
    if (library->is_system) {
        name_other_code(image, library, image->sections.count);
    }
    take_sections(image, library, first_file);
}

static void take_loader(Object *image, const Object *loader) {
    image->dynamic.loader_address = loader->dynamic.load_bias;
    image->dynamic.loader_entry = loader->entry;
    for (size_t i = 0; i < loader->segments.count; i++) {
        array_push(&image->segments, loader->segments.items[i]);
    }
}

// ---- Addresses ----

// The first call of a library's function goes through a stub, which asks the loader to find it:
//
//     lw $t9, -32752($gp); move $t7, $ra; jalr $t9; li $t8, NUMBER
//
// The loader then jumps to the function with $ra from $t7, so that jalr never returns, and would
// stay in the list of calls for ever. The loader needs $ra only to know whose stub it was. So each
// jalr becomes a branch to these two words, in the blank stub that GNU ld leaves at the end:
//
//     jr $t9; addiu $ra, $gp, -32752
//
// The section shares its bytes with the file, so that is what gets loaded.
static void unlink_stubs(Object *object) {
    enum { CALL_T9 = 0x0320f809, BRANCH = 0x10000000, JUMP_TO_T9 = 0x03200008 };
    enum { RA_FROM_GP = 0x279f8010, STUB_BYTES = 16, REACH = 4 * INT16_MAX };
    bool big_endian = object->needs.big_endian;
    for (size_t i = 0; i < object->sections.count; i++) {
        Section *section = &object->sections.items[i];
        char *stubs = section->bytes.bytes;
        uint32_t size = section->bytes.length;
        uint32_t blank = size - STUB_BYTES;
        if (strcmp(section->name, ".MIPS.stubs") != 0 || blank > REACH || !section->is_in_file ||
            read_number(stubs + blank, 8, false) != 0) {
            continue;
        }
        for (uint32_t offset = 0; offset + 4 <= blank; offset += 4) {
            if (section_word(object, section, offset) == CALL_T9) {
                write_number(stubs + offset, 4, big_endian, BRANCH | (blank - offset - 4) / 4);
            }
        }
        write_number(stubs + blank, 4, big_endian, JUMP_TO_T9);
        write_number(stubs + blank + 4, 4, big_endian, RA_FROM_GP);
    }
}

static uint64_t image_end(const Object *image) {
    const Section *last = image->sections.count ? array_last(&image->sections) : NULL;
    uint64_t end = last ? (uint64_t)last->address + last->size : 0;
    for (size_t i = 0; i < image->segments.count; i++) {
        const Segment *segment = &image->segments.items[i];
        if ((uint64_t)segment->address + segment->size > end) {
            end = (uint64_t)segment->address + segment->size;
        }
    }
    return end;
}

bool place_linux_libraries(Object *image, const FoundLibraries *libraries,
                           Diagnostics *diagnostics) {
    DynamicLinking *dynamic = &image->dynamic;
    uint32_t address = LIBRARIES_END;
    dynamic->found = arena_allocate(&image->arena, libraries->count * sizeof(LinuxLibrary));
    for (size_t i = 0; i < libraries->count; i++) {
        const FoundLibrary *library = &libraries->items[i];
        uint64_t size = image_end(library->object);
        uint64_t room = align_up(size, LIBRARY_ALIGNMENT) + SPARE_ROOM;
        if (image_end(image) + room > address) {
            report_error(diagnostics, (Position){.file = image->name},
                         "this program leaves no room in memory for %s", library->name);
            return false;
        }
        address -= room;
        image_move(library->object, address);
        if (i > 0) {
            unlink_stubs(library->object);
            dynamic->found[dynamic->found_count++] =
                (LinuxLibrary){library->path, library->object->file, address, size};
        }
    }
    unlink_stubs(image);
    take_loader(image, libraries->items[0].object);
    for (size_t i = libraries->count; i-- > 0;) { // Sections stay in order of address.
        take_library(image, &libraries->items[i]);
    }
    image_sort_symbols(image);
    return true;
}
