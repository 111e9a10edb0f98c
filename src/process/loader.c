// The loader: makes a process of an image and a machine. The personality lays the image out, with
// the pieces that are here.

#include "process/services.h"

void map_beside_others(Memory *memory, uint32_t address, uint32_t size, unsigned permissions) {
    uint32_t last = address + size - 1;
    unsigned first_has = memory_permissions(memory, address);
    unsigned last_has = memory_permissions(memory, last);
    memory_map(memory, address, size, permissions);
    memory_map(memory, address, 1, permissions | first_has);
    memory_map(memory, last, 1, permissions | last_has);
}

void map_stack(Process *process, unsigned permissions) {
    enum { SMALLEST_STACK = 64 << 10 };
    uint64_t size = align_up(least(process->limits.memory, STACK_BYTES), PAGE_BYTES);
    if (size < SMALLEST_STACK) {
        size = SMALLEST_STACK;
    }
    process->stack_start = STACK_END - size;
    memory_map(process->machine->memory, process->stack_start, size, permissions);
}

void start_heap_past(Process *process, uint64_t address) {
    if (address > process->state.heap_start) {
        process->state.heap_start = process->state.heap_end = address;
    }
}

// MARS's compact layouts have their vector at 0x4180, and so have the processors that students
// build.
static uint32_t find_exception_vector(const Object *image) {
    const Section *usual = image_section_at(image, EXCEPTION_VECTOR);
    if (usual && section_is_code(usual)) {
        return EXCEPTION_VECTOR;
    }
    const Section *compact = image_section_at(image, COMPACT_EXCEPTION_VECTOR);
    return compact && compact->kind == SECTION_KERNEL_TEXT ? COMPACT_EXCEPTION_VECTOR : 0;
}

static const Personality *personality_of(const Object *image) {
    if (image->board) {
        return &BOARD_PERSONALITY;
    }
    return image->is_linux ? &LINUX_PERSONALITY : &COURSE_PERSONALITY;
}

void process_load(Process *process, Machine *machine, const Object *image,
                  const LoadOptions *options) {
    *process = (Process){
        .machine = machine,
        .image = image,
        .personality = options->personality ? options->personality : personality_of(image),
        .dialect = options->dialect ? options->dialect : dialect_settings(image->needs.dialect),
        .limits = options->limits,
        .host = options->host,
        .state.descriptors = {{true, OPEN_READ, HANDLE_INPUT},
                              {true, OPEN_WRITE, HANDLE_OUTPUT},
                              {true, OPEN_WRITE, HANDLE_ERRORS}}};
    machine_reset(machine);
    machine->big_endian = image->needs.big_endian;
    machine->delay_slots = image->needs.delay_slots == DELAY_SLOTS_ON;
    machine->lacks_fpu = image->needs.other_fpu;
    machine->quirks = process->dialect->quirks;
    machine->exception_vector = find_exception_vector(image);
    machine->processor.cp0[CP0_STATUS] = process->dialect->status_register;
    machine_jump(machine, image->entry);
    place_requested_interrupts(process, &options->interrupts);
    process->personality->load(process, options);
}
