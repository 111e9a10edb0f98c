// The linker's rules for built-in, optional and replaceable inputs, on objects made by hand.

#include "../support/unit.h"
#include "hilo/link.h"

enum { TEXT = 0x00400000, DATA = 0x10010000, VECTOR = 0x180, JAL = 0x0c000000, BEQ = 0x10000000 };
static const uint32_t KERNEL = 0x80000000;

typedef struct {
    Array(LinkInput) inputs;
    Object *object; // The latest input, which the functions below add to.
    LinkOptions options;
    Object *image;
    Buffer messages;
} Link;

static void add_input(Link *link, const char *name, LinkInput input) {
    link->object = object_new(name, OBJECT_RELOCATABLE);
    object_add_file(link->object, name);
    input.object = link->object;
    array_push(&link->inputs, input);
}

// An address of 0 leaves the choice to the linker.
static Section *add_section(Link *link, SectionKind kind, uint32_t address) {
    object_add_section(link->object, slice_of(section_kind_name(kind)), kind);
    Section *section = array_last(&link->object->sections);
    section->has_address = address != 0;
    section->address = address;
    return section;
}

// Word n of a section is on line n + 1.
static void add_words(Link *link, uint32_t count, uint32_t word) {
    Section *section = array_last(&link->object->sections);
    for (; count; count--, section->size += 4) {
        array_push(&section->lines, (Line){section->size, 0, section->size / 4 + 1});
        write_number(buffer_extend(&section->bytes, 4), 4, false, word);
    }
}

static void add_label(Link *link, const char *name, Binding binding) {
    object_add_symbol(link->object, slice_of(name));
    Symbol *symbol = array_last(&link->object->symbols);
    symbol->section = (int32_t)link->object->sections.count - 1;
    symbol->value = array_last(&link->object->sections)->size;
    symbol->binding = binding;
}

static void add_use(Link *link, uint32_t word, RelocationType type, const char *name) {
    Section *section = array_last(&link->object->sections);
    array_push(&section->relocations,
               (Relocation){section->size, object_add_symbol(link->object, slice_of(name)),
                            type == RELOCATION_BRANCH ? -4 : 0, type});
    add_words(link, 1, word);
}

static void add_text_file(Link *link, const char *name, LinkInput input, const char *label,
                          Binding binding) {
    add_input(link, name, input);
    add_section(link, SECTION_TEXT, 0);
    add_label(link, label, binding);
    add_words(link, 1, 1);
}

static bool run_link(Link *link) {
    Diagnostics diagnostics = {0};
    link->options.layout = link->options.layout.text ? link->options.layout : DEFAULT_LAYOUT;
    link->image =
        link_objects(link->inputs.items, link->inputs.count, &link->options, &diagnostics);
    diagnostics_format(&link->messages, &diagnostics, NULL, false);
    diagnostics_free(&diagnostics);
    // Whatever the tests then read must belong to the image.
    for (size_t i = 0; i < link->inputs.count; i++) {
        object_free((Object *)link->inputs.items[i].object);
    }
    array_free(&link->inputs);
    return link->image != NULL;
}

static void link_free(Link *link) {
    object_free(link->image);
    buffer_free(&link->messages);
}

static uint32_t word_at(const Link *link, uint32_t address) {
    const Section *section = image_section_at(link->image, address);
    assert_non_null(section);
    return section_word(link->image, section, address - section->address);
}

static uint32_t address_of(const Link *link, const char *name) {
    const Symbol *symbol = object_find_symbol(link->image, slice_of(name));
    assert_non_null(symbol);
    return symbol->value;
}

static void assert_known_as(const Link *link, uint32_t address, const char *name) {
    Buffer text = {0};
    assert_int_equal(image_format_address(&text, link->image, address), *name != '\0');
    assert_string_equal(buffer_text(&text), name);
    buffer_free(&text);
}

