// Traces an address that is not a multiple of the access's size, back to the instruction that first
// made it so. Whether that instruction or the access is the wrong one depends on the data:
//
//     lw   $t1, 0($t0)        for a string, this should be lb
//     addi $t0, $t0, 1        for an array of words, this should add 4

#include "diagnose/cause.h"

typedef struct {
    Cause *cause;
    const Event *failure;
    unsigned size;
    bool is_of_bytes;
    const char *spacing;     // "Words are 4 bytes apart"
    const char *alternative; // For data that may be bytes after all; or "".
} Misalignment;

static bool is_store(const Event *failure) {
    return class_of(failure) == CLASS_STORE;
}

static bool stores_byte(const Cause *cause, const Event *failure) {
    if (failure->instruction.operation != OP_SW && failure->instruction.operation != OP_SH) {
        return false;
    }
    const Event *writer =
        find_origin(&cause->trail, use_of(failure, failure->instruction.rt)).writer;
    return writer && writer->access.size == 1 && class_of(writer) == CLASS_LOAD;
}

// `deed` says what the culprit did, and `cure` what it should do if the access has the right size.
static void note_culprit(const Misalignment *misalignment, const Event *culprit, const char *deed,
                         const char *cure) {
    if (misalignment->is_of_bytes) {
        ADD_CAUSE(misalignment->cause, culprit, "%s, which suits bytes", deed);
    } else {
        ADD_CAUSE(misalignment->cause, culprit, "%s. %s, so %s%s", deed, misalignment->spacing,
                  cure, misalignment->alternative);
    }
}

static void note_step(const Misalignment *misalignment, const Event *step, int32_t distance) {
    Arena *arena = &misalignment->cause->arena;
    Register target = step->registers.writes[0];
    uint32_t length = distance < 0 ? -(uint32_t)distance : (uint32_t)distance;
    const char *deed =
        arena_format(arena, "this moves %s %s by %s", register_name(target),
                     distance < 0 ? "back" : "on", size_text(misalignment->cause, length));
    if (target == REGISTER_SP) {
        ADD_CAUSE(misalignment->cause, step,
                  "this moves $sp by %d. Move it only by multiples of %u", distance,
                  misalignment->size);
    } else {
        note_culprit(misalignment, step, deed,
                     arena_format(arena, "move it by %u for each element", misalignment->size));
    }
}

// The instruction that multiplied the index, if `writer` ends a multiplication by a constant.
static const Event *find_scaling(const Trail *trail, const Event *writer, uint32_t *factor) {
    if (writer->instruction.operation == OP_MFLO) {
        writer = writer_of(trail, use_of(writer, REGISTER_LO));
    }
    if (writer && writer->instruction.operation == OP_SLL) {
        *factor = 1U << writer->instruction.sa;
        return writer;
    }
    for (int i = 2; writer && class_of(writer) == CLASS_MULTIPLY && i-- > 0;) {
        const Event *source = writer_of(trail, use_of(writer, writer->registers.reads[i]));
        if (source && sets_constant(trail, source)) {
            *factor = writer->inputs[i];
            return writer;
        }
    }
    return NULL;
}

// Of a row's offset and a column's, only one may be wrong.
static void note_source_of_index(const Misalignment *misalignment, Use index) {
    const Trail *trail = &misalignment->cause->trail;
    const Event *writer = find_origin(trail, index).writer;
    if (writer && adds_registers(writer) && writer->inputs[0] % misalignment->size == 0) {
        index = use_of(writer, writer->instruction.rt);
    } else if (writer && adds_registers(writer) && writer->inputs[1] % misalignment->size == 0) {
        index = use_of(writer, writer->instruction.rs);
    }
    Origin origin = find_origin(trail, index);
    if (origin.writer) {
        ADD_CAUSE(misalignment->cause, origin.writer, "%s became %d here",
                  register_name(origin.use.number), (int32_t)index.value);
    }
}

