// The stages of running one test: assemble the submission, link it with the test, run it, and judge
// what it did. A stage that fails appends the reason, in lines for the student, to a Buffer.

#ifndef HILO_GRADE_TRIAL_H
#define HILO_GRADE_TRIAL_H

#include "grade/plan.h"
#include "hilo/disk.h"

// ---- Notes (notes.c) ----

void add_note(Notes *notes, const char *format, ...) PRINTF_LIKE(2);
void notes_free(Notes *notes);
void feedback_free(Feedback *feedback);

// ---- Assembling (attempt.c, choose_files.c) ----

typedef struct {
    const char *mnemonic;
    bool is_pseudo;
    Position position;
} InstructionUse;

// A submission, assembled as one Build asks.
typedef struct {
    const Build *build;
    const Submission *submission;
    SourceList files;
    bool is_executable; // It comes linked already.
    ProgramParts parts;
    bool has_delay_slots;
    Array(InstructionUse) uses; // The first of each instruction that it uses.
    Diagnostics diagnostics;
    Arena arena;
} Attempt;

void attempt_assemble(Attempt *attempt, const Build *build, const Submission *submission,
                      Notes *guesses);
void choose_files(Attempt *attempt, Notes *guesses);
AssemblyOptions submission_options(const Build *build);
bool attempt_keeps_rules(const Attempt *attempt, const Plan *plan, Buffer *problem);
void attempt_free(Attempt *attempt);

// ---- Linking (combine.c) ----

// The exit that a test's procedure returns to.
#define RETURN_LABEL "__return_to_test"

// Gives the trial its image and labels. Returns false after reporting why they do not link.
bool link_test(Trial *trial, const Attempt *attempt, Feedback *feedback, Diagnostics *diagnostics);
// The test's own label of that name, or else the program's, or else NULL.
const Symbol *find_test_label(const Trial *trial, const char *name);
bool starts_at_first_instruction(const Trial *trial);

// ---- Running (trial.c) ----

struct Trial {
    const Plan *plan;
    Sources *sources;
    Object *image;
    Map labels; // Indexes into its symbols, for find_test_label.
    Process *process;
    Sandbox sandbox;
    Checker *checker;
    uint32_t return_address;

    // What came of it.
    bool has_run_on;     // It was stopped for printing far more than was expected,
    bool is_out_of_time; // or by the host's clock, as a last resort.
    uint64_t cycles;
    Diagnostics findings;
};

// Returns false if the test's values cannot be put in their places.
bool trial_run(Trial *trial, const Grader *grader, Coverage *coverage, Buffer *problem);

// ---- Registers and memory (places.c) ----

// Whether the program has every label that the test names.
bool has_labels(const Trial *trial, Buffer *problem);
void set_test_register(Trial *trial, Register number, uint32_t value);
bool set_places(Trial *trial, Buffer *problem);
void judge_places(const Trial *trial, Buffer *problems);

// ---- Judging (judge.c) ----

void describe_test(Buffer *out, const Plan *plan);
void judge_trial(const Trial *trial, Buffer *problems);
void judge_failed_build(const Plan *plan, const Diagnostics *errors, Sources *sources,
                        Buffer *problems);

// ---- Coverage (coverage.c) ----

typedef struct {
    Observer observer;
    const Object *image;
    bool **has_run; // For each section of code, for each word.
    Arena arena;
} CoverageObserver;

void coverage_add_code(Coverage *coverage, const Objects *objects, Arena *arena);
void coverage_attach(CoverageObserver *watcher, Process *process);
void coverage_collect(CoverageObserver *watcher, Coverage *coverage); // Frees them.

#endif
