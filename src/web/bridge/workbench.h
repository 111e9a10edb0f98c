// The bridge between the engine and the page's worker. Each exported function takes the Workbench
// first. One that returns text gives JSON, in the shape that protocol.ts declares, and the text is
// good until the next call. Counts of instructions cross as doubles, which JavaScript has.

#ifndef HILO_WEB_WORKBENCH_H
#define HILO_WEB_WORKBENCH_H

#include "hilo/debug.h"
#include "web/bridge/console.h"
#include "web/bridge/json.h"
#include "web/bridge/project.h"

#define EXPORT(name) __attribute__((export_name(name)))

// What is known of the latest motion.
typedef struct {
    StopEvent stop;
    bool is_seeking;       // It goes to a step that has already run, by way of any others.
    bool is_at_breakpoint; // This outlasts a motion that comes back to where it started.
    uint8_t vectors_before[32][VECTOR_BYTES];
} Progress;

typedef struct {
    MidiNote note;
    double time; // In milliseconds since 1970.
} PlayedNote;

enum { MOST_NOTES = 32 }; // Between two frames of the page.

typedef struct {
    Project *draft;   // The next to be built.
    Project *project; // The one that is loaded, or NULL.
    Session session;
    Debugger *debugger;
    Progress progress;
    bool has_reached_end; // The program ends at the furthest step.

    Console console;
    uint64_t changes_told; // How many of the disk's changes the page has heard of.
    uint64_t first_seed, seeds_given;
    double clock_looked_at;
    unsigned looks_at_clock;      // In the millisecond since then.
    double sleep;                 // How many milliseconds the program has just asked to wait.
    PlayedNote notes[MOST_NOTES]; // The latest, in a ring.
    uint64_t notes_played;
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
void keep_note(Workbench *workbench, const MidiNote *note, double time);
void progress_begin(Workbench *workbench, StopReason reason);      // For a new run or a new motion.
void progress_begin_round_trip(Workbench *workbench);              // For a motion that comes back.
void describe_instruction(Workbench *workbench, uint32_t address); // Adds to the open object.

#endif
