#include "../support/unit.h"
#include "hilo/sort.h"

TEST(map_keeps_every_name_as_it_grows) {
    Arena arena = {0};
    Map map = {0};
    for (uint32_t i = 0; i < 5000; i++) {
        map_set(&map, slice_of(arena_format(&arena, "label%u", i)), i);
    }
    map_set(&map, slice_of("label7"), 70);
    uint32_t value = 0;
    for (uint32_t i = 0; i < 5000; i++) {
        assert_true(map_find(&map, slice_of(arena_format(&arena, "label%u", i)), &value));
        assert_int_equal(value, i == 7 ? 70 : i);
    }
    assert_false(map_find(&map, slice_of("label"), &value));
    assert_int_equal(map.count, 5000);
    map_free(&map);
    arena_free(&arena);
}

TEST(sorting_keeps_every_item_and_the_order_of_equal_ones) {
    typedef struct {
        uint32_t place, key;
    } Item;
    uint64_t seed = 1;
    for (uint32_t count = 0; count < 300; count++) {
        uint32_t keys[300];
        uint32_t mask = random_bits(&seed) & ~(0xffU << count % 4 * 8);
        Array(Item) items = {0};
        for (uint32_t i = 0; i < count; i++) {
            keys[i] = random_bits(&seed) & mask;
            array_push(&items, (Item){i, keys[i]});
        }
        array_sort_by(&items, Item, key);
        for (uint32_t i = 0; i < count; i++) {
            Item item = items.items[i];
            Item before = items.items[i - (i > 0)];
            assert_int_equal(item.key, keys[item.place]);
            assert_true(i == 0 || before.key < item.key ||
                        (before.key == item.key && before.place < item.place));
        }
        array_free(&items);
    }
}

TEST(numbers_are_written_as_printf_writes_them) {
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        int64_t value = i ? (int64_t)random_bits(&seed) >> random_below(&seed, 64) : INT64_MIN;
        Buffer ours = {0};
        Buffer theirs = {0};
        buffer_append_decimal(&ours, value);
        buffer_append_hex(&ours, (uint32_t)value, 8);
        buffer_append_repeated(&ours, ' ', i % 300);
        buffer_format(&theirs, "%lld%08x%*s", (long long)value, (uint32_t)value, i % 300, "");
        assert_string_equal(buffer_text(&ours), buffer_text(&theirs));
        buffer_free(&ours);
        buffer_free(&theirs);
    }
}

static const char *nearest(const char *misspelt) {
    static const char *const NAMES[] = {"sum_row", "addiu", "loop", "x"};
    Suggestion suggestion = {.misspelt = slice_of(misspelt)};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        suggestion_offer(&suggestion, NAMES[i]);
    }
    return suggestion.best ? suggestion.best : "";
}

TEST(only_near_misses_are_suggested) {
    assert_string_equal(nearest("sumRow"), "sum_row");
    assert_string_equal(nearest("addui"), "addiu");
    assert_string_equal(nearest("LOOP"), "loop");
    assert_string_equal(nearest("y"), "");
    assert_string_equal(nearest("printf"), "");
}

TEST(every_way_of_saving_text_gives_the_same_lines) {
    static const Slice FORMS[] = {
        {"a\n\nb\n", 5},
        {"a\r\n\r\nb", 6},
        {"a\r\rb\r", 5},
        {"\357\273\277a\n\nb", 7},
        {"\377\376a\0\n\0\n\0b\0", 10},
        {"\376\377\0a\0\n\0\n\0b", 10},
    };
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        Sources sources = {0};
        sources_add(&sources, "f.s", FORMS[i].start, FORMS[i].length);
        assert_true(slice_is(sources_line(&sources, "f.s", 1), "a"));
        assert_true(slice_is(sources_line(&sources, "f.s", 3), "b"));
        assert_true(slice_is(sources_line(&sources, "f.s", 4), ""));
        sources_free(&sources);
    }
}

TEST(a_diagnostic_has_the_compiler_form) {
    static const char TEXT[] = "\n\taddi $t0, $t10, 1 # \033[2J\n";
    Sources sources = {0};
    Diagnostics diagnostics = {0};
    Buffer out = {0};
    sources_add(&sources, "sum.s", TEXT, strlen(TEXT));
    report_error(&diagnostics, (Position){"sum.s", 2, 12, 4}, "no register is called %s", "$t10");
    report_note(&diagnostics, "the temporaries are $t0 to $t9");
    diagnostics_format(&out, &diagnostics, &sources, false);
    assert_string_equal(buffer_text(&out), "sum.s:2:12: error: no register is called $t10\n"
                                           "    2 | \taddi $t0, $t10, 1 # ?[2J\n"
                                           "      | \t          ^~~~\n"
                                           "note: the temporaries are $t0 to $t9\n");
    buffer_free(&out);
    diagnostics_free(&diagnostics);
    sources_free(&sources);
}

TEST(errors_past_the_limit_are_counted_but_not_kept) {
    Diagnostics diagnostics = {0};
    for (int i = 0; i < MAX_DIAGNOSTICS * 2; i++) {
        report_error(&diagnostics, (Position){0}, "error %d", i);
        report_note(&diagnostics, "note %d", i);
    }
    assert_int_equal(diagnostics.error_count, MAX_DIAGNOSTICS * 2);
    assert_int_equal(diagnostics.list.count, MAX_DIAGNOSTICS);
    assert_int_equal(array_last(&diagnostics.list)->notes.count, 1);
    diagnostics_free(&diagnostics);
}

TEST(numbers_are_read_as_people_write_them) {
    static const struct {
        const char *text;
        uint64_t size;
    } SIZES[] = {{"010", 10}, {"0x1_0", 16}, {"1e3", 1000}, {"2k", 2048}, {"1.5 MiB", 3 << 19}};
    static const char *const NO_SIZES[] = {"", "0x", "-1", "1.5", "K", "4X", "_1", "nanK"};
    uint64_t size = 0;
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        assert_true(text_to_size(SIZES[i].text, &size));
        assert_int_equal(size, SIZES[i].size);
    }
    for (size_t i = 0; i < COUNT_OF(NO_SIZES); i++) {
        assert_false(text_to_size(NO_SIZES[i], &size));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_as_people_write_them),
        cmocka_unit_test(map_keeps_every_name_as_it_grows),
        cmocka_unit_test(sorting_keeps_every_item_and_the_order_of_equal_ones),
        cmocka_unit_test(numbers_are_written_as_printf_writes_them),
        cmocka_unit_test(only_near_misses_are_suggested),
        cmocka_unit_test(every_way_of_saving_text_gives_the_same_lines),
        cmocka_unit_test(a_diagnostic_has_the_compiler_form),
        cmocka_unit_test(errors_past_the_limit_are_counted_but_not_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
