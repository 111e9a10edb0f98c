// The scoreboard of the CDC 6600, as Hennessy and Patterson give it. An instruction holds a unit
// from its issue to its write. Each step takes the earliest cycle that is after all of these:
//
//     issue      the previous issue; the write that frees a unit;
//                the write of an earlier instruction with the same destination (WAW)
//     read       its issue; the write of each source (RAW)
//     complete   its read, by the latency
//     write      its completion; the read of each earlier instruction that needs the old value
//     (WAR)
//
// With one integer unit and one adder, and latencies of 2 to add, 10 to multiply and 40 to divide:
//
//                             issue  read  complete  write
//     ldc1  $f6, 0($gp)           1     2         3      4
//     ldc1  $f2, 8($gp)           5     6         7      8    the integer unit is busy until 4
//     mul.d $f0, $f2, $f4         6     9        19     20    $f2 is written in 8
//     sub.d $f8, $f6, $f2         7     9        11     12
//     div.d $f10, $f0, $f6        8    21        61     62    $f0 is written in 20
//     add.d $f6, $f8, $f2        13    14        16     22    div.d reads the old $f6 in 21

#include "timing/dynamic.h"

static const StageForm STAGES[] = {
    {"issue", "IS", .kind = STAGE_IF},
    {"read", "RD", .kind = STAGE_ID},
    {"execute", "EX", .kind = STAGE_EX, .end_name = "complete", .hides_start = true},
    {"write", "WR", .kind = STAGE_WB}};

ALWAYS_INLINE Schedule schedule(Timing *timing, const Machine *machine, const Step *step,
                                InstructionClass class) {
    Dynamic *dynamic = dynamic_of(timing);
    const uint8_t *sources = step->decoded->registers.reads;
    const uint8_t *results = step->decoded->registers.writes;
    UnitKind unit = unit_of(class);

    uint64_t issue = next_in_order(timing);
    issue = hold_issue(timing, STALL_NO_UNIT, issue, first_free(timing, unit));
    issue = hold_issue(timing, STALL_WRITE_ORDER, issue, latest_of(dynamic->written, results) + 1);
    issue_in(timing, issue, class);

    uint64_t read =
        wait_until_after(timing, WAIT_OPERAND, issue + 1, latest_of(dynamic->written, sources));
    uint64_t execute = read + 1;
    if (class == CLASS_LOAD) { // It can pass a store only if there are several integer units.
        execute = wait_for_stores(timing, reach_memory(timing, machine, step, class), execute);
    }
    uint64_t complete = completion(timing, class, execute);
    if (class == CLASS_STORE) {
        note_store(timing, reach_memory(timing, machine, step, class), complete);
    } else if (is_control(class)) {
        follow_control(timing, machine, step, class, complete);
    }

    uint64_t write =
        wait_until_after(timing, WAIT_READER, complete + 1, latest_of(dynamic->read, results));
    if (timing->config.buses && *results) { // The book's scoreboard has as many as it needs.
        write = book(timing, BUSES, write);
    }
    for (const uint8_t *source = sources; *source; source++) {
        dynamic->read[*source] = later(dynamic->read[*source], read);
    }
    write_results(timing, step->decoded, write);
    occupy(timing, unit, write);
    dynamic->finished = later(dynamic->finished, write);
    return (Schedule){{issue, read, execute, write}, unit, write};
}

DEFINE_DYNAMIC_MODEL(SCOREBOARD_MODEL, schedule, STAGES, COUNT_OF(STAGES));
