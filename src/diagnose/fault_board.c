// Explains the faults that mean something else on a board, where there is no operating system and
// the memories are the board's own.

#include "diagnose/fault.h"

static void note_memories(Fault *fault, Permission needed) {
    Buffer text = {0};
    board_format_memories(&text, fault->image->board, needed);
    report_note(fault->diagnostics, "%s", buffer_text(&text));
    buffer_free(&text);
}

static void explain_access(Fault *fault) {
    uint32_t address = fault->exception.address;
    Register base = fault->instruction.rs;
    report_fault(fault, "address", "%s cannot %s 0x%08x, where the board has no memory for data",
                 fault->mnemonic, fault->exception.needed == MAY_WRITE ? "store at" : "load from",
                 address);
    note_memories(fault, MAY_READ);
    bool is_pointer = base == REGISTER_SP || base == REGISTER_GP || base == REGISTER_FP;
    if (is_pointer && fault->image->board->registers[base] == 0 &&
        fault->registers[base] + INT16_MAX <= INT16_MAX) {
        report_note(fault->diagnostics,
                    "%s starts at 0 on this board, so the program must give it an address first",
                    register_name(base));
    }
}

static void explain_fetch(Fault *fault) {
    report_fault(fault, "jump",
                 "the program went on to 0x%08x, where the board has no memory for instructions",
                 fault->exception.address);
    note_memories(fault, MAY_EXECUTE);
}

static void explain_board_syscall(Fault *fault) {
    report_fault(fault, "syscall",
                 "syscall raised an exception, because a board has no system to serve it");
    report_note(fault->diagnostics, "a program on a board ends at its last instruction, or at a "
                                    "jump to itself, as in 'done: j done'");
}

bool explain_on_board(Fault *fault) {
    const Board *board = fault->image->board;
    Exception exception = fault->exception;
    if (exception.code == EXCEPTION_SYSCALL) {
        explain_board_syscall(fault);
    } else if (exception.needed && !exception.alignment) {
        (exception.needed == MAY_EXECUTE ? explain_fetch : explain_access)(fault);
    } else if (exception.code == EXCEPTION_RESERVED_INSTRUCTION &&
               fault->instruction.operation != OP_INVALID &&
               board->lacks[fault->instruction.operation]) {
        report_fault(fault, "instruction", "%s is not among the instructions of the board %s",
                     fault->mnemonic, board->name);
    } else {
        return false;
    }
    return true;
}

void note_board_vector(Fault *fault) {
    const Machine *machine = fault->process->machine;
    const Board *board = fault->image->board;
    uint32_t vector =
        board->has_boot_vector ? machine_vector(machine, fault->exception.code) : board->vector;
    if (vector && machine->processor.nested_pc) {
        report_note(fault->diagnostics, "this came while an earlier exception was being handled");
    } else if (vector) {
        report_note(fault->diagnostics,
                    "the processor would now go to 0x%08x, but the program has no handler there",
                    vector);
    }
}
