// What a session keeps of a run, so that it can run the end of it again.

#ifndef HILO_SESSION_PAST_H
#define HILO_SESSION_PAST_H

#include "hilo/session.h"

// `has_digests` is for session_past_record.
SessionPast *session_past_new(Session *session, bool has_digests);
void session_past_free(SessionPast *past); // Takes NULL.

// As process_run, but it keeps the world's answers, and a checkpoint now and then.
ProcessStatus session_past_run(SessionPast *past, uint64_t budget);
// All the answers since the program began, and where they end. NULL if there were too many to keep.
const Record *session_past_record(const SessionPast *past, RecordPosition *end);

// ---- lower_stack.c ----

void note_lowered_stack(const Session *session, Diagnostics *diagnostics);

#endif
