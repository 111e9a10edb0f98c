// What the parts of `hilo test` share.

#ifndef HILO_CLI_GRADING_H
#define HILO_CLI_GRADING_H

#include "cli/running.h"
#include "hilo/grade.h"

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
    const char *path; // NULL for the program beside the suite.
    const char *name; // In reports.
} Job;

typedef struct {
    Array(SuiteFile) suites;
    Array(Job) jobs;
    Map listed_folders;   // For each folder of suites, the first of them.
    uint64_t fingerprint; // Of the suites' text and the submissions' paths.
    bool is_class;        // There are several submissions, though a shard may have fewer.
    Arena arena;
} Work;

// `path` is a suite, or a folder of them. Returns false after showing every mistake.
bool read_suites(Work *work, const char *path);
void add_jobs(Work *work, const char *const *submissions, size_t count);
void work_free(Work *work);
// Appends the paths of the files in `folder` that `is_wanted`, in order. They belong to `arena`.
void list_files(const char *folder, bool (*is_wanted)(const char *path), bool recurses,
                Names *paths, Arena *arena);
bool is_source_name(const char *path);

// ---- Reading one submission (submission.c) ----

// Must stay where it is while it is open.
typedef struct {
    Submission submission;
    const Job *job;
    char *root; // Where its folder really is.
    const char *refusal;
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
    bool is_first;
    bool is_verbose, has_colour;
} Result;

typedef struct {
    size_t tests, failures, perfect_jobs;
    double points, possible;
    bool has_read_output; // A submission read a file that the results were meant for.
    bool has_crashed;     // A worker did, through a fault in hilo.
} Totals;

// A format is written as the marks come, so that a class of any size takes the same memory.
typedef struct {
    void (*open)(Buffer *out, const Work *work); // May be NULL.
    void (*add)(Buffer *out, const Result *result);
    void (*close)(Buffer *out, const Work *work, const Totals *totals); // Likewise.
} Format;

extern const Format TERMINAL_FORMAT, JSON_FORMAT, GRADESCOPE_FORMAT, CSV_FORMAT, JUNIT_FORMAT;

// Why the test failed, and the command that opens it in the debugger.
void format_feedback(Buffer *out, const Result *result, size_t test);
void format_points(Buffer *out, double points);
const Test *find_test(const Suite *suite, const char *name); // Or by its number. May be NULL.

// ---- For editors (listing.c, schema.c) ----

int list_tests(const char *path, bool shows_hidden); // Returns the exit status.
json_t *describe_suite_schema(void);

// ---- Where results go (outputs.c) ----

enum { MAX_OUTPUTS = 5 };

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
    bool shows_hidden, measures_coverage, is_verbose;
    Outputs outputs;
} MarkingOptions;

typedef struct {
    const Work *work;
    const MarkingOptions *options;
    Grader grader;
    bool has_colour;
} Marker;

typedef struct {
    bool is_ready, has_read_output;
    Buffer texts[MAX_OUTPUTS]; // What it adds to each output.
    size_t failures;
    double points;
} MarkedJob;

Marker marker_new(const Work *work, const MarkingOptions *options);
MarkedJob mark_job(const Marker *marker, size_t index);
MarkedJob fail_job(const Marker *marker, size_t index, const char *reason);
void marker_free(Marker *marker);

// ---- Marking on every core (workers.c) ----

// Writes each job's results in the order of the jobs.
Totals mark_jobs(const Work *work, const MarkingOptions *options);

#endif
