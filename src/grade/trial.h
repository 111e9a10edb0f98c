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
void attempt_free(Attempt *attempt);

// ---- Rules on the source (rules.c, recursion.c) ----

bool attempt_keeps_rules(const Attempt *attempt, const Rules *rules, Buffer *problem);
bool keeps_rule_on_recursion(const Trial *trial, const Attempt *attempt, Buffer *problem);

// ---- Linking (combine.c) ----

// The exit that a test's procedure returns to.
#define RETURN_LABEL "__return_to_test"

// Gives the trial its image and labels. Returns false after reporting why they do not link.
bool link_test(Trial *trial, const Attempt *attempt, Feedback *feedback, Diagnostics *diagnostics);
// The test's own label of that name, or else the program's, or else NULL.
const Symbol *find_test_label(const Trial *trial, const char *name);
bool starts_at_first_instruction(const Trial *trial);
// If the program has faulted at a label that it was linked without, says so. In unfinished.c.
bool report_undefined_label(const Trial *trial, Diagnostics *ending);

// ---- A game's clock and keys (game.c) ----

typedef struct {
    uint64_t deadline; // The time of the step; NO_LIMIT if it has none.
    size_t next_keys;
    uint64_t idle_polls;  // Since the program last slept.
    bool has_waited;      // During the latest slice.
    uint64_t last_waited; // The count of instructions by then.
    bool has_reached_deadline;
} Game;

int64_t game_serve(void *context, const HostRequest *request); // The context is a Trial.
void game_begin_step(Trial *trial, uint64_t deadline);
void game_end_slice(Trial *trial);
void game_end_step(Trial *trial);

// ---- Running (trial.c) ----

// Is told of each step that passes, before the next begins. A case may be run more than once.
typedef struct {
    void (*passed)(void *context, const Trial *trial);
    void *context;
} StepListener;

struct Trial {
    const Plan *plan;
    Sources *sources;
    Object *image;
    Map labels;            // Indexes into its symbols, for find_test_label.
    Names undefined;       // The labels that it was linked without,
    Diagnostics unlinked;  // and what the linker said of them.
    StepListener listener; // Optional.
    Mix *mix;              // Optional: gets that of the latest run.

    // Of the latest run.
    const Case *test_case;
    const TestStep *step;
    Process *process;
    Sandbox sandbox;
    Game game;
    Checker *checker;
    uint32_t return_address, call_depth;
    Map saved;                        // The value of each name.
    uint32_t room_start, room_end;    // The stack that holds what was passed by address.
    size_t output_start, error_start; // Where what the step prints begins.

    // What came of it.
    bool has_run_on;             // It was stopped for printing far more than was expected,
    bool is_out_of_time;         // or by the host's clock, as a last resort.
    Array(uint16_t) round;       // The Operations of the loop that it is stuck in, if it is in one,
    uint64_t rounds_passed_over; // and how often they were counted without being run.
    uint64_t cycles;
    Diagnostics findings;

    // For the debugger: the step to begin at, and a case that the suite does not have.
    size_t first_step;
    Case own_case;
    Arena arena;
};

Settings settings_of_case(const Plan *plan, const Case *test_case);
void begin_case(Trial *trial, Session *session, const Case *test_case); // Just after a load.
// Returns false if the step's values cannot be put in their places.
bool begin_step(Trial *trial, const TestStep *step, Buffer *problem);
// What the step has printed; or all that the case has, for the keys of the test itself.
Slice step_output(const Trial *trial);
Slice step_errors(const Trial *trial);
bool is_stopped_by_flood(const Trial *trial); // Once the step prints far more than is expected.
// Runs the step that has begun, for about `steps` at most. Returns whether that finished it.
bool run_step(Trial *trial, const Grader *grader, uint64_t steps);
// Runs and judges steps until one fails. Returns false if one cannot even begin.
bool run_case(Trial *trial, const Grader *grader, const Case *test_case, Coverage *coverage,
              Buffer *problems);
// Frees what its runs have left, after unloading the session. Its image and labels stay.
void trial_end_runs(Trial *trial, Session *session);
void trial_unlink(Trial *trial); // Frees those too.

// ---- A loop that changes nothing (rounds.c) ----

bool may_pass_over_rounds(const Trial *trial, const Session *session);
// Runs for `steps`, which are at least a thousand; or else up to the limit, if the program is
// stuck.
void run_watching_rounds(Trial *trial, Session *session, uint64_t steps);
void add_rounds_to_mix(const Trial *trial, Mix *mix);

// ---- Every case of a test (cases.c) ----

// What came of them.
typedef struct {
    Mix *mix;        // Optional: each case's is added to it.
    bool ran;        // The latest did begin.
    Buffer account;  // What that one did,
    Buffer problems; // and what was wrong. It is empty if they all passed.
} CaseResults;

// Stops at the first that fails. If `shrinks`, it then seeks a smaller random input that fails too.
// The trial's `test_case` and `step` are left at the failure.
void run_cases(Trial *trial, const Grader *grader, Coverage *coverage, bool shrinks,
               CaseResults *results);

// ---- One test, from its link to its results (grade.c) ----

typedef struct {
    Coverage *coverage; // Optional.
    bool shrinks;
    CaseResults results;
    Feedback feedback;
} TestRun;

void run_test(Trial *trial, const Grader *grader, const Attempt *attempt, TestRun *run);
void test_run_free(TestRun *run);

// ---- Registers and memory (places.c, judge_places.c) ----

// Whether the program has every label that the test names.
bool has_labels(const Trial *trial, Buffer *problem);
uint64_t bits_of(const Trial *trial, SymbolicValue value);
// Takes text that may be a label as one, if the program has it.
TestValue as_label_if_defined(const Trial *trial, const TestValue *value);
uint32_t size_of(const TestValue *value);
// Of a place in memory. Returns false after writing which pointer leads nowhere.
bool find_address(const Trial *trial, const TestPlace *place, uint32_t *address, Buffer *problem);
// All 64 bits, for a register and the next.
uint64_t register_bits(const Trial *trial, const TestPlace *place);
// Unlike the machine's own, this refuses a device and memory that cannot be read.
bool peek(const Trial *trial, uint32_t address, unsigned size, uint64_t *bits);
void peek_string(const Trial *trial, uint32_t address, size_t longest, Buffer *text);
void set_test_register(Trial *trial, Register number, uint32_t value);
bool set_places(Trial *trial, Buffer *problem);
bool save_places(Trial *trial, Buffer *problem);
void judge_places(const Trial *trial, Buffer *problems);

// ---- Judging (describe.c, judge.c) ----

void describe_case(Buffer *out, const Trial *trial);     // Up to its present step.
void judge_digits(const Trial *trial, Buffer *problems); // In digits.c.
void judge_step(const Trial *trial, Buffer *problems);
uint32_t colour_at(const Trial *trial, uint32_t column, uint32_t row);
uint64_t cost_of(const Mix *mix, const uint32_t *weights);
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
