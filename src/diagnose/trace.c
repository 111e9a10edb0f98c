// Finds what an instruction wrote, and writes it in a form that a CPU's testbench can be compared
// with. The full form has one line for each instruction:
//
//     00400028 2409002a $t1=0000002a          # addiu $t1, $zero, 42
//     0040002c a1090005 [10010005]=2a         # sb $t1, 5($t0)
//
// The other has one line for each write, and shows the whole word that a store went into:
//
//     @00400028: $ 9 <= 0000002a
//     @0040002c: *10010004 <= 00002a00

#include "hilo/trace.h"
#include "hilo/runtime.h"

// ---- What was written ----

static bool kept_its_register(const Machine *machine, const Step *step) {
    const Instruction *instruction = &step->decoded->instruction;
    const uint32_t *conditions = machine->processor.registers + REGISTER_FCC0;
    switch (instruction->operation) {
    case OP_MOVZ:
        return step->rt != 0;
    case OP_MOVN:
        return step->rt == 0;
    case OP_MOVF:
        return conditions[instruction->rt / 4];
    case OP_MOVT:
        return !conditions[instruction->rt / 4];
    default:
        return false;
    }
}

static void add_register(Writes *writes, const Machine *machine, const Step *step, Register number,
                         TraceFormat format) {
    if (format == TRACE_WRITES && number >= REGISTER_F0) {
        return;
    }
    Write write = {.place = number, .size = 4, .is_idle = kept_its_register(machine, step)};
    if (number < REGISTER_W0) {
        write.value = machine->processor.registers[number];
    } else {
        const uint8_t *vector = machine->processor.vectors[number - REGISTER_W0];
        write.size = VECTOR_BYTES;
        write.value = read_number(vector, 8, false);
        write.upper = read_number(vector + 8, 8, false);
    }
    array_push(writes, write);
}

static bool is_device(const Process *process, uint32_t address) {
    const Board *board = process->image->board;
    return memory_permissions(process->machine->memory, address) & IS_DEVICE ||
           (board && board_device_at(board, address));
}

// A device cannot be read back, so its value is the one that was `stored`.
static void add_bytes(Writes *writes, const Process *process, Access access, uint32_t stored) {
    Write write = {.is_store = true, .place = access.address, .size = access.size};
    write.to_device = (process->image->board && is_device(process, access.address)) ||
                      !machine_read(process->machine, access.address, access.size, &write.value);
    if (write.to_device) {
        write.value = access.size < 4 ? stored & ~(UINT32_MAX << 8 * access.size) : stored;
    }
    array_push(writes, write);
}

static void add_words(Writes *writes, const Process *process, Access access, uint32_t stored) {
    bool big_endian = process->machine->big_endian;
    uint64_t end = (uint64_t)access.address + access.size;
    for (uint64_t address = access.address & ~3U; address < end; address += 4) {
        Write write = {.is_store = true,
                       .to_device = is_device(process, address),
                       .place = address,
                       .size = 4,
                       .value = machine_peek_data(process->machine, address)};
        if (write.to_device && access.size <= 4 - access.address % 4) {
            uint8_t bytes[4];
            write_number(bytes, 4, big_endian, write.value);
            write_number(bytes + access.address % 4, access.size, big_endian, stored);
            write.value = read_number(bytes, 4, big_endian);
        }
        array_push(writes, write);
    }
}

// The full form shows up to `most` bytes in one piece.
static void add_store(Writes *writes, const Process *process, Access access, uint32_t stored,
                      uint32_t most, TraceFormat format) {
    if (format == TRACE_WRITES && access.size > 0) {
        add_words(writes, process, access, stored);
        return;
    }
    for (uint32_t done = 0; done < access.size; done += most) {
        add_bytes(writes, process, (Access){access.address + done, least(access.size - done, most)},
                  stored);
    }
}

void step_writes(Writes *writes, const Process *process, const Step *step, TraceFormat format) {
    const Machine *machine = process->machine;
    const Decoded *decoded = step->decoded;
    writes->count = 0;
    if (step->outcome == OUTCOME_EXCEPTION) {
        return;
    }
    for (const uint8_t *number = decoded->registers.writes; *number; number++) {
        add_register(writes, machine, step, *number, format);
    }
    bool failed_to_store = decoded->instruction.operation == OP_SC &&
                           machine->processor.registers[decoded->instruction.rt] == 0 &&
                           machine->processor.link_broken;
    if (decoded->class == CLASS_STORE && !failed_to_store) {
        add_store(writes, process, step_access(machine, step), step->rt, 8, format);
    }
    for (size_t i = 0; step->outcome == OUTCOME_SYSCALL && i < process->effects.count; i++) {
        Effect effect = process->effects.items[i];
        if (effect.kind == EFFECT_WRITES_REGISTER) {
            add_register(writes, machine, step, effect.place, format);
        } else if (effect.kind == EFFECT_WRITES_MEMORY) {
            add_store(writes, process, (Access){effect.place, effect.size}, 0, 1, format);
        }
    }
}

