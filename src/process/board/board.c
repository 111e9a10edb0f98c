// The personality of a bare processor on a board. Nothing stands behind the program: a syscall is
// only an exception, and the program ends by running out of instructions or by standing still.

#include "process/board/board.h"

// ---- Exceptions ----

// A handler whose own instruction fails twice in a row will never get past it.
static bool handler_can_take(const Process *process) {
    const Processor *processor = &process->machine->processor;
    uint32_t vector = machine_vector(process->machine, EXCEPTION_SYSCALL);
    bool is_circling = processor->cp0[CP0_STATUS] & STATUS_EXCEPTION_LEVEL &&
                       processor->nested_pc == processor->pc;
    return vector && has_code_at(process, vector) && !is_circling;
}

static void board_exception(Process *process) {
    Machine *machine = process->machine;
    if (handler_can_take(process)) {
        process->state.status = PROCESS_RUNNING;
        process->state.exit_status = 0;
        machine_trap(machine, machine->exception);
    } else {
        machine_record_exception(machine, machine->exception); // For a debugger to show.
    }
}

static void board_syscall(Process *process) {
    bool is_lacking = board_of(process)->lacks[OP_SYSCALL];
    process->machine->exception =
        (Exception){.code = is_lacking ? EXCEPTION_RESERVED_INSTRUCTION : EXCEPTION_SYSCALL};
    end_process(process, PROCESS_FAULTED, ENDING_EXCEPTION);
}

// ---- A jump to itself ----

bool process_awaits_interrupt(const Process *process, uint32_t address) {
    const Processor *processor = &process->machine->processor;
    uint32_t lines = processor->cp0[CP0_CAUSE] | coming_timer_interrupts(process) |
                     coming_requested_interrupt(process, address);
    if (process->machine->delay_slots) {
        lines |= coming_requested_interrupt(process, address + 4);
    }
    if (processor->timer_due) {
        lines |= CAUSE_TIMER;
    }
    return machine_enabled_interrupts(process->machine) & lines;
}

// `loop: bnez $t0, loop` with `addiu $t0, $t0, -1` in its slot is a loop that ends.
static bool may_change_its_mind(const Decoded *jump, const Decoded *writer) {
    const Instruction *instruction = &jump->instruction;
    if (instruction->operation == OP_BEQ && instruction->rs == instruction->rt) {
        return false;
    }
    for (const uint8_t *number = writer->registers.writes; *number; number++) {
        if (strchr((const char *)jump->registers.reads, *number)) {
            return true;
        }
    }
    return false;
}

static void stand_still(Process *process, const Decoded *jump, const Decoded *last) {
    if (!process_has_ended(process) && !may_change_its_mind(jump, jump) &&
        !may_change_its_mind(jump, last) &&
        !process_awaits_interrupt(process, jump->instruction.address)) {
        end_process(process, PROCESS_EXITED, ENDING_STANDSTILL);
        process->machine->stop_requested = true;
    }
}

static void watch_step(Observer *observer, Machine *machine, const Step *step) {
    Process *process = (Process *)((char *)observer - offsetof(Process, observer));
    const Instruction *instruction = &step->decoded->instruction;
    bool *is_in_slot = &process->state.follows_jump_to_itself;
    if ((step->outcome == OUTCOME_TAKEN && instruction->immediate == instruction->address) ||
        (step->outcome == OUTCOME_INDIRECT && step->rs == instruction->address)) {
        *is_in_slot = machine->delay_slots;
        if (!machine->delay_slots) {
            stand_still(process, step->decoded, step->decoded);
        }
    } else if (UNLIKELY(*is_in_slot)) {
        *is_in_slot = false;
        uint32_t address = instruction->address - 4;
        uint32_t word = machine_word(machine, address);
        Decoded jump = {.instruction = instruction_decode(word, address),
                        .registers = instruction_registers(operation_of(word), word)};
        // An interrupt may have come between the jump and its slot.
        if (step->outcome != OUTCOME_EXCEPTION &&
            operation_has_delay_slot(jump.instruction.operation) &&
            (machine->processor.last_branch == address || step->outcome == OUTCOME_SYSCALL)) {
            stand_still(process, &jump, step->decoded);
        }
    }
}

// ---- Loading ----

static void reset_processor(Process *process) {
    const Board *board = board_of(process);
    Machine *machine = process->machine;
    memcpy(machine->processor.registers, board->registers, sizeof board->registers);
    machine->processor.cp0[CP0_STATUS] = board->status;
    machine->quirks = (Quirks){.status_writable = board->status_writable};
    machine->has_boot_vector = board->has_boot_vector;
    machine->lacks = board->lists_instructions ? board->lacks : NULL;
    // An interrupt must not go where a handler can never be.
    bool may_have_handler =
        has_code_at(process, board->vector) ||
        (!process->image->data_view && board_memory_at(board, board->vector, 4, MAY_WRITE));
    machine->exception_vector = may_have_handler ? board->vector : 0;
}

void board_attach(Process *process) {
    wire_memories(process);
    wire_devices(process);
    process->observer = (Observer){.after_step = watch_step};
    machine_add_observer(process->machine, &process->observer);
}

static void board_load(Process *process, const LoadOptions *options) {
    (void)options;
    // The program may put its stack anywhere, so no address is known to be in it.
    process->stack_start = STACK_END + PAGE_BYTES;
    board_attach(process);
    load_memories(process);
    reset_devices(process);
    reset_processor(process);
}

const Personality BOARD_PERSONALITY = {
    .load = board_load, .syscall = board_syscall, .exception = board_exception, .tick = run_timers};
