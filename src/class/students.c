// Groups a download's entries by student, without reading what they hold.
//
// The entries are first grouped in the plain way: each folder, source or zip file at the top is a
// student. Then they are grouped by each site's names, and the site that explains them best wins.
// So ada/lab_1_2_old.s, among the folders of a class, does not make that class one from Canvas.

#include "class/names.h"

#include <stdlib.h>

typedef struct {
    Download *download;
    const Suite *suite;
    Names paths; // Each entry's tidy path.
    Slice root;  // The folder in which the students are: empty, or with a slash at its end.
    Arena *arena;
} Listing;

typedef struct {
    Class class;
    Map by_name;
} Grouping;

static bool is_within_root(const Listing *listing, const char *path) {
    return strncmp(path, listing->root.start, listing->root.length) == 0;
}

static bool is_file_path(const char *path) {
    return *base_name(path) != '\0';
}

static Student *student_named(Grouping *grouping, Slice name) {
    Class *class = &grouping->class;
    uint32_t index = class->students.count;
    if (!map_find(&grouping->by_name, name, &index)) {
        const char *copy = arena_copy(&class->arena, name.start, name.length);
        array_push(&class->students,
                   (Student){copy, copy, copy, .feedback_suffix = FEEDBACK_SUFFIX});
        map_set(&grouping->by_name, slice_of(copy), index);
    }
    return &class->students.items[index];
}

// An empty folder makes a student too, who has handed in nothing.
static void add_file(Student *student, HandedFile file, size_t entry) {
    file.entry = entry;
    if (is_file_path(file.path)) {
        array_push(&student->files, file);
    }
}

static void leave_unclaimed(Class *class, const char *path) {
    if (is_file_path(path)) {
        array_push(&class->unclaimed, path);
    }
}

// ---- A folder or a file for each student ----

static bool could_be_student(const char *path) {
    return strchr(path, '/') || may_be_source(path) || is_archive_name(path);
}

// Its tidy path stops before the .git.
static bool is_in_repository_at(const Listing *listing, size_t entry, size_t folder_length) {
    const char *stored = listing->download->entries.items[entry].path;
    return strlen(listing->paths.items[entry]) == folder_length &&
           (strstr(stored, ".git/") || strstr(stored, ".git\\"));
}

// Goes into the root's only folder, unless that is plainly one student's.
static bool descend(Listing *listing) {
    Slice only = {0};
    for (size_t i = 0; i < listing->paths.count; i++) {
        const char *path = listing->paths.items[i];
        bool leads_outside = strncmp(listing->download->entries.items[i].path, "..", 2) == 0;
        if (leads_outside || !is_within_root(listing, path) ||
            !could_be_student(path + listing->root.length)) {
            continue;
        }
        Slice folder = {path, listing->root.length + part_length(path + listing->root.length) + 1};
        if (path[folder.length - 1] != '/' || (only.start && !slices_equal(folder, only)) ||
            is_in_repository_at(listing, i, folder.length) ||
            map_name(&listing->suite->program_names, slice_of(path + folder.length))) {
            return false;
        }
        only = folder;
    }
    if (only.start) {
        listing->root = only;
    }
    return only.start != NULL;
}

static Grouping group_plainly(const Listing *listing) {
    Grouping grouping = {.class.layout = LAYOUT_PLAIN};
    for (size_t i = 0; i < listing->paths.count; i++) {
        const char *path = listing->paths.items[i];
        if (!is_within_root(listing, path) || !could_be_student(path + listing->root.length)) {
            leave_unclaimed(&grouping.class, path);
            continue;
        }
        Slice name = {path + listing->root.length, part_length(path + listing->root.length)};
        const char *inner = name.start[name.length] ? name.start + name.length + 1 : name.start;
        add_file(student_named(&grouping, name), (HandedFile){.path = inner}, i);
        if (is_in_repository_at(listing, i, inner - path)) {
            grouping.class.layout = LAYOUT_GITHUB;
        }
    }
    return grouping;
}

// ---- The sites ----

