// The in-memory disk: its rule for paths, its limits, and agreement with the host's own files.

#include "../support/unit.h"
#include "hilo/disk.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    REPLACE = OPEN_WRITE | OPEN_CREATE | OPEN_TRUNCATE,
    ADD = OPEN_WRITE | OPEN_CREATE | OPEN_APPEND
};

static int64_t ask(Disk *disk, HostRequest request) {
    return disk_serve(disk, &request);
}

static int64_t write_text(Disk *disk, const char *path, unsigned flags, const char *text) {
    int64_t handle = ask(disk, (HostRequest){HOST_OPEN, .path = path, .flags = flags});
    if (handle < 0) {
        return handle;
    }
    int64_t count =
        ask(disk, (HostRequest){HOST_WRITE, (int)handle, .from = text, .size = strlen(text)});
    ask(disk, (HostRequest){HOST_CLOSE, .handle = (int)handle});
    return count;
}

TEST(a_path_may_be_spelt_in_many_ways) {
    static const char *const SPELLINGS[] = {"data/in.txt", "./data//in.txt", "data\\in.txt",
                                            "data/old/../in.txt", "a/b/../../data/./in.txt"};
    Disk disk = {0};
    const DiskFile *file = disk_put(&disk, "data/in.txt", slice_of("1"));
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        assert_ptr_equal(disk_find(&disk, SPELLINGS[i]), file);
    }
    assert_null(disk_find(&disk, "/data/in.txt"));
    assert_null(disk_find(&disk, "../data/in.txt"));
    assert_null(disk_find(&disk, "in.txt"));
    disk_free(&disk);
}

TEST(a_folder_of_another_computer_is_ignored_unless_the_file_would_be_replaced) {
    Disk disk = {.room = 100};
    DiskFile *scores = disk_put(&disk, "scores.txt", slice_of("1"));
    assert_int_equal(write_text(&disk, "C:\\Users\\me\\scores.txt", ADD, "2"), 1);
    assert_int_equal(write_text(&disk, "backup/scores.txt", REPLACE, "3"), 1);
    assert_string_equal(buffer_text(&scores->contents), "12");
    assert_string_equal(buffer_text(&disk_find(&disk, "backup/scores.txt")->contents), "3");
    disk_free(&disk);
}

TEST(room_and_names_run_out_but_not_by_being_used_again) {
    Disk disk = {.room = 4};
    for (int i = 0; i < 5000; i++) {
        assert_int_equal(write_text(&disk, "new", REPLACE, "ab"), 2);
        assert_int_equal(ask(&disk, (HostRequest){HOST_RENAME, .path = "new", .new_path = "kept"}),
                         0);
    }
    assert_int_equal(write_text(&disk, "kept", ADD, "abc"), -ENOSPC);
    int64_t result = 0;
    int made = 0;
    for (char name[16]; result == 0; made++) {
        snprintf(name, sizeof name, "%d", made);
        result = write_text(&disk, name, REPLACE, "");
    }
    assert_int_equal(result, -ENOSPC);
    assert_in_range(made, 1000, 1024);
    disk_free(&disk);
}

// Does the same to a file on the disk and to a real one.
static void take_random_step(Disk *disk, int handle, int real, uint64_t *seed) {
    char ours[64];
    char theirs[64];
    size_t size = random_below(seed, sizeof ours);
    int64_t number = (int64_t)random_below(seed, 200) - 50;
    unsigned origin = (unsigned[]){SEEK_SET, SEEK_CUR, SEEK_END}[random_below(seed, 3)];
    memset(ours, (int)number, sizeof ours);
    switch (random_below(seed, 4)) {
    case 0:
        assert_int_equal(ask(disk, (HostRequest){HOST_WRITE, handle, .from = ours, .size = size}),
                         write(real, ours, size));
        break;
    case 1:
        number = read(real, theirs, size);
        assert_int_equal(ask(disk, (HostRequest){HOST_READ, handle, .into = ours, .size = size}),
                         number);
        assert_memory_equal(ours, theirs, number);
        break;
    case 2: {
        int64_t position = lseek(real, number, (int)origin);
        assert_int_equal(
            ask(disk, (HostRequest){HOST_SEEK, handle, .number = number, .flags = origin}),
            position < 0 ? -EINVAL : position);
        break;
    }
    default:
        assert_int_equal(ask(disk, (HostRequest){HOST_TRUNCATE, handle, .number = llabs(number)}),
                         ftruncate(real, llabs(number)));
    }
}

TEST(an_open_file_behaves_as_a_real_one_even_once_it_is_removed) {
    uint64_t seed = 1;
    Disk disk = {.room = 1 << 20};
    FILE *real = tmpfile();
    int handle =
        (int)ask(&disk, (HostRequest){HOST_OPEN, .path = "a", .flags = REPLACE | OPEN_READ});
    assert_int_equal(ask(&disk, (HostRequest){HOST_REMOVE, .path = "a"}), 0);
    for (int i = 0; i < 5000; i++) {
        take_random_step(&disk, handle, fileno(real), &seed);
    }
    ask(&disk, (HostRequest){HOST_CLOSE, .handle = handle});
    assert_int_equal(disk.room, 1 << 20);
    fclose(real);
    disk_free(&disk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_may_be_spelt_in_many_ways),
        cmocka_unit_test(a_folder_of_another_computer_is_ignored_unless_the_file_would_be_replaced),
        cmocka_unit_test(room_and_names_run_out_but_not_by_being_used_again),
        cmocka_unit_test(an_open_file_behaves_as_a_real_one_even_once_it_is_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
