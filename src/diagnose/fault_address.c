// Guesses the mistake behind a bad address, from where it points and how it was made.

#include "diagnose/fault.h"
#include "hilo/link.h"

enum { SMALL_NUMBER = 0x10000, NEAR = 1 << 20 };

// The register that held the address. A pseudoinstruction's own $at means nothing to its user.
static const char *base_register_name(const Fault *fault) {
    Register base = fault->instruction.rs;
    return base == REGISTER_AT || base == REGISTER_ZERO ? "the address" : register_name(base);
}

static uint32_t base_value(const Fault *fault) {
    Register base = fault->instruction.rs;
    return base == REGISTER_AT || base == REGISTER_ZERO ? fault->exception.address
                                                        : fault->registers[base];
}

static bool note_value_for_address(Fault *fault, const char *holder, uint32_t value) {
    if (value == 0) {
        note_guess(fault, "%s is 0: a null pointer, or a register that was never given an address",
                   holder);
    } else if (value < SMALL_NUMBER || -value < SMALL_NUMBER / 2) {
        note_guess(fault,
                   "%s is %d, which looks like a value, not an address. la takes a label's "
                   "address; lw and lb take what is stored there",
                   holder, (int32_t)value);
    } else if (looks_like_text(value)) {
        note_guess(fault,
                   "%s holds characters, not an address. la takes a label's address; lw takes "
                   "what is stored there",
                   holder);
    } else {
        return false;
    }
    return true;
}

static void explain_misalignment(Fault *fault) {
    uint32_t address = fault->exception.address;
    unsigned alignment = fault->exception.alignment;
    report_fault(fault, "alignment",
                 "%s needs an address that is a multiple of %u, but 0x%08x is not", fault->mnemonic,
                 alignment, address);
    const Symbol *label = image_symbol_at(image_data(fault->image), address);
    const char *name = name_of_address(fault, base_value(fault));
    if (label && label->value % alignment != 0 && !fault->cause.notes.count) {
        report_note_at(fault->diagnostics, symbol_position(fault->image, label),
                       "%s itself is not aligned. Put .align %d before it", label->name,
                       __builtin_ctz(alignment));
        if (label->size > alignment && address == label->value &&
            fault->instruction.operation == OP_LW && fault->instruction.rs == REGISTER_AT) {
            report_note(fault->diagnostics,
                        "if you want its address and not its first word, use la");
        }
    } else if (fault->instruction.rs == REGISTER_SP) {
        note_guess(fault, "$sp is 0x%08x. Keep it, and offsets from it, multiples of %u",
                   base_value(fault), alignment);
    } else if (name ||
               !note_value_for_address(fault, base_register_name(fault), base_value(fault))) {
        const char *units = alignment == 2 ? "Halfwords" : alignment == 4 ? "Words" : "Doubles";
        if (!name) {
            name = arena_format(&fault->arena, "0x%08x", base_value(fault));
        }
        note_guess(fault, "%s is %s. %s are %u bytes apart: scale the %s by %u",
                   base_register_name(fault), name, units, alignment,
                   base_value(fault) % alignment ? "index" : "offset", alignment);
    }
}

static void explain_stack_overflow(Fault *fault) {
    const Process *process = fault->process;
    uint32_t depth = process->machine->processor.chain.depth;
    report_fault(fault, "stack-overflow", "the stack overflowed: all %u KiB of it are in use",
                 (STACK_END - process->stack_start) >> 10);
    if (depth > 1000) {
        note_guess(fault, "%u calls are in progress. Does the recursion ever reach its base case?",
                   depth);
    } else {
        note_guess(fault,
                   "$sp is 0x%08x. Is a frame very large, or does a loop push and never pop?",
                   fault->registers[REGISTER_SP]);
    }
}

static void note_unmapped_address(Fault *fault) {
    const Process *process = fault->process;
    uint32_t address = fault->exception.address;
    uint32_t value = base_value(fault);
    bool is_after_memory = memory_permissions(process->machine->memory, address - PAGE_BYTES);
    if (note_value_for_address(fault, base_register_name(fault), value)) {
        return;
    }
    if (address - STACK_END < NEAR) {
        note_guess(fault,
                   "that is above the top of the stack. The stack grows down: subtract from $sp "
                   "to make room, and pop only what was pushed");
    } else if (is_after_memory || address - process->state.heap_end < NEAR) {
        note_guess(fault,
                   "that is just past the end of the program's memory. Does a loop run on past "
                   "the end of its array, or was too little asked of sbrk?");
    } else if (DEFAULT_LAYOUT.small_data - address <= PAGE_BYTES) {
        note_guess(fault, "that is just below the data. Does a loop run back past "
                          "the start of its array?");
    } else {
        note_guess(fault,
                   "%s is 0x%08x (%d). Was it overwritten, or were two "
                   "addresses added together?",
                   base_register_name(fault), value, (int32_t)value);
    }
}

