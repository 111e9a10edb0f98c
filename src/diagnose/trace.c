// One line for each instruction, in a form that a CPU's testbench can be compared with:
//
//     00400028 2409002a $t1=0000002a          # addiu $t1, $zero, 42
//     0040002c ad090004 [10010004]=0000002a   # sw $t1, 4($t0)

#include "hilo/diagnose.h"

static void write_register(Buffer *out, const Machine *machine, Register number) {
    buffer_append_byte(out, ' ');
    buffer_append_text(out, register_name(number));
    buffer_append_byte(out, '=');
    if (number < REGISTER_W0) {
        buffer_append_hex(out, machine->processor.registers[number], 8);
        return;
    }
    for (unsigned lane = 4; lane-- > 0;) {
        buffer_append_hex(
            out, vector_lane(machine->processor.vectors[number - REGISTER_W0], 4, lane), 8);
    }
}

// The value has two digits for each byte stored.
static void write_memory(Buffer *out, Machine *machine, Access access, uint32_t stored) {
    uint64_t value = stored;
    machine_read(machine, access.address, access.size, &value); // A device cannot be read back.
    buffer_append_text(out, " [");
    buffer_append_hex(out, access.address, 8);
    buffer_append_text(out, "]=");
    if (access.size == 8) {
        buffer_append_hex(out, value >> 32, 8);
    }
    buffer_append_hex(out, value, access.size == 8 ? 8 : 2 * (int)access.size);
}

static void write_effects(Buffer *out, const Process *process) {
    for (size_t i = 0; i < process->effects.count; i++) {
        Effect effect = process->effects.items[i];
        if (effect.kind == EFFECT_WRITES_REGISTER) {
            write_register(out, process->machine, effect.place);
        }
        for (uint32_t j = 0; effect.kind == EFFECT_WRITES_MEMORY && j < effect.size; j++) {
            write_memory(out, process->machine, (Access){effect.place + j, 1}, 0);
        }
    }
}

static void write_changes(Buffer *out, const Process *process, const Step *step) {
    Machine *machine = process->machine;
    const Decoded *decoded = step->decoded;
    for (const uint8_t *number = decoded->registers.writes; *number; number++) {
        write_register(out, machine, *number);
    }
    bool failed_to_store = decoded->instruction.operation == OP_SC &&
                           machine->processor.registers[decoded->instruction.rt] == 0 &&
                           machine->processor.link_broken;
    if (decoded->class == CLASS_STORE && !failed_to_store) {
        // A vector is shown as two doublewords.
        for (Access rest = step_access(machine, step); rest.size > 0;) {
            uint32_t size = rest.size < 8 ? rest.size : 8;
            write_memory(out, machine, (Access){rest.address, size}, step->rt);
            rest = (Access){rest.address + size, rest.size - size};
        }
    }
    if (step->outcome == OUTCOME_SYSCALL) {
        write_effects(out, process);
    }
}

static const char *label_at(const Object *image, uint32_t address) {
    const Symbol *symbol = image_symbol_at(image, address);
    return symbol && symbol->value == address ? symbol->name : NULL;
}

void trace_format(Buffer *out, const Process *process, const Step *step) {
    enum { COMMENT_COLUMN = 40 };
    const Instruction *instruction = &step->decoded->instruction;
    uint32_t word = machine_word(process->machine, instruction->address);
    size_t start = out->length;
    buffer_append_hex(out, instruction->address, 8);
    buffer_append_byte(out, ' ');
    buffer_append_hex(out, word, 8);
    if (step->outcome == OUTCOME_EXCEPTION) {
        buffer_append_text(out, " exception");
    } else {
        write_changes(out, process, step);
    }
    size_t width = out->length - start;
    buffer_append_repeated(out, ' ', width < COMMENT_COLUMN ? COMMENT_COLUMN - width : 1);
    buffer_append_text(out, "# ");
    const char *label = label_at(process->image, instruction->address);
    if (label) {
        buffer_append_printable(out, slice_of(label));
        buffer_append_text(out, ": ");
    }
    bool has_target = operation_has_delay_slot(instruction->operation);
    disassemble(out, word, instruction->address,
                has_target ? label_at(process->image, instruction->immediate) : NULL);
    buffer_append_byte(out, '\n');
}
