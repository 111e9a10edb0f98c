// Reads .note.hilo, whose form elf_format.h gives.
//
// strip and `ld -r` keep the note while changing the sections and symbols that it describes. What
// the code needs of the machine is still true then; the details are used only where they still fit.

#include "object/elf_reader.h"

enum { NEEDS_WORDS = 5, SECTION_WORDS = 6, LINE_WORDS = 3, SYMBOL_WORDS = 3 };

static bool has_words(const ElfReader *reader, uint64_t count) {
    return count * 4 <= reader->note.length;
}

// The caller has checked that they are there.
static const char *take_bytes(ElfReader *reader, size_t count) {
    const char *start = reader->note.start;
    reader->note = (Slice){start + count, reader->note.length - count};
    return start;
}

static uint32_t take_word(ElfReader *reader) {
    return read_number(take_bytes(reader, 4), 4, reader->object->needs.big_endian);
}

// Reads the length of a list, whose items are at least `words` long.
static bool take_count(ElfReader *reader, uint64_t words, uint32_t *count) {
    return has_words(reader, 1) && has_words(reader, (*count = take_word(reader)) * words);
}

static bool take_names(ElfReader *reader, Names *names) {
    Object *object = reader->object;
    uint32_t count = 0;
    if (!take_count(reader, 1, &count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t length = 0;
        if (!take_count(reader, 0, &length) || !has_words(reader, align_up(length, 4) / 4)) {
            return false;
        }
        const char *name = take_bytes(reader, align_up(length, 4));
        array_push(names, arena_copy(&object->arena, name, length));
    }
    return true;
}

static bool open_note(ElfReader *reader, const FileSection *section) {
    size_t owner_size = align_up(sizeof NOTE_OWNER, 4);
    reader->note = (Slice){section_contents(reader, section), section->header.sh_size};
    if (!has_words(reader, 3 + owner_size / 4) || take_word(reader) != sizeof NOTE_OWNER) {
        return false;
    }
    uint32_t size = take_word(reader);
    if (take_word(reader) != NOTE_TYPE ||
        memcmp(take_bytes(reader, owner_size), NOTE_OWNER, sizeof NOTE_OWNER) != 0 ||
        size > reader->note.length) {
        return false;
    }
    reader->note.length = size;
    return has_words(reader, 1);
}

static bool treat_as_foreign(ElfReader *reader) {
    Object *object = reader->object;
    if (object->is_shared) { // Linux's are already linked, at addresses that start from 0.
        object->is_shared = false;
        object->kind = OBJECT_EXECUTABLE;
    }
    object->needs.dialect = DIALECT_GNU;
    object->needs.delay_slots = DELAY_SLOTS_ON;
    object->is_linux = object->kind == OBJECT_EXECUTABLE;
    reader->note = (Slice){0};
    return true;
}

bool read_note_needs(ElfReader *reader) {
    Object *object = reader->object;
    const FileSection *section = file_section_named(reader, NOTE_SECTION);
    if (!section) {
        return treat_as_foreign(reader);
    }
    if (!open_note(reader, section)) {
        return refuse_damage(reader, NOTE_SECTION);
    }
    uint32_t version = take_word(reader);
    if (version > NOTE_VERSION) {
        return refuse_file(reader,
                           "a newer hilo wrote this file (its format is version %u, and this hilo "
                           "reads up to %d); build it again from its source, or update hilo",
                           version, NOTE_VERSION);
    }
    if (!has_words(reader, NEEDS_WORDS)) {
        return refuse_damage(reader, NOTE_SECTION);
    }
    if (take_word(reader) != note_kind(object)) {
        return treat_as_foreign(reader); // Another linker copied it from one of hilo's objects.
    }
    uint32_t dialect = take_word(reader);
    uint32_t delay_slots = take_word(reader);
    if (dialect >= DIALECT_COUNT || delay_slots > DELAY_SLOTS_ON) {
        return refuse_damage(reader, NOTE_SECTION);
    }
    object->needs.dialect = dialect;
    object->needs.delay_slots = delay_slots;
    object->global_pointer = take_word(reader);
    return version <= NOTE_FIRST_VERSION || take_names(reader, &object->libraries) ||
           refuse_damage(reader, NOTE_SECTION);
}

static bool take_place(ElfReader *reader, uint32_t *file, uint32_t *line) {
    *file = take_word(reader);
    *line = take_word(reader);
    return *line == 0 || *file < reader->object->files.count;
}

// `section` is NULL if the file no longer has it.
static bool take_section(ElfReader *reader, Section *section) {
    if (!has_words(reader, SECTION_WORDS)) {
        return false;
    }
    uint32_t kind = take_word(reader);
    uint32_t flags = take_word(reader);
    uint32_t address = take_word(reader);
    uint32_t size = take_word(reader);
    uint32_t size_in_file = take_word(reader);
    uint32_t line_count = 0;
    if (kind >= SECTION_KIND_COUNT || size < size_in_file ||
        !take_count(reader, LINE_WORDS, &line_count)) {
        return false;
    }
    if (!section || section->size != size_in_file) {
        take_bytes(reader, (size_t)line_count * LINE_WORDS * 4);
        return true;
    }
    section->kind = kind;
    section->size = size;
    section->is_built_in = flags & NOTE_IS_BUILT_IN;
    if (reader->object->kind == OBJECT_RELOCATABLE) {
        section->has_address = flags & NOTE_HAS_ADDRESS;
        section->address = address;
    }
    for (uint32_t i = 0; i < line_count; i++) {
        Line line = {.offset = take_word(reader)};
        if (!take_place(reader, &line.file, &line.line) ||
            (i > 0 && line.offset < array_last(&section->lines)->offset)) {
            return false;
        }
        array_push(&section->lines, line);
    }
    return true;
}

static bool take_sections(ElfReader *reader) {
    Object *object = reader->object;
    uint32_t count = 0;
    bool is_sound = take_count(reader, SECTION_WORDS, &count);
    for (uint32_t i = 0; is_sound && i < count; i++) {
        bool still_fits = count == object->sections.count;
        is_sound = take_section(reader, still_fits ? &object->sections.items[i] : NULL);
    }
    return is_sound;
}

static bool take_symbols(ElfReader *reader) {
    Object *object = reader->object;
    uint32_t count = 0;
    if (!take_count(reader, SYMBOL_WORDS, &count)) {
        return false;
    }
    for (uint32_t i = 0; count == object->symbols.count && i < count; i++) {
        Symbol *symbol = &object->symbols.items[i];
        uint32_t type = take_word(reader);
        if (type > SYMBOL_INTERNAL || !take_place(reader, &symbol->file, &symbol->line)) {
            return false;
        }
        symbol->type = type;
    }
    return true;
}

bool read_note_details(ElfReader *reader) {
    return !reader->note.start ||
           (take_names(reader, &reader->object->files) && take_sections(reader) &&
            take_symbols(reader)) ||
           refuse_damage(reader, NOTE_SECTION);
}