static bool note_read_only(Fault *fault) {
    uint32_t address = fault->exception.address;
    const Section *section = image_section_at(fault->image, address);
    if (!section || !section_is_code(section)) {
        return false;
    }
    const char *name = name_of_address(fault, address);
    report_note(fault->diagnostics,
                "%s is in the text section. Variables belong under .data; code that changes itself "
                "needs --writable-text",
                name ? name : "that");
    return true;
}

bool is_stack_overflow(const Process *process) {
    uint32_t address = process->machine->exception.address;
    return process->stack_start - address <= 64 * NEAR && address != process->stack_start &&
           process->machine->processor.registers[REGISTER_SP] < process->stack_start + SMALL_NUMBER;
}

void explain_bad_access(Fault *fault) {
    const Process *process = fault->process;
    uint32_t address = fault->exception.address;
    bool is_store = fault->exception.needed == MAY_WRITE;
    bool is_mapped = memory_permissions(process->machine->memory, address) != 0;
    if (fault->exception.alignment && (is_mapped || address >= SMALL_NUMBER)) {
        explain_misalignment(fault);
    } else if (is_stack_overflow(process)) {
        explain_stack_overflow(fault);
    } else if (is_mapped && is_store && address - STACK_END >= EXCEPTION_VECTOR - STACK_END) {
        report_fault(fault, "read-only", "%s cannot store at 0x%08x, which is read-only",
                     fault->mnemonic, address);
        note_read_only(fault);
    } else {
        report_fault(fault, "address", "%s cannot %s 0x%08x, where the program has no memory",
                     fault->mnemonic, is_store ? "store at" : "load from", address);
        note_unmapped_address(fault);
    }
}

void explain_bad_pointer(Fault *fault) {
    if (!note_read_only(fault) && !note_value_for_address(fault, "it", fault->exception.address) &&
        fault->exception.address % PAGE_BYTES == 0) {
        note_guess(fault, "a string must end with a zero byte, as .asciiz gives it");
    }
}

// ---- Jumps ----

static bool is_return_jump(const Fault *fault) {
    return fault->instruction.operation == OP_JR && fault->instruction.rs == REGISTER_RA;
}

// False if the program did not jump there, but ran on from the code before.
static bool jumped_there(const Fault *fault) {
    Operation operation = fault->instruction.operation;
    uint32_t target = fault->exception.address;
    bool is_indirect = INSTRUCTION_FORMS[operation].class == CLASS_JUMP &&
                       operation_has_operand(operation, OPERAND_RS);
    return operation_has_delay_slot(operation) &&
           (target % PAGE_BYTES != 0 ||
            !(memory_permissions(fault->process->machine->memory, target - 4) & MAY_EXECUTE) ||
            (is_indirect ? fault->registers[fault->instruction.rs]
                         : fault->instruction.immediate) == target);
}

void explain_bad_jump(Fault *fault) {
    uint32_t target = fault->exception.address;
    const char *name = name_of_address(fault, target);
    const char *why = target % 4 ? "is not a multiple of 4" : "holds no instruction";
    if (!jumped_there(fault)) {
        report_fault(fault, "jump", "the program ran on to 0x%08x, which %s", target, why);
        note_guess(fault, "does an exception handler end without eret, or return to "
                          "a wrong address in EPC?");
    } else if (is_return_jump(fault)) {
        report_fault(fault, "jump", "jr cannot return to $ra = 0x%08x, which %s", target, why);
        note_guess(fault,
                   "$ra was overwritten, or reloaded from a different stack slot than it was "
                   "saved in. Check the offsets, and that $sp is back where it was");
    } else {
        report_fault(fault, "jump", "%s goes to 0x%08x, which %s", fault->mnemonic, target, why);
        if (name && target % 4 == 0) {
            report_note(fault->diagnostics, "that is %s, which is data", name);
        } else if (operation_has_operand(fault->instruction.operation, OPERAND_RS) &&
                   fault->instruction.rs != REGISTER_ZERO) {
            note_value_for_address(fault, register_name(fault->instruction.rs), target);
        }
    }
}

// The jump has already changed the chain of calls, so it is put back as it was for the report.
void explain_calls_before_jump(Fault *fault) {
    CallChain *chain = &fault->process->machine->processor.chain;
    uint32_t depth = chain->depth;
    const Call *latest = call_chain_at(chain, chain->depth - 1);
    if (is_return_jump(fault) && chain->calls[call_slot(chain->depth)].procedure) {
        chain->depth++;
    } else if (latest && latest->site == fault->instruction.address &&
               latest->procedure == fault->exception.address) {
        chain->depth--;
    }
    process_report_calls(fault->process, fault->instruction.address, fault->diagnostics);
    chain->depth = depth;
}
