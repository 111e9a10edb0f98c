// What status.c, which lays out the book's tables, shares with status_stations.c.

#ifndef HILO_TIMING_STATUS_H
#define HILO_TIMING_STATUS_H

#include "timing/dynamic.h"

// The processor at the end of one tick, as the history tells it.
typedef struct {
    CycleTables *out;
    Arena *arena;
    const Timing *timing;
    const Object *image;
    ProcessorModel model;
    uint64_t tick;
    uint64_t issued; // The number of the latest instruction that has been.
    Events freezes;
    uint64_t frozen_before;
    Array(const TimedInstruction *) rows; // Those that the table of instructions shows.
} Snapshot;

// Its headings are parted by spaces.
void begin_status_table(Snapshot *snapshot, const char *title, const char *headings);
void add_status_cell(Snapshot *snapshot, const char *format, ...) PRINTF_LIKE(2);
void end_status_row(Snapshot *snapshot); // Fills the rest with blanks.

bool has_written(const Snapshot *snapshot, const TimedInstruction *timed);
// What stands for its result until that is written: its unit, station or entry of the buffer.
const char *tag_of(Snapshot *snapshot, const TimedInstruction *timed);

// status_stations.c
const char *station_name(Snapshot *snapshot, UnitKind kind, unsigned index);
void add_station_table(Snapshot *snapshot);

#endif
