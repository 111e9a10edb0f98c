// Traces an address at which the program has no memory. An address is made of a base and of what is
// added to it, so the search goes back through each addition to the part that is wrong:
//
//     lw   $t0, values        the origin: a load, where the label's address was wanted
//     sll  $t1, $s0, 2
//     add  $t2, $t0, $t1      neither is an address, but $t1 was scaled, so $t0 is the base
//     lw   $t3, 0($t2)        fails

#include "diagnose/cause.h"

static bool scales(const Event *event) {
    Operation operation = event->instruction.operation;
    return operation == OP_SLL || operation == OP_MUL || operation == OP_MFLO ||
           (adds_registers(event) && event->instruction.rs == event->instruction.rt);
}

// ---- Loads ----

static bool holds_addresses(const Cause *cause, uint32_t address) {
    const Section *section = image_section_at(cause->image, address);
    uint32_t offset = section ? address - section->address : 0;
    return section && offset + 4 <= section->bytes.length &&
           points_to_memory(cause, section_word(cause->image, section, offset));
}

// A variable that was given an address is a pointer, so it is right to load it.
static bool has_held_address(const Cause *cause, const Event *load) {
    const Event *store = load;
    while ((store = latest_store(&cause->trail, store, load->access))) {
        if (store->instruction.operation == OP_SW &&
            points_to_memory(cause, use_of(store, store->instruction.rt).value)) {
            return true;
        }
    }
    return holds_addresses(cause, load->access.address);
}

bool note_load_for_address(Cause *cause, Use use) {
    const Event *load = find_origin(&cause->trail, use).writer;
    if (!load || !is_direct_load(&cause->trail, load) || is_from_compiler(cause, load)) {
        return false;
    }
    const Symbol *label = data_label_at(cause, load->access.address);
    if (!label || has_held_address(cause, load)) {
        return false;
    }
    DataKind kind = data_kind(cause, label->value);
    if (kind == DATA_TEXT || looks_like_text(use.value)) {
        ADD_CAUSE(cause, load, "%s loads characters from %s. To get the address of %s, use la",
                  mnemonic_of(load), label->name, label->name);
    } else if (use.value != 0 || label->size > 4) {
        ADD_CAUSE(cause, load,
                  "%s loads what is stored at %s, which is %d. To get the address of %s, use la",
                  mnemonic_of(load), label->name, (int32_t)use.value, label->name);
    } else {
        ADD_CAUSE(cause, load,
                  "%s loads what is stored at %s, which is 0. For the address of %s, use la; if it "
                  "is a pointer, test it with beqz first",
                  mnemonic_of(load), label->name, label->name);
    }
    return true;
}

static void note_loaded_address(Cause *cause, Use use, Origin origin) {
    const Event *load = origin.writer;
    const Event *store = latest_store(&cause->trail, load, load->access);
    const char *name = register_name(origin.use.number);
    const char *place = name_place(cause, load);
    Register base = load->instruction.rs;
    bool is_indirect = base != REGISTER_AT && base != REGISTER_GP && base != REGISTER_SP;
    if (load->access.size < 4 && has_held_address(cause, load)) {
        ADD_CAUSE(cause, load, "%s loads only a part of the address at %s. Use lw",
                  mnemonic_of(load), place);
    } else if (store && has_held_address(cause, load) && origin.use.value != 0) {
        note_origin(cause, origin.use);
        ADD_CAUSE(cause, store, "%s held an address until this stored over it", place);
    } else if (data_kind(cause, load->access.address) == DATA_TEXT && is_indirect) {
        ADD_CAUSE(cause, load, "this loads %s with characters from %s, and not with an address",
                  name, place);
        const Event *pointer = find_origin(&cause->trail, use_of(load, base)).writer;
        if (pointer && class_of(pointer) == CLASS_LOAD) {
            note_origin(cause, use_of(load, base));
        }
    } else if (origin.use.value == 0 && is_indirect && load->access.size == 4) {
        ADD_CAUSE(
            cause, load,
            "this loaded %s with 0, from %s. If it may be a null pointer, test it with beqz first",
            name, place);
    } else {
        note_origin(cause, use);
    }
}

