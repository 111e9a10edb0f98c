// Frames, with the registers saved in them. There is no unwind data to say where those are, so each
// procedure's code is read from its start to where it has got, following $sp and noting the stores.

#include "debug/debugger.h"

enum { LONGEST_PROCEDURE = 16 << 10, ARGUMENT_SLOTS = 16 };

// Offsets are from the top of the frame.
typedef struct {
    StackFrame *frame;
    int32_t stack_pointer, frame_pointer;
    bool has_frame_pointer;
    int32_t at_branch; // The stack pointer at the latest conditional branch.
    int32_t constant;  // In $at.
} Reading;

static void note_saved(StackFrame *frame, Register number, uint32_t address) {
    bool is_result = number <= REGISTER_V1; // A compiler's locals pass through these.
    if (is_result || number == REGISTER_SP || address < frame->bottom ||
        address - ARGUMENT_SLOTS >= frame->top) {
        return;
    }
    for (size_t i = 0; i < frame->saved_count; i++) {
        if (frame->saved[i].address == address) {
            frame->saved[i].number = number;
            return;
        }
    }
    if (frame->saved_count < MAX_SAVED_REGISTERS) {
        frame->saved[frame->saved_count++] = (SavedRegister){number, address};
    }
}

static void read_store(Reading *reading, Instruction store) {
    if (store.rs != REGISTER_SP && !(store.rs == REGISTER_FP && reading->has_frame_pointer)) {
        return;
    }
    int32_t base = store.rs == REGISTER_SP ? reading->stack_pointer : reading->frame_pointer;
    uint32_t address = reading->frame->top + base + store.immediate;
    Register number = store.rt + (store.operation == OP_SW ? 0 : REGISTER_F0);
    note_saved(reading->frame, number, address);
    if (store.operation == OP_SDC1) {
        note_saved(reading->frame, number | 1, address + 4);
    }
}

// Follows `destination = source + amount`.
static void read_addition(Reading *reading, unsigned destination, unsigned source,
                          uint32_t amount) {
    if (destination == REGISTER_AT && source == REGISTER_ZERO) {
        reading->constant = (int32_t)amount;
    } else if (destination == REGISTER_SP && source == REGISTER_SP) {
        reading->stack_pointer = (int32_t)(reading->stack_pointer + amount);
    } else if (destination == REGISTER_FP && source == REGISTER_SP) {
        reading->frame_pointer = (int32_t)(reading->stack_pointer + amount);
        reading->has_frame_pointer = true;
    }
}

static void read_instruction(Reading *reading, Instruction instruction) {
    uint32_t second = instruction.rt == REGISTER_AT ? (uint32_t)reading->constant : 0;
    switch (instruction.operation) {
    case OP_SW:
    case OP_SWC1:
    case OP_SDC1:
        read_store(reading, instruction);
        break;
    case OP_ADDI:
    case OP_ADDIU:
    case OP_ORI:
        read_addition(reading, instruction.rt, instruction.rs, instruction.immediate);
        break;
    case OP_ADD:
    case OP_ADDU:
    case OP_OR:
        read_addition(reading, instruction.rd, instruction.rs ? instruction.rs : instruction.rt,
                      second);
        break;
    case OP_SUB:
    case OP_SUBU:
        read_addition(reading, instruction.rd, instruction.rs, -second);
        break;
    case OP_JR: // An early return. What follows it is reached by a branch.
        reading->stack_pointer = reading->at_branch;
        break;
    default:
        if (INSTRUCTION_FORMS[instruction.operation].class == CLASS_BRANCH) {
            reading->at_branch = reading->stack_pointer;
        }
    }
}

static void find_saved_registers(Machine *machine, StackFrame *frame, uint32_t start) {
    Reading reading = {.frame = frame};
    uint32_t length = frame->frame.address - start;
    for (uint32_t offset = 0; length < LONGEST_PROCEDURE && offset < length; offset += 4) {
        uint32_t address = start + offset;
        read_instruction(&reading, instruction_decode(machine_word(machine, address), address));
    }
}

void debugger_frames(const Debugger *debugger, StackFrames *frames) {
    const Process *process = debugger->target.process;
    const Processor *processor = &debugger->machine->processor;
    Frames calls = {0};
    process_frames(process, processor->pc, &calls);
    uint32_t bottom = processor->registers[REGISTER_SP];
    for (size_t i = 0; i < calls.count; i++) {
        Frame call = calls.items[i];
        if (call.stack_pointer ==
            STACK_END) { // It was not called, so its stack is what it began with.
            const Checkpoint *first = debugger->history.checkpoints.items[0];
            call.stack_pointer = first->processor.registers[REGISTER_SP];
        }
        // A compiler's tail calls are not in the chain, but its functions say where they lie.
        const Symbol *around = image_symbol_at(process->image, call.address);
        bool is_function = around && around->type == SYMBOL_FUNCTION;
        StackFrame frame = {
            .frame = call,
            .procedure = is_function ? around : image_symbol_at(process->image, call.procedure),
            .bottom = bottom < call.stack_pointer ? bottom : call.stack_pointer,
            .top = call.stack_pointer};
        find_saved_registers(debugger->machine, &frame,
                             is_function ? around->value : call.procedure);
        array_push(frames, frame);
        bottom = frame.top;
        if (process->image->is_linux && is_function && strcmp(around->name, "main") == 0) {
            break; // The rest is the C library's startup code.
        }
    }
    array_free(&calls);
}
