// Keeps enough of a run to repeat its last stretch: two checkpoints, and the world's answers since
// the older one.
//
//     start ............ older ............ latest ....... fault
//                                           |------->|<-->|
//                                           full speed  trail
//
// The stretch is repeated on a second machine, which never reaches the world. So nothing is printed
// or written twice, and the program stays as it ended. If the repeat does not end in just the same
// way, something from outside changed the run, and the trail is not used.
//
// The gap between checkpoints grows with the memory that they copy, so they cost a right program
// little: under 1% of its time if it is small, and 5% if it fills megabytes. A program with so much
// memory that the gap would take long to repeat gets no more of them.

#include "session/past.h"
#include "hilo/translate.h"

#include <stdlib.h>

// Work is counted in instructions, and in the nanoseconds that syscalls are taken to need.
enum {
    SHORTEST_GAP = 1 << 24,
    GAP_PER_PAGE_TOUCHED = 1 << 16,
    GAP_PER_PAGE_COPIED = 1 << 18,
    MOST_TRANSLATED = 1 << 30, // The most work that is repeated,
    MOST_INTERPRETED = 1 << 27,
    MOST_TIMED = 1 << 25,
    WORTH_TRANSLATING = 1 << 17,

    MOST_PAGES_TOUCHED = MOST_TRANSLATED / GAP_PER_PAGE_TOUCHED,
    MOST_PAGES_COPIED = MOST_TRANSLATED / GAP_PER_PAGE_COPIED,
    MOST_RECORDED = 16 << 20, // Bytes.
    MOST_EDITS = 32           // Changes from outside that each get a checkpoint.
};

typedef struct {
    Processor processor;
    SystemState system;
    Regions regions;
    PageNumbers pages; // Those that can change and are not all zeros,
    Buffer bytes;      // and what they hold.
    Timing *timing;    // Only if the program has a handler, since the timer then goes by cycles.
    RecordPosition position;
} Checkpoint;

struct SessionPast {
    Past past; // First, so that its address is also this struct's.
    Session *session;
    Host world;
    Record record;
    RecordPosition now;
    bool has_whole_record;
    bool is_filling_up;         // The record is, so the next checkpoint starts a new one.
    Checkpoint *older, *latest; // Either may be NULL. With no latest, no answers are kept.
    Buffer spare_bytes;         // The next one's. New memory would cost more than the copying.
    uint64_t work_at_latest;    // Even if it could not be taken.
    size_t pages_copied;
    unsigned edits;
    uint32_t pc, registers[REGISTER_F0]; // As the last run left them.
};

static uint64_t work_done(const Processor *processor, const SystemState *state) {
    return processor->instructions + state->syscall_time;
}

static bool can_change(const Memory *memory, uint32_t page) {
    return memory_permissions(memory, page << PAGE_BITS) & (MAY_WRITE | IS_DEVICE);
}

// ---- Checkpoints ----

static void checkpoint_free(Checkpoint *checkpoint) {
    if (checkpoint) {
        system_state_free(&checkpoint->system);
        array_free(&checkpoint->regions);
        array_free(&checkpoint->pages);
        buffer_free(&checkpoint->bytes);
        timing_free(checkpoint->timing);
        free(checkpoint);
    }
}

static bool copy_memory(Checkpoint *checkpoint, const Memory *memory) {
    static const uint8_t ZEROS[PAGE_BYTES];
    const Regions *regions = memory_regions(memory);
    for (size_t i = 0; i < regions->count; i++) {
        array_push(&checkpoint->regions, regions->items[i]);
    }
    const PageNumbers *touched = memory_touched_pages(memory);
    for (size_t i = 0; i < touched->count; i++) {
        const uint8_t *bytes = memory_peek_page(memory, touched->items[i]);
        if (touched->count > MOST_PAGES_TOUCHED || checkpoint->pages.count > MOST_PAGES_COPIED) {
            return false;
        }
        if (can_change(memory, touched->items[i]) && memcmp(bytes, ZEROS, PAGE_BYTES) != 0) {
            array_push(&checkpoint->pages, touched->items[i]);
            buffer_append(&checkpoint->bytes, bytes, PAGE_BYTES);
        }
    }
    return true;
}

