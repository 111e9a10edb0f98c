// The bridge between the engine and the page's worker. Each exported function takes the Workbench
// first. One that returns text gives JSON, in the shape that protocol.ts declares, and the text is
// good until the next call. Counts of instructions cross as doubles, which JavaScript has.

#ifndef HILO_WEB_WORKBENCH_H
#define HILO_WEB_WORKBENCH_H

#include "hilo/check.h"
#include "hilo/debug.h"
#include "web/bridge/console.h"
#include "web/bridge/json.h"
#include "web/bridge/project.h"

#define EXPORT(name) __attribute__((export_name(name)))

// Shows the checker each instruction only the first time that it runs, so that going back keeps its
// findings, and so that it can be taken away to let a long program run at full speed.
typedef struct {
    Observer observer;
    Checker *checker;
    Observer *checkers_observer; // NULL once it has stopped looking.
    uint64_t seen, limit;
    Diagnostics findings;
} Lookout;

void lookout_start(Lookout *lookout, Process *process, const Project *project);
// Call this after each slice of a run.
void lookout_review(Lookout *lookout, Machine *machine);
void lookout_note_edit(Lookout *lookout, Machine *machine, Place place);
void lookout_free(Lookout *lookout);

typedef struct {
    Project *draft;   // The next to be built.
    Project *project; // The one that is loaded, or NULL.
    Machine *machine;
    Process process;
    Debugger *debugger;
    Timing *timing; // Or NULL.
    Lookout lookout;
    Console console;

    uint64_t first_seed, seeds_given;
    double clock_looked_at;
    unsigned looks_at_clock;         // In the millisecond since then.
    double sleep;                    // How many milliseconds the program has just asked to wait.
    StopEvent halt;                  // Of the latest motion.
    uint8_t earlier_vectors[32][16]; // When the latest motion began.
    Buffer answer;
} Workbench;

// Empties the answer, and opens an object or an array in it.
static inline Buffer *begin_answer(Workbench *workbench, char bracket) {
    workbench->answer.length = 0;
    json_open(&workbench->answer, NULL, bracket);
    return &workbench->answer;
}

static inline const char *end_answer(Workbench *workbench) {
    json_close(&workbench->answer, workbench->answer.bytes[0] == '[' ? ']' : '}');
    return buffer_text(&workbench->answer);
}

// An object that holds only `problem`, if that is not NULL.
static inline const char *answer_problem(Workbench *workbench, const char *problem) {
    json_text(begin_answer(workbench, '{'), "problem", problem);
    return end_answer(workbench);
}

Host page_host(Workbench *workbench);
void describe_instruction(Workbench *workbench, uint32_t address); // Adds to the open object.

#endif
