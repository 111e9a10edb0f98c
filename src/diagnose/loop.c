// Finds the loop that a trail goes round, and the branches that could end it.
//
//     next:   beq  $t0, $t1, done      never taken. That way leads to the exit, so it is an exit
//     test
//             bltz $t2, skip           never taken, but that way comes back into the loop
//             add  $s0, $s0, $t2
//     skip:   j    next                the widest jump back closes the loop
//
// A branch that has gone both ways has not ended the loop, so it is no exit test either.

#include "diagnose/loop.h"
#include "hilo/runtime.h"

static Slice key_of(const uint32_t *address) {
    return (Slice){(const char *)address, sizeof *address};
}

Site *loop_site(const Loop *loop, uint32_t address) {
    uint32_t index = 0;
    return map_find(&loop->by_address, key_of(&address), &index) ? &loop->sites.items[index] : NULL;
}

// In a recursion each call has another $sp, and so another place for the same value.
static bool is_same_run(const Event *a, const Event *b) {
    bool uses_stack = a->access.size && a->instruction.rs == REGISTER_SP;
    return memcmp(a->results, b->results, sizeof a->results) == 0 &&
           (uses_stack || memcmp(a->inputs, b->inputs, sizeof a->inputs) == 0);
}

// `latest` is the site of the event before, or NULL. A loop mostly goes the way that it went last
// time, so that site's follower saves a search.
static Site *site_of(Loop *loop, const Event *event, const Site *latest) {
    Site *site = latest ? &loop->sites.items[latest->follower] : NULL;
    if (site && site->first->instruction.address == event->instruction.address) {
        return site;
    }
    size_t before = latest ? latest - loop->sites.items : 0;
    site = loop_site(loop, event->instruction.address);
    if (!site) {
        map_set(&loop->by_address, key_of(&event->instruction.address), loop->sites.count);
        array_push(&loop->sites, (Site){.first = event});
        site = array_last(&loop->sites);
    }
    loop->sites.items[before].follower = site - loop->sites.items;
    return site;
}

static void add_run(Site *site, const Event *event) {
    for (size_t i = RUNS_COMPARED - 1; i > 0; i--) {
        site->runs[i] = site->runs[i - 1];
    }
    site->runs[0] = event;
    site->count++;
    site->was_taken |= event->outcome == OUTCOME_TAKEN;
    site->was_not_taken |= event->outcome != OUTCOME_TAKEN;
    site->varies = site->varies || !is_same_run(site->first, event);
}

// It has not just run a few times on the way to the loop.
static bool is_repeated(const Loop *loop, const Site *site) {
    return site->count >= RUNS_COMPARED &&
           loop->end[-1].time - site->runs[0]->time <= site->runs[0]->time - site->first->time &&
           site->runs[0]->is_in_handler <= loop->end[-1].is_in_handler;
}

bool is_one_way_branch(const Loop *loop, const Site *site) {
    return class_of(site->first) == CLASS_BRANCH && site->first->registers.reads[0] &&
           site->was_taken != site->was_not_taken && is_repeated(loop, site);
}

// ---- The way not taken ----

typedef struct {
    uint32_t address;
    bool is_in_call; // So its return comes back to this search.
} Path;

typedef struct {
    const Loop *loop;
    OtherWay way;
    bool return_leaves;
    Array(Path) paths; // Each is followed once, in order.
} Search;

static void add_path(Search *search, uint32_t address, bool is_in_call) {
    for (size_t i = 0; i < search->paths.count; i++) {
        if (search->paths.items[i].address == address) {
            return;
        }
    }
    array_push(&search->paths, (Path){address, is_in_call});
}

static void follow_jump(Search *search, Instruction jump, bool links, bool is_in_call) {
    uint32_t next = jump.address + (search->loop->cause->process->machine->delay_slots ? 8 : 4);
    bool is_indirect = operation_has_operand(jump.operation, OPERAND_RS) &&
                       INSTRUCTION_FORMS[jump.operation].class == CLASS_JUMP;
    bool is_always = jump.operation == OP_J || (jump.operation == OP_BEQ && jump.rs == jump.rt) ||
                     (jump.operation == OP_BGEZ && jump.rs == REGISTER_ZERO);
    if (is_indirect && !links) {
        search->way.leaves |= jump.rs != REGISTER_RA || (search->return_leaves && !is_in_call);
        return;
    }
    if (!is_indirect) {
        add_path(search, jump.immediate, is_in_call || links);
    }
    if (!is_always) {
        add_path(search, next, is_in_call);
    }
}

static bool is_exit_service(uint32_t number) {
    return number == 10 || number == 17 || number == 4001 || number == 4246;
}