TEST(built_in_text_stands_apart_and_sees_local_labels) {
    Link link = {0};
    add_text_file(&link, "startup", (LinkInput){.is_built_in = true}, "__start", BINDING_GLOBAL);
    add_use(&link, JAL, RELOCATION_JUMP, "main");
    add_text_file(&link, "a.s", (LinkInput){0}, "main", BINDING_LOCAL);
    add_label(&link, "after_a", BINDING_LOCAL);
    add_text_file(&link, "b.s", (LinkInput){0}, "helper", BINDING_LOCAL);
    add_words(&link, 1, 2);
    add_input(&link, "exit", (LinkInput){.is_built_in = true});
    add_section(&link, SECTION_TEXT, 0);
    add_words(&link, 1, 3);
    assert_true(run_link(&link));

    assert_int_equal(link.image->sections.count, 3);
    assert_true(image_section_at(link.image, TEXT)->is_built_in);
    assert_int_equal(image_section_at(link.image, TEXT + 8)->size, 12);
    assert_null(image_section_at(link.image, TEXT + 24));
    assert_int_equal(word_at(&link, TEXT + 4), JAL | (TEXT + 8) / 4);
    assert_int_equal(link.image->entry, TEXT + 8);
    assert_string_equal(image_position(link.image, TEXT + 16).file, "b.s");
    assert_int_equal(image_position(link.image, TEXT + 16).line, 2);
    assert_known_as(&link, TEXT + 12, "helper");
    assert_known_as(&link, TEXT + 16, "helper+4");
    assert_known_as(&link, TEXT + 20, "");
    link_free(&link);
}

static void add_two_handlers(Link *link, bool is_replaceable) {
    add_input(link, "default.s", (LinkInput){.is_replaceable = is_replaceable});
    add_section(link, SECTION_KERNEL_TEXT, KERNEL + VECTOR - 4);
    add_words(link, 1, 1);
    add_label(link, "old", BINDING_GLOBAL);
    add_use(link, JAL, RELOCATION_JUMP, "rest");
    add_words(link, 1, 1);
    add_label(link, "rest", BINDING_GLOBAL);
    add_use(link, JAL, RELOCATION_JUMP, "rest");
    add_input(link, "mine.s", (LinkInput){0});
    add_section(link, SECTION_KERNEL_TEXT, KERNEL + VECTOR);
    add_label(link, "new", BINDING_LOCAL);
    add_words(link, 2, 2);
}

TEST(later_bytes_replace_a_replaceable_input) {
    Link link = {0};
    add_two_handlers(&link, true);
    assert_true(run_link(&link));
    const uint32_t expected[] = {1, 2, 2, JAL | (VECTOR + 8) / 4};
    for (uint32_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(word_at(&link, KERNEL + VECTOR - 4 + 4 * i), expected[i]);
    }
    assert_known_as(&link, KERNEL + VECTOR, "new");
    assert_string_equal(image_position(link.image, KERNEL + VECTOR + 4).file, "mine.s");
    assert_int_equal(image_position(link.image, KERNEL + VECTOR + 8).line, 4);
    link_free(&link);
}

TEST(any_other_overlap_names_both_lines) {
    Link link = {0};
    add_two_handlers(&link, false);
    assert_false(run_link(&link));
    assert_contains(buffer_text(&link.messages),
                    "mine.s:1: error: this part of .ktext would overlap");
    assert_contains(buffer_text(&link.messages), "default.s:2: note:");
    link_free(&link);
}

// The model paints each section in turn onto a small memory.
TEST(replacement_agrees_with_painting) {
    enum { WORDS = 48 };
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        uint32_t painted[WORDS] = {0};
        Link link = {0};
        for (uint32_t colour = 1; colour <= 6; colour++) {
            uint32_t start = random_below(&seed, WORDS);
            uint32_t count = random_below(&seed, WORDS - start + 1);
            add_input(&link, "layer.s", (LinkInput){.is_replaceable = true});
            add_section(&link, SECTION_DATA, DATA + 4 * start);
            for (uint32_t i = 0; i < count; i++) {
                add_words(&link, 1, painted[start + i] = colour << 8 | i);
            }
        }
        assert_true(run_link(&link));
        for (uint32_t i = 0; i < WORDS; i++) {
            bool is_present = image_section_at(link.image, DATA + 4 * i) != NULL;
            assert_int_equal(is_present ? word_at(&link, DATA + 4 * i) : 0, painted[i]);
            assert_int_equal(image_position(link.image, DATA + 4 * i).line,
                             painted[i] ? (painted[i] & 0xff) + 1 : 0);
        }
        link_free(&link);
    }
}

TEST(built_in_code_follows_the_counter_but_keeps_out_of_the_way) {
    for (uint32_t gap = 0; gap <= 4; gap += 4) {
        Link link = {0};
        add_input(&link, "a.s", (LinkInput){0});
        add_section(&link, SECTION_TEXT, TEXT + 0x104 + gap);
        add_words(&link, 1, 1);
        add_section(&link, SECTION_TEXT, TEXT + 0x100);
        add_words(&link, 1, 1);
        add_text_file(&link, "exit", (LinkInput){.is_built_in = true}, "exit", BINDING_LOCAL);
        assert_true(run_link(&link));
        assert_int_equal(address_of(&link, "exit"), gap ? TEXT + 0x104 : TEXT + 0x108);
        link_free(&link);
    }
}

