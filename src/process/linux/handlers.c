// Runs a signal's handler. The program is interrupted between two instructions. $sp goes down
// to make room for a frame, and the program is sent to a trampoline that hilo has put in its
// memory:
//
//     move  $sp, $sp      so that an observer sees its new value
//     li    $v0, 4999
//     syscall             saves the registers in the frame, and sets $t9 and $a0 to $a2
//     jalr  $t9           the handler runs like any procedure, and may change the frame
//     nop
//     li    $v0, 4193
//     syscall             rt_sigreturn: loads the registers from the frame, and so goes back
//
// Linux has only the last two, and C++'s unwinder knows a signal's frame by them. The others
// let the trace, the checker and the list of calls follow a handler with no special case.

#include "process/linux/signals.h"

#include <errno.h>

#define TRAMPOLINE MAPPINGS_END

// Places in Linux's struct rt_sigframe, counted in words. Each register has two.
enum {
    FRAME_INFO = 6,
    FRAME_CONTEXT = FRAME_INFO + SIGNAL_INFO_WORDS,
    FRAME_STACK = FRAME_CONTEXT + 2,
    FRAME_PC = FRAME_CONTEXT + 8,
    FRAME_REGISTERS = FRAME_PC + 2,
    FRAME_FLOATS = FRAME_REGISTERS + 64,
    FRAME_FLOAT_STATUS = FRAME_FLOATS + 65,
    FRAME_USED_FLOATS = FRAME_FLOAT_STATUS + 2,
    FRAME_HI = FRAME_USED_FLOATS + 3,
    FRAME_LO = FRAME_HI + 2,
    FRAME_MASK = FRAME_LO + 8,
    FRAME_WORDS = FRAME_MASK + SIGNAL_SET_WORDS,
    FRAME_BYTES = 4 * FRAME_WORDS
};

void map_trampoline(Process *process) {
    enum {
        MOVE_SP = 0x03a0e825,
        LOAD_V0 = 0x24020000,
        SYSCALL = 0xc,
        CALL_T9 = 0x0320f809,
        SIGRETURN = 4193
    };
    uint32_t code[] = {
        MOVE_SP, LOAD_V0 | ENTER_HANDLER_SYSCALL, SYSCALL, CALL_T9, 0, LOAD_V0 | SIGRETURN,
        SYSCALL};
    Memory *memory = process->machine->memory;
    if (!memory_permissions(memory, TRAMPOLINE)) {
        memory_map(memory, TRAMPOLINE, PAGE_BYTES, DATA_PERMISSIONS);
        store_words(process, TRAMPOLINE, code, COUNT_OF(code));
        memory_map(memory, TRAMPOLINE, PAGE_BYTES, MAY_READ | MAY_EXECUTE);
    }
}

// ---- The alternate stack ----

enum { STACK_IN_USE = 1, STACK_DISABLED = 2 };

static uint32_t stack_flags(const Signals *signals, uint32_t stack_pointer) {
    if (!signals->stack_size) {
        return STACK_DISABLED;
    }
    return stack_pointer - signals->stack_start - 1 < signals->stack_size ? STACK_IN_USE : 0;
}

int64_t linux_sigaltstack(Process *process) {
    enum { START, SIZE, FLAGS, END, SMALLEST = 2048 };
    Signals *signals = &kernel_of(process)->signals;
    uint32_t new_address = linux_argument(process, 0);
    uint32_t old_address = linux_argument(process, 1);
    uint32_t old[END] = {signals->stack_start, signals->stack_size,
                         stack_flags(signals, process->machine->processor.registers[REGISTER_SP])};
    if (new_address) {
        uint32_t new[END];
        if (load_words(process, new_address, new, END)) {
            return -EFAULT;
        }
        if (old[FLAGS] == STACK_IN_USE || new[FLAGS] > STACK_DISABLED) {
            return old[FLAGS] == STACK_IN_USE ? -EPERM : -EINVAL;
        }
        if (new[FLAGS] == STACK_DISABLED) {
            new[START] = new[SIZE] = 0;
        } else if (new[SIZE] < SMALLEST) {
            return -ENOMEM;
        }
        signals->stack_start = new[START];
        signals->stack_size = new[SIZE];
    }
    return old_address ? store_words(process, old_address, old, END) : 0;
}