static void drop_checkpoints(SessionPast *past) {
    checkpoint_free(past->older);
    checkpoint_free(past->latest);
    past->older = past->latest = NULL;
}

static void drop_record(SessionPast *past) {
    drop_checkpoints(past);
    record_free(&past->record);
    past->now.answers = past->now.data = 0;
    past->has_whole_record = false;
}

static void take_checkpoint(SessionPast *past) {
    const Session *session = past->session;
    Checkpoint *checkpoint = allocate(sizeof *checkpoint);
    checkpoint->bytes = past->spare_bytes;
    past->spare_bytes = (Buffer){0};
    bool is_copied = copy_memory(checkpoint, session->machine->memory);
    past->work_at_latest = work_done(&session->machine->processor, &session->process.state);
    past->pages_copied = checkpoint->pages.count;
    if (past->is_filling_up) {
        drop_record(past);
        past->is_filling_up = false;
    }
    if (!is_copied) {
        checkpoint_free(checkpoint);
        return;
    }

    checkpoint->processor = session->machine->processor;
    system_state_copy(&checkpoint->system, &session->process.state);
    const Timing *clock = session->timing ? session->timing : session->clock;
    if (clock && session->machine->exception_vector) {
        checkpoint->timing = timing_copy(clock);
    }
    checkpoint->position = past->now;
    if (past->older) {
        past->spare_bytes = past->older->bytes;
        past->spare_bytes.length = 0;
        past->older->bytes = (Buffer){0};
    }
    checkpoint_free(past->older);
    past->older = past->latest;
    past->latest = checkpoint;
}

static bool checkpoint_is_due(const SessionPast *past) {
    const Session *session = past->session;
    uint64_t gap =
        SHORTEST_GAP + (uint64_t)past->pages_copied * GAP_PER_PAGE_COPIED +
        (uint64_t)memory_touched_pages(session->machine->memory)->count * GAP_PER_PAGE_TOUCHED;
    // Beside reading megabytes of input, a small checkpoint costs nothing.
    if (past->is_filling_up && past->pages_copied <= MOST_PAGES_COPIED / 4) {
        return true;
    }
    return past->pages_copied <= MOST_PAGES_COPIED &&
           work_done(&session->machine->processor, &session->process.state) -
                   past->work_at_latest >=
               gap;
}

// ---- Running ----

static int64_t serve(void *context, const HostRequest *request) {
    SessionPast *past = context;
    int64_t result = past->world.serve(past->world.context, request);
    if (is_asked_again(request, result)) {
        return result;
    }
    size_t size = request->into && result > 0 ? (size_t)result : 0;
    past->is_filling_up |= record_size(&past->record) + size > MOST_RECORDED / 2;
    if (record_size(&past->record) + size > MOST_RECORDED) {
        drop_record(past);
    }
    if (past->latest || past->has_whole_record) {
        record_add(&past->record, &past->now, request, result);
        record_replay(&past->record, &past->now, request);
    }
    return result;
}

// A test or a user of the library sets registers between runs, and a repeat would not.
static void notice_edit(SessionPast *past) {
    const Processor *processor = &past->session->machine->processor;
    if (past->edits == 0 || processor->pc != past->pc ||
        memcmp(processor->registers, past->registers, sizeof past->registers) != 0) {
        drop_checkpoints(past);
        if (past->edits < MOST_EDITS) {
            past->edits++;
            take_checkpoint(past);
        }
    }
}

ProcessStatus session_past_run(SessionPast *past, uint64_t budget) {
    Process *process = &past->session->process;
    const Processor *processor = &process->machine->processor;
    notice_edit(past);
    past->world = process->host;
    process->host = (Host){serve, past};
    ProcessStatus status = PROCESS_RUNNING;
    do {
        uint64_t slice = least(budget, SHORTEST_GAP);
        budget -= slice;
        status = process_run(process, slice);
        if (status == PROCESS_RUNNING && checkpoint_is_due(past)) {
            take_checkpoint(past);
        }
    } while (status == PROCESS_RUNNING && budget);
    process->host = past->world;
    past->pc = processor->pc;
    memcpy(past->registers, processor->registers, sizeof past->registers);
    return status;
}

// ---- Repeating ----

