// Tomasulo's scheme, as in Hennessy and Patterson's chapter 3. An instruction waits for its
// operands in a reservation station, and takes them from the common data bus. The station stands in
// for the destination register, so there are no WAR or WAW hazards.
//
//     issue     in order, once a station is free; nothing follows a branch in the same cycle
//     execute   after the issue, the write of each source, and each earlier branch;
//               a load or store works out its address here, and needs only its base
//     memory    a load: after any earlier store to that address; a store: after its data is written
//     write     after that, when a bus is free; the station is free again in the next cycle
//
// The oldest instruction wins a unit or a bus. With latencies of 2 to add, 10 to multiply and 40 to
// divide:
//
//                             issue  execute  memory  write
//     ldc1  $f6, 0($gp)           1   2            3      4
//     ldc1  $f2, 8($gp)           2   3            4      5
//     mul.d $f0, $f2, $f4         3   6-15               16    $f2 is written in 5
//     sub.d $f8, $f6, $f2         4   6-7                 8
//     div.d $f10, $f0, $f6        5  17-56               57    its station has kept the old $f6,
//     add.d $f6, $f8, $f2         6   9-10               11    so this write need not wait

#include "timing/stations.h"

const StageForm TOMASULO_STAGES[COMMIT + 1] = {
    {"issue", "IS", .kind = STAGE_IF},
    {"execute", "EX", .kind = STAGE_EX, .end_name = "complete"},
    {"memory", "MEM", .kind = STAGE_MEM},
    {"write", "WR", .kind = STAGE_WB},
    {"commit", "COM", .kind = STAGE_WB}};

ALWAYS_INLINE Schedule schedule(Timing *timing, const Machine *machine, const Step *step,
                                InstructionClass class) {
    Dynamic *dynamic = dynamic_of(timing);
    UnitKind station = station_of(class);
    uint64_t issue = next_in_order(timing);
    issue = hold_issue(timing, STALL_NO_STATION, issue, first_free(timing, station));
    issue_in(timing, issue, class);

    OperandTimes operands = operand_times(timing, step->decoded, class);
    uint64_t execute = wait_until_after(timing, WAIT_OPERAND, issue + 1, operands.to_execute);
    execute = wait_until_after(timing, WAIT_BRANCH, execute, dynamic->branches_done);
    execute = take_unit(timing, class, execute);
    uint64_t done = completion(timing, class, execute);

    uint64_t memory = 0;
    if (class == CLASS_LOAD || class == CLASS_STORE) {
        Access access = reach_memory(timing, machine, step, class);
        memory = wait_until_after(timing, WAIT_OPERAND, done + 1, operands.data);
        if (class == CLASS_LOAD) {
            memory = wait_for_stores(timing, access, memory);
        } else {
            note_store(timing, access, memory);
        }
        done = memory;
    } else if (is_control(class)) {
        dynamic->branches_done = done;
        follow_control(timing, machine, step, class, done);
    }

    uint64_t write = broadcast(timing, step->decoded, class, done);
    done = later(done, write);
    occupy(timing, station, done);
    dynamic->finished = later(dynamic->finished, done);
    return (Schedule){{issue, execute, memory, write}, station, done};
}

DEFINE_DYNAMIC_MODEL(TOMASULO_MODEL, schedule, TOMASULO_STAGES, WRITE + 1);