// Where the frame for that signal goes, or 0 if there is no room for it.
static uint32_t place_frame(const Process *process, uint32_t number) {
    enum { GAP = 32 };
    const Signals *signals = &process->state.kernel->signals;
    uint32_t top = process->machine->processor.registers[REGISTER_SP] - GAP;
    if (signals->actions[number].flags & ACTION_ON_OTHER_STACK &&
        stack_flags(signals, top + GAP) == 0) {
        top = signals->stack_start + signals->stack_size;
    }
    uint32_t frame = (top - FRAME_BYTES) & -16U;
    uint32_t room = memory_extent(process->machine->memory, frame, FRAME_BYTES, MAY_WRITE);
    return room == FRAME_BYTES ? frame : 0;
}

// ---- Going to a handler ----

// As on the hardware, a branch runs again if the instruction in its delay slot did not finish.
void start_handler(Process *process, Signal signal) {
    Machine *machine = process->machine;
    Signals *signals = &kernel_of(process)->signals;
    signals->entering = signal;
    signals->interrupted_pc = machine->processor.pc - (machine_in_delay_slot(machine) ? 4 : 0);
    signals->interrupted_v0 = machine->processor.registers[REGISTER_V0];
    signals->interrupted_sp = machine->processor.registers[REGISTER_SP];
    uint32_t frame = place_frame(process, signal.number);
    if (!frame) {
        fail_syscall(process, ENDING_SIGNAL, "the stack has no room for the handler of signal %u",
                     signal.number);
        return;
    }
    machine->processor.registers[REGISTER_SP] = frame;
    machine->processor.link_broken = true;
    machine_jump(machine, TRAMPOLINE);
}

static void save_registers(const Process *process, uint32_t *frame) {
    const Machine *machine = process->machine;
    const Signals *signals = &process->state.kernel->signals;
    const uint32_t *registers = machine->processor.registers;
    set_long(process, frame + FRAME_PC, signals->interrupted_pc);
    for (unsigned i = 1; i < 32; i++) {
        set_long(process, frame + FRAME_REGISTERS + 2 * i, registers[i]);
    }
    set_long(process, frame + FRAME_REGISTERS + 2 * REGISTER_V0, signals->interrupted_v0);
    set_long(process, frame + FRAME_REGISTERS + 2 * REGISTER_SP, signals->interrupted_sp);
    for (unsigned i = 0; i < 32; i += 2) {
        set_long(process, frame + FRAME_FLOATS + 2 * i, float_register(machine, FORMAT_DOUBLE, i));
    }
    frame[FRAME_FLOAT_STATUS] = machine_float_control(machine, FLOAT_CONTROL_STATUS);
    frame[FRAME_USED_FLOATS] = 1;
    set_long(process, frame + FRAME_HI, registers[REGISTER_HI]);
    set_long(process, frame + FRAME_LO, registers[REGISTER_LO]);
}

static void block_for_handler(Signals *signals, uint32_t number) {
    SignalAction *action = &signals->actions[number];
    SignalSet blocked = action->mask;
    for (size_t i = 0; i < SIGNAL_SET_WORDS; i++) {
        blocked.words[i] |= signals->blocked.words[i];
    }
    if (!(action->flags & ACTION_MAY_NEST)) {
        set_add(&blocked, number);
    }
    if (action->flags & ACTION_ONLY_ONCE) {
        action->handler = 0;
    }
    signals->has_temporary_mask = false;
    set_blocked(signals, blocked);
}

int64_t linux_enter_handler(Process *process) {
    Signals *signals = &kernel_of(process)->signals;
    Signal signal = signals->entering;
    if (!signal.number) {
        return -ENOSYS;
    }
    signals->entering.number = 0;
    uint32_t address = process->machine->processor.registers[REGISTER_SP];
    uint32_t frame[FRAME_WORDS] = {[FRAME_STACK] = signals->stack_start,
                                   signals->stack_size,
                                   stack_flags(signals, signals->interrupted_sp)};
    describe_signal(signal, frame + FRAME_INFO);
    save_registers(process, frame);
    memcpy(frame + FRAME_MASK,
           signals->has_temporary_mask ? &signals->usual_mask : &signals->blocked,
           sizeof(SignalSet));
    store_words(process, address, frame, FRAME_WORDS);
    set_result(process, REGISTER_A0, signal.number);
    set_result(process, REGISTER_A1, address + 4 * FRAME_INFO);
    set_result(process, REGISTER_A2, address + 4 * FRAME_CONTEXT);
    set_result(process, REGISTER_T9, signals->actions[signal.number].handler);
    block_for_handler(signals, signal.number);
    return RESULT_NONE;
}

// ---- Coming back ----