static void add_named_file(Grouping *grouping, const SiteName *found, size_t entry) {
    Arena *arena = &grouping->class.arena;
    Buffer name = {0};
    buffer_append(&name, found->name.start, found->name.length);
    if (found->id.length > 0 && !found->name_has_id) {
        buffer_format(&name, "_%.*s", (int)found->id.length, found->id.start);
    }
    size_t known = grouping->class.students.count;
    Student *student = student_named(grouping, (Slice){buffer_text(&name), name.length});
    buffer_free(&name);
    if (grouping->class.students.count > known) {
        student->person = arena_copy(arena, found->name.start, found->name.length);
        student->id = arena_copy(arena, found->id.start, found->id.length);
    }
    // Both sites take feedback back in a zip file, under names like those that they gave.
    if (grouping->class.layout == LAYOUT_MOODLE) {
        student->feedback_suffix = "_assignsubmission_file_feedback.txt";
    } else if (found->file.upload && !found->name_has_id) {
        student->feedback_suffix =
            arena_format(arena, "_%llu_feedback.txt", (unsigned long long)found->file.upload);
    }
    student->is_late |= found->is_late;
    add_file(student, found->file, entry);
}

// `unexplained` is set to the number of plain students whose own names are not this site's.
static Grouping group_by_site(const Listing *listing, ClassLayout site, size_t *unexplained) {
    Grouping grouping = {.class.layout = site};
    Map others = {0};
    for (size_t i = 0; i < listing->paths.count; i++) {
        const char *path = listing->paths.items[i];
        const char *top = is_within_root(listing, path) ? path + listing->root.length : "";
        SiteName found;
        bool is_named = read_site_name(site, path, &found);
        if (is_named) {
            // What followed the site's words may be "/a.s" or "../a.s".
            found.file.path = tidy_path(listing->arena, found.file.path);
            add_named_file(&grouping, &found, i);
        } else {
            leave_unclaimed(&grouping.class, path);
        }
        if (could_be_student(top) && (!is_named || found.start > top)) {
            map_set(&others, (Slice){top, part_length(top)}, 0);
        }
    }
    *unexplained = others.count;
    map_free(&others);
    return grouping;
}

static void discard(Grouping *grouping) {
    class_free(&grouping->class);
    map_free(&grouping->by_name);
}

// lab_3_2024001_ada.s and lab_3_2024002_bob.s could be two files of Canvas's student number 3.
// But if its students would average so many programs, they are not its names.
static bool is_credible(const Class *class) {
    enum { MOST_PROGRAMS_EACH = 8 };
    size_t programs = 0;
    for (size_t i = 0; i < class->students.count; i++) {
        const Student *student = &class->students.items[i];
        for (size_t j = 0; j < student->files.count; j++) {
            const char *path = student->files.items[j].path;
            programs += !strchr(path, '/') && could_be_student(path);
        }
    }
    return class->layout != LAYOUT_CANVAS || programs <= MOST_PROGRAMS_EACH * class->students.count;
}

// Canvas comes last, since its names are the easiest to mistake for others.
static Grouping group(const Listing *listing, ClassLayout layout) {
    static const ClassLayout SITES[] = {LAYOUT_MOODLE, LAYOUT_BLACKBOARD, LAYOUT_CANVAS};
    Grouping best = {.class.layout = layout};
    for (size_t i = 0; i < COUNT_OF(SITES); i++) {
        if (layout != LAYOUT_AUTO && layout != SITES[i]) {
            continue;
        }
        size_t unexplained = 0;
        Grouping tried = group_by_site(listing, SITES[i], &unexplained);
        size_t count = tried.class.students.count;
        if (layout == SITES[i] || (count >= unexplained && count > best.class.students.count &&
                                   is_credible(&tried.class))) {
            discard(&best);
            best = tried;
        } else {
            discard(&tried);
        }
    }
    bool is_site = best.class.layout != LAYOUT_AUTO && best.class.layout < LAYOUT_GITHUB;
    return is_site ? best : group_plainly(listing);
}

// ---- Names that start with the assignment's ----

// The start that all the names share, as far as its last `separator`. For one name, all of that.
static Slice shared_start(const Class *class, char separator) {
    Slice start = slice_of(class->students.items[0].name);
    for (size_t i = 0; i < class->students.count; i++) {
        const char *name = class->students.items[i].name;
        size_t length = 0;
        while (length < start.length && name[length] == start.start[length]) {
            length++;
        }
        start.length = length;
    }
    while (start.length > 0 && start.start[start.length - 1] != separator) {
        start.length--;
    }
    return start;
}

