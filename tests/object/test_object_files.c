// Random objects go to a file and back; damaged files are refused, or else are safe to use.

#include "../support/unit.h"
#include "hilo/link.h"

enum { SYMBOLS = 12, SECTIONS = 6, FILES = 3, SMALL_SECTION = 2 };

static void add_random_lines(Section *section, uint64_t *seed) {
    for (uint32_t offset = 0; offset < section->size; offset += 4 + 4 * random_below(seed, 8)) {
        uint32_t line =
            random_below(seed, 8) ? 1 + random_below(seed, 1U << random_below(seed, 20)) : 0;
        array_push(&section->lines, (Line){offset, line ? random_below(seed, FILES) : 0, line});
    }
}

static void add_random_section(Object *object, SectionKind kind, uint64_t *seed) {
    object_add_section(object, slice_of(section_kind_name(kind)), kind);
    Section *section = array_last(&object->sections);
    section->alignment = 4U << random_below(seed, 3);
    for (uint32_t words = kind == SECTION_ZEROED ? 0 : 1 + random_below(seed, 24); words; words--) {
        write_number(buffer_extend(&section->bytes, 4), 4, false, random_bits(seed));
    }
    section->size = section->bytes.length + 4 * random_below(seed, 3);
    if (kind == SECTION_KERNEL_DATA) {
        section->has_address = true;
        section->address = 0x90001000 + 4 * random_below(seed, 1000);
        section->size += 100000 * random_below(seed, 2);
    }
    add_random_lines(section, seed);
}

// Symbol i is in section i, so far as there are sections.
static void add_random_symbol(Object *object, uint64_t *seed) {
    uint32_t index = object->symbols.count;
    object_add_symbol(object, slice_of(arena_format(&object->arena, "label%u", index)));
    Symbol *symbol = array_last(&object->symbols);
    symbol->section = (int32_t)(index < SECTIONS ? index : random_below(seed, SECTIONS));
    symbol->value = 4 * random_below(seed, object->sections.items[symbol->section].size / 4 + 1);
    symbol->binding = random_below(seed, 3);
    symbol->type = random_below(seed, SYMBOL_INTERNAL + 1);
    symbol->size = random_below(seed, 100);
    symbol->file = random_below(seed, FILES);
    symbol->line = 1 + random_below(seed, 1000);
    if (index == SYMBOLS - 1) {
        symbol->section = SYMBOL_COMMON;
        symbol->binding = BINDING_GLOBAL;
        symbol->value = 8;
    }
}

static Relocation random_relocation(uint32_t offset, bool in_text, uint64_t *seed) {
    static const RelocationType TYPES[] = {
        RELOCATION_WORD,  RELOCATION_GP_WORD, RELOCATION_HIGH, RELOCATION_LOW,
        RELOCATION_UPPER, RELOCATION_GOT,     RELOCATION_CALL, RELOCATION_GP_RELATIVE,
        RELOCATION_JUMP,  RELOCATION_BRANCH};
    Relocation relocation = {offset, random_below(seed, SYMBOLS),
                             (int32_t)random_bits(seed) >> random_below(seed, 32),
                             TYPES[random_below(seed, in_text ? COUNT_OF(TYPES) : 2)]};
    if (relocation.type == RELOCATION_JUMP || relocation.type == RELOCATION_BRANCH) {
        relocation.symbol = 0;
        relocation.addend = relocation.addend % 1000 * 4;
    } else if (relocation.type == RELOCATION_GP_RELATIVE) {
        relocation.symbol = SMALL_SECTION;
        relocation.addend &= 0xfff;
    }
    return relocation;
}

static void add_random_relocations(Object *object, Section *section, uint64_t *seed) {
    for (uint32_t offset = 0; offset < section->bytes.length;
         offset += 4 + 4 * random_below(seed, 6)) {
        Relocation relocation = random_relocation(offset, section->kind == SECTION_TEXT, seed);
        const Relocation *last =
            section->relocations.count ? array_last(&section->relocations) : NULL;
        if (last && (last->type == RELOCATION_HIGH || last->type == RELOCATION_GOT) &&
            random_below(seed, 4)) {
            relocation = (Relocation){offset, last->symbol, last->addend, RELOCATION_LOW};
        }
        relocation_store(section->bytes.bytes + offset, relocation.type, object->needs.big_endian,
                         0);
        array_push(&section->relocations, relocation);
    }
}

