// The personality of Linux executables: it loads segments, and builds the stack that the kernel
// gives a new process. A dynamically linked one starts in Linux's own loader, ld.so, which maps the
// libraries with ordinary syscalls and then jumps to the program.

#include "process/course/course.h"
#include "process/linux/signals.h"

// Linux's keys for the auxiliary vector.
enum {
    AT_NULL = 0,
    AT_PHDR = 3,
    AT_PHENT = 4,
    AT_PHNUM = 5,
    AT_PAGESZ = 6,
    AT_BASE = 7,
    AT_ENTRY = 9,
    AT_UID = 11,
    AT_EUID = 12,
    AT_GID = 13,
    AT_EGID = 14,
    AT_CLKTCK = 17,
    AT_SECURE = 23,
    AT_RANDOM = 25,
    AT_EXECFN = 31
};
enum { PROGRAM_HEADER_BYTES = 32 };

static void load_segments(Process *process, bool writable_text) {
    Memory *memory = process->machine->memory;
    const DynamicLinking *dynamic = &process->image->dynamic;
    uint32_t heap_limit = dynamic->loader ? dynamic->loader_address : process->stack_start;
    for (size_t i = 0; i < process->image->segments.count; i++) {
        const Segment *segment = &process->image->segments.items[i];
        if (segment->size > 0 && claim_memory(process, segment->size)) {
            map_beside_others(memory, segment->address, segment->size,
                              MAY_READ | (segment->writable || writable_text ? MAY_WRITE : 0) |
                                  (segment->executable ? MAY_EXECUTE : 0));
            memory_poke(memory, segment->address, segment->bytes.start, segment->bytes.length);
            if (segment->address < heap_limit) {
                start_heap_past(process,
                                align_up((uint64_t)segment->address + segment->size, PAGE_BYTES));
            }
        }
    }
}

static void add_auxiliary_vector(Process *process, StackWords *words) {
    // Not random at all, so that a run can be repeated.
    uint32_t random_bytes = push_bytes(process, "hilo is not Linux", 16);
    const Object *image = process->image;
    const uint32_t pairs[][2] = {{AT_PHDR, image->program_headers},
                                 {AT_PHENT, PROGRAM_HEADER_BYTES},
                                 {AT_PHNUM, image->program_header_count},
                                 {AT_PAGESZ, PAGE_BYTES},
                                 {AT_BASE, image->dynamic.loader_address},
                                 {AT_ENTRY, image->entry},
                                 {AT_UID, USER_ID},
                                 {AT_EUID, USER_ID},
                                 {AT_GID, USER_ID},
                                 {AT_EGID, USER_ID},
                                 {AT_CLKTCK, 100},
                                 {AT_SECURE, 0},
                                 {AT_RANDOM, random_bytes},
                                 {AT_EXECFN, words->items[1]},
                                 {AT_NULL, 0}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        array_push(words, pairs[i][0]);
        array_push(words, pairs[i][1]);
    }
}

// From $sp up there are argc, argv, the environment, the auxiliary vector, and the strings.
static void build_stack(Process *process, const LoadOptions *options) {
    process->machine->processor.registers[REGISTER_SP] = STACK_TOP;
    uint32_t name = push_string(process, options->name ? options->name : "");
    StackWords words = push_arguments(process, name, &options->arguments);
    for (size_t i = 0; i < options->environment.count; i++) {
        array_push(&words, push_string(process, options->environment.items[i]));
    }
    array_push(&words, 0);
    add_auxiliary_vector(process, &words);
    push_words(process, &words, 16);
    array_free(&words);
}

static void linux_load(Process *process, const LoadOptions *options) {
    // gcc builds trampolines for nested functions on the stack.
    map_stack(process, DATA_PERMISSIONS | MAY_EXECUTE);
    load_segments(process, options->writable_text);
    build_stack(process, options);
    buffer_append_text(&kernel_of(process)->program_path, process->image->name);
    if (process->image->dynamic.loader) {
        machine_jump(process->machine, process->image->dynamic.loader_entry);
        process->limits.steps += process->limits.loader_steps;
    }
}

// A course may link hand-written code with GNU ld, so its syscalls work here too.
static void linux_syscall(Process *process) {
    Service *service = find_course_service(process, get_argument(process, REGISTER_V0));
    if (service) {
        service(process);
    } else {
        serve_linux(process);
    }
}

static void linux_exception(Process *process) {
    if (process->state.ending != ENDING_EXCEPTION || !handle_fault(process)) {
        course_exception(process);
    }
}

const Personality LINUX_PERSONALITY = {.load = linux_load,
                                       .syscall = linux_syscall,
                                       .exception = linux_exception,
                                       .programs_bring_runtime = true};