// In Lab_3_a_byron, only a receipt tells where the assignment's name ends. Empty if it does not.
static Slice assignment_in_receipt(Download *download, const Student *student) {
    Slice assignment = {student->name, 0};
    for (size_t i = 0; i < student->files.count && assignment.length == 0; i++) {
        const HandedFile *file = &student->files.items[i];
        Buffer receipt = {0};
        if (file->kind == HANDED_RECEIPT &&
            download->entries.items[file->entry].size <= LARGEST_SUBMITTED_FILE &&
            !download->read(download, file->entry, &receipt)) {
            Slice username = receipt_username(buffer_text(&receipt));
            size_t length = strlen(student->name);
            const char *start = student->name + length - least(username.length, length);
            if (username.length > 0 && slice_is(username, start)) {
                assignment.length = start - student->name;
            }
        }
        buffer_free(&receipt);
    }
    return assignment;
}

static Slice blackboard_assignment(const Class *class) {
    enum { MOST_STUDENTS_ASKED = 8 };
    for (size_t i = 0; i < least(class->students.count, MOST_STUDENTS_ASKED); i++) {
        Slice assignment = assignment_in_receipt(class->download, &class->students.items[i]);
        if (assignment.length > 0) {
            return assignment;
        }
    }
    return shared_start(class, '_');
}

// Returns how many names started with it.
static size_t take_ids_after(Class *class, Slice assignment) {
    size_t count = 0;
    for (size_t i = 0; i < class->students.count && assignment.length > 0; i++) {
        Student *student = &class->students.items[i];
        if (strlen(student->name) > assignment.length &&
            memcmp(student->name, assignment.start, assignment.length) == 0) {
            student->id = student->name + assignment.length;
            count++;
        }
    }
    return count;
}

static void find_blackboard_usernames(Class *class) {
    take_ids_after(class, blackboard_assignment(class));
    Map names = {0};
    for (size_t i = 0; i < class->students.count; i++) {
        map_set(&names, slice_of(class->students.items[i].name), 0);
    }
    for (size_t i = 0; i < class->students.count; i++) {
        Student *student = &class->students.items[i];
        if (*student->id && !map_name(&names, slice_of(student->id))) {
            student->name = student->person = student->id;
        }
    }
    map_free(&names);
}

// `gh classroom clone student-repos` makes lab-3-submissions/lab-3-LOGIN. This gives "lab-3-".
static Slice github_assignment(const Listing *listing) {
    const char *folder = listing->download->name;
    if (listing->root.length > 0) {
        folder =
            base_name(arena_copy(listing->arena, listing->root.start, listing->root.length - 1));
    }
    const char *suffix = strstr(folder, "-submissions");
    return (Slice){folder, suffix ? suffix + 1 - folder : 0};
}

static void find_github_logins(Class *class, const Listing *listing) {
    if (take_ids_after(class, github_assignment(listing)) > 0) {
        class->layout = LAYOUT_GITHUB;
    } else if (class->layout == LAYOUT_GITHUB && class->students.count > 1) {
        take_ids_after(class, shared_start(class, '-'));
    }
}

// ---- The class ----

static int compare_students(const void *first, const void *second) {
    return strcmp(((const Student *)first)->name, ((const Student *)second)->name);
}

Class class_find(Download *download, const Suite *suite, ClassLayout layout) {
    enum { DEEPEST_ROOT = 16 };
    Arena paths = {0};
    Listing listing = {download, suite, .root = slice_of(""), .arena = &paths};
    for (size_t i = 0; i < download->entries.count; i++) {
        array_push(&listing.paths, tidy_path(&paths, download->entries.items[i].path));
    }
    for (int depth = 0; depth < DEEPEST_ROOT && descend(&listing); depth++) {
    }
    Grouping grouping = group(&listing, layout);
    Class *class = &grouping.class;
    class->download = download;
    if (layout != LAYOUT_AUTO) {
        class->layout = layout;
    }
    if (class->students.count > 0) {
        if (class->layout == LAYOUT_BLACKBOARD) {
            find_blackboard_usernames(class);
        } else if (class->layout >= LAYOUT_GITHUB && layout != LAYOUT_PLAIN) {
            find_github_logins(class, &listing);
        }
        qsort(class->students.items, class->students.count, sizeof(Student), compare_students);
    }
    class->paths = paths;
    map_free(&grouping.by_name);
    array_free(&listing.paths);
    return *class;
}

void class_free(Class *class) {
    for (size_t i = 0; i < class->students.count; i++) {
        array_free(&class->students.items[i].files);
    }
    array_free(&class->students);
    array_free(&class->unclaimed);
    arena_free(&class->arena);
    arena_free(&class->paths);
}
