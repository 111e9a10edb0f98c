// The teacher's answer. It is run on every test once, when the suite is read, and its results are
// written into the cases as if the teacher had typed them.

#ifndef HILO_GRADE_REFERENCE_H
#define HILO_GRADE_REFERENCE_H

#include "grade/reader.h"
#include "grade/trial.h"

// Zeroed, it has not been assembled yet. It must stay where it is.
typedef struct {
    Session session;
    Sources sources;
    Submission submission;
    Attempt attempt;
    bool is_broken; // It does not assemble, and that has been reported.
} Reference;

// ---- reference.c ----

// Reports it as a mistake in the suite if the reference fails the test.
void ask_reference(Reference *reference, Reader *reader, const Test *test);
void reference_free(Reference *reference);
// Runs the reference, as the trial has it linked, and replaces the case with one that expects its
// results. Returns false, and leaves the case alone, if the reference fails it.
bool complete_case(Reader *reader, Trial *trial, const Grader *grader, Case *test_case,
                   Buffer *problems);

// ---- take_results.c ----

// The keys that expect what the trial's step has left, for all that it compares.
const Node *take_results(Reader *reader, const Trial *trial);

#endif
