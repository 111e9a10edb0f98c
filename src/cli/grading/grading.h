// What the parts of `hilo test` share.

#ifndef HILO_CLI_GRADING_H
#define HILO_CLI_GRADING_H

#include "cli/running.h"
#include "hilo/class.h"
#include "hilo/similarity.h"

// ---- Finding the work (discovery.c) ----

typedef struct {
    const char *path;
    Suite *suite;
    Names secrets; // Where it and the teacher's files really are.
    Names sources; // The sources in its folder. Suites in one folder share the list.
} SuiteFile;

// One submission, to be marked against one suite.
typedef struct {
    const SuiteFile *suite;
    const char *path;   // NULL for the program beside the suite. For a student, the download.
    const char *name;   // In reports.
    const Class *class; // These two are NULL without --class.
    const Student *student;
    const char *feedback_file;
} Job;

typedef struct {
    const char *column; // The assignment's, in the gradebook. NULL for the suite's name.
    double out_of;      // What full marks are worth there. 0 for the suite's points.
} GradebookOptions;

typedef struct {
    Array(SuiteFile) suites;
    Array(Job) jobs;
    Map listed_folders;   // For each folder of suites, the first of them.
    uint64_t fingerprint; // Of the suites' text and the submissions' paths.
    bool is_class;        // There are several submissions, though a shard may have fewer.
    Class class;          // What --class named. Without that, it has no download.
    GradebookOptions gradebook;
    Arena arena;
} Work;

// `path` is a suite, or a folder of them. Returns false after showing every mistake.
bool read_suites(Work *work, const char *path);
FolderLister list_suites_folder;
void add_jobs(Work *work, const char *const *submissions, size_t count);
void work_free(Work *work);
// Appends the paths of the files in `folder` that `is_wanted`, in order. They belong to `arena`.
void list_files(const char *folder, bool (*is_wanted)(const char *path), bool recurses,
                Names *paths, Arena *arena);
void add_to_fingerprint(Work *work, Slice text); // A NUL must follow it.

// ---- A class as it was downloaded (class_jobs.c) ----

typedef struct {
    const char *path;
    unsigned layout; // A ClassLayout.
} ClassOptions;

// Adds a job for each student, or for each one that is named. Returns false after saying why not.
bool add_class_jobs(Work *work, const ClassOptions *options, const char *feedback_folder,
                    const char *const *names, size_t count);
void warn_if_download(const char *submission);   // For the only one that there is.
const char *describe_layout(ClassLayout layout); // As in "3 students, from Canvas".

// ---- Reading one submission (submission.c) ----

// Must stay where it is while it is open.
typedef struct {
    Submission submission;
    const Job *job;
    char *root; // Where its folder really is.
    const char *refusal;
    StudentFiles *student_files; // NULL without --class.
    Arena arena;
} OpenSubmission;

// Makes `sources` read this submission's files, and no others.
void submission_open(OpenSubmission *open, const Job *job, Sources *sources);
void submission_close(OpenSubmission *open);

// ---- Results (results_*.c) ----

typedef struct {
    const Work *work;
    const Job *job;
    const Marks *marks;
    Sources *sources;
    const char *problem; // Optional: why a student's program is missing or cannot be read.
    bool is_first;
    bool is_verbose, has_colour;
    bool is_for_student; // Who has neither the suite nor the download.
} Result;

typedef struct {
    size_t tests, failures, perfect_jobs;
    double points, possible;
    bool has_read_output; // A submission read a file that the results were meant for.
    bool has_crashed;     // A worker did, through a fault in hilo.
    bool lacks_feedback;  // A student's file could not be written.
    Array(size_t) passes; // With --class: for each test, how many passed it.
} Totals;

// A format is written as the marks come, so that a class of any size takes the same memory.
typedef struct {
    void (*open)(Buffer *out, const Work *work); // May be NULL.
    void (*add)(Buffer *out, const Result *result);
    void (*close)(Buffer *out, const Work *work, const Totals *totals); // Likewise.
} Format;