static void follow_path(Search *search, Path path) {
    enum { LONGEST_PATH = 1024 };
    Machine *machine = search->loop->cause->process->machine;
    for (uint32_t address = path.address; address - path.address < 4 * LONGEST_PATH; address += 4) {
        const Site *site = loop_site(search->loop, address);
        if (site && is_repeated(search->loop, site)) {
            return;
        }
        uint32_t word = machine_word(machine, address);
        Instruction instruction = instruction_decode(word, address);
        Operation operation = instruction.operation;
        Register target = instruction_registers(operation, word).writes[0];
        if (word == END_OF_TEXT_WORD ||
            (target == REGISTER_V0 && instruction.rs == REGISTER_ZERO &&
             is_exit_service(instruction.immediate) &&
             operation_of(machine_word(machine, address + 4)) != OP_JR &&
             !operation_has_operand(operation, OPERAND_RD))) {
            search->way.leaves = true;
            return;
        }
        search->way.stores |= INSTRUCTION_FORMS[operation].class == CLASS_STORE;
        if (target < REGISTER_F0 && !search->way.writers[target]) {
            search->way.writers[target] = address;
        }
        if (operation_has_delay_slot(operation)) {
            follow_jump(search, instruction, target != REGISTER_ZERO, path.is_in_call);
            return;
        }
    }
    search->way.leaves = true; // Nothing is known, so it may.
}

OtherWay explore_other_way(const Loop *loop, const Site *site) {
    enum { MOST_PATHS = 256 };
    Instruction branch = site->first->instruction;
    // If the procedure has returned since the branch first ran, then the loop is in its caller.
    Search search = {loop, .return_leaves = true};
    for (const Event *event = site->first; event < loop->end && search.return_leaves; event++) {
        search.return_leaves = event->depth >= site->first->depth;
    }
    uint32_t next = branch.address + (loop->cause->process->machine->delay_slots ? 8 : 4);
    add_path(&search, site->was_taken ? next : branch.immediate, false);
    for (size_t i = 0; i < search.paths.count && !search.way.leaves; i++) {
        follow_path(&search, search.paths.items[i]);
        search.way.leaves |= i == MOST_PATHS;
    }
    array_free(&search.paths);
    return search.way;
}

// ---- The loop ----

static bool is_wider(const Event *jump, const Event *other) {
    if (jump->depth != other->depth) {
        return jump->depth < other->depth;
    }
    return jump->instruction.address - jump->instruction.immediate >
           other->instruction.address - other->instruction.immediate;
}

// A call whose every run is deeper than the one before has not been returning.
static bool is_recursion(const Site *site) {
    return event_is_call(site->runs[0]) && site->runs[0]->depth > site->runs[1]->depth &&
           site->runs[1]->depth > site->runs[2]->depth &&
           site->runs[0]->depth - site->first->depth + 1 >= site->count;
}

static void find_closing(Loop *loop) {
    for (size_t i = 0; i < loop->sites.count; i++) {
        const Site *site = &loop->sites.items[i];
        const Event *jump = site->runs[0];
        if (!is_repeated(loop, site)) {
            continue;
        }
        if (is_recursion(site)) {
            loop->closing = jump;
            return;
        }
        bool goes_back = site->was_taken && !jump->registers.writes[0] &&
                         jump->instruction.immediate <= jump->instruction.address;
        if (goes_back && (!loop->closing || is_wider(jump, loop->closing))) {
            loop->closing = jump;
        }
    }
}

// If the program has left the loop and come back, its exit test has gone both ways. This finds the
// latest event outside the loop, so that only the turns since then are looked at.
static const Event *latest_absence(const Loop *loop) {
    const Event *first_turn = loop_site(loop, loop->closing->instruction.address)->first;
    bool has_rare_site = false;
    for (size_t i = 0; i < loop->sites.count; i++) {
        has_rare_site |= loop->sites.items[i].count < RUNS_COMPARED;
    }
    for (const Event *event = loop->closing; has_rare_site && event > first_turn; event--) {
        if (!event->is_in_handler &&
            loop_site(loop, event->instruction.address)->count < RUNS_COMPARED) {
            return event;
        }
    }
    return NULL;
}

static void find_turns(Loop *loop, Cause *cause, const Event *first) {
    enum { MOST_TRIES = 4 };
    for (int i = 0; i < MOST_TRIES; i++) {
        *loop = (Loop){cause, first, .end = cause->trail.events.items + cause->trail.events.count};
        Site *site = NULL;
        for (const Event *event = first; event < loop->end; event++) {
            site = site_of(loop, event, site);
            add_run(site, event);
        }
        find_closing(loop);
        const Event *absence = loop->closing ? latest_absence(loop) : NULL;
        if (!absence) {
            return;
        }
        first = absence + 1;
        loop->closing = NULL;
        loop_free(loop);
    }
}

void loop_find(Loop *loop, Cause *cause, const Event *first) {
    enum { MOST_BRANCHES = 64 };
    find_turns(loop, cause, first);
    size_t branches = 0;
    for (size_t i = 0; loop->closing && i < loop->sites.count; i++) {
        const Site *site = &loop->sites.items[i];
        if (!is_one_way_branch(loop, site)) {
            continue;
        }
        if (++branches > MOST_BRANCHES) {
            loop->closing = NULL; // It is too large to say anything short about.
        } else if (explore_other_way(loop, site).leaves) {
            ExitTest test = examine_test(loop, site);
            array_push(&loop->tests, test);
        }
    }
}

void loop_free(Loop *loop) {
    array_free(&loop->sites);
    array_free(&loop->tests);
    map_free(&loop->by_address);
}
