// The personality of a course's programs: the textbook's memory layout, and the syscalls of SPIM
// and MARS together. Where those two disagree, the Dialect decides.

#include "process/course/course.h"
#include "hilo/link.h"
#include "hilo/runtime.h"
#include "process/linux/linux.h"

enum {
    USABLE_DATA_BYTES = 4 << 20, // Programs for MARS use this much without asking.
    HEAP_ALIGNMENT = 64 << 10
};

// ---- Loading ----

static void map_usable_data(Memory *memory, uint32_t address) {
    memory_map(memory, address, USABLE_DATA_BYTES, DATA_PERMISSIONS);
}

// Memory that course programs expect whether or not they declare it. Text then takes its share.
static void map_undeclared_memory(Process *process) {
    Memory *memory = process->machine->memory;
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
    memory_map(memory, STACK_END, PAGE_BYTES,
               DATA_PERMISSIONS); // Many store just above their first $sp.
    memory_map(memory, DEVICE_BASE, -DEVICE_BASE, DATA_PERMISSIONS);
}

// The heap follows static data, unless that was put far from its usual place.
static void move_heap_past(Process *process, const Section *section) {
    if (section->address < process->stack_start &&
        section->address < process->state.heap_start + USABLE_DATA_BYTES) {
        start_heap_past(process,
                        align_up((uint64_t)section->address + section->size, HEAP_ALIGNMENT));
    }
}

static void load_sections(Process *process, bool writable_text) {
    Memory *memory = process->machine->memory;
    const Object *image = process->image;
    map_undeclared_memory(process);
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        if (section_is_code(section)) {
            memory_map(memory, section->address, section->size,
                       MAY_READ | MAY_EXECUTE | (writable_text ? MAY_WRITE : 0));
        }
    }
    start_heap_past(process, process->dialect->heap_base);
    for (size_t i = 0; i < image->sections.count; i++) {
        const Section *section = &image->sections.items[i];
        if (!section_is_code(section) && section->size > 0) {
            map_beside_others(memory, section->address, section->size, DATA_PERMISSIONS);
            move_heap_past(process, section);
        }
        if (claim_memory(process, section->size)) {
            memory_poke(memory, section->address, section->bytes.bytes, section->bytes.length);
        }
    }
}

static void set_registers(Process *process) {
    const Object *image = process->image;
    uint32_t *registers = process->machine->processor.registers;
    const Symbol *end = object_find_symbol(image, slice_of(END_OF_TEXT_LABEL));
    registers[REGISTER_GP] = image->global_pointer;
    registers[REGISTER_FP] = registers[REGISTER_SP];
    registers[REGISTER_RA] = end ? end->value : 0;
    if (process->dialect->follows_c_convention) {
        registers[REGISTER_T9] = image->entry;
    }
}

void course_lay_out(Process *process, const LoadOptions *options) {
    map_stack(process, DATA_PERMISSIONS);
    load_sections(process, options->writable_text);
    if (!options->no_devices) {
        devices_attach(process);
    }
    place_arguments(process, options);
    set_registers(process);
}

static bool is_in_built_in_code(const Process *process) {
    return image_is_built_in(process->image, process->machine->processor.pc);
}

static void run_built_in_code(Process *process, int most_instructions) {
    for (int i = 0; i < most_instructions && is_in_built_in_code(process); i++) {
        machine_interpret(process->machine, 1);
    }
}

void course_run_startup(Process *process) {
    Machine *machine = process->machine;
    run_built_in_code(process, STARTUP_BYTES / 4);
    if (is_in_built_in_code(process) &&
        object_find_symbol(process->image, slice_of(CALL_MAIN_LABEL))) {
        run_built_in_code(process, CALL_MAIN_INSTRUCTIONS);
    }
    if (!is_in_built_in_code(process)) {
        machine->processor.instructions = 0;
    }
}

static void course_load(Process *process, const LoadOptions *options) {
    course_lay_out(process, options);
    course_run_startup(process);
}

// ---- Syscalls ----

Service *find_course_service(const Process *process, uint32_t number) {
    Service *service = find_basic_service(number);
    if (!service) {
        service = find_extended_service(number);
    }
    return service ? service : find_library_service(process, number);
}

// Hand-written code for GNU as often makes Linux's syscalls, whose numbers are free here.
void course_syscall(Process *process) {
    uint32_t number = get_argument(process, REGISTER_V0);
    Service *service = find_course_service(process, number);
    if (service) {
        service(process);
    } else if (number >= FIRST_LINUX_SYSCALL && number <= LAST_LINUX_SYSCALL) {
        serve_linux(process);
    } else {
        fail_syscall(process, ENDING_UNKNOWN_SYSCALL, "there is no syscall number %d",
                     (int32_t)number);
    }
}

const Personality COURSE_PERSONALITY = {
    .load = course_load, .syscall = course_syscall, .exception = course_exception};
