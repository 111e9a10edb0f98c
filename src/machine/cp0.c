// Coprocessor 0: the timer, interrupts, and the way into an exception handler.

#include "machine/cp0.h"

#define CAUSE_IN_DELAY_SLOT 0x80000000U
#define CAUSE_INTERRUPT_VECTOR 0x800000U
#define COUNT_PERIOD (1ULL << 32)

// Count is not stored, but worked out from the clock, so that it costs nothing to keep.
uint32_t machine_control_register(const Machine *machine, unsigned number) {
    const Processor *processor = &machine->processor;
    return number == CP0_COUNT ? (uint32_t)machine_clock(machine) + processor->count_offset
                               : processor->cp0[number];
}

static void set_timer(Machine *machine) {
    uint32_t distance =
        machine->processor.cp0[CP0_COMPARE] - machine_control_register(machine, CP0_COUNT);
    machine->processor.timer_due = machine_clock(machine) + (distance ? distance : COUNT_PERIOD);
}

// The bits that mtc0 may change. In Status they are CU1, CU0, BEV, the interrupt mask, UM, ERL, EXL
// and IE: the rest belong to hardware that this machine lacks.
static uint32_t writable_bits(const Machine *machine, unsigned number) {
    enum { STATUS_WRITABLE = 0x3040ff17 };
    const Quirks *quirks = &machine->quirks;
    switch (number) {
    case CP0_STATUS:
        return quirks->status_writable ? quirks->status_writable : STATUS_WRITABLE;
    case CP0_CAUSE:
        if (machine->has_boot_vector) {
            return CAUSE_SOFTWARE_INTERRUPTS | CAUSE_INTERRUPT_VECTOR;
        }
        return quirks->handlers_clear_cause ? UINT32_MAX : CAUSE_SOFTWARE_INTERRUPTS;
    case CP0_BAD_ADDRESS:
        return quirks->handlers_clear_cause ? UINT32_MAX : 0;
    default:
        return UINT32_MAX;
    }
}

void machine_set_control_register(Machine *machine, unsigned number, uint32_t value) {
    Processor *processor = &machine->processor;
    if (number == CP0_COUNT) {
        processor->count_offset = value - (uint32_t)machine_clock(machine);
    } else {
        uint32_t writable = writable_bits(machine, number);
        processor->cp0[number] = (processor->cp0[number] & ~writable) | (value & writable);
    }
    if (number == CP0_COMPARE) {
        processor->cp0[CP0_CAUSE] &= ~CAUSE_TIMER;
    }
    if (number == CP0_COMPARE || (number == CP0_COUNT && processor->timer_due)) {
        set_timer(machine);
    }
}

// A branch must run again if its delay slot is to, so EPC is then the branch's address. An
// exception that comes during another leaves EPC alone, so that the first one's way back is not
// lost.
void machine_record_exception(Machine *machine, Exception exception) {
    Processor *processor = &machine->processor;
    uint32_t *cause = &processor->cp0[CP0_CAUSE];
    bool is_nested = processor->cp0[CP0_STATUS] & STATUS_EXCEPTION_LEVEL;
    if (!is_nested || machine->quirks.nested_exception_sets_epc) {
        bool in_slot = machine_in_delay_slot(machine);
        processor->cp0[CP0_EPC] = in_slot ? processor->pc - 4 : processor->pc;
        *cause = (*cause & ~CAUSE_IN_DELAY_SLOT) | (in_slot ? CAUSE_IN_DELAY_SLOT : 0);
    }
    *cause &= CAUSE_IN_DELAY_SLOT | CAUSE_INTERRUPTS |
              (machine->has_boot_vector ? CAUSE_INTERRUPT_VECTOR : 0);
    *cause |= exception.code << 2;
    processor->nested_pc = is_nested ? processor->pc : 0;
    if (exception.needed) {
        processor->cp0[CP0_BAD_ADDRESS] = exception.address;
    }
}

uint32_t machine_vector(const Machine *machine, ExceptionCode code) {
    const uint32_t *cp0 = machine->processor.cp0;
    if (!machine->has_boot_vector) {
        return machine->exception_vector;
    }
    uint32_t vector =
        cp0[CP0_STATUS] & STATUS_BOOT_VECTOR ? BOOT_EXCEPTION_VECTOR : EXCEPTION_VECTOR;
    bool has_own = code == EXCEPTION_INTERRUPT && cp0[CP0_CAUSE] & CAUSE_INTERRUPT_VECTOR;
    return has_own ? vector + 0x80 : vector;
}

void enter_handler(Machine *machine, Exception exception) {
    machine_record_exception(machine, exception);
    machine->processor.cp0[CP0_STATUS] |= STATUS_EXCEPTION_LEVEL;
    machine_jump(machine, machine_vector(machine, exception.code));
}

void machine_interrupt(Machine *machine) {
    enter_handler(machine, (Exception){.code = EXCEPTION_INTERRUPT});
}

// A reset leaves the processor at error level, with ErrorEPC undefined. So eret goes there only if
// the program has set it, and a handler works as it does on the many processors that have no ERL.
uint32_t leave_handler(Machine *machine) {
    uint32_t *cp0 = machine->processor.cp0;
    if (machine->has_boot_vector && cp0[CP0_STATUS] & STATUS_ERROR_LEVEL && cp0[CP0_ERROR_EPC]) {
        cp0[CP0_STATUS] &= ~STATUS_ERROR_LEVEL;
        return cp0[CP0_ERROR_EPC];
    }
    cp0[CP0_STATUS] &= ~STATUS_EXCEPTION_LEVEL;
    return cp0[CP0_EPC];
}

uint32_t machine_enabled_interrupts(const Machine *machine) {
    uint32_t status = machine->processor.cp0[CP0_STATUS];
    uint32_t levels = STATUS_EXCEPTION_LEVEL | (machine->has_boot_vector ? STATUS_ERROR_LEVEL : 0);
    bool are_enabled = machine->exception_vector &&
                       (status & (STATUS_INTERRUPTS_ENABLED | levels)) == STATUS_INTERRUPTS_ENABLED;
    return are_enabled ? status & CAUSE_INTERRUPTS : 0;
}

static bool interrupt_is_due(Machine *machine) {
    Processor *processor = &machine->processor;
    if (!(processor->cp0[CP0_STATUS] & STATUS_EXCEPTION_LEVEL)) {
        processor->cp0[CP0_CAUSE] &= ~processor->served_interrupt;
        processor->served_interrupt = 0;
    }
    return processor->cp0[CP0_CAUSE] & machine_enabled_interrupts(machine);
}

uint64_t take_interrupts(Machine *machine) {
    Processor *processor = &machine->processor;
    if (processor->timer_due && machine_clock(machine) >= processor->timer_due) {
        processor->cp0[CP0_CAUSE] |= CAUSE_TIMER;
        processor->timer_due += COUNT_PERIOD;
    }
    if (UNLIKELY(processor->cp0[CP0_CAUSE] & CAUSE_INTERRUPTS) && interrupt_is_due(machine)) {
        if (machine_in_delay_slot(machine)) {
            return 1; // Waiting for the slot spares the branch from running twice.
        }
        machine_interrupt(machine);
    }
    if (!processor->timer_due) {
        return UINT64_MAX;
    }
    // When the clock counts cycles, run only as many instructions as cannot go past Compare.
    uint64_t cycles = processor->timer_due - machine_clock(machine);
    return machine->is_timed ? 1 + (cycles - 1) / (1 + machine->most_extra_cycles) : cycles;
}
