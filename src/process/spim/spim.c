// The personality of `hilo spim`.

#include "process/spim/spim.h"
#include "process/course/course.h"

const Quirks SPIM_QUIRKS = {
    COURSE_QUIRKS,
    .sc_keeps_register = true,
    .round_adds_half = true,
    .overflowing_divide_skips = true,
    .likely_always_skips = true,
    .invalid_compare_traps = true,
    .conversions_overflow_to_minimum = true,
    .status_writable = 0xc000ff03,
    .single_nan = 0xffc00000,
    .double_nan = 0xfff8000000000000,
};

static SpimPersonality *spim_of(const Process *process) {
    return (SpimPersonality *)process->personality;
}

// The size flags can only add to the memory that every program gets.
static void enlarge_segments(Process *process, const SpimMachine *sizes) {
    Memory *memory = process->machine->memory;
    uint32_t stack_bytes = align_up(sizes->stack_bytes, PAGE_BYTES);
    if (sizes->data_bytes) {
        memory_map(memory, DEFAULT_LAYOUT.small_data, sizes->data_bytes, DATA_PERMISSIONS);
    }
    if (stack_bytes > STACK_BYTES) {
        process->stack_start = STACK_END - stack_bytes;
        memory_map(memory, process->stack_start, stack_bytes, DATA_PERMISSIONS);
    }
}

static void load_as_spim(Process *process, const LoadOptions *options) {
    SpimPersonality *spim = spim_of(process);
    uint32_t *registers = process->machine->processor.registers;
    course_lay_out(process, options);
    registers[REGISTER_FP] = registers[REGISTER_RA] = 0;
    course_run_startup(process);
    enlarge_segments(process, &spim->machine);
    if (spim->machine.delayed_loads) {
        delayed_loads_attach(&spim->delayed_loads, process->machine);
    }
}

static void spim_syscall(Process *process) {
    if (process->machine->processor.registers[REGISTER_V0] == SYSCALL_OPEN) {
        open_with_host_flags(process);
    } else {
        course_syscall(process);
    }
}

static void announce_exception(Process *process) {
    static const char *const DETAILS[] = {
        [EXCEPTION_LOAD_ADDRESS] = "Unaligned address in inst/data fetch",
        [EXCEPTION_STORE_ADDRESS] = "Unaligned address in store",
        [EXCEPTION_FETCH_BUS] = "Bad address in text read",
        [EXCEPTION_DATA_BUS] = "Bad address in data/stack read",
        [EXCEPTION_RESERVED_INSTRUCTION] = "Reserved instruction execution",
        [EXCEPTION_COPROCESSOR] = "Coprocessor unusable",
        [EXCEPTION_OVERFLOW] = "Arithmetic overflow",
        [EXCEPTION_TRAP] = "Trap",
        [EXCEPTION_FLOATING_POINT] = "Floating point"};
    const Machine *machine = process->machine;
    Exception exception = coded_exception(process);
    Buffer text = {0};
    buffer_format(&text, "Exception occurred at PC=0x%08x\n",
                  (machine->processor.pc & ~3U) - (machine_in_delay_slot(machine) ? 4 : 0));
    if (DETAILS[exception.code]) {
        buffer_format(&text, exception.needed ? "  %s: 0x%08x\n" : "  %s\n",
                      DETAILS[exception.code], exception.address);
    }
    ask_host(process, (HostRequest){HOST_WRITE, .handle = HANDLE_ERRORS, .from = text.bytes,
                                    .size = text.length});
    buffer_free(&text);
}

// SPIM announces an exception whether or not it is handled, and a load that fails gives 0.
static void spim_exception(Process *process) {
    Machine *machine = process->machine;
    if (!exception_is_fatal(process) && !spim_of(process)->machine.quiet) {
        announce_exception(process);
    }
    if (exception_reaches_handler(process) && machine->exception.needed == MAY_READ) {
        uint32_t word = machine_word(machine, machine->processor.pc);
        machine->processor.registers[instruction_registers(operation_of(word), word).writes[0]] = 0;
    }
    course_exception(process);
}

void imitate_spim(SpimPersonality *spim, SpimMachine machine, LoadOptions *load) {
    spim->personality =
        (Personality){.load = load_as_spim, .syscall = spim_syscall, .exception = spim_exception};
    spim->machine = machine;
    spim->dialect = *dialect_settings(DIALECT_SPIM);
    spim->dialect.quirks = SPIM_QUIRKS;
    spim->dialect.strings_keep_returns = true;
    if (machine.data_bytes) {
        spim->dialect.heap_base = DEFAULT_LAYOUT.small_data + align_up(machine.data_bytes, 4);
    }
    load->personality = &spim->personality;
    load->dialect = &spim->dialect;
    load->writable_text = true;
}