static Object *random_object(uint64_t *seed) {
    static const SectionKind KINDS[SECTIONS] = {SECTION_TEXT,        SECTION_DATA,
                                                SECTION_SMALL_DATA,  SECTION_ZEROED,
                                                SECTION_KERNEL_DATA, SECTION_TEXT};
    Object *object = object_new("random.s", OBJECT_RELOCATABLE);
    object->needs = (Needs){.dialect = random_below(seed, DIALECT_COUNT),
                            .delay_slots = random_below(seed, 3),
                            .big_endian = random_below(seed, 2)};
    object_add_file(object, "random.s");
    object_add_file(object, "../macros/io.asm");
    object_add_file(object, "/somewhere/else.s");
    for (int i = 0; i < SECTIONS; i++) {
        add_random_section(object, KINDS[i], seed);
    }
    for (int i = 0; i < SYMBOLS; i++) {
        add_random_symbol(object, seed);
    }
    for (int i = 0; i < SECTIONS; i++) {
        add_random_relocations(object, &object->sections.items[i], seed);
    }
    return object;
}

static Buffer written(const Object *object) {
    Diagnostics diagnostics = {0};
    Buffer file = {0};
    assert_true(object_write(object, &file, &diagnostics));
    return file;
}

// Gives the first error in `message`, if the file is refused.
static Object *read_bytes(const char *bytes, size_t length, Buffer *message) {
    Sources sources = {0};
    Diagnostics diagnostics = {0};
    Object *object = object_read(sources_add(&sources, "file.o", bytes, length), &diagnostics);
    assert_int_equal(diagnostics.error_count, object == NULL);
    if (message) {
        diagnostics_format(message, &diagnostics, NULL, false);
    }
    diagnostics_free(&diagnostics);
    sources_free(&sources);
    return object;
}

static Object *through_a_file(const Object *object) {
    Buffer file = written(object);
    Object *copy = read_bytes(file.bytes, file.length, NULL);
    assert_non_null(copy);
    buffer_free(&file);
    return copy;
}

static Object *linked(const Object *object, bool is_built_in) {
    Diagnostics diagnostics = {0};
    Buffer map = {0};
    LinkOptions options = {.layout = DEFAULT_LAYOUT, .map = &map};
    LinkInput input = {.object = object, .is_built_in = is_built_in};
    Object *image = link_objects(&input, 1, &options, &diagnostics);
    diagnostics_free(&diagnostics);
    buffer_free(&map);
    return image;
}

static void assert_same_position(Position a, Position b) {
    assert_int_equal(a.line, b.line);
    assert_string_equal(a.file ? a.file : "", b.file ? b.file : "");
}

static void assert_same_sections(const Object *a, const Object *b) {
    assert_int_equal(a->sections.count, b->sections.count);
    for (size_t i = 0; i < a->sections.count; i++) {
        const Section *first = &a->sections.items[i];
        const Section *second = &b->sections.items[i];
        assert_int_equal(first->address, second->address);
        assert_int_equal(first->size, second->size);
        assert_int_equal(first->kind, second->kind);
        assert_int_equal(first->is_built_in, second->is_built_in);
        for (uint32_t offset = 0; offset < first->size && offset < 4096; offset += 4) {
            assert_int_equal(section_word(a, first, offset), section_word(b, second, offset));
            assert_same_position(section_position(a, first, offset),
                                 section_position(b, second, offset));
        }
    }
}

static void assert_same_image(const Object *a, const Object *b) {
    assert_int_equal(a->needs.dialect, b->needs.dialect);
    assert_int_equal(a->needs.delay_slots, b->needs.delay_slots);
    assert_int_equal(a->needs.big_endian, b->needs.big_endian);
    assert_int_equal(a->entry, b->entry);
    assert_int_equal(a->global_pointer, b->global_pointer);
    assert_false(b->is_linux);
    assert_same_sections(a, b);
    assert_int_equal(a->symbols.count, b->symbols.count);
    for (size_t i = 0; i < a->symbols.count; i++) {
        const Symbol *first = &a->symbols.items[i];
        const Symbol *second = object_find_symbol(b, slice_of(first->name));
        assert_non_null(second);
        assert_int_equal(first->value, b->symbols.items[i].value);
        assert_int_equal(first->value, second->value);
        assert_int_equal(first->section, second->section);
        assert_int_equal(first->size, second->size);
        assert_int_equal(first->type, second->type);
        assert_int_equal(first->binding, second->binding);
        assert_same_position(symbol_position(a, first), symbol_position(b, second));
    }
}

TEST(objects_and_images_survive_a_file) {
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        Object *object = random_object(&seed);
        Object *copy = through_a_file(object);
        Object *image = linked(object, round % 4 == 0);
        Object *image_of_copy = linked(copy, round % 4 == 0);
        assert_non_null(image);
        assert_non_null(image_of_copy);
        assert_same_image(image, image_of_copy);
        Object *copy_of_image = through_a_file(image);
        assert_same_image(image, copy_of_image);
        Object *all[] = {object, copy, image, image_of_copy, copy_of_image};
        for (size_t i = 0; i < COUNT_OF(all); i++) {
            object_free(all[i]);
        }
    }
}