static void restore(Process *copy, const Checkpoint *checkpoint, const Memory *present) {
    Memory *memory = copy->machine->memory;
    memory_set_regions(memory, &checkpoint->regions);
    const PageNumbers *touched = memory_touched_pages(present);
    for (size_t i = 0; i < touched->count; i++) {
        uint32_t page = touched->items[i];
        if (memory_permissions(memory, page << PAGE_BITS) && !can_change(memory, page)) {
            memory_poke(memory, page << PAGE_BITS, memory_peek_page(present, page), PAGE_BYTES);
        }
    }
    for (size_t i = 0; i < checkpoint->pages.count; i++) {
        memory_poke(memory, checkpoint->pages.items[i] << PAGE_BITS,
                    checkpoint->bytes.bytes + i * PAGE_BYTES, PAGE_BYTES);
    }
    copy->machine->processor = checkpoint->processor;
    system_state_copy(&copy->state, &checkpoint->system);
}

static void run_until(Process *process, uint64_t time) {
    const uint64_t *now = &process->machine->processor.instructions;
    for (ProcessStatus status = PROCESS_RUNNING; *now < time && status <= PROCESS_PAUSED;) {
        status = process_run(process, time - *now);
    }
}

static bool ends_alike(Process *copy, const Process *original) {
    const Machine *machine = original->machine;
    bool is_fault = original->state.status == PROCESS_FAULTED;
    if (is_fault && (process_run(copy, 1) != PROCESS_FAULTED ||
                     copy->machine->exception.address != machine->exception.address)) {
        return false;
    }
    return copy->machine->processor.instructions == machine->processor.instructions &&
           copy->machine->processor.pc == machine->processor.pc;
}

// Chooses the engine, and returns whether that makes it quick enough.
static bool is_soon_repeated(Process *copy, const Checkpoint *checkpoint, uint64_t work) {
    if (checkpoint->timing) {
        return work <= MOST_TIMED;
    }
    bool is_translated = work > WORTH_TRANSLATING && translator_attach(copy->machine, false);
    return work <= (is_translated ? MOST_TRANSLATED : MOST_INTERPRETED);
}

static bool repeat(SessionPast *past, const Checkpoint *checkpoint, uint64_t steps, Trail *trail) {
    const Process *process = &past->session->process;
    const Processor *processor = &process->machine->processor;
    Playback playback = {&past->record, checkpoint->position};
    Process copy;
    if (!process_copy(&copy, process, playback_host(&playback))) {
        return false;
    }
    uint64_t work = work_done(processor, &process->state) -
                    work_done(&checkpoint->processor, &checkpoint->system);
    bool is_repeated = is_soon_repeated(&copy, checkpoint, work);
    Timing *timing = is_repeated && checkpoint->timing ? timing_copy(checkpoint->timing) : NULL;
    if (timing) {
        timing_attach(timing, copy.machine);
    }
    if (is_repeated) {
        restore(&copy, checkpoint, process->machine->memory);
        run_until(&copy, processor->instructions - least(steps, processor->instructions));
        trail_attach(trail, &copy);
        run_until(&copy, processor->instructions);
        trail_detach(trail);
        is_repeated = ends_alike(&copy, process) && !playback.now.has_strayed;
    }
    process_free_copy(&copy);
    timing_free(timing);
    return is_repeated;
}

static bool retrace(Past *base, uint64_t steps, Trail *trail) {
    SessionPast *past = (SessionPast *)base;
    if (!past->latest) {
        return false;
    }
    uint64_t since_latest =
        past->session->machine->processor.instructions - past->latest->processor.instructions;
    return (since_latest < steps && past->older && repeat(past, past->older, steps, trail)) ||
           repeat(past, past->latest, steps, trail);
}

// ---- Beginning and ending ----

SessionPast *session_past_new(Session *session, bool has_digests) {
    SessionPast *past = allocate(sizeof *past);
    *past = (SessionPast){{retrace},
                          session,
                          .record = {.clock_tick = 1, .has_digests = has_digests},
                          .has_whole_record = true};
    session->process.past = &past->past;
    return past;
}

const Record *session_past_record(const SessionPast *past, RecordPosition *end) {
    *end = past->now;
    return past->has_whole_record ? &past->record : NULL;
}

void session_past_free(SessionPast *past) {
    if (past) {
        drop_record(past);
        buffer_free(&past->spare_bytes);
        free(past);
    }
}
