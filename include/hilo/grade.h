// The grader: reads a suite of tests, and marks submissions against it. docs/grading.md describes
// the suite's keys. A Suite does not change once read, so any number of graders may share one.

#ifndef HILO_GRADE_H
#define HILO_GRADE_H

#include "hilo/mix.h"
#include "hilo/session.h"

// ---- Suites ----

typedef struct {
    const char *name;
    uint32_t line; // Where it starts in the suite.
    double points;
    bool is_hidden;
    bool repeats_name;       // An earlier test has the same one.
    const struct Plan *plan; // What it does, and what it expects.
} Test;

// Owns all that it points to.
typedef struct {
    const char *name;
    const char *folder;  // The one it is in: empty, or with a slash at its end.
    const char *program; // The first file that it names for all its tests, or NULL.
    Names includes;      // The paths of the files that every submission may .include.
    SourceList starter;  // The files that students begin with, by their paths. They are no secret.
    Array(Test) tests;
    bool has_hidden_tests;
    double points;

    const struct Node *document;
    Array(struct Build *) builds;
    Map program_names; // Every file that a `program` names.
    Map passed_labels; // The labels of `data` that some test passes to the program.
    Sources kept;      // Its copies of files, which outlast the Sources that it was read from.
    Arena arena;
    MnemonicIndexes indexes; // For all that is assembled for it.
} Suite;

// The names in a folder, whose path is empty or ends with a slash. They belong to `arena`.
typedef Names FolderLister(Sources *sources, const char *folder, Arena *arena);

// Assembles the teacher's own files too, which come from `sources`, and runs the reference on every
// test. Returns NULL after reporting every mistake. With no lister, every folder is empty.
Suite *suite_read(Source *file, Sources *sources, FolderLister *list_folder,
                  Diagnostics *diagnostics);
void suite_free(Suite *suite); // Takes NULL.
// The path of the suite's file that has the same name, if it is among its `includes`; or NULL.
const char *offered_include(const Suite *suite, const char *path);

typedef enum {
    WRITE_EVERY_TEST,
    WRITE_VISIBLE_TESTS, // With nothing that is there only for a hidden one.
    WRITE_FOR_PAGE       // The same, and it does not name the starter.
} SuiteWriting;

// Writes a suite that gives the same marks, but has every random input and every result of the
// reference written out, and the text of each {file: NAME} and each pair. It names no reference.
// `sources` can read the suite's files.
void suite_write(Buffer *out, const Suite *suite, Sources *sources, SuiteWriting writing,
                 Diagnostics *warnings);

// ---- The keys of a suite ----

// The kinds of map whose keys are fixed words.
typedef enum {
    MAP_SUITE = 1 << 0,
    MAP_TEST = 1 << 1,
    MAP_LIMITS = 1 << 2,
    MAP_BUDGET = 1 << 3,
    MAP_TIMING = 1 << 4,
    MAP_DIAGNOSTIC = 1 << 5, // A fault or a finding.
    MAP_CHECK = 1 << 6,
    MAP_CASE = 1 << 7,
    MAP_STEP = 1 << 8
} SuiteMap;

enum { SUITE_MAP_COUNT = 16 }; // There is room for this many.

typedef struct {
    const char *name;
    unsigned maps;  // Each SuiteMap in which it may stand.
    SuiteMap holds; // Optional: its value is such a map, or a list of them.
    const char *help;
    const char *choices; // Optional: its value is one of these words, which have spaces between.
} SuiteKey;

size_t suite_key_count(void);
SuiteKey suite_key_at(size_t index);

// ---- Submissions ----

typedef struct {
    // Must be able to read this submission's files and no others: messages quote from it.
    Sources *sources;
    const char *folder;  // Like a Suite's; the suite names files in it. NULL for a lone file.
    Names files;         // The lone file, or the sources in the folder.
    Names strays;        // Sources in its subfolders, or with .txt after their names.
    bool is_handed_in;   // It is not just the program beside the suite.
    bool is_one_student; // A class's download says so, and so more can be guessed about its files.
} Submission;

typedef struct {
    bool passed;
    bool ran;            // So the debugger has something to show.
    const char *message; // Lines that say why it failed; empty if it passed.
    const Mix *mix;      // Of all its cases that ran, if the grader counts it and may show it.
    uint64_t cost;       // Of that mix, if the test has weights; or else NO_LIMIT.
} Verdict;

typedef enum { LINE_NO_CODE, LINE_MISSED, LINE_REACHED } LineState;

typedef struct {
    const char *name;
    Array(uint8_t) lines; // A LineState for each, by its number.
} FileCoverage;

typedef Array(FileCoverage) Coverage;

typedef struct {
    Names lines; // No two alike.
    Arena arena;
} Notes;

// What was decided about a submission on the way to its marks.
typedef struct {
    Notes guesses; // About which file is meant.
    Notes clashes; // With the teacher's labels.
    Notes hints;   // Worth saying only if a test fails.
} Feedback;

void notes_format(Buffer *out, const Notes *notes);
void feedback_format(Buffer *out, const Feedback *feedback);

typedef struct {
    Verdict *verdicts; // One for each test.
    Feedback feedback; // It tells nothing of hidden tests.
    double points;
    size_t failures;
    Coverage coverage;
    Arena arena;
} Marks;

typedef struct {
    Session *session;               // Open. Each test is loaded into it in turn.
    double (*processor_time)(void); // In seconds, from any start. Only a last resort reads it.
    bool shows_hidden, measures_coverage, counts_mix;
} Grader;

// The caller frees the marks, which do not point into the submission.
Marks grade_submission(const Grader *grader, const Suite *suite, const Submission *submission);
// Marks for one that could not be graded at all. They point to `reason`.
Marks fail_submission(const Suite *suite, const char *reason);
void marks_free(Marks *marks);
// Says how many lines of each file were reached, and quotes the rest.
void coverage_format(Buffer *out, const Coverage *coverage, Sources *sources);

// ---- One test, for the debugger ----

// A test that has been linked with a submission.
typedef struct Trial Trial;

// The caller frees the image, after the trial. Both are NULL after writing why it cannot run. Of a
// test with several cases, the trial has the smallest that fails, and it begins at the step that
// fails, unless `step` is another's number. It writes what it has chosen to `news` too.
Trial *trial_new(const Test *test, const Submission *submission, size_t step, Object **image,
                 Buffer *news);
// How to load it: with these settings, into the test's private world.
Settings trial_settings(const Trial *trial);
Host trial_host(Trial *trial);
// Call it after each load. It makes the test's world new, runs any earlier steps, and then sets
// the step's values and makes its call. Returns false after writing why it cannot.
bool trial_begin(Trial *trial, Session *session, Buffer *problem);
void trial_free(Trial *trial); // Takes NULL.

#endif
