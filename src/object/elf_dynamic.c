// Reads what a dynamically linked file for Linux needs: its loader and its libraries. hilo does not
// apply such a file's relocations. Linux's own loader does that, inside the machine.

#include "object/elf_reader.h"

enum { DYNAMIC_END = 0, DYNAMIC_NEEDED = 1, DYNAMIC_STRINGS = 5 };
enum { DYNAMIC_RPATH = 15, DYNAMIC_RUNPATH = 29, DYNAMIC_ENTRY_BYTES = 8 };

// A copy of the string at that offset, or NULL if it is not all there.
static const char *copy_string(ElfReader *reader, Slice bytes, uint64_t offset) {
    if (offset >= bytes.length ||
        !memchr(bytes.start + offset, '\0', least(bytes.length - offset, LONGEST_NAME))) {
        return NULL;
    }
    return arena_copy_text(&reader->object->arena, bytes.start + offset);
}

bool read_loader_name(ElfReader *reader, Slice contents) {
    reader->object->dynamic.loader = copy_string(reader, contents, 0);
    return reader->object->dynamic.loader || refuse_damage(reader, "the name of its loader");
}

// The bytes from that address to the end of its segment.
static Slice bytes_at(const Object *object, uint32_t address) {
    for (size_t i = 0; i < object->segments.count; i++) {
        const Segment *segment = &object->segments.items[i];
        uint32_t offset = address - segment->address;
        if (offset < segment->bytes.length) {
            return (Slice){segment->bytes.start + offset, segment->bytes.length - offset};
        }
    }
    return (Slice){0};
}

// The table is a list of tags and values. A name is an offset into its table of strings.
bool read_dynamic_table(ElfReader *reader) {
    enum { MOST_ENTRIES = 4096 };
    Object *object = reader->object;
    Slice table = reader->dynamic_table;
    size_t most = least(table.length / DYNAMIC_ENTRY_BYTES, MOST_ENTRIES);
    size_t count = 0;
    Slice strings = {0};
    for (; count < most; count++) {
        const char *entry = table.start + count * DYNAMIC_ENTRY_BYTES;
        uint32_t tag = read_field(reader, entry, 4);
        if (tag == DYNAMIC_END) {
            break;
        }
        if (tag == DYNAMIC_STRINGS) {
            strings = bytes_at(object, read_field(reader, entry + 4, 4));
        }
    }
    for (size_t i = 0; i < count; i++) {
        const char *entry = table.start + i * DYNAMIC_ENTRY_BYTES;
        uint32_t tag = read_field(reader, entry, 4);
        if (tag != DYNAMIC_NEEDED && tag != DYNAMIC_RPATH && tag != DYNAMIC_RUNPATH) {
            continue;
        }
        const char *name = copy_string(reader, strings, read_field(reader, entry + 4, 4));
        if (!name) {
            return refuse_damage(reader, "its list of libraries");
        }
        if (tag == DYNAMIC_NEEDED) {
            array_push(&object->libraries, name);
        } else {
            object->dynamic.search_path = name;
        }
    }
    return true;
}

void image_move(Object *image, uint32_t distance) {
    for (size_t i = 0; i < image->sections.count; i++) {
        image->sections.items[i].address += distance;
    }
    for (size_t i = 0; i < image->segments.count; i++) {
        image->segments.items[i].address += distance;
    }
    for (size_t i = 0; i < image->symbols.count; i++) {
        if (image->symbols.items[i].section >= 0) {
            image->symbols.items[i].value += distance;
        }
    }
    image_sort_symbols(image);
    if (image->global_pointer) {
        image->global_pointer += distance;
    }
    image->entry += distance;
    image->program_headers += distance;
    image->dynamic.load_bias += distance;
}
