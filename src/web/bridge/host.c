// The world that a program in the page sees: its console, its files and the browser's clock.

#include "web/bridge/workbench.h"

enum { NANOSECONDS_PER_MILLISECOND = 1000000, MOST_LOOKS_AT_CLOCK = 16, LONG_TRANSFER = 1 << 14 };

// The worker does the waiting, so that it can still hear the page.
static void wait_for(Workbench *workbench, double milliseconds) {
    workbench->sleep += milliseconds;
    workbench->session.machine->stop_requested = true;
}

// The debugger keeps every answer, so a loop that watches the clock would soon fill memory. It is
// made to wait for the next millisecond instead.
static int64_t tell_time(Workbench *workbench) {
    double now = page_now();
    if (now >= workbench->clock_looked_at + 1) {
        workbench->clock_looked_at = now;
        workbench->looks_at_clock = 0;
    }
    if (++workbench->looks_at_clock >= MOST_LOOKS_AT_CLOCK) {
        wait_for(workbench, 1);
    }
    return (int64_t)(now * NANOSECONDS_PER_MILLISECOND);
}

static int64_t serve(void *context, const HostRequest *request) {
    Workbench *workbench = context;
    if (request->size >= LONG_TRANSFER) {
        wait_for(workbench, 0); // A budget of such instructions would take minutes.
    }
    switch (request->service) {
    case HOST_TIME:
        return tell_time(workbench);
    case HOST_SEED:
        return (workbench->first_seed + ++workbench->seeds_given) * 0x9e3779b97f4a7c15U >> 16;
    case HOST_NOTE:
        keep_note(workbench, request->from, page_now());
        return 0;
    case HOST_SLEEP:
        wait_for(workbench, (double)request->number / NANOSECONDS_PER_MILLISECOND);
        return 0;
    default:
        if (is_disk_request(request)) {
            return disk_serve(&workbench->project->disk, request);
        }
        return console_serve(&workbench->console, request,
                             workbench->session.machine->processor.instructions);
    }
}

// A test has a world of its own, but what it prints is shown.
static int64_t serve_test(void *context, const HostRequest *request) {
    Workbench *workbench = context;
    if (request->service == HOST_WRITE && request->handle <= HANDLE_ERRORS) {
        return serve(context, request);
    }
    Host world = trial_host(workbench->project->assignment.trial);
    return world.serve(world.context, request);
}

Host page_host(Workbench *workbench) {
    return (Host){workbench->project->assignment.trial ? serve_test : serve, workbench};
}

// ---- The console ----

EXPORT("type") void page_type_text(Workbench *workbench, const char *bytes, size_t length) {
    buffer_append(&workbench->console.typed, bytes, length);
}

EXPORT("press")
void page_press_key(Workbench *workbench, const char *bytes, size_t length, bool is_repeat) {
    console_press(&workbench->console, (Slice){bytes, length}, is_repeat);
}

EXPORT("endInput") void page_end_input(Workbench *workbench) {
    workbench->console.has_ended = true;
}

EXPORT("transcript")
const char *page_transcript(Workbench *workbench, double start, double end) {
    console_describe(&workbench->console, start, end, begin_answer(workbench, '['));
    return end_answer(workbench);
}

// ---- Files ----

EXPORT("hasFile") bool page_has_file(Workbench *workbench, const char *name) {
    return disk_find(&workbench->project->disk, name) != NULL;
}

// Those written since the last call, with where their bytes are in the WebAssembly's memory.
EXPORT("writtenFiles") const char *page_written_files(Workbench *workbench) {
    Buffer *json = begin_answer(workbench, '[');
    const Disk *disk = &workbench->project->disk;
    for (size_t i = 0; i < disk->files.count; i++) {
        const DiskFile *file = disk->files.items[i];
        if (file->name && file->changed_at > workbench->changes_told) {
            json_open(json, NULL, '{');
            json_text(json, "name", file->name);
            json_number(json, "address", (uintptr_t)file->contents.bytes);
            json_number(json, "size", file->contents.length);
            json_close(json, '}');
        }
    }
    workbench->changes_told = disk->changes;
    return end_answer(workbench);
}
