// The calls that are in progress, and the registers that each has stored in its frame.

#ifndef HILO_DEBUG_CALL_LOG_H
#define HILO_DEBUG_CALL_LOG_H

#include "debug/history.h"

typedef struct {
    uint32_t address, value;
    Register number; // REGISTER_ZERO for a store that saved no register.
} StackStore;

// One call of a procedure.
typedef struct {
    Call call;
    Array(StackStore) stores; // The latest to each word, from the highest address down.
} Activation;

// A recursion may be millions deep, so a log holds only the two ends of the stack.
enum { OUTER_CALLS = CALLS_KEPT / 2, INNER_CALLS = 2048 };

// What a stretch of the run did to the stack of calls. Depth 0 is the program's first code.
typedef struct {
    uint64_t end;            // Of the stretch.
    uint32_t lowest;         // The least depth in it. That call, and those outside it, are older.
    uint32_t inner_start;    // Depths from OUTER_CALLS up to this are left out.
    Activation *activations; // NULL if this is no log yet.
} CallLog;

// Logs that begin with the program. Each is a short cut to the next.
typedef struct {
    CallLog early, at_checkpoint, latest;
} CallLogs;

// The log of the whole run up to now. It is good until the next call.
const CallLog *call_log_now(CallLogs *logs, History *history);
Activation *call_log_at(const CallLog *log, uint32_t depth); // NULL if that depth is left out.
void call_logs_forget_after(CallLogs *logs, uint64_t time);
void call_logs_free(CallLogs *logs);

#endif
