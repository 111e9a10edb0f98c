// What a trail shows of a loop: its exit tests, and what each of them depends on.

#ifndef HILO_DIAGNOSE_LOOP_H
#define HILO_DIAGNOSE_LOOP_H

#include "diagnose/cause.h"

enum { RUNS_COMPARED = 3 };

// An instruction, with all of its runs.
typedef struct {
    const Event *first, *runs[RUNS_COMPARED]; // The latest comes first.
    size_t count;
    size_t follower; // The index of the site that last ran just after it.
    bool was_taken, was_not_taken;
    bool varies;    // It has not always had the same inputs and results.
    unsigned visit; // These two keep a search from going round in a circle.
    bool is_being_examined;
} Site;

// What lies down the way that a branch has never gone, until that way joins the loop again.
typedef struct {
    bool leaves, stores;
    uint32_t writers[REGISTER_F0]; // The address of an instruction that writes each register, or 0.
} OtherWay;

// In the order of how near each is to ending the loop.
typedef enum {
    TREND_STUCK,  // Nothing that it depends on changes.
    TREND_AWAY,   // A counter is moving away from the value that would end the loop.
    TREND_VARIES, // It changes in some other way.
    TREND_TOWARDS
} Trend;

enum { MOST_NAMED = 2 };

// Why a test is stuck. Only some of the fields apply.
typedef struct {
    Use unchanged[MOST_NAMED]; // Registers that nothing writes.
    size_t unchanged_count;
    const Event *load;          // Of a variable or a device that nothing writes.
    const Event *step, *undoer; // A counter moves, but is put back.
    const Event *fixed_point; // It works a value out from the one before, and gets the same again.
    const Event *empty_read;  // A syscall, after the end of the input.
} Stuck;

typedef struct {
    const Site *site;
    Use operands[MOST_NAMED];
    size_t operand_count;
    Trend trend;
    size_t counter; // Which operand moves, and
    int32_t step;   // by how much each time; or 0.
    Stuck stuck;
} ExitTest;

typedef struct {
    Cause *cause;
    const Event *first, *end;
    Array(Site) sites;
    Map by_address;
    unsigned visit, nesting; // Of the search for what a test depends on.
    const Event *closing;    // The jump back or the call that repeats it; NULL if nothing repeats.
    Array(ExitTest) tests;
} Loop;

// In loop.c. The loop is what the trail repeats from `first` to its end.
void loop_find(Loop *loop, Cause *cause, const Event *first);
void loop_free(Loop *loop);
Site *loop_site(const Loop *loop, uint32_t address); // NULL if that instruction has not run.
bool is_one_way_branch(const Loop *loop, const Site *site);
OtherWay explore_other_way(const Loop *loop, const Site *site);

// In loop_trend.c.
ExitTest examine_test(Loop *loop, const Site *site);

#endif