TEST(the_users_names_overrule_the_librarys) {
    LinkInput library = {.is_built_in = true, .is_optional = true};
    Link link = {0};
    add_text_file(&link, "a.s", (LinkInput){0}, "putchar", BINDING_GLOBAL);
    add_label(&link, "strlen", BINDING_LOCAL);
    add_use(&link, JAL, RELOCATION_JUMP, "puts");
    add_text_file(&link, "unused", library, "atoi", BINDING_GLOBAL);
    add_text_file(&link, "strlen", library, "strlen", BINDING_GLOBAL);
    add_text_file(&link, "puts", library, "putchar", BINDING_GLOBAL);
    add_label(&link, "puts", BINDING_GLOBAL);
    add_use(&link, JAL, RELOCATION_JUMP, "putchar");
    add_use(&link, JAL, RELOCATION_JUMP, "strlen");
    assert_true(run_link(&link));
    assert_null(object_find_symbol(link.image, slice_of("atoi")));
    assert_int_equal(word_at(&link, address_of(&link, "puts")), JAL | TEXT / 4);
    // A private label of the user's is not the function that the library means.
    assert_int_equal(word_at(&link, address_of(&link, "puts") + 4), JAL | (TEXT + 8) / 4);
    link_free(&link);
}

TEST(spim_tolerates_undefined_and_distant_labels) {
    Names undefined = {0};
    Link link = {.options.undefined = &undefined};
    add_input(&link, "a.s", (LinkInput){0});
    add_section(&link, SECTION_TEXT, 0);
    add_use(&link, JAL, RELOCATION_JUMP, "nowhere");
    add_use(&link, JAL, RELOCATION_JUMP, "far");
    add_use(&link, BEQ, RELOCATION_BRANCH, "far");
    add_section(&link, SECTION_DATA, 0);
    add_use(&link, 0, RELOCATION_WORD, "nowhere");
    add_section(&link, SECTION_KERNEL_TEXT, KERNEL + 0x10);
    add_label(&link, "far", BINDING_GLOBAL);
    assert_true(run_link(&link));
    assert_int_equal(undefined.count, 1);
    assert_string_equal(undefined.items[0], "nowhere");
    assert_int_equal(word_at(&link, TEXT), UNDEFINED_REFERENCE_WORD);
    assert_int_equal(word_at(&link, TEXT + 4), JAL | 4);
    assert_int_equal(word_at(&link, TEXT + 8), BEQ | 1);
    assert_int_equal(word_at(&link, DATA), 0);
    assert_contains(buffer_text(&link.messages), "a.s:2: warning: the jump");
    assert_contains(buffer_text(&link.messages), "a.s:3: warning: the branch");
    array_free(&undefined);
    link_free(&link);
}

TEST(data_gives_way_to_small_data_and_long_gaps_are_not_stored) {
    Link link = {.options.layout = DEFAULT_LAYOUT};
    link.options.layout.data = 0x10000000;
    add_input(&link, "a.s", (LinkInput){0});
    add_section(&link, SECTION_DATA, 0)->size = 100000000;
    add_section(&link, SECTION_SMALL_DATA, 0);
    add_words(&link, 2, 1);
    add_section(&link, SECTION_DATA, 0);
    add_words(&link, 1, 2);
    assert_true(run_link(&link));
    assert_int_equal(word_at(&link, 0x10000004), 1);
    assert_int_equal(word_at(&link, 0x10000008 + 100000000), 2);
    assert_int_equal(image_section_at(link.image, 0x10000008)->bytes.length, 0);
    link_free(&link);
}

TEST(a_section_cannot_run_off_the_end_of_memory) {
    Link link = {0};
    add_input(&link, "a.s", (LinkInput){0});
    add_section(&link, SECTION_DATA, 0xfffffff8);
    add_words(&link, 3, 1);
    assert_false(run_link(&link));
    assert_contains(buffer_text(&link.messages), "a.s:3: error: .data runs past the end of memory");
    link_free(&link);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(built_in_text_stands_apart_and_sees_local_labels),
        cmocka_unit_test(later_bytes_replace_a_replaceable_input),
        cmocka_unit_test(any_other_overlap_names_both_lines),
        cmocka_unit_test(replacement_agrees_with_painting),
        cmocka_unit_test(built_in_code_follows_the_counter_but_keeps_out_of_the_way),
        cmocka_unit_test(the_users_names_overrule_the_librarys),
        cmocka_unit_test(spim_tolerates_undefined_and_distant_labels),
        cmocka_unit_test(data_gives_way_to_small_data_and_long_gaps_are_not_stored),
        cmocka_unit_test(a_section_cannot_run_off_the_end_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
