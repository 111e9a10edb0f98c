// The personality of `hilo mars`.

#include "hilo/drop_ins.h"
#include "process/course/course.h"

const Quirks MARS_QUIRKS = {
    COURSE_QUIRKS,
    .nested_exception_sets_epc = true,
    .conversions_saturate = true,
    .status_writable = UINT32_MAX,
    .single_nan = 0x7fc00000,
    .double_nan = 0x7ff8000000000000,
};

#define COMPACT_LAYOUT                                                                             \
    .small_data = 0x1000, .kernel_text = 0x4000, .kernel_data = 0x5000, .global_pointer = 0x1800

const MemoryConfiguration MEMORY_CONFIGURATIONS[MEMORY_CONFIGURATION_COUNT] = {
    {.name = "Default",
     .layout = {0x00400000, 0x10000000, 0x10010000, 0x80000000, 0x90000000, 0x10008000},
     .heap = 0x10040000,
     .stack_pointer = 0x7fffeffc,
     .handler = EXCEPTION_VECTOR,
     .text_end = 0x00800000,
     .data_end = 0x10400000},
    {.name = "CompactDataAtZero",
     .layout = {COMPACT_LAYOUT, .text = 0x3000, .data = 0},
     .heap = 0x2000,
     .stack_pointer = 0x2ffc,
     .handler = COMPACT_EXCEPTION_VECTOR,
     .text_end = 0x4000,
     .data_end = 0x3000,
     .memory_end = 0x8000},
    {.name = "CompactTextAtZero",
     .layout = {COMPACT_LAYOUT, .text = 0, .data = 0x2000},
     .heap = 0x3000,
     .stack_pointer = 0x3ffc,
     .handler = COMPACT_EXCEPTION_VECTOR,
     .text_end = 0x1000,
     .data_end = 0x4000,
     .memory_end = 0x8000},
};

// A compact configuration has its own memory, heap and handler.
static void make_compact(Process *process, const MemoryConfiguration *configuration) {
    Memory *memory = process->machine->memory;
    for (uint32_t page = 0; page < configuration->memory_end; page += PAGE_BYTES) {
        if (!memory_permissions(memory, page)) {
            memory_map(memory, page, PAGE_BYTES, DATA_PERMISSIONS);
        }
    }
    process->state.heap_start = process->state.heap_end = configuration->heap;
}

static void mars_load(Process *process, const LoadOptions *options) {
    const MemoryConfiguration *configuration = ((MarsPersonality *)process->personality)->memory;
    uint32_t *registers = process->machine->processor.registers;
    course_lay_out(process, options);
    registers[REGISTER_FP] = registers[REGISTER_RA] = 0;
    if (configuration->memory_end) {
        make_compact(process, configuration);
    }
    const Section *handler = image_section_at(process->image, configuration->handler);
    process->machine->exception_vector =
        handler && section_is_code(handler) ? configuration->handler : 0;
}

static void read_line_for_character(Process *process) {
    static const char WANTED[] = "a character";
    const char *line = read_line_for(process, WANTED, false);
    if (line && accept_input(process, *line != '\0', WANTED, line)) {
        set_result(process, REGISTER_V0, (uint8_t)*line);
    }
}

static bool is_open_flag(uint32_t flags) {
    return flags == MARS_READ || flags == MARS_WRITE || flags == MARS_APPEND;
}

static void mars_syscall(Process *process) {
    const uint32_t *registers = process->machine->processor.registers;
    if (registers[REGISTER_V0] == SYSCALL_READ_CHARACTER) {
        read_line_for_character(process);
    } else if (registers[REGISTER_V0] != SYSCALL_OPEN || is_open_flag(registers[REGISTER_A1])) {
        course_syscall(process);
    } else if (get_string_argument(process, REGISTER_A0)) {
        set_result(process, REGISTER_V0, -1);
    }
}

void imitate_mars(MarsPersonality *mars, const MemoryConfiguration *memory, LoadOptions *load) {
    mars->personality =
        (Personality){.load = mars_load, .syscall = mars_syscall, .exception = course_exception};
    mars->memory = memory;
    mars->dialect = *dialect_settings(DIALECT_MARS);
    mars->dialect.quirks = MARS_QUIRKS;
    mars->dialect.stack_pointer = memory->stack_pointer;
    mars->dialect.latin1_console = true;
    mars->dialect.polls_to_wake = 1 << 16;
    load->personality = &mars->personality;
    load->dialect = &mars->dialect;
}