TEST(every_truncation_is_refused) {
    uint64_t seed = 2;
    Object *object = random_object(&seed);
    Buffer file = written(object);
    for (size_t length = 0; length < file.length; length += 1 + length / 500) {
        Buffer message = {0};
        assert_null(read_bytes(file.bytes, length, &message));
        assert_contains(buffer_text(&message), "file.o: error: this ELF file is truncated");
        buffer_free(&message);
    }
    buffer_free(&file);
    object_free(object);
}

static void use_in_every_way(const Object *object) {
    Object *image = object->kind == OBJECT_RELOCATABLE ? linked(object, false) : NULL;
    const Object *used = image ? image : object;
    Buffer text = {0};
    for (size_t i = 0; used->kind == OBJECT_EXECUTABLE && i < used->sections.count; i++) {
        uint32_t address = used->sections.items[i].address;
        // On a board with two memories, data has addresses of its own.
        bool is_apart = used->data_view && !section_is_code(&used->sections.items[i]);
        assert_ptr_equal(image_section_at(is_apart ? used->data_view : used, address),
                         &used->sections.items[i]);
        image_format_address(&text, used, address);
        column_position(&text, image_position(used, address), 0);
    }
    buffer_free(&text);
    object_free(image);
}

// Most of the damage goes to the tables at the end, where it matters.
static void damage(Buffer *file, uint64_t *seed) {
    static const uint8_t TELLING[] = {0, 1, 2, 4, 8, 9, 0x7f, 0x80, 0xf1, 0xf2, 0xff};
    for (uint32_t count = 1 + random_below(seed, 3); count; count--) {
        size_t reach = random_below(seed, 4) && file->length > 2500 ? 2500 : file->length;
        size_t place = random_below(seed, 16) ? file->length - 1 - random_below(seed, reach)
                                              : random_below(seed, 52);
        file->bytes[place] =
            (char)(random_below(seed, 2) ? random_bits(seed)
                                         : TELLING[random_below(seed, sizeof TELLING)]);
    }
}

TEST(damaged_files_are_refused_or_safe) {
    enum { FILE_COUNT = 40, ROUNDS = 150 };
    uint64_t seed = 3;
    int accepted = 0;
    for (int i = 0; i < FILE_COUNT; i++) {
        Object *object = random_object(&seed);
        Object *image = linked(object, false);
        Buffer file = written(i % 3 ? object : image);
        for (int round = 0; round < ROUNDS; round++) {
            Buffer damaged = {0};
            buffer_append(&damaged, file.bytes, file.length);
            damage(&damaged, &seed);
            Object *result = read_bytes(damaged.bytes, damaged.length, NULL);
            if (result) {
                use_in_every_way(result);
                accepted++;
            }
            object_free(result);
            buffer_free(&damaged);
        }
        buffer_free(&file);
        object_free(image);
        object_free(object);
    }
    assert_in_range(accepted, 100, FILE_COUNT * ROUNDS - 100);
}

TEST(a_newer_note_is_refused) {
    Object *object = object_new("empty.s", OBJECT_RELOCATABLE);
    Buffer file = written(object);
    char *owner = memmem(file.bytes, file.length, "hilo\0\0\0\0", 8);
    assert_non_null(owner);
    owner[8] = 3;
    Buffer message = {0};
    assert_null(read_bytes(file.bytes, file.length, &message));
    assert_contains(buffer_text(&message), "a newer hilo wrote this file (its format is version 3");
    buffer_free(&message);
    buffer_free(&file);
    object_free(object);
}

TEST(a_long_run_of_zeros_takes_no_room) {
    Object *object = object_new("big.s", OBJECT_RELOCATABLE);
    object_add_section(object, slice_of(".data"), SECTION_DATA);
    buffer_append_text(&object->sections.items[0].bytes, "head");
    object->sections.items[0].size = 500000000;
    Object *image = linked(object, false);
    Buffer file = written(image);
    assert_in_range(file.length, 0, 10000);
    Object *copy = read_bytes(file.bytes, file.length, NULL);
    assert_same_image(image, copy);

    // An object cannot leave them out, since other linkers go by its sections' sizes.
    Diagnostics diagnostics = {0};
    assert_false(object_write(object, &file, &diagnostics));
    assert_contains(diagnostics.list.items[0].message, "limit of 256 MiB");
    diagnostics_free(&diagnostics);
    buffer_free(&file);
    object_free(copy);
    object_free(image);
    object_free(object);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objects_and_images_survive_a_file),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(damaged_files_are_refused_or_safe),
        cmocka_unit_test(a_newer_note_is_refused),
        cmocka_unit_test(a_long_run_of_zeros_takes_no_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