static void note_index(const Misalignment *misalignment, const Event *sum, Use index) {
    Cause *cause = misalignment->cause;
    Arena *arena = &cause->arena;
    const Event *writer = find_origin(&cause->trail, index).writer;
    const char *name = register_name(index.number);
    unsigned size = misalignment->size;
    uint32_t factor = 0;
    const Event *scaling = writer ? find_scaling(&cause->trail, writer, &factor) : NULL;
    if (scaling) {
        note_culprit(
            misalignment, scaling, arena_format(arena, "this multiplies the index by %u", factor),
            arena_format(arena, "multiply it by %u, as sll by %d does", size, __builtin_ctz(size)));
        return;
    }
    if (writer && sets_constant(&cause->trail, writer) &&
        event_line(cause, writer) == event_line(cause, sum)) {
        note_step(misalignment, sum, (int32_t)(sum->results[0] - sum->inputs[0]));
        return;
    }
    bool is_counter =
        writer && adds_immediate(writer) && event_writes(writer, writer->instruction.rs);
    if (is_counter && event_line(cause, sum) == event_line(cause, misalignment->failure)) {
        note_culprit(
            misalignment, writer,
            arena_format(arena, "this adds %d to %s, the offset",
                         (int32_t)writer->instruction.immediate, name),
            arena_format(arena, "count in steps of %u, or scale the index by %u", size, size));
        return;
    }
    note_culprit(misalignment, sum,
                 arena_format(arena, "this adds %s, which is %d, to the address", name,
                              (int32_t)index.value),
                 arena_format(arena, "scale the index by %u first", size));
    if (!misalignment->is_of_bytes) {
        note_source_of_index(misalignment, index);
    }
}

static void find_culprit(const Misalignment *misalignment, Use use) {
    Cause *cause = misalignment->cause;
    for (;;) {
        const Event *writer = find_origin(&cause->trail, use).writer;
        bool is_sum = writer && adds_registers(writer);
        if (!writer || sets_constant(&cause->trail, writer) ||
            !(is_sum || adds_immediate(writer))) {
            if (!misalignment->is_of_bytes && !note_clobbering_call(cause, use)) {
                note_origin(cause, use);
            }
            return;
        }
        Use pointer = use_of(writer, writer->instruction.rs);
        Use index = use_of(writer, is_sum ? writer->instruction.rt : REGISTER_ZERO);
        if (is_sum && !points_to_memory(cause, pointer.value)) {
            index = pointer;
            pointer = use_of(writer, writer->instruction.rt);
        }
        if (pointer.value % misalignment->size != 0) {
            use = pointer;
        } else if (is_sum) {
            note_index(misalignment, writer, index);
            return;
        } else {
            note_step(misalignment, writer, (int32_t)writer->instruction.immediate);
            return;
        }
    }
}

static void note_size_of_data(const Misalignment *misalignment, const Symbol *label,
                              DataKind kind) {
    const Event *failure = misalignment->failure;
    if (label && is_direct_load(&misalignment->cause->trail, failure)) {
        add_cause(misalignment->cause, 0,
                  "%s holds %s. For its address use la, and for one of them use lb", label->name,
                  kind == DATA_TEXT ? "characters" : "bytes");
        return;
    }
    add_cause(misalignment->cause, 0, "%s holds %s, so use %s here, not %s",
              label ? label->name : "that memory",
              kind == DATA_TEXT ? "characters of one byte each" : "bytes",
              is_store(failure) ? "sb" : "lb or lbu", mnemonic_of(failure));
}

void trace_misalignment(Cause *cause, const Event *failure) {
    Exception exception = cause->process->machine->exception;
    unsigned size = exception.alignment;
    Use base = use_of(failure, failure->instruction.rs);
    const Symbol *label = image_symbol_at(image_data(cause->image), exception.address);
    bool may_be_bytes = base.number != REGISTER_SP &&
                        !operation_has_operand(failure->instruction.operation, OPERAND_FT) &&
                        size <= 4;
    DataKind kind = may_be_bytes ? data_kind(cause, exception.address) : DATA_NUMBERS;
    if (kind == DATA_UNKNOWN && stores_byte(cause, failure)) {
        kind = DATA_BYTES;
    }
    Misalignment misalignment = {cause, failure, size, kind == DATA_TEXT || kind == DATA_BYTES,
                                 .alternative = ""};
    misalignment.spacing = size == 2   ? "Halfwords are 2 bytes apart"
                           : size == 4 ? "Words are 4 bytes apart"
                                       : "Doubles are 8 bytes apart";
    if (kind == DATA_UNKNOWN) {
        misalignment.alternative = is_store(failure) ? ". If the elements are bytes, use sb"
                                                     : ". If the elements are bytes, use lb";
    }
    if (misalignment.is_of_bytes) {
        note_size_of_data(&misalignment, label, kind);
    }
    // A label that is not aligned, or an offset that is not, shows without a trail.
    if ((!label || label->value % size == 0) && base.value % size != 0) {
        find_culprit(&misalignment, base);
    }
}
