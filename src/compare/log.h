// Reads a CPU's log as records.

#ifndef HILO_COMPARE_LOG_H
#define HILO_COMPARE_LOG_H

#include "hilo/compare.h"
#include "hilo/trace.h"

// The parts of a record where a simulator printed x or z.
enum { UNKNOWN_ADDRESS = 1, UNKNOWN_WORD = 2, UNKNOWN_PLACE = 4, UNKNOWN_VALUE = 8 };

// One write in the `writes` format; one instruction in the full format.
typedef struct {
    uint32_t address;
    uint32_t word; // In the full format.
    bool trapped;  // Likewise.
    Writes writes;
    unsigned unknown;
    uint64_t line;
    Slice text; // It lasts until its cursor moves on.
} Record;

static inline bool record_stores(const Record *record) {
    return record->writes.count > 0 && array_last(&record->writes)->is_store;
}

// ---- records.c ----

// Both return false if the line holds no record. The first leaves `line` at what follows it.
bool parse_write(Slice *line, Record *record);
bool parse_instruction(Slice line, Record *record);

// ---- log.c ----

typedef struct {
    Log log;
    uint64_t offset;
    Buffer text; // Read from the log, and used up to `taken`.
    size_t taken;
    bool has_ended, follows_return;
    uint64_t line;
    Slice rest;      // Of the present line.
    bool is_unended; // The present line is the last, and has no line end.
    Record record;
} Cursor;

// Which format the log has. False if it has neither; `example` then gets a line that nearly does.
bool find_format(Log log, TraceFormat *format, Buffer *example);
// Moves to the next store, or the next record that is not one. False if there is none.
bool cursor_advance(Cursor *cursor, TraceFormat format, bool wants_store);
void cursor_free(Cursor *cursor);

#endif