int64_t linux_sigreturn(Process *process) {
    Machine *machine = process->machine;
    uint32_t frame[FRAME_WORDS];
    if (load_words(process, machine->processor.registers[REGISTER_SP], frame, FRAME_WORDS)) {
        fail_syscall(process, ENDING_SIGNAL, "a signal's handler returned with a wrong $sp");
        return RESULT_NONE;
    }
    for (unsigned i = 1; i < 32; i++) {
        set_result(process, i, get_long(process, frame + FRAME_REGISTERS + 2 * i));
    }
    for (unsigned i = 0; i < 32; i += 2) {
        uint64_t pair = get_long(process, frame + FRAME_FLOATS + 2 * i);
        set_result(process, REGISTER_F0 + i, pair);
        set_result(process, REGISTER_F0 + i + 1, pair >> 32);
    }
    machine_set_float_control(machine, FLOAT_CONTROL_STATUS, frame[FRAME_FLOAT_STATUS]);
    set_result(process, REGISTER_HI, get_long(process, frame + FRAME_HI));
    set_result(process, REGISTER_LO, get_long(process, frame + FRAME_LO));
    SignalSet blocked;
    memcpy(&blocked, frame + FRAME_MASK, sizeof blocked);
    set_blocked(&kernel_of(process)->signals, blocked);
    machine->processor.link_broken = true;
    machine->processor.next_pc = get_long(process, frame + FRAME_PC);
    return RESULT_NONE;
}

// ---- Faults ----

// gcc puts a code in the trap that guards a division.
static Signal signal_for_trap(Process *process) {
    enum { OVERFLOW_CODE = 6, DIVISION_CODE = 7, BY_ZERO = 1, OVERFLOWED = 2, BREAKPOINT = 1 };
    uint32_t pc = process->machine->processor.pc;
    uint32_t word = machine_word(process->machine, pc);
    bool is_break = process->machine->exception.code == EXCEPTION_BREAKPOINT;
    uint32_t code = operand_value(is_break ? OPERAND_BREAK_CODE : OPERAND_TRAP_CODE, word);
    if (code == DIVISION_CODE || code == OVERFLOW_CODE) {
        return (Signal){SIGNAL_ARITHMETIC, code == DIVISION_CODE ? BY_ZERO : OVERFLOWED, pc};
    }
    return (Signal){SIGNAL_TRAP, BREAKPOINT, pc};
}

static Signal signal_for_float(const Processor *processor) {
    // For inexact, underflow, overflow, division by zero and invalid.
    static const int32_t CODES[] = {6, 5, 4, 3, 7};
    unsigned raised = processor->float_status.cause & processor->float_status.enables;
    return (Signal){SIGNAL_ARITHMETIC, CODES[raised ? 31 - __builtin_clz(raised) : 4],
                    processor->pc};
}

static Signal signal_for_fault(Process *process) {
    enum { MISALIGNED = 1, UNMAPPED = 1, FORBIDDEN = 2, OVERFLOWED = 2, BAD_OPCODE = 1 };
    const Machine *machine = process->machine;
    uint32_t address = machine->exception.address;
    bool is_mapped = memory_permissions(machine->memory, address) != 0;
    switch (machine->exception.code) {
    case EXCEPTION_LOAD_ADDRESS:
    case EXCEPTION_STORE_ADDRESS:
        return machine->exception.alignment
                   ? (Signal){SIGNAL_BUS, MISALIGNED, address}
                   : (Signal){SIGNAL_SEGMENTATION, is_mapped ? FORBIDDEN : UNMAPPED, address};
    case EXCEPTION_OVERFLOW:
        return (Signal){SIGNAL_ARITHMETIC, OVERFLOWED, machine->processor.pc};
    case EXCEPTION_BREAKPOINT:
    case EXCEPTION_TRAP:
        return signal_for_trap(process);
    case EXCEPTION_FLOATING_POINT:
        return signal_for_float(&machine->processor);
    default:
        return (Signal){SIGNAL_ILLEGAL, BAD_OPCODE, machine->processor.pc};
    }
}

bool handle_fault(Process *process) {
    const Signals *signals = &kernel_of(process)->signals;
    Signal signal = signal_for_fault(process);
    if (!has_handler(signals, signal.number) || set_has(&signals->blocked, signal.number) ||
        signals->entering.number || !place_frame(process, signal.number)) {
        return false;
    }
    FloatStatus *floats = &process->machine->processor.float_status;
    floats->cause &= ~(floats->enables | CAUSE_UNIMPLEMENTED);
    process->state.status = PROCESS_RUNNING;
    process->state.exit_status = 0;
    start_handler(process, signal);
    return true;
}