// ---- Lines ----

static void format_value(Buffer *out, const Write *write) {
    if (write->size == VECTOR_BYTES) {
        buffer_append_hex(out, write->upper >> 32, 8);
        buffer_append_hex(out, write->upper, 8);
    }
    if (write->size >= 8) {
        buffer_append_hex(out, write->value >> 32, 8);
    }
    buffer_append_hex(out, write->value, write->size >= 8 ? 8 : 2 * write->size);
}

void write_format(Buffer *out, const Write *write, uint32_t address, TraceFormat format) {
    if (format == TRACE_WRITES) {
        buffer_append_byte(out, '@');
        buffer_append_hex(out, address, 8);
        if (write->is_store) {
            buffer_append_text(out, ": *");
            buffer_append_hex(out, write->place, 8);
        } else {
            buffer_append_text(out, write->place < 10 ? ": $ " : ": $");
            buffer_append_decimal(out, write->place);
        }
        buffer_append_text(out, " <= ");
    } else if (write->is_store) {
        buffer_append_text(out, " [");
        buffer_append_hex(out, write->place, 8);
        buffer_append_text(out, "]=");
    } else {
        buffer_append_byte(out, ' ');
        buffer_append_text(out, register_name(write->place));
        buffer_append_byte(out, '=');
    }
    format_value(out, write);
}

// Past a program's last instruction, a board's memory holds zeros.
uint32_t traced_word(const Process *process, uint32_t address) {
    Machine *machine = process->machine;
    uint32_t word =
        address % 4 ? machine_word(machine, address) : machine_peek_word(machine, address);
    return process->image->board && word == END_OF_TEXT_WORD ? 0 : word;
}

static const char *label_at(const Object *image, uint32_t address) {
    const Symbol *symbol = image_symbol_at(image, address);
    return symbol && symbol->value == address ? symbol->name : NULL;
}

static void write_comment(TraceComment *comment, const Object *image,
                          const Instruction *instruction, uint32_t word) {
    Buffer *out = &comment->text;
    comment->address = instruction->address;
    comment->word = word;
    out->length = 0;
    buffer_append_text(out, "# ");
    const char *label = label_at(image, instruction->address);
    if (label) {
        buffer_append_printable(out, slice_of(label));
        buffer_append_text(out, ": ");
    }
    bool has_target = operation_has_delay_slot(instruction->operation);
    disassemble(out, word, instruction->address,
                has_target ? label_at(image, instruction->immediate) : NULL);
    buffer_append_byte(out, '\n');
}

static void format_line(Buffer *out, const Process *process, const Step *step,
                        TraceWriter *writer) {
    enum { COMMENT_COLUMN = 40 };
    const Writes *writes = &writer->writes;
    const Instruction *instruction = &step->decoded->instruction;
    uint32_t word = traced_word(process, instruction->address);
    size_t start = out->length;
    buffer_append_hex(out, instruction->address, 8);
    buffer_append_byte(out, ' ');
    buffer_append_hex(out, word, 8);
    if (step->outcome == OUTCOME_EXCEPTION) {
        buffer_append_text(out, " exception");
    }
    for (size_t i = 0; i < writes->count; i++) {
        write_format(out, &writes->items[i], instruction->address, TRACE_FULL);
    }
    size_t width = out->length - start;
    buffer_append_repeated(out, ' ', width < COMMENT_COLUMN ? COMMENT_COLUMN - width : 1);
    TraceComment *comment =
        &writer->comments[instruction->address / 4 % COUNT_OF(writer->comments)];
    if (!comment->text.length || comment->address != instruction->address ||
        comment->word != word) {
        write_comment(comment, process->image, instruction, word);
    }
    buffer_append(out, comment->text.bytes, comment->text.length);
}

void trace_format(Buffer *out, const Process *process, const Step *step, TraceFormat format,
                  TraceWriter *writer) {
    Writes *writes = &writer->writes;
    step_writes(writes, process, step, format);
    if (format == TRACE_FULL) {
        format_line(out, process, step, writer);
        return;
    }
    for (size_t i = 0; i < writes->count; i++) {
        if (!writes->items[i].is_idle) {
            write_format(out, &writes->items[i], step->decoded->instruction.address, format);
            buffer_append_byte(out, '\n');
        }
    }
}

void trace_writer_free(TraceWriter *writer) {
    array_free(&writer->writes);
    for (size_t i = 0; i < COUNT_OF(writer->comments); i++) {
        buffer_free(&writer->comments[i].text);
    }
}
