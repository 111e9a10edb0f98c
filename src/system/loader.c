// The loader: lays an image out in a machine's memory, sets the registers, and lets the startup
// routine call the program.

#include "system/built_in.h"
#include "system/services.h"

enum {
    DATA = MAY_READ | MAY_WRITE,
    CODE = MAY_READ | MAY_EXECUTE,
    USABLE_DATA_BYTES = 4 << 20, // Programs for MARS use this much without asking.
    HEAP_ALIGNMENT = 64 << 10
};

// Data may share its first or last page with text.
static void map_beside_others(Memory *memory, uint32_t address, uint32_t size,
                              unsigned permissions) {
    uint32_t last = address + size - 1;
    unsigned first_has = memory_permissions(memory, address);
    unsigned last_has = memory_permissions(memory, last);
    memory_map(memory, address, size, permissions);
    memory_map(memory, address, 1, permissions | first_has);
    memory_map(memory, last, 1, permissions | last_has);
}

static void map_usable_data(Memory *memory, uint32_t address) {
    memory_map(memory, address, USABLE_DATA_BYTES, DATA);
}

// Memory that course programs expect whether or not they declare it. Text then takes its share.
static void map_undeclared_memory(Process *process) {
    Memory *memory = &process->machine->memory;
    map_usable_data(memory, DEFAULT_LAYOUT.small_data);
    map_usable_data(memory, DEFAULT_LAYOUT.kernel_data);
    for (size_t i = 0; i < process->image->sections.count; i++) {
        const Section *section = &process->image->sections.items[i];
        bool is_data = section->kind == SECTION_DATA || section->kind == SECTION_READ_ONLY ||
                       section->kind == SECTION_ZEROED;
        if (is_data && !memory_permissions(memory, section->address)) {
            map_usable_data(memory, section->address);
        }
    }
    memory_map(memory, STACK_END, PAGE_BYTES, DATA); // Many store just above their first $sp.
    memory_map(memory, DEVICE_BASE, -DEVICE_BASE, DATA);
}

// The heap follows static data, unless that was put far from its usual place.
static void move_heap_past(Process *process, uint32_t address, uint32_t size, unsigned alignment) {
    uint64_t end = align_up((uint64_t)address + size, alignment);
    if (address < process->stack_start && end > process->state.heap_start &&
        (process->image->is_linux || address < process->state.heap_start + USABLE_DATA_BYTES)) {
        process->state.heap_start = end;
    }
}

static void load_sections(Process *process, bool writable_text) {
    Memory *memory = &process->machine->memory;
    const Object *image = process->image;
    map_undeclared_memory(process);
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        if (section_is_code(section)) {
            memory_map(memory, section->address, section->size, CODE | (writable_text ? DATA : 0));
        }
    }
    process->state.heap_start = process->dialect->heap_base;
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        if (!section_is_code(section) && section->size > 0) {
            map_beside_others(memory, section->address, section->size, DATA);
            move_heap_past(process, section->address, section->size, HEAP_ALIGNMENT);
        }
        if (claim_memory(process, section->size)) {
            memory_poke(memory, section->address, section->bytes.bytes, section->bytes.length);
        }
    }
}

static void load_segments(Process *process, bool writable_text) {
    Memory *memory = &process->machine->memory;
    for (size_t i = 0; i < process->image->segments.count; i++) {
        const Segment *segment = &process->image->segments.items[i];
        if (segment->size > 0 && claim_memory(process, segment->size)) {
            map_beside_others(memory, segment->address, segment->size,
                              MAY_READ | (segment->writable || writable_text ? MAY_WRITE : 0) |
                                  (segment->executable ? MAY_EXECUTE : 0));
            memory_poke(memory, segment->address, segment->bytes.start, segment->bytes.length);
            move_heap_past(process, segment->address, segment->size, PAGE_BYTES);
        }
    }
}

static void map_stack(Process *process) {
    enum { SMALLEST_STACK = 64 << 10 };
    uint64_t size = process->limits.memory < STACK_BYTES ? process->limits.memory : STACK_BYTES;
    size = size < SMALLEST_STACK ? SMALLEST_STACK : align_up(size, PAGE_BYTES);
    process->stack_start = STACK_END - size;
    // gcc builds trampolines for nested functions on the stack.
    memory_map(&process->machine->memory, process->stack_start, size,
               DATA | (process->image->is_linux ? MAY_EXECUTE : 0));
}

static void set_registers(Process *process) {
    const Object *image = process->image;
    Processor *processor = &process->machine->processor;
    processor->cp0[CP0_STATUS] = process->dialect->status_register;
    machine_jump(process->machine, image->entry);
    if (image->is_linux) {
        return;
    }
    processor->registers[REGISTER_GP] = image->global_pointer;
    if (process->dialect->follows_c_convention) {
        processor->registers[REGISTER_T9] = image->entry;
    }
    if (!process->dialect->leaves_links_zero) {
        const Symbol *end = object_find_symbol(image, slice_of(END_OF_TEXT_LABEL));
        processor->registers[REGISTER_RA] = end ? end->value : 0;
        processor->registers[REGISTER_FP] = processor->registers[REGISTER_SP];
    }
}

static bool is_in_built_in_code(const Process *process) {
    return image_is_built_in(process->image, process->machine->processor.pc);
}

static void run_startup(Process *process) {
    Machine *machine = process->machine;
    for (int i = 0; i < STARTUP_BYTES / 4 && is_in_built_in_code(process); i++) {
        machine_interpret(machine, 1);
    }
    if (!is_in_built_in_code(process)) {
        machine->processor.instructions = 0;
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

void process_load(Process *process, Machine *machine, const Object *image,
                  const LoadOptions *options) {
    *process = (Process){.machine = machine,
                         .image = image,
                         .dialect = options->dialect ? options->dialect
                                                     : dialect_settings(image->needs.dialect),
                         .limits = options->limits,
                         .host = options->host,
                         .state.descriptors = {{true, OPEN_READ, HANDLE_INPUT},
                                               {true, OPEN_WRITE, HANDLE_OUTPUT},
                                               {true, OPEN_WRITE, HANDLE_ERRORS}}};
    machine_reset(machine);
    machine->big_endian = image->needs.big_endian;
    machine->delay_slots = image->needs.delay_slots == DELAY_SLOTS_ON;
    machine->lacks_fpu = image->needs.other_fpu;
    machine->habits = process->dialect->habits;
    machine->exception_vector = find_exception_vector(image);

    map_stack(process);
    if (image->is_linux) {
        load_segments(process, options->writable_text);
    } else {
        load_sections(process, options->writable_text);
    }
    if (!image->is_linux && !options->no_devices) {
        devices_attach(process);
    }
    process->state.heap_end = process->state.heap_start;
    place_arguments(process, options);
    set_registers(process);
    run_startup(process);
}