// ---- Sums ----

// The pointer was good until `step` moved it.
static void note_walk(Cause *cause, const Event *step, Use pointer) {
    const char *name = register_name(step->registers.writes[0]);
    if (!earlier_run(&cause->trail, step)) {
        ADD_CAUSE(cause, step, "this moved %s from %s to 0x%08x", name,
                  name_value(cause, pointer.value), step->results[0]);
        return;
    }
    size_t count = cause->notes.count;
    note_loop_around(cause, step, LOOP_WENT_TOO_FAR);
    if (cause->notes.count > count) {
        add_cause(cause, 0, "so line %u went on moving %s, far past the %s of its array",
                  event_line(cause, step), name,
                  step->results[0] > pointer.value ? "end" : "start");
    }
}

// Looks through the arithmetic that made an index for a label's address.
static bool note_address_in_index(Cause *cause, Use use, int depth) {
    enum { DEEPEST = 5 };
    const Event *writer = find_origin(&cause->trail, use).writer;
    if (note_address_for_value(cause, use)) {
        return true;
    }
    bool is_arithmetic = writer && writer->access.size == 0 && writer->outcome != OUTCOME_SYSCALL;
    for (size_t i = 0; is_arithmetic && depth < DEEPEST && i < 2 && writer->registers.reads[i];
         i++) {
        Use part = use_of(writer, writer->registers.reads[i]);
        if (part.number != REGISTER_AT && note_address_in_index(cause, part, depth + 1)) {
            return true;
        }
    }
    return false;
}

static void note_bad_index(Cause *cause, const Event *sum, Use index) {
    const Trail *trail = &cause->trail;
    Use number = index;
    const Event *writer = find_origin(trail, number).writer;
    for (int i = 0; i < 2 && writer && scales(writer); i++) {
        const Event *product = writer->instruction.operation == OP_MFLO
                                   ? writer_of(trail, use_of(writer, REGISTER_LO))
                                   : writer;
        if (!product) {
            break;
        }
        number = use_of(product, product->registers.reads[0]);
        writer = find_origin(trail, number).writer;
    }
    if (note_address_in_index(cause, index, 0)) {
        return;
    }
    bool is_counter = writer && adds_immediate(writer) && event_reads(writer, number.number);
    if (is_counter && earlier_run(trail, writer)) {
        note_loop_around(cause, writer, LOOP_WENT_TOO_FAR);
        add_cause(cause, 0, "so the index %s reached %d, which is far outside the data",
                  register_name(number.number), (int32_t)number.value);
        return;
    }
    ADD_CAUSE(cause, sum, "this adds %s, which is %d, to the address. That is far outside the data",
              register_name(index.number), (int32_t)index.value);
    note_origin(cause, number);
}

static void note_two_addresses(Cause *cause, const Event *sum, Use first, Use second) {
    if (first.number == REGISTER_AT || second.number == REGISTER_AT) {
        Use pointer = first.number == REGISTER_AT ? second : first;
        const char *name = register_name(pointer.number);
        ADD_CAUSE(cause, sum,
                  "%s is an address already, %s, and the label's address is added to it. Write "
                  "0(%s), or make %s an offset",
                  name, name_value(cause, pointer.value), name, name);
        note_origin(cause, pointer);
        return;
    }
    ADD_CAUSE(cause, sum,
              "this %s two addresses: %s is %s, and %s is %s. One of them should be an offset",
              sum->results[0] == first.value + second.value ? "adds" : "subtracts",
              register_name(first.number), name_value(cause, first.value),
              register_name(second.number), name_value(cause, second.value));
    if (!note_address_for_value(cause, second)) {
        note_origin(cause, second);
    }
}

// Of two numbers that are added, how much this one looks as if it was meant to be an address.
static int likeness_to_base(const Cause *cause, Use use) {
    const Event *writer = find_origin(&cause->trail, use).writer;
    if (!writer) {
        return 1;
    }
    if (scales(writer) || sets_constant(&cause->trail, writer)) {
        return -1;
    }
    return class_of(writer) == CLASS_LOAD ? 2 : 0;
}