extern const Format TERMINAL_FORMAT, JSON_FORMAT, GRADESCOPE_FORMAT, CSV_FORMAT, JUNIT_FORMAT,
    GRADEBOOK_FORMAT;

// Why the test failed, and the command that opens it in the debugger.
void format_feedback(Buffer *out, const Result *result, size_t test);
void format_student_feedback(Buffer *out, const Result *result); // All of a feedback file.
void format_points(Buffer *out, double points);
void format_csv_field(Buffer *out, const char *text);
bool has_gradebook(const Class *class);                      // Or says why not.
const Test *find_test(const Suite *suite, const char *name); // Or by its number. May be NULL.

// ---- A file for each student (feedback_files.c) ----

typedef struct {
    const char *folder; // NULL without --feedback.
    Map written;        // Its names are the bytes of FileIds.
    Arena arena;
} FeedbackFiles;

// Makes the folder, and names each job's file. The two that can fail say why.
bool feedback_files_open(FeedbackFiles *files, Work *work);
bool feedback_files_save(FeedbackFiles *files, const Job *job, const Buffer *text);
void feedback_files_close(FeedbackFiles *files);

// ---- The pairs that are most alike (similar_pairs.c) ----

typedef struct {
    const char *pairs_path, *lines_path; // Either may be NULL.
    GivenCode given;
    Comparison *comparison; // NULL if both are.
} Similarity;

// The two that can fail say why.
bool similarity_open(Similarity *similarity, const Suite *suite);
void outline_submission(Buffer *out, const Similarity *similarity, const OpenSubmission *open);
bool similarity_finish(Similarity *similarity, const Work *work);
void similarity_close(Similarity *similarity);

// ---- For editors (listing.c, schema.c) ----

int list_tests(const char *path, bool shows_hidden);     // Returns the exit status.
int expand_suite(const Suite *suite, bool shows_hidden); // Likewise.
json_t *describe_suite_schema(void);

// ---- Where results go (outputs.c) ----

enum { MAX_OUTPUTS = 6 };

typedef struct {
    const Format *format;
    const char *path; // NULL for standard output.
    FILE *file;
} Output;

typedef struct {
    Output items[MAX_OUTPUTS];
    size_t count;
} Outputs;

// The two that can fail say why.
bool add_output(Outputs *outputs, const Format *format, const char *option, const char *path);
void begin_outputs(const Outputs *outputs, const Work *work);
void write_output(const Output *output, Buffer *text); // Frees the text.
bool finish_outputs(const Outputs *outputs, const Work *work, const Totals *totals);
void close_outputs(const Outputs *outputs);

// ---- Marking one job (marker.c) ----

typedef struct {
    uint64_t workers;
    EngineChoice engine;
    bool shows_hidden, measures_coverage, counts_mix, is_verbose;
    Outputs outputs;
    FeedbackFiles feedback;
    Similarity similarity;
} MarkingOptions;

typedef struct {
    const Work *work;
    const MarkingOptions *options;
    Grader grader;
    bool has_colour;
} Marker;

// What a job gives, after the text that it adds to each output.
enum {
    PART_FEEDBACK = MAX_OUTPUTS,
    PART_OUTLINE,
    PART_PASSES, // A byte for each test.
    PART_COUNT
};

typedef struct {
    bool is_ready, has_read_output;
    Buffer parts[PART_COUNT];
    size_t failures;
    double points;
} MarkedJob;

Marker marker_new(const Work *work, const MarkingOptions *options);
MarkedJob mark_job(const Marker *marker, size_t index);
MarkedJob fail_job(const Marker *marker, size_t index, const char *reason);
void marker_free(Marker *marker);
// Writes and counts what a job gave, and frees it. Call it for each job in order.
void record_job(MarkingOptions *options, const Job *job, MarkedJob *marked, Totals *totals);
void free_parts(MarkedJob *marked);

// ---- Marking on every core (workers.c) ----

// Writes each job's results in the order of the jobs. The caller frees `passes`.
Totals mark_jobs(const Work *work, MarkingOptions *options);

#endif
