// Tomasulo's scheme with a reorder buffer, as in Hennessy and Patterson's chapter 3. Results wait
// in the buffer, and reach the registers and memory in order. So an instruction may execute before
// an earlier branch has: if the guess was wrong, the buffer is emptied when the branch commits.
//
//     issue     in order, once a station and an entry of the buffer are free;
//               nothing follows a branch in the same cycle
//     execute   after the issue and the write of each source; a load or store needs only its base
//     memory    a load: after any earlier store to that address has committed
//     write     after that, when a bus is free; the station is free again in the next cycle
//     commit    in order, after the write; a store after its address and the write of its data,
//               and a branch after it executes
//
// With --issue 2 and --buses 2, and the branch predicted rightly:
//
//                             issue  execute  memory  write  commit
//     lw    $t0, 0($gp)           1        2       3      4       5
//     addiu $t0, $t0, 1           1        5              6       7
//     sw    $t0, 0($gp)           2        3                      7
//     addiu $gp, $gp, 4           2        3              4       8    two commit in a cycle
//     bne   $t0, $t1, loop        3        7                      8
//     lw    $t0, 0($gp)           4        5       6      7       9    ahead of the branch

#include "timing/stations.h"

// The cycle in which the instruction `distance` before the latest one commits, or 0 if there is
// none.
ALWAYS_INLINE uint64_t *commit_before(Timing *timing, uint32_t distance) {
    Dynamic *dynamic = dynamic_of(timing);
    uint64_t *commits = (uint64_t *)((char *)dynamic + dynamic->commits_at);
    return &commits[(timing->instructions - distance) & dynamic->commit_mask];
}

ALWAYS_INLINE uint64_t commit_after(Timing *timing, uint64_t done) {
    Dynamic *dynamic = dynamic_of(timing);
    uint64_t turn =
        later(dynamic->finished, *commit_before(timing, timing->config.issue_width) + 1);
    uint64_t commit = wait_until_after(timing, WAIT_COMMIT, done + 1, turn - 1);
    *commit_before(timing, 0) = commit;
    dynamic->finished = commit;
    return commit;
}

ALWAYS_INLINE Schedule schedule(Timing *timing, const Machine *machine, const Step *step,
                                InstructionClass class) {
    UnitKind station = station_of(class);
    uint64_t issue = next_in_order(timing);
    uint64_t entry_free = *commit_before(timing, timing->config.reorder_buffer_entries) + 1;
    issue = hold_issue(timing, STALL_FULL_BUFFER, issue, entry_free);
    issue = hold_issue(timing, STALL_NO_STATION, issue, first_free(timing, station));
    issue_in(timing, issue, class);

    OperandTimes operands = operand_times(timing, step->decoded, class);
    uint64_t execute = wait_until_after(timing, WAIT_OPERAND, issue + 1, operands.to_execute);
    execute = take_unit(timing, class, execute);
    uint64_t done = completion(timing, class, execute);

    Access access = {0};
    uint64_t memory = 0;
    if (class == CLASS_LOAD || class == CLASS_STORE) {
        access = reach_memory(timing, machine, step, class);
        done = wait_until_after(timing, WAIT_OPERAND, done + 1, operands.data) - 1;
    }
    if (class == CLASS_LOAD) {
        done = memory = wait_for_stores(timing, access, done + 1);
    }

    uint64_t write = broadcast(timing, step->decoded, class, done);
    done = later(done, write);
    occupy(timing, station, done);

    uint64_t commit = commit_after(timing, done);
    if (class == CLASS_STORE) {
        note_store(timing, access, commit);
    } else if (is_control(class)) {
        follow_control(timing, machine, step, class, commit);
    }
    return (Schedule){{issue, execute, memory, write, commit}, station, done};
}

DEFINE_DYNAMIC_MODEL(SPECULATIVE_MODEL, schedule, TOMASULO_STAGES, COMMIT + 1);