// Either explains the sum, or returns true and sets `base` to the part that must be traced further.
static bool split_sum(Cause *cause, const Event *sum, Use *base) {
    Use first = use_of(sum, sum->instruction.rs);
    Use second = use_of(sum, sum->instruction.rt);
    if (points_to_memory(cause, first.value) && points_to_memory(cause, second.value)) {
        note_two_addresses(cause, sum, first, second);
        return false;
    }
    if (!points_to_memory(cause, first.value) && !points_to_memory(cause, second.value)) {
        int lead = likeness_to_base(cause, first) - likeness_to_base(cause, second);
        *base = lead > 0 || (lead == 0 && event_writes(sum, first.number)) ? first : second;
        if (lead == 0 && !event_writes(sum, base->number)) {
            ADD_CAUSE(cause, sum,
                      "this makes the address from %d and %d, and neither is an address",
                      (int32_t)first.value, (int32_t)second.value);
            return false;
        }
        return true;
    }
    Use pointer = points_to_memory(cause, first.value) ? first : second;
    Use index = points_to_memory(cause, first.value) ? second : first;
    if (index.value + PAGE_BYTES <= 2 * PAGE_BYTES) {
        note_walk(cause, sum, pointer);
    } else {
        note_bad_index(cause, sum, index);
    }
    return false;
}

// ---- The search ----

static const char *cure_for_number(const Cause *cause, const Event *writer) {
    const Event *failure = array_last(&cause->trail.events);
    const uint32_t *registers = cause->process->machine->processor.registers;
    if (scales(writer)) {
        return "that is an offset. Add the array's address to it, which la gives";
    }
    if (failure->instruction.operation == OP_SW &&
        points_to_memory(cause, registers[failure->instruction.rt])) {
        return "that is a number, not an address. The value to store comes first, and its address "
               "goes in the parentheses";
    }
    if (failure->instruction.operation == OP_SYSCALL && registers[REGISTER_V0] == 8 &&
        points_to_memory(cause, registers[REGISTER_A1])) {
        return "that is a number, not an address. Syscall 8 takes the buffer's address in $a0, and "
               "its length in $a1";
    }
    return "that is a number, not an address. la gives a register the address of a label";
}

static void explain_base(Cause *cause, Use use) {
    Origin origin = find_origin(&cause->trail, use);
    if (note_load_for_address(cause, use)) {
        return;
    }
    if (origin.writer && class_of(origin.writer) == CLASS_LOAD) {
        note_loaded_address(cause, use, origin);
        return;
    }
    note_origin(cause, use);
    if (origin.writer && cause->notes.count == 1) {
        add_cause(cause, 0, "%s", cure_for_number(cause, origin.writer));
    }
}

void trace_bad_address(Cause *cause, Use use) {
    enum { MOST_SUMS = 256 }; // Each may need a search of the whole trail.
    unsigned sums = 0;
    const Trail *trail = &cause->trail;
    if (is_from_compiler(cause, use.event)) {
        note_origin(cause, use);
        return;
    }
    // A good base that is near the end of memory needs only an offset to go past it.
    bool is_at_edge = points_to_memory(cause, use.value);
    while (is_at_edge || !note_clobbering_call(cause, use)) {
        const Event *writer = find_origin(trail, use).writer;
        bool is_step = writer && adds_immediate(writer) && !sets_constant(trail, writer);
        bool is_sum = writer && adds_registers(writer) && writer->registers.reads[1];
        if (is_step && points_to_memory(cause, writer->inputs[0])) {
            note_walk(cause, writer, use_of(writer, writer->instruction.rs));
            return;
        }
        if (is_step) {
            use = use_of(writer, writer->instruction.rs);
        } else if (!is_sum) {
            if (!is_at_edge) {
                explain_base(cause, use);
            }
            return;
        } else if (++sums > MOST_SUMS || !split_sum(cause, writer, &use)) {
            return;
        }
        is_at_edge = false;
    }
}
