// Any bytes as a class's download, whose students are then found, compared and listed in a
// gradebook.
//
// Bytes that start with PK are a zip file. A fuzzer seldom gets past its checksums, so any others
// are a list of files: each is a line with its path, then its text, and then a form feed.

#include "cli/class/downloads.h"
#include "cli/grading/grading.h"
#include "fuzz.h"
#include "hilo/similarity.h"

typedef struct {
    Download download;
    Array(Slice) contents;
    Arena arena;
} Listed;

static const char *read_listed(Download *download, size_t entry, Buffer *contents) {
    Slice text = ((Listed *)download)->contents.items[entry];
    buffer_append(contents, text.start, text.length);
    return NULL;
}

static void close_listed(Download *download) {
    Listed *listed = (Listed *)download;
    array_free(&download->entries);
    array_free(&listed->contents);
    arena_free(&listed->arena);
    free(listed);
}

static Slice take_until(Slice *text, char mark) {
    const char *end = memchr(text->start, mark, text->length);
    Slice taken = {text->start, end ? (size_t)(end - text->start) : text->length};
    size_t used = least(taken.length + 1, text->length);
    *text = (Slice){text->start + used, text->length - used};
    return taken;
}

static Download *open_bytes(Slice bytes) {
    if (slice_starts_with(bytes, "PK")) {
        Buffer copy = {0};
        const char *problem = NULL;
        buffer_append(&copy, bytes.start, bytes.length);
        Download *zip = open_zip_bytes(&copy, &problem);
        require(zip || problem, "a zip file is not refused without a reason");
        return zip;
    }
    Listed *listed = allocate(sizeof *listed);
    listed->download = (Download){"lab-submissions", .read = read_listed, .unzip = open_zip_bytes,
                                  .close = close_listed};
    while (bytes.length > 0) {
        Slice path = take_until(&bytes, '\n');
        Slice text = take_until(&bytes, '\f');
        array_push(
            &listed->download.entries,
            (DownloadEntry){arena_copy(&listed->arena, path.start, path.length), text.length});
        array_push(&listed->contents, text);
    }
    return &listed->download;
}

static const char *read_file(void *files, const char *path, bool is_include, Buffer *contents) {
    return student_files_read(files, path, is_include, contents);
}

static void add_student(Comparison *comparison, const Class *class, const Student *student,
                        const Suite *suite) {
    Submission submission = {0};
    StudentFiles *files = student_files_open(class, student, suite, &submission);
    const StudentStatus *status = student_files_status(files);
    require(status->has_program || status->problem, "a student with no program is told why");
    Sources sources = {.read = read_file, .context = files};
    const Names *lists[] = {&submission.files, &submission.strays};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t j = 0; j < lists[i]->count; j++) {
            const char *problem = NULL;
            const char *path = lists[i]->items[j];
            require(slice_starts_with(slice_of(path), submission.folder), "it is in the folder");
            require(sources_open(&sources, path, false, &problem) || status->problem,
                    "a listed source can be read, unless it is damaged");
        }
    }
    SourceList all = {sources.files.items, sources.files.count, 0};
    Buffer outline = {0};
    outline_make(&outline, &all, &(GivenCode){0});
    comparison_add(comparison, (Slice){outline.bytes, outline.length});
    buffer_free(&outline);
    sources_free(&sources);
    array_free(&submission.files);
    array_free(&submission.strays);
    student_files_close(files);
}

static void check_names(const Class *class) {
    Map taken = {0};
    Arena arena = {0};
    for (size_t i = 0; i < class->students.count; i++) {
        const Student *student = &class->students.items[i];
        require(i == 0 || strcmp(student[-1].name, student->name) < 0, "names differ, in order");
        const char *file =
            portable_file_name(student->name, student->feedback_suffix, &taken, &arena);
        require(!strpbrk(file, "/\\:") && file[0] != '.' && strlen(file) < 255,
                "a feedback file stays in its folder");
    }
    map_free(&taken);
    arena_free(&arena);
}

static void compare_students(const Class *class, const Suite *suite) {
    Comparison *comparison = comparison_new();
    for (size_t i = 0; i < class->students.count; i++) {
        add_student(comparison, class, &class->students.items[i], suite);
    }
    SimilarPairs pairs = comparison_find_pairs(comparison);
    for (size_t i = 0; i < pairs.count; i++) {
        Matches matches = comparison_match_lines(comparison, pairs.items[i]);
        require(pairs.items[i].score < 1.001 && matches.count > 0, "a pair has lines that match");
        array_free(&matches);
    }
    array_free(&pairs);
    comparison_free(comparison);
}

// A name is the student's own text, and must not become a column, a row or a formula.
static size_t count_fields(Slice row) {
    size_t count = 1;
    bool is_quoted = false;
    for (size_t i = 0; i + 1 < row.length; i++) {
        bool starts_field = !is_quoted && (i == 0 || row.start[i - 1] == ',');
        require(!starts_field || (row.start[i] != '=' && row.start[i] != '@'), "it is no formula");
        is_quoted ^= row.start[i] == '"';
        count += !is_quoted && row.start[i] == ',';
        require(is_quoted || row.start[i] != '\n', "a student has one row");
    }
    return count;
}

static void write_gradebook(const Class *class, Suite *suite) {
    SuiteFile file = {.suite = suite};
    Work work = {.suites = {&file, 1, 1}, .class = *class};
    Buffer text = {0};
    GRADEBOOK_FORMAT.open(&text, &work);
    size_t columns = count_fields((Slice){text.bytes, strcspn(buffer_text(&text), "\n") + 1});
    for (size_t i = 0; i < class->students.count; i++) {
        Job job = {&file, .class = class, .student = &class->students.items[i]};
        text.length = 0;
        GRADEBOOK_FORMAT.add(&text, &(Result){&work, &job, .marks = &(Marks){0}});
        require(count_fields((Slice){text.bytes, text.length}) == columns, "it fits the heading");
    }
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Download *download = open_bytes((Slice){(const char *)data, size});
    if (!download) {
        return 0;
    }
    Suite suite = {.program = size % 2 ? "a.s" : "src/a.s"};
    map_set(&suite.program_names, slice_of(suite.program), 0);
    Class class = class_find(download, &suite, LAYOUT_AUTO);
    check_names(&class);
    compare_students(&class, &suite);
    if (class.layout != LAYOUT_PLAIN) {
        write_gradebook(&class, &suite);
    }
    class_free(&class);
    map_free(&suite.program_names);
    download->close(download);
    return 0;
}
